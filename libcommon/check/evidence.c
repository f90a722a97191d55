#include "check/evidence.h"

#include <sys/param.h>

#include "base/clock.h"
#include "figure/item.h"
#include "net/sockets.h"
#include "proc/open_files.h"
#include "proc/proc.h"

#define LONGEST_LOOK_NS (200 * NS_PER_MS)
#define FLUSH_GLANCES 24

/* Of files, or of sockets. */
struct looks {
	uint64_t made; /* for the delta in hand: enum file_look, or NEED bits */
	struct delta last, all;
};

struct evidence {
	const struct delta *delta;
	bool whole_run;
	struct looks files, sockets, growth;
	struct snapshot sizes; /* of the writers' files, at the last look for their growth */
	struct snapshot snapshots[2];
};

struct evidence *evidence_new(void)
{
	struct evidence *evidence = mem_alloc(1, sizeof(*evidence));

	delta_init(&evidence->files.last);
	delta_init(&evidence->files.all);
	delta_init(&evidence->sockets.last);
	delta_init(&evidence->sockets.all);
	delta_init(&evidence->growth.last);
	delta_init(&evidence->growth.all);
	snapshot_init(&evidence->sizes);
	snapshot_init(&evidence->snapshots[0]);
	snapshot_init(&evidence->snapshots[1]);
	return evidence;
}

void evidence_free(struct evidence *evidence)
{
	if (!evidence)
		return;
	delta_free(&evidence->files.last);
	delta_free(&evidence->files.all);
	delta_free(&evidence->sockets.last);
	delta_free(&evidence->sockets.all);
	delta_free(&evidence->growth.last);
	delta_free(&evidence->growth.all);
	snapshot_free(&evidence->sizes);
	snapshot_free(&evidence->snapshots[0]);
	snapshot_free(&evidence->snapshots[1]);
	free(evidence);
}

/* What was looked at for the last interval is fresh enough for the run that ends with it. */
void evidence_begin(struct evidence *evidence, const struct delta *delta, bool whole_run)
{
	evidence->delta = delta;
	evidence->whole_run = whole_run;
	if (!whole_run)
		evidence->files.made = evidence->sockets.made = evidence->growth.made = 0;
}

static struct idset choose_processes(const struct delta *delta, uint64_t looks)
{
	struct idset pids = { 0 };

	if (looks & LOOK_AT_ALL) {
		proc_list_processes(&pids);
		return pids;
	}
	ITEM_EACH(process, delta, SECTION_PROCESS)
		if (!section_is_others(process.section, process.row) &&
		    item_value(&process, TASK_KERNEL) != 1 &&
		    (item_value(&process, TASK_READ_BYTES) > 0 ||
		     item_value(&process, TASK_WRITE_BYTES) > 0 ||
		     item_value(&process, TASK_STATE) == 'D'))
			idset_add(&pids, (int)item_value(&process, TASK_PID));
	return pids;
}

static void look_at_files(struct evidence *evidence, uint64_t looks)
{
	struct snapshot *now = &evidence->snapshots[0];
	struct idset pids = choose_processes(evidence->delta, looks);

	snapshot_clear(now);
	now->at = (struct moment){ .uptime_ns = NS_PER_S }; /* so that all looks weigh the same */
	open_files_read(&(struct open_files_request){ .pids = &pids,
						      .lately_ns = evidence->delta->covered_ns,
						      .mappings = looks & LOOK_AT_ALL,
						      .glances = looks & LOOK_FOR_FLUSHES
									 ? FLUSH_GLANCES
									 : 0 },
			&now->sections[SECTION_FILE_USE]);
	delta_between(&evidence->files.last, NULL, now);
	idset_free(&pids);
}

static void wait_a_moment(const struct evidence *evidence)
{
	clock_pause(MIN(evidence->delta->covered_ns / 4, LONGEST_LOOK_NS));
}

static void read_sizes(const struct evidence *evidence, const struct idset *pids,
		       struct snapshot *now)
{
	snapshot_clear(now);
	now->host = evidence->delta->host;
	now->at = (struct moment){ .steady_ns = clock_monotonic_ns() };
	open_files_read(&(struct open_files_request){ .pids = pids,
						      .lately_ns = evidence->delta->covered_ns },
			&now->sections[SECTION_FILE_USE]);
}

/* Since the look of the interval before, if that had one; otherwise over a moment. */
static void look_at_growth(struct evidence *evidence)
{
	struct snapshot *before = &evidence->sizes, *now = &evidence->snapshots[0];
	struct idset pids = { 0 };

	evidence_of_files(evidence, LOOK_AT_ALL);
	open_files_add_writers(&evidence->files.last.sections[SECTION_FILE_USE], &pids);
	if (!before->at.steady_ns ||
	    clock_monotonic_ns() - before->at.steady_ns > 2 * evidence->delta->covered_ns) {
		read_sizes(evidence, &pids, before);
		wait_a_moment(evidence);
	}
	read_sizes(evidence, &pids, now);
	delta_between(&evidence->growth.last, before, now);
	SWAP(*before, *now);
	idset_free(&pids);
}

static void look_at_sockets(struct evidence *evidence, uint64_t sections)
{
	struct snapshot *first = &evidence->snapshots[0], *second = &evidence->snapshots[1];
	struct proc *proc = proc_new(&(struct proc_request){
		.needs.sections = NEED(SECTION_SOCKETS) | NEED(SECTION_TCP) | NEED(SECTION_UDP) |
				  NEED(SECTION_UDP6) });
	struct socket_reader reader = { .sections = sections };
	bool has_rates = sections != NEED(SECTION_DESTINATION);
	struct error error;
	bool ok = socket_reader_add(&reader, 0, &error) &&
		  proc_sample(proc, NULL, NULL, first, &error) &&
		  socket_reader_fill(&reader, NULL, first, &error);

	if (ok && has_rates) {
		wait_a_moment(evidence);
		ok = proc_sample(proc, NULL, first, second, &error) &&
		     socket_reader_fill(&reader, first, second, &error);
	}
	if (ok)
		delta_between(&evidence->sockets.last, has_rates ? first : NULL,
			      has_rates ? second : first);
	else
		delta_clear(&evidence->sockets.last);
	socket_reader_free(&reader);
	proc_free(proc);
}

static const struct delta *look(struct evidence *evidence, struct looks *looks, uint64_t wanted,
				void (*make)(struct evidence *, uint64_t))
{
	if (wanted & ~looks->made) {
		looks->made |= wanted;
		make(evidence, looks->made);
		looks->last.covered_ns = MIN(looks->last.covered_ns, NS_PER_S);
		delta_merge(&looks->all, &looks->last, UINT64_MAX);
	}
	return evidence->whole_run ? &looks->all : &looks->last;
}

const struct delta *evidence_of_files(struct evidence *evidence, unsigned looks)
{
	return look(evidence, &evidence->files, looks, look_at_files);
}

const struct delta *evidence_of_sockets(struct evidence *evidence, uint64_t sections)
{
	return look(evidence, &evidence->sockets, sections, look_at_sockets);
}

const struct delta *evidence_of_growth(struct evidence *evidence)
{
	struct looks *looks = &evidence->growth;

	if (!looks->made && !(evidence->whole_run && looks->all.intervals)) {
		looks->made = true;
		look_at_growth(evidence);
		delta_merge(&looks->all, &looks->last, UINT64_MAX);
	}
	return evidence->whole_run ? &looks->all : &looks->last;
}
