/* The processes that -p named: whether they are there, until the last has gone. */
#include <inttypes.h>

#include "proc/proc.h"
#include "pstat.h"

/* One that ends before the first sample is no mistake of the user's. */
bool chosen_add_children(struct pstat *self, struct error *error)
{
	struct monitor *monitor = &self->monitor;
	struct idset all = { 0 };

	if (!monitor->live && self->with_children)
		return fail_usage(error, "cannot use --with-children but on the live system");
	if (!monitor->live || (monitor->since_boot && !self->with_children))
		return true;
	idset_add_all(&all, &monitor->pids);

	bool ok = family_begin(&self->family, &all, self->with_children, error);

	IDSET_EACH(pid, &all) {
		if (!idset_has(&monitor->pids, pid))
			idset_add(&self->seen, pid);
		idset_add(&monitor->pids, pid);
	}
	idset_free(&all);
	return ok;
}

static bool refuse_pid(const struct pstat *self, int pid, struct error *error)
{
	const struct monitor *monitor = &self->monitor;

	if (monitor->history)
		return fail(error, "cannot show process %d: it is not in that range of the archive",
			    pid);

	int64_t owner = proc_process_of(monitor->live ? NULL : monitor->roots.items[0], pid);

	if (owner == GAP || owner == pid)
		return fail(error, "cannot show process %d: there is no such process", pid);
	fail(error, "cannot show process %d: that is a thread of process %" PRId64, pid, owner);
	return fail_remedy(error, "use -t -p %" PRId64, owner);
}

/* Prints the refusal of every pid that was never seen but the last, which it returns. */
static bool all_were_seen(const struct pstat *self, struct error *error)
{
	bool ok = true;

	IDSET_EACH(pid, &self->monitor.pids) {
		if (idset_has(&self->seen, pid))
			continue;
		if (!ok)
			error_print(error);
		ok = refuse_pid(self, pid, error);
	}
	return ok;
}

/* A main thread that has ended is a zombie while the others live on. */
static bool has_ended(const struct section *processes, size_t row)
{
	int64_t state = section_get(processes, row, TASK_STATE);

	return (state == 'Z' || state == 'X') && section_get(processes, row, TASK_THREADS) == 1;
}

enum monitor_verdict chosen_inspect(void *context, const struct snapshot *snapshot,
				    struct error *error)
{
	struct pstat *self = context;
	const struct section *processes = &snapshot->sections[SECTION_PROCESS];
	bool first = !self->inspected, any_left = false, any_alive = false;

	self->inspected = true;
	if (first)
		unseen_inspect(self, snapshot);
	if (!idset_count(&self->monitor.pids))
		return MONITOR_GO_ON;
	if (first && !self->monitor.recorded)
		section_copy(&self->view.originals, processes);
	for (size_t row = 0; row < processes->rows; row++) {
		int64_t pid = section_get(processes, row, TASK_PID);

		if (!idset_has(&self->monitor.pids, pid) ||
		    task_view_is_stranger(&self->view, processes, row))
			continue;
		idset_add(&self->seen, (int)pid);
		any_left = true;
		any_alive |= !has_ended(processes, row);
	}
	/* In a recording, one that is not there now may start later. */
	if (self->monitor.recorded)
		return MONITOR_GO_ON;
	if (first && !all_were_seen(self, error)) {
		if (!any_left)
			return MONITOR_FAILED;
		error_print(error);
	}
	if (!any_left)
		return MONITOR_GONE;
	return any_alive ? MONITOR_GO_ON : MONITOR_LAST;
}

bool chosen_conclude(void *context, struct error *error)
{
	struct pstat *self = context;
	size_t missing = idset_count(&self->monitor.pids) - idset_count(&self->seen);

	if (self->monitor.recorded)
		return all_were_seen(self, error);
	if (!self->top.wanted && output_flush(&self->monitor.output))
		family_advise(&self->family);
	return !missing || fail(error, "%zu of the chosen processes never existed", missing);
}
