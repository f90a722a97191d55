#include "snapshot/heirs.h"

#include <sys/param.h>

#include "snapshot/slots.h"

/* Pids that were used again can make a circle of parents. */
#define MAX_ANCESTORS 64

/* A child's own I/O has its children's in it, and its CPU time does not. */
static const struct legacy {
	int own, of_children, unseen;
	int rest_us; /* of an ended one's ticks */
} legacies[] = {
	{ TASK_USER_TICKS, TASK_CHILD_USER_TICKS, TASK_UNSEEN_USER_TICKS, TASK_USER_REST_US },
	{ TASK_SYSTEM_TICKS, TASK_CHILD_SYSTEM_TICKS, TASK_UNSEEN_SYSTEM_TICKS,
	  TASK_SYSTEM_REST_US },
	{ TASK_READ_BYTES, -1, TASK_UNSEEN_READ_BYTES, -1 },
	{ TASK_WRITE_BYTES, -1, TASK_UNSEEN_WRITE_BYTES, -1 },
};

struct generations {
	struct section *change;
	const struct section *before, *now;
};

static int64_t amount_of(const struct section *section, size_t row, int field)
{
	return field < 0 ? 0 : MAX(section_get(section, row, field), 0);
}

/* Even the shortest life has page faults, though it may have no tick. */
static bool has_inherited(const struct section *change, size_t row)
{
	return section_get(change, row, TASK_CHILD_MINOR_FAULTS) > 0 ||
	       section_get(change, row, TASK_CHILD_USER_TICKS) > 0 ||
	       section_get(change, row, TASK_CHILD_SYSTEM_TICKS) > 0;
}

/* Returns what it took out of the counter `own`. */
static int64_t take_out(const struct generations *all, size_t row, size_t old_row, int own,
			int inherited)
{
	int64_t whole = section_get(all->change, row, own);

	if (whole == GAP || section_get(all->now, row, inherited) == GAP)
		return GAP;

	int64_t part = amount_of(all->now, row, inherited) -
		       (all->before ? amount_of(all->before, old_row, inherited) : 0);

	part = MIN(MAX(part, 0), whole);
	section_set(all->change, row, own, whole - part);
	return part;
}

static void inherit(const struct generations *all, size_t row, size_t old_row)
{
	struct section *change = all->change;

	section_set(change, row, TASK_UNSEEN_USER_TICKS,
		    section_get(change, row, TASK_CHILD_USER_TICKS));
	section_set(change, row, TASK_UNSEEN_SYSTEM_TICKS,
		    section_get(change, row, TASK_CHILD_SYSTEM_TICKS));
	section_set(change, row, TASK_UNSEEN_READ_BYTES,
		    take_out(all, row, old_row, TASK_READ_BYTES, TASK_INHERITED_READ_BYTES));
	section_set(change, row, TASK_UNSEEN_WRITE_BYTES,
		    take_out(all, row, old_row, TASK_WRITE_BYTES, TASK_INHERITED_WRITE_BYTES));
	take_out(all, row, old_row, TASK_CANCELLED_BYTES, TASK_INHERITED_CANCELLED_BYTES);
}

/* The nearest living ancestor that has inherited as much. An orphan goes to one further up. */
static size_t heir_of(const struct generations *all, size_t gone, int unseen, int64_t amount)
{
	for (int i = 0; i < MAX_ANCESTORS && gone != NO_ROW; i++) {
		int64_t pid = section_get(all->before, gone, TASK_PARENT);
		size_t heir = section_find(all->now, pid);

		if (section_get(all->change, heir, unseen) >= amount)
			return heir;
		gone = section_find(all->before, pid);
	}
	return NO_ROW;
}

/* What a process had done by the earlier sample was shown as its own. */
static void forget_what_was_seen(const struct generations *all, size_t gone)
{
	for (const struct legacy *legacy = legacies; legacy < legacies + ARRAY_LEN(legacies);
	     legacy++) {
		int64_t seen = add_known(amount_of(all->before, gone, legacy->own),
					 amount_of(all->before, gone, legacy->of_children));
		size_t heir = seen > 0 ? heir_of(all, gone, legacy->unseen, seen) : NO_ROW;

		if (heir != NO_ROW)
			slot_add(all->change, heir, legacy->unseen, -seen);
	}
}

/* A collector may have added a row for one that has gone. */
static bool is_there(const struct section *processes, size_t row)
{
	return row != NO_ROW && !task_is_last_row(processes, row);
}

static size_t living_ancestor(const struct section *now, size_t row)
{
	for (int i = 0; i < MAX_ANCESTORS && row != NO_ROW && !is_there(now, row); i++)
		row = section_find(now, section_get(now, row, TASK_PARENT));
	return is_there(now, row) ? row : NO_ROW;
}

/* What the last rows of ended processes show is not unseen either. */
static void forget_last_rows(struct section *change, const struct legacy *legacy, double tick_us)
{
	double *shown = NULL;

	for (size_t row = 0; row < change->rows; row++) {
		size_t heir = is_there(change, row) ? NO_ROW : living_ancestor(change, row);

		if (heir == NO_ROW)
			continue;
		shown = shown ? shown : mem_alloc(change->rows, sizeof(*shown));
		shown[heir] += (double)amount_of(change, row, legacy->own) +
			       (double)amount_of(change, row, legacy->rest_us) / tick_us;
	}
	for (size_t row = 0; shown && row < change->rows; row++) {
		int64_t unseen = section_get(change, row, legacy->unseen);

		if (unseen > 0 && shown[row] > 0)
			section_set(change, row, legacy->unseen,
				    shown[row] < (double)unseen ? unseen - (int64_t)shown[row] : 0);
	}
	free(shown);
}

void heirs_settle(struct section *change, const struct section *before, const struct section *now,
		  int64_t ticks_per_s)
{
	const struct generations all = { .change = change, .before = before, .now = now };
	size_t cursor = 0;
	bool any = false;

	for (size_t row = 0; row < change->rows; row++) {
		if (has_inherited(change, row)) {
			inherit(&all, row,
				before ? section_seek(before, &cursor, now, row) : NO_ROW);
			any = true;
		}
	}
	cursor = 0;
	for (size_t row = 0; any && before && row < before->rows; row++)
		if (is_there(before, row) &&
		    !is_there(now, section_seek(now, &cursor, before, row)))
			forget_what_was_seen(&all, row);
	for (size_t i = 0; any && i < ARRAY_LEN(legacies); i++)
		forget_last_rows(change, &legacies[i], 1e6 / (double)ticks_per_s);
}
