#include "snapshot/victims.h"

#include "base/clock.h"
#include "base/file.h"

/* The log's clock is not that of the samples, so it is the count that tells which are new. */
static void keep_latest(struct section *victims, const struct section *known, int64_t kills)
{
	size_t cursor = 0;

	SECTION_KEEP(victims, row,
		     (int64_t)(victims->rows - row) <= kills &&
			     section_seek(known, &cursor, victims, row) == NO_ROW);
}

/* The innermost cgroup that counted a kill, or NULL. Those below it come after it. */
static const char *cgroup_with_kill(const struct section *cgroups)
{
	for (size_t row = cgroups->rows; row--;)
		if (section_get(cgroups, row, CGROUP_OOM_KILLS) > 0)
			return section_string(cgroups, row, CGROUP_NAME);
	return NULL;
}

static size_t largest_gone(const struct section *before, const struct section *now,
			   const char *cgroup)
{
	size_t largest = NO_ROW, cursor = 0;

	for (size_t row = 0; row < before->rows; row++) {
		const char *own = section_string(before, row, TASK_CGROUP);
		size_t same = section_seek(now, &cursor, before, row);

		if ((same == NO_ROW || section_get(now, same, TASK_STATE) == 'Z') &&
		    (!cgroup || !own || file_is_within(own, cgroup)) &&
		    section_get(before, row, TASK_RSS_KIB) > 0 &&
		    section_get(before, row, TASK_RSS_KIB) >
			    section_get(before, largest, TASK_RSS_KIB))
			largest = row;
	}
	return largest;
}

static void guess(struct section *changes, const struct snapshot *before,
		  const struct snapshot *now)
{
	const struct section *processes = &before->sections[SECTION_PROCESS];
	struct section *victims = &changes[SECTION_VICTIM];
	const char *cgroup = cgroup_with_kill(&changes[SECTION_CGROUP]);
	size_t gone = largest_gone(processes, &now->sections[SECTION_PROCESS], cgroup);

	if (gone == NO_ROW || !now->sections[SECTION_PROCESS].collected)
		return;

	size_t row = section_add_row(victims);

	victims->collected = true;
	section_set(victims, row, VICTIM_UPTIME_US, now->at.uptime_ns / NS_PER_US);
	section_set(victims, row, VICTIM_PID, section_get(processes, gone, TASK_PID));
	section_set_text(victims, row, VICTIM_NAME, section_text(processes, gone, TASK_NAME));
	section_set(victims, row, VICTIM_GUESSED, true);
	if (cgroup)
		section_set_string(victims, row, VICTIM_CGROUP, cgroup);
}

/* When kills come fast, the log leaves out their cgroups. */
static void recall_cgroups(struct section *victims, const struct section *processes)
{
	for (size_t row = 0; row < victims->rows; row++)
		if (!section_text(victims, row, VICTIM_CGROUP))
			section_set_text(
				victims, row, VICTIM_CGROUP,
				section_text(processes,
					     section_find(processes,
							  section_get(victims, row, VICTIM_PID)),
					     TASK_CGROUP));
}

void victims_settle(struct section *changes, const struct snapshot *before,
		    const struct snapshot *now)
{
	struct section *victims = &changes[SECTION_VICTIM];
	int64_t kills = section_get(&changes[SECTION_PAGING], 0, PAGING_OOM_KILLS);

	if (kills <= 0) {
		section_truncate(victims, 0);
		return;
	}
	if (before) {
		keep_latest(victims, &before->sections[SECTION_VICTIM], kills);
		recall_cgroups(victims, &before->sections[SECTION_PROCESS]);
	}
	if (before && !victims->rows)
		guess(changes, before, now);
	for (size_t row = 0; row < victims->rows; row++)
		section_set(victims, row, VICTIM_NOTICED_NS, now->at.wall_ns);
}
