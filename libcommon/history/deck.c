#include "history/deck.h"

#include <errno.h>
#include <string.h>

void deck_close(struct deck *deck)
{
	for (int part = 0; part < ARCHIVE_PARTS; part++) {
		tape_close(&deck->tapes[part]);
		deck->ahead[part].kind = ENTRY_END;
		deck->used[part] = false;
	}
}

static enum archive_part leading_part(const struct deck *deck, const struct volume *volume)
{
	return volume->parted && deck->essential & archive_sections(ARCHIVE_TASKS) ? ARCHIVE_TASKS
										   : ARCHIVE_SYSTEM;
}

static void take_refusal(struct deck *deck, const struct tape *tape, enum archive_part part,
			 bool leading)
{
	if (part == ARCHIVE_TASKS && tape->refusal == EACCES)
		fail_remedy(&deck->error,
			    "processes are recorded for the archive's owner alone; try sudo");
	if (leading) {
		deck->failed = true;
	} else if (!deck->told_of_refusal) {
		deck->told_of_refusal = true;
		error_print(&deck->error);
	}
}

static void load(struct deck *deck, size_t index)
{
	const struct volume *volume = &deck->shelf->volumes.items[index];

	deck_close(deck);
	deck->next_volume = index + 1;
	for (enum archive_part part = 0; part < ARCHIVE_PARTS && !deck->failed; part++) {
		uint64_t sections =
			deck->sections & (volume->parted ? archive_sections(part) : UINT64_MAX);

		if (!volume->paths[part] || !sections)
			continue;
		deck->used[part] =
			tape_open(&deck->tapes[part], volume->paths[part], sections, &deck->error);
		if (!deck->used[part])
			take_refusal(deck, &deck->tapes[part], part,
				     part == leading_part(deck, volume));
	}
}

/* Returns what tape_seek does, for the latest volume that has something before that time. */
static int64_t seek_before(struct deck *deck, int64_t wall_ns)
{
	const struct volume *volumes = deck->shelf->volumes.items;

	for (size_t index = deck->shelf->volumes.count; index-- > 0 && !deck->failed;) {
		if (index > 0 && volumes[index].start_ns >= wall_ns)
			continue;

		enum archive_part leader = leading_part(deck, &volumes[index]);
		load(deck, index);
		tape_seek(&deck->tapes[!leader], wall_ns);

		int64_t found_ns = tape_seek(&deck->tapes[leader], wall_ns);
		if (found_ns != GAP)
			return found_ns;
	}
	return GAP;
}

void deck_seek(struct deck *deck, int64_t wall_ns)
{
	int64_t found_ns = seek_before(deck, wall_ns);

	/* That may be the very last sample before the time, and one alone shows no beat. */
	if (found_ns != GAP)
		seek_before(deck, found_ns);
}

bool deck_leave_if_ordered(struct deck *deck)
{
	for (int part = 0; part < ARCHIVE_PARTS; part++)
		if (tape_goes_back(&deck->tapes[part]))
			return false;
	deck_close(deck);
	return true;
}

static int compare_ahead(const struct entry *a, const struct entry *b)
{
	if (!a->kind || !b->kind)
		return a->kind ? -1 : 1;
	if (a->kind != ENTRY_SAMPLE || b->kind != ENTRY_SAMPLE)
		return a->kind == ENTRY_SAMPLE ? 1 : -1;
	if (strcmp(a->sample->host.boot_id, b->sample->host.boot_id) != 0)
		return a->wall_ns <= b->wall_ns ? -1 : 1;

	const struct moment *left = &a->sample->at, *right = &b->sample->at;
	int by_steady = COMPARE(left->steady_ns, right->steady_ns);

	/* Trees that were captured may have no boot id, and then steady time starts anew unseen. */
	return a->sample->host.boot_id[0] && by_steady ? by_steady
						       : COMPARE(a->wall_ns, b->wall_ns);
}

static void copy_tasks(struct section *to, const struct section *from, const struct idset *pids)
{
	IDSET_EACH(pid, pids) {
		size_t first = section_find(from, pid), count = 0;

		while (first != NO_ROW && section_get(from, first + count, TASK_PID) == pid)
			count++;
		section_copy_rows(to, from, first, count);
	}
	to->collected = true;
}

static void copy_sample(const struct deck *deck, struct snapshot *into, const struct snapshot *from)
{
	into->host = from->host;
	into->at = from->at;
	for (int id = 0; id < SECTION_COUNT; id++) {
		if (!from->sections[id].collected)
			continue;
		if (deck->pids && (id == SECTION_PROCESS || id == SECTION_THREAD))
			copy_tasks(&into->sections[id], &from->sections[id], deck->pids);
		else
			section_copy(&into->sections[id], &from->sections[id]);
	}
}

/* False at the end of the shelf. */
static bool look_ahead(struct deck *deck)
{
	while (!deck->failed) {
		for (int part = 0; part < ARCHIVE_PARTS; part++) {
			if (deck->used[part])
				deck->ahead[part] = tape_next(&deck->tapes[part]);
			deck->used[part] = false;
		}
		if (deck->ahead[ARCHIVE_SYSTEM].kind || deck->ahead[ARCHIVE_TASKS].kind)
			return true;
		if (deck->next_volume == deck->shelf->volumes.count)
			break;
		load(deck, deck->next_volume);
	}
	return false;
}

struct entry deck_next(struct deck *deck, struct snapshot *into)
{
	if (!look_ahead(deck))
		return (struct entry){ ENTRY_END };

	int order = compare_ahead(&deck->ahead[ARCHIVE_SYSTEM], &deck->ahead[ARCHIVE_TASKS]);
	struct entry entry = deck->ahead[order > 0];

	deck->path = deck->tapes[order > 0].path;
	deck->used[ARCHIVE_SYSTEM] = order <= 0;
	deck->used[ARCHIVE_TASKS] = order >= 0;
	if (entry.kind == ENTRY_SAMPLE) {
		snapshot_clear(into);
		for (int part = 0; part < ARCHIVE_PARTS; part++)
			if (deck->used[part])
				copy_sample(deck, into, deck->ahead[part].sample);
		entry.sample = into;
	}
	return entry;
}
