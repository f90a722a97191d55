#include "wait/tally.h"

#include "snapshot/bucket.h"
#include "snapshot/fold.h"
#include "snapshot/histogram.h"

/* An interval may reach twice this many rows before the lightest are blurred. */
#define USUAL_ROWS 8192
#define THREAD_ROWS 65536

void tally_init(struct tally *tally, const struct wait_request *request)
{
	const struct section_type *type = &section_types[SECTION_WAIT];

	*tally = (struct tally){ .sums.rows.type = type,
				 .entry.type = type,
				 .limit = request->by_thread ? THREAD_ROWS : USUAL_ROWS };
	/* For when even blurred rows are too many. */
	tally->sums.limit = tally->limit + 1;
	tally->blurs_at = 2 * tally->limit;
	tally->has_lengths = request->by_length;
}

void tally_free(struct tally *tally)
{
	aggregation_clear(&tally->sums);
	section_free(&tally->entry);
}

static void set_positive(struct section *section, int field, int64_t number)
{
	section_set(section, 0, field, number > 0 ? number : GAP);
}

static int longest_first(const void *a, const void *b, void *rows)
{
	int order = COMPARE(section_get(rows, *(const size_t *)b, WAIT_TIME_NS),
			    section_get(rows, *(const size_t *)a, WAIT_TIME_NS));

	return order ? order : COMPARE(*(const size_t *)a, *(const size_t *)b);
}

/* The lightest rows give up what has no bound, and so still count under their state and command. */
static void blur_lightest(struct tally *tally)
{
	static const int texts[] = { WAIT_THREAD_NAME, WAIT_STACK, WAIT_HOLDER };
	static const int numbers[] = { WAIT_PID, WAIT_TID, WAIT_HOLDER_PID };
	struct aggregation old = tally->sums;
	struct section *rows = &old.rows;
	size_t *order = mem_resize(NULL, rows->rows, sizeof(*order));

	tally->sums = (struct aggregation){ .rows.type = rows->type,
					    .limit = old.limit,
					    .folded = old.folded };
	for (size_t row = 0; row < rows->rows; row++)
		order[row] = row;
	qsort_r(order, rows->rows, sizeof(*order), longest_first, rows);
	for (size_t i = 0; i < rows->rows; i++) {
		size_t row = order[i];

		if (i >= tally->limit / 2 && !section_is_others(rows, row)) {
			if (section_text(rows, row, WAIT_OBJECT))
				section_set_string(rows, row, WAIT_OBJECT, OTHER_OBJECTS);
			for (size_t j = 0; j < ARRAY_LEN(texts); j++)
				section_set_text(rows, row, texts[j], NULL);
			for (size_t j = 0; j < ARRAY_LEN(numbers); j++)
				section_set(rows, row, numbers[j], GAP);
			tally->has_blurred = true;
		}
		aggregation_add(&tally->sums, rows, row);
	}
	free(order);
	aggregation_clear(&old);
	/* If that made little room, the aggregation's own limit has to. */
	tally->blurs_at = tally->sums.rows.rows > tally->limit ? SIZE_MAX : 2 * tally->limit;
}

static void set_keys(struct section *row, const struct wait_entry *entry)
{
	const struct wait_reason *reason = &entry->reason;

	set_positive(row, WAIT_PID, entry->pid);
	set_positive(row, WAIT_TID, entry->tid);
	section_set(row, 0, WAIT_STATE, reason->state);
	section_set(row, 0, WAIT_IDLE, reason->is_idle);
	section_set_string(row, 0, WAIT_PROCESS_NAME, entry->process);
	section_set_string(row, 0, WAIT_THREAD_NAME, entry->thread);
	section_set_string(row, 0, WAIT_CGROUP, entry->cgroup);
	section_set_string(row, 0, WAIT_CALL, reason->call);
	section_set_string(row, 0, WAIT_OBJECT, reason->object);
	section_set_string(row, 0, WAIT_KIND, reason->kind);
	section_set_string(row, 0, WAIT_CALLER, reason->caller);
	section_set_string(row, 0, WAIT_STACK, entry->stack);
	section_set_string(row, 0, WAIT_WAKER, entry->waker);
}

void tally_add(struct tally *tally, const struct wait_entry *entry)
{
	struct section *row = &tally->entry;
	struct histogram *lengths = NULL;

	section_truncate(row, 0);
	section_add_row(row);
	set_keys(row, entry);
	section_set(row, 0, WAIT_TIME_NS, entry->time_ns);
	section_set(row, 0, WAIT_COUNT, entry->waits);
	set_positive(row, WAIT_ENDED_NS, entry->ended_ns);
	set_positive(row, WAIT_LONGEST_NS, entry->longest_ns);
	set_positive(row, WAIT_WAKER_ID, entry->waker_id);
	set_positive(row, WAIT_UNENDED_NS, entry->unended_ns);
	section_set_string(row, 0, WAIT_HOLDER, entry->reason.holder);
	set_positive(row, WAIT_HOLDER_PID, entry->reason.holder_pid);
	if (tally->has_lengths && entry->waits > 0) {
		histogram_record(&lengths, bucket_of((uint64_t)entry->longest_ns),
				 (uint64_t)entry->waits);
		section_set_histogram(row, 0, WAIT_LENGTHS, lengths);
		histogram_release(lengths);
	}
	if (tally->sums.rows.rows >= tally->blurs_at)
		blur_lightest(tally);
	aggregation_add(&tally->sums, row, 0);
}

void tally_hand_over(struct tally *tally, struct snapshot *snapshot)
{
	struct section *section = &snapshot->sections[SECTION_WAIT];

	if ((tally->has_blurred || tally->sums.folded) && !tally->has_told) {
		notice("an interval had more than %zu rows, so the shortest are shown as " OTHER_OBJECTS,
		       2 * tally->limit);
		tally->has_told = true;
	}
	SWAP(*section, tally->sums.rows);
	section->collected = true;
	section_sort(section);
	aggregation_clear(&tally->sums);
	tally->blurs_at = 2 * tally->limit;
}
