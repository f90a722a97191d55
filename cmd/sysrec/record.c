/* Samples and notes. */
#include <stdlib.h>

#include "archive/writer.h"
#include "base/clock.h"
#include "cli/signals.h"
#include "proc/proc.h"
#include "sysrec.h"

struct recording {
	const struct sysrec *self;
	char *folder;
	struct archive_writer *writer;
	struct proc *proc;
	struct snapshot snapshots[2];
	int64_t taken;
};

static bool begin(struct recording *recording, const struct sysrec *self, struct error *error)
{
	*recording =
		(struct recording){ self, self->archive ? mem_string(self->archive)
							: archive_default_folder(false, error) };
	recording->writer =
		recording->folder ? archive_writer_open(recording->folder, error) : NULL;
	if (!recording->writer)
		free(recording->folder);
	return recording->writer;
}

static bool end(struct recording *recording, bool ok, struct error *error)
{
	struct error later;

	ok &= archive_writer_close(recording->writer, ok ? error : &later);
	free(recording->folder);
	return ok;
}

static struct needs needs_of(const struct sysrec *self)
{
	struct needs needs = { .sections = archive_sections(ARCHIVE_SYSTEM),
			       .details = DETAIL_CGROUP_ALL };

	if (!self->no_tasks) {
		needs.sections |= NEED(SECTION_PROCESS);
		needs.details |= DETAIL_TASK_USER_NAME | DETAIL_TASK_SUMS | DETAIL_TASK_IO |
				 DETAIL_TASK_DESCRIPTORS | DETAIL_TASK_MEMORY |
				 DETAIL_TASK_SCHEDULING | DETAIL_TASK_AFFINITY | DETAIL_TASK_CGROUP;
	}
	if (self->threads)
		needs.sections |= NEED(SECTION_THREAD);
	if (self->command_lines)
		needs.details |= DETAIL_TASK_CMDLINE;
	return needs;
}

static bool take_sample(struct recording *recording, struct error *error)
{
	const struct sysrec *self = recording->self;
	const char *root =
		self->roots.count ? self->roots.items[recording->taken % (int64_t)self->roots.count]
				  : NULL;
	const struct snapshot *before =
		recording->taken ? &recording->snapshots[recording->taken % 2] : NULL;
	struct snapshot *now = &recording->snapshots[++recording->taken % 2];

	if (!archive_lock(recording->writer, error))
		return false;

	bool ok = proc_sample(recording->proc, root, before, now, error) &&
		  archive_prune(recording->folder, self->limits, now->at.wall_ns, error) &&
		  archive_append(recording->writer, now, error);

	archive_unlock(recording->writer);
	return ok;
}

/* `interval_ns` is 0 for a series, which does not sleep. */
static bool take_samples(struct recording *recording, int64_t interval_ns, int64_t count,
			 struct error *error)
{
	int64_t deadline_ns = clock_now_ns(CLOCK_MONOTONIC);

	while (!count || recording->taken < count) {
		bool due = signals_sleep(deadline_ns, NULL, 0);

		if (signals_take_stop().signal)
			break;
		if (!due)
			continue;
		deadline_ns = signals_next_deadline(deadline_ns, interval_ns);
		if (!take_sample(recording, error))
			return false;
	}
	return true;
}

bool record_samples(struct sysrec *self, struct error *error)
{
	struct proc_request request = { needs_of(self), NEED(SECTION_SYSTEM),
					.recorded = self->roots.count > 1 };
	int64_t interval_ns = 0, count = self->cli.operands.count ? 0 : 1;
	struct recording recording;

	if (!cli_take_interval(&self->cli, &interval_ns, &count, error))
		return false;
	if (self->cli.operands.count && !interval_ns)
		return fail_usage(error, "bad interval '%s': leave it out for one sample",
				  self->cli.operands.items[0]);
	if (request.recorded) {
		interval_ns = 0;
		if (self->cli.operands.count < 2 || count > (int64_t)self->roots.count)
			count = (int64_t)self->roots.count;
	}
	if (!begin(&recording, self, error))
		return false;
	recording.proc = proc_new(&request);
	snapshot_init(&recording.snapshots[0]);
	snapshot_init(&recording.snapshots[1]);

	bool ok = take_samples(&recording, interval_ns, count, error);

	snapshot_free(&recording.snapshots[0]);
	snapshot_free(&recording.snapshots[1]);
	proc_free(recording.proc);
	return end(&recording, ok, error);
}

bool record_note(struct sysrec *self, struct error *error)
{
	struct recording recording;

	return begin(&recording, self, error) &&
	       end(&recording,
		   archive_lock(recording.writer, error) &&
			   archive_note(recording.writer, clock_now_ns(CLOCK_REALTIME), self->note,
					error),
		   error);
}
