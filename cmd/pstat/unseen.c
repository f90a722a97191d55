/* Saying what the tables leave out: the work of processes that no sample showed, and figures that
 * were not recorded or may not be read. */
#include <unistd.h>

#include "figure/task.h"
#include "pstat.h"

/* What is missing from a topic's table, since it was done by processes that have ended. */
static const struct omission {
	enum topic topic;
	double much;
	const char *verb, *unit;
} omissions[] = {
	{ TOPIC_CPU, 50, "used", "% of a CPU" },
	{ TOPIC_IO, 1024, "read and wrote", " KiB/s" },
};

static double seen_of(const struct item *process, enum topic topic)
{
	return topic == TOPIC_CPU ? task_cpu_pct(process)
				  : (item_rate(process, TASK_READ_BYTES) +
				     item_rate(process, TASK_WRITE_BYTES)) /
					    1024;
}

static double unseen_of(const struct item *process, enum topic topic)
{
	if (!delta_moved(process->section, process->row, TASK_CHILD_MINOR_FAULTS))
		return 0;
	return topic == TOPIC_CPU ? task_unseen_pct(process)
				  : (item_spread_rate(process, TASK_UNSEEN_READ_BYTES) +
				     item_spread_rate(process, TASK_UNSEEN_WRITE_BYTES)) /
					    1024;
}

/* A table that shows a small part of the work would pass for all of it. True if it said so. */
static bool tell_of_unseen(const struct delta *interval, const struct omission *omission)
{
	struct item parent = item_at(interval, SECTION_PROCESS, NO_ROW);
	double unseen = 0, seen = 0, most = 0;

	ITEM_EACH(process, interval, SECTION_PROCESS) {
		double own = unseen_of(&process, omission->topic);

		unseen = sum_known(unseen, own);
		if (own > most) {
			most = own;
			parent = process;
		}
	}
	if (unseen < omission->much || !item_string(&parent, TASK_NAME))
		return false;
	ITEM_EACH(process, interval, SECTION_PROCESS)
		seen = sum_known(seen, seen_of(&process, omission->topic));
	if (unseen < seen / 4)
		return false;
	notice("processes that ended between two samples %s %.0f%s, and have no rows; most were started by %s (pid %.0f), as --by ppid shows",
	       omission->verb, unseen, omission->unit, item_string(&parent, TASK_NAME),
	       item_value(&parent, TASK_PID));
	return true;
}

void unseen_follow(void *context, const struct delta *interval)
{
	struct pstat *self = context;

	if (self->whose != OF_TASKS || self->view.has_exited || self->view.by == BY_PARENT ||
	    self->monitor.pids.word_count || task_view_is_filtered(&self->view))
		return;
	for (size_t i = 0; !self->told_of_unseen && i < ARRAY_LEN(omissions); i++)
		self->told_of_unseen = self->topics & TOPIC(omissions[i].topic) &&
				       tell_of_unseen(interval, &omissions[i]);
}

static bool any_has(const struct section *section, int field)
{
	for (size_t row = 0; row < section->rows; row++)
		if (section_text(section, row, field))
			return true;
	return !section->rows;
}

static void tell_what_is_unrecorded(const struct pstat *self, const struct snapshot *snapshot)
{
	if (self->view.threads && !any_has(&snapshot->sections[SECTION_THREAD], TASK_NAME))
		notice("threads were not recorded; sysrec --threads stores them");
	if (self->view.command_lines &&
	    !any_has(&snapshot->sections[SECTION_PROCESS], TASK_CMDLINE))
		notice("command lines were not recorded; sysrec --command-lines stores them");
}

/* A process whose I/O is a gap never counts as active, and an empty table would pass for no I/O. */
static void tell_of_hidden_io(const struct pstat *self, const struct section *processes)
{
	size_t hidden = 0;

	if (!(self->topics & TOPIC(TOPIC_IO)) || self->view.idle_too || geteuid() == 0 ||
	    self->view.uid == geteuid())
		return;
	for (size_t row = 0; row < processes->rows; row++)
		hidden += section_get(processes, row, TASK_WRITE_BYTES) == GAP;
	if (hidden)
		notice("only root may see the I/O of other users' processes; %zu are left out",
		       hidden);
}

void unseen_inspect(const struct pstat *self, const struct snapshot *first)
{
	if (self->monitor.history)
		tell_what_is_unrecorded(self, first);
	else if (self->monitor.live)
		tell_of_hidden_io(self, &first->sections[SECTION_PROCESS]);
}
