/* Samples and notes. */
#include <stdlib.h>

#include <inttypes.h>

#include "archive/appender.h"
#include "archive/writer.h"
#include "base/clock.h"
#include "base/file.h"
#include "collect/files.h"
#include "collect/names.h"
#include "collect/procfs.h"
#include "collect/sampler.h"
#include "collect/sockets.h"
#include "collect/taskstats.h"
#include "helper.h"
#include "sysrec.h"

/* Of connections, and again of listeners. */
#define MOST_SOCKETS 1000

struct recording {
	const struct sysrec *self;
	char *folder;
	struct archive_writer *writer;
	struct names_collector names;
	struct files_collector files;
	struct sockets_collector sockets;
	struct taskstats_collector exits;
	int attendance; /* a descriptor, or -1 */
	struct helper profiler, waiter;
};

static bool begin(struct recording *recording, const struct sysrec *self, struct error *error)
{
	*recording = (struct recording){ .self = self,
					 .attendance = -1,
					 .folder = self->archive
							   ? mem_string(self->archive)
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

	file_close(&recording->attendance);
	ok &= archive_writer_close(recording->writer, ok ? error : &later);
	free(recording->folder);
	return ok;
}

static struct needs needs_of(const struct sysrec *self)
{
	struct needs needs = archive_system_needs();

	if (!self->no_tasks) {
		needs.sections |=
			NEED(SECTION_PROCESS) | NEED(SECTION_VICTIM) | NEED(SECTION_CGROUP_NAME);
		needs.details |= DETAIL_TASK_USER_NAME | DETAIL_TASK_SUMS | DETAIL_TASK_IO |
				 DETAIL_TASK_DESCRIPTORS | DETAIL_TASK_MEMORY |
				 DETAIL_TASK_SCHEDULING | DETAIL_TASK_AFFINITY |
				 DETAIL_TASK_CGROUP | DETAIL_TASK_ANONYMOUS;
	}
	if (self->threads)
		needs.sections |= NEED(SECTION_THREAD);
	if (self->command_lines)
		needs.details |= DETAIL_TASK_CMDLINE;
	return needs;
}

/* Those whose sections go with the processes'. Only a running kernel has files and sockets. */
static bool add_collectors(struct recording *recording, struct sampler *sampler,
			   const struct needs *needs, struct error *error)
{
	const struct sysrec *self = recording->self;

	recording->names = (struct names_collector){
		.needs = needs,
		.root = self->roots.count ? self->roots.items[self->roots.count - 1] : NULL
	};
	recording->sockets = (struct sockets_collector){
		.reader = { .sections = NEED(SECTION_CONNECTION) | NEED(SECTION_LISTENER) |
					NEED(SECTION_DESTINATION),
			    .most_rows = MOST_SOCKETS },
		.optional = true,
	};
	return sampler_add(sampler, names_collector(&recording->names), error) &&
	       (self->no_tasks || self->roots.count ||
		(sampler_add(sampler, files_collector(&recording->files), error) &&
		 sampler_add(sampler, sockets_collector(&recording->sockets), error)));
}

/* A long run stands in for cron's. Where it may, it also hears of the processes that end; where it
 * may not, their parents' counters tell of them. */
static bool settle_in(struct recording *recording, struct sampler *sampler, struct error *error)
{
	recording->exits = (struct taskstats_collector){ .exits = true };
	sampler_add(sampler, taskstats_collector(&recording->exits), &(struct error){ 0 });
	recording->attendance = folder_attend(recording->folder, error);
	return recording->attendance >= 0;
}

static bool add_helper(struct recording *recording, struct sampler *sampler, struct helper *helper,
		       char *words, struct error *error)
{
	helper->folder = recording->folder;
	helper->words = string_list_split(words, " ");
	*LIST_ADD(&helper->words) = mem_format("--into-archive=%s", recording->folder);
	free(words);
	return sampler_add(sampler, helper_collector(helper), error);
}

static bool add_helpers(struct recording *recording, struct sampler *sampler, int64_t interval_ns,
			struct error *error)
{
	const struct sysrec *self = recording->self;

	recording->profiler =
		(struct helper){ .part = ARCHIVE_PROFILE, .interval_ns = interval_ns };
	recording->waiter = (struct helper){ .part = ARCHIVE_WAITS, .interval_ns = interval_ns };
	return (!self->profile_hz ||
		add_helper(recording, sampler, &recording->profiler,
			   mem_format("precord -F%" PRId64 " --interval-ns=%" PRId64,
				      self->profile_hz, interval_ns),
			   error)) &&
	       (!self->waits ||
		add_helper(recording, sampler, &recording->waiter,
			   mem_format("waitstat %" PRId64 "ms", interval_ns / NS_PER_MS), error));
}

static bool end_helper(struct helper *helper, bool ok, struct error *error)
{
	string_list_free(&helper->words);
	return ok && (!helper->has_failed ||
		      fail(error, "the counters were recorded, but %s were not, or not to the end",
			   archive_parts[helper->part].contents));
}

/* Under the lock, so that two recorders' samples stand in the order of their times. */
static bool take_sample(struct recording *recording, struct sampler *sampler, bool first,
			struct error *error)
{
	if (!archive_lock(recording->writer, error))
		return false;
	/* From cron, every sample is a first one. */
	if (first && !recording->self->no_tasks && !recording->self->roots.count)
		sampler_recall(sampler, archive_last_sample(recording->writer, ARCHIVE_TASKS));

	struct step step = sampler_take(sampler, error);
	bool ok = step.kind != STEP_FAILED &&
		  archive_prune(recording->folder, recording->self->limits, step.now->at.wall_ns,
				error) &&
		  archive_append(recording->writer, step.now, error);

	archive_unlock(recording->writer);
	return ok;
}

/* `count` is 0 for no limit. */
static bool take_samples(struct recording *recording, struct sampler *sampler, int64_t count,
			 struct error *error)
{
	for (int64_t taken = 0; !count || taken < count; taken++) {
		enum sampler_wake wake = sampler_wait(sampler, error);

		if (wake != SAMPLER_DUE)
			return wake == SAMPLER_ENDED;
		if (!take_sample(recording, sampler, !taken, error))
			return false;
	}
	return true;
}

bool record_samples(struct sysrec *self, struct error *error)
{
	bool series = self->roots.count > 1;
	struct procfs_collector procfs = {
		.request = { .needs = needs_of(self),
			     .essential = NEED(SECTION_SYSTEM),
			     .alone = true,
			     .recorded = series },
		.roots = self->roots.items,
		.root_count = self->roots.count,
	};
	struct sampler_pace pace = { .unpaced = series };
	int64_t count = self->cli.operands.count || series ? 0 : 1;
	struct recording recording;

	if (!cli_take_interval(&self->cli, &pace.interval_ns, &count, error))
		return false;
	if (self->cli.operands.count && !pace.interval_ns)
		return fail_usage(error, "bad interval '%s': leave it out for one sample",
				  self->cli.operands.items[0]);
	if (!begin(&recording, self, error))
		return false;
	if (self->stands_by && folder_is_attended(recording.folder))
		return end(&recording, true, error);

	bool is_long = pace.interval_ns && count != 1 && !self->no_tasks && !self->roots.count;
	struct sampler *sampler = sampler_new(&pace);
	bool ok = sampler_add(sampler, procfs_collector(&procfs), error) &&
		  (!is_long || settle_in(&recording, sampler, error)) &&
		  add_collectors(&recording, sampler, &procfs.request.needs, error) &&
		  add_helpers(&recording, sampler, pace.interval_ns, error) &&
		  take_samples(&recording, sampler, count, error);

	sampler_free(sampler);
	ok = end_helper(&recording.profiler, ok, error);
	ok = end_helper(&recording.waiter, ok, error);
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
