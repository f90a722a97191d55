#include "report/waits.h"

#include <sys/param.h>

#include "base/clock.h"
#include "base/escape.h"
#include "base/file.h"
#include "base/intern.h"
#include "base/strings.h"
#include "figure/known.h"
#include "proc/short_names.h"
#include "report/bars.h"

/* A longer text pushes its neighbours along. */
#define WIDEST_COLUMN 44

typedef LIST(struct wait_row) row_list;

enum figure {
	THREADS,
	WAITS_PER_S,
	TOTAL,
	AVERAGE,
	LONGEST,
	UNENDED,
};

static struct cell get_figure(const void *of, int figure)
{
	const struct wait_row *row = of;

	switch ((enum figure)figure) {
	case THREADS:
		return cell_number(row->time_ns / 1e9 / row->seconds);
	case WAITS_PER_S:
		return cell_number(row->waits / row->seconds);
	case TOTAL:
		return cell_number(row->time_ns / 1e6);
	case AVERAGE:
		return cell_number(row->ended_ns / row->waits / 1e6);
	case LONGEST:
		return cell_number(fmax(row->longest_ns, row->unended_ns) / 1e6);
	case UNENDED:
		break;
	}
	return cell_number(row->unended_ns / 1e6);
}

static struct cell get_percentile(const void *of, int percent)
{
	const struct wait_row *row = of;
	double ns = histogram_quantile(row->lengths, percent / 100.0);

	return cell_number((ns > row->longest_ns ? row->longest_ns : ns) / 1e6);
}

#define LENGTH(name, heading, help, ...)                                                           \
	COLUMN(name, heading, 9, COLUMN_REAL, "ms", help, .decimals = 3, __VA_ARGS__)

static const struct column columns[] = {
	COLUMNS_TIME_AND_INTERVAL,
	COLUMNS_OF_A_WAIT,
	COLUMN("threads", "THREADS", 8, COLUMN_REAL, "",
	       "the average number of threads in this row; 1 is one thread all the time",
	       .get = get_figure, .arg = THREADS, .decimals = 3),
	COLUMN("waits", "WAITS", 8, COLUMN_INTEGER, "", "the waits that ended",
	       COLUMN_NUMBER(struct wait_row, waits)),
	COLUMN("waits_per_s", "WAITS/s", 8, COLUMN_REAL, "1/s", "the waits that ended each second",
	       .get = get_figure, .arg = WAITS_PER_S, .decimals = 1),
	LENGTH("total_ms", "TOTAL-ms", "the time of all threads in this row", .get = get_figure,
	       .arg = TOTAL),
	LENGTH("avg_ms", "AVG-ms", "the mean length of the waits that ended", .get = get_figure,
	       .arg = AVERAGE),
	LENGTH("p50_ms", "P50-ms", "half of those were no longer, within 7%", .get = get_percentile,
	       .arg = 50),
	LENGTH("p99_ms", "P99-ms", "99% of those were no longer, within 7%", .get = get_percentile,
	       .arg = 99),
	LENGTH("max_ms", "MAX-ms", "the longest wait, even if it has not ended", .get = get_figure,
	       .arg = LONGEST),
	LENGTH("waiting_ms", "STILL-ms",
	       "the longest that a wait had been seen to last, and had not ended",
	       .get = get_figure, .arg = UNENDED),
	WAIT_TEXT(
		"stack", "STACK", stack,
		"with --stacks, the functions that waited, the outermost first, with semicolons between",
		| COLUMN_IDENTITY),
	{ 0 },
};

unsigned wait_column_grouping(const struct column *column)
{
	static const char *const names[WAIT_GROUPING_COUNT] = {
		[WAITS_BY_STATE] = "state",   [WAITS_BY_CALL] = "call",
		[WAITS_BY_OBJECT] = "object", [WAITS_BY_COMMAND] = "command",
		[WAITS_BY_PROCESS] = "pid",   [WAITS_BY_CGROUP] = "cgroup",
		[WAITS_BY_KIND] = "kind",     [WAITS_BY_CALLER] = "caller",
	};

	for (unsigned i = 0; i < ARRAY_LEN(names); i++)
		if (names[i] && strcmp(column->name, names[i]) == 0)
			return 1U << i;
	return strcmp(column->name, "cgroup_name") == 0 ? WAITS_BY(CGROUP) : 0;
}

bool wait_column_needs_lengths(const struct column *column)
{
	return column && column->get == get_percentile;
}

bool wait_view_wants(const struct wait_view *view, const char *process, const char *thread)
{
	process = process ? process : "";
	return pattern_matches(&view->process_name, process) &&
	       pattern_matches(&view->task_name, thread ? thread : process);
}

bool wait_view_shows(const struct wait_view *view, int64_t state)
{
	return !view->states || (wait_state_name(state) && view->states >> state & 1);
}

static bool passes(const struct wait_view *view, const struct section *waits, size_t row)
{
	const struct task_filter *filter = view->filter;

	if (filter && (!task_filter_passes_ids(filter, section_get(waits, row, WAIT_PID), GAP) ||
		       (filter->cgroup &&
			!file_is_within(section_string(waits, row, WAIT_CGROUP), filter->cgroup))))
		return false;
	return section_is_others(waits, row) ||
	       (wait_view_shows(view, section_get(waits, row, WAIT_STATE)) &&
		(view->idle_too || section_get(waits, row, WAIT_IDLE) != 1) &&
		wait_view_wants(view, section_string(waits, row, WAIT_PROCESS_NAME),
				section_string(waits, row, WAIT_THREAD_NAME)));
}

static const char *key_text(const struct section *waits, size_t row, int field, bool is_wanted)
{
	return is_wanted ? section_string(waits, row, field) : NULL;
}

/* It has only the keys that rows are grouped on, and its waker. */
static struct wait_row row_of(const struct delta *delta, size_t row, unsigned by)
{
	const struct section *waits = &delta->sections[SECTION_WAIT];
	bool by_thread = by & WAITS_BY(THREAD), by_object = by & WAITS_BY(OBJECT);
	struct wait_row out = {
		.pid = by & WAITS_BY(PROCESS) ? delta_value(waits, row, WAIT_PID) : NAN,
		.tid = by_thread ? delta_value(waits, row, WAIT_TID) : NAN,
		.command = key_text(waits, row,
				    by_thread && section_text(waits, row, WAIT_THREAD_NAME)
					    ? WAIT_THREAD_NAME
					    : WAIT_PROCESS_NAME,
				    by & WAITS_BY(COMMAND)),
		.cgroup = key_text(waits, row, WAIT_CGROUP, by & WAITS_BY(CGROUP)),
		.state = by & WAITS_BY(STATE) ? wait_state_name(section_get(waits, row, WAIT_STATE))
					      : NULL,
		.call = key_text(waits, row, WAIT_CALL, by & WAITS_BY(CALL)),
		.object = key_text(waits, row, WAIT_OBJECT, by_object),
		.kind = key_text(waits, row, WAIT_KIND, by & WAITS_BY(KIND)),
		.caller = key_text(waits, row, WAIT_CALLER, by & WAITS_BY(CALLER)),
		.stack = key_text(waits, row, WAIT_STACK, by & WAITS_BY(STACK)),
		.waker = section_string(waits, row, WAIT_WAKER),
		.waker_id = delta_value(waits, row, WAIT_WAKER_ID),
		.holder = key_text(waits, row, WAIT_HOLDER, by_object),
		.holder_pid = by_object ? delta_value(waits, row, WAIT_HOLDER_PID) : NAN,
		.seconds = clock_seconds(delta->covered_ns),
		.time_ns = delta_value(waits, row, WAIT_TIME_NS),
		.waits = delta_value(waits, row, WAIT_COUNT),
		.ended_ns = delta_value(waits, row, WAIT_ENDED_NS),
		.longest_ns = delta_value(waits, row, WAIT_LONGEST_NS),
		.unended_ns = delta_value(waits, row, WAIT_UNENDED_NS),
		.lengths = histogram_hold(section_histogram(waits, row, WAIT_LENGTHS)),
	};

	out.cgroup_name = short_names_find(&delta->sections[SECTION_CGROUP_NAME], out.cgroup);
	if (!section_is_others(waits, row))
		return out;
	out.pid = out.tid = NAN;
	out.cgroup = out.call = out.kind = out.caller = out.stack = out.waker = NULL;
	out.command = out.object = "(others)";
	return out;
}

static void put_key(struct buf *key, const struct wait_row *row, bool with_waker)
{
	const char *texts[] = { row->command, row->cgroup, row->state,
				row->call,    row->object, row->kind,
				row->caller,  row->stack,  with_waker ? row->waker : NULL };

	key->length = 0;
	buf_add(key, (double[]){ row->pid, row->tid }, 2 * sizeof(double));
	for (size_t i = 0; i < ARRAY_LEN(texts); i++)
		buf_add(key, texts[i] ? texts[i] : "\xff", texts[i] ? strlen(texts[i]) + 1 : 1);
}

/* A holder of now, found for a wait that goes on, counts before one that has let go. */
static void fold(struct wait_row *sum, struct wait_row *row)
{
	bool is_same_waker = sum->waker && row->waker && strcmp(sum->waker, row->waker) == 0;

	if (is_same_waker ? row->longest_ns > sum->longest_ns
			  : row->waker && row->waker_ns > sum->waker_ns) {
		sum->waker = row->waker;
		sum->waker_id = row->waker_id;
	}
	if (!isnan(row->holder_pid) && (isnan(sum->holder_pid) || !row->waker)) {
		sum->holder = row->holder;
		sum->holder_pid = row->holder_pid;
	}
	sum->waker_ns =
		is_same_waker ? sum->waker_ns + row->waker_ns : fmax(sum->waker_ns, row->waker_ns);
	sum->time_ns = sum_known(sum->time_ns, row->time_ns);
	sum->waits = sum_known(sum->waits, row->waits);
	sum->ended_ns = sum_known(sum->ended_ns, row->ended_ns);
	sum->longest_ns = fmax(sum->longest_ns, row->longest_ns);
	sum->unended_ns = fmax(sum->unended_ns, row->unended_ns);
	histogram_merge(&sum->lengths, row->lengths);
	histogram_release(row->lengths);
}

static void merge_alike(row_list *rows, bool with_waker)
{
	struct intern keys = { 0 };
	struct buf key = { 0 };
	size_t count = 0;

	LIST_EACH(row, rows) {
		put_key(&key, row, with_waker);

		size_t number = intern_add(&keys, key.data, key.length);

		if (number == count)
			rows->items[count++] = *row;
		else
			fold(&rows->items[number], row);
	}
	rows->count = count;
	intern_free(&keys);
	buf_free(&key);
}

/* Each waker's share has to be whole before the greatest can be chosen. */
static row_list gather(const struct report_input *input, unsigned by)
{
	const struct section *waits = &input->delta->sections[SECTION_WAIT];
	row_list rows = { 0 };

	for (size_t row = 0; row < waits->rows; row++) {
		if (!passes(input->options, waits, row))
			continue;

		struct wait_row *added = LIST_ADD(&rows);

		*added = row_of(input->delta, row, by);
		added->waker_ns = added->waker ? fmax(added->ended_ns, 0) : -1;
	}
	merge_alike(&rows, true);
	if (!(by & WAITS_BY(WAKER)))
		merge_alike(&rows, false);
	return rows;
}

static void rows_free(row_list *rows)
{
	LIST_EACH(row, rows)
		histogram_release(row->lengths);
	free(rows->items);
}

/* Text has no room for a column that is nearly always empty. */
static char *object_with_holder(const struct wait_row *row)
{
	if (isnan(row->holder_pid) || !row->object ||
	    (row->holder && strcmp(row->holder, row->object) == 0))
		return NULL;
	return mem_format("%s (held by %s%spid %.0f)", row->object, row->holder ? row->holder : "",
			  row->holder ? ", " : "", row->holder_pid);
}

/* As a debugger lists them, the innermost first. */
static void put_stack(struct buf *out, const char *stack)
{
	char *frames = mem_string(stack);

	for (char *end = frames + strlen(frames); end > frames; *end = '\0') {
		char *last = strrchr(frames, ';');

		buf_puts(out, "        ");
		escape_text(out, last ? last + 1 : frames);
		buf_putc(out, '\n');
		end = last ? last : frames;
	}
	buf_putc(out, '\n');
	free(frames);
}

static void put_text(struct table *table, struct wait_row *rows, size_t shown, size_t count)
{
	struct buf *out = &table->output->buf;
	string_list objects = { 0 };

	for (size_t i = 0; i < shown && !table_column(table, "holder_pid"); i++)
		if ((*LIST_ADD(&objects) = object_with_holder(&rows[i])))
			rows[i].object = objects.items[i];
	table_fit(table, rows, shown, sizeof(*rows), WIDEST_COLUMN);
	table_heading(table);
	for (size_t i = 0; i < shown; i++) {
		table_row(table, &rows[i]);
		if (rows[i].stack && !table_column(table, "stack"))
			put_stack(out, rows[i].stack);
	}
	if (count > shown && !table->style.no_header)
		buf_printf(out, "(%zu more; --limit 0 shows all)\n", count - shown);
	string_list_free(&objects);
}

static void put_waits(struct table *table, const struct report_input *input)
{
	row_list rows = gather(input, ((const struct wait_view *)input->options)->by);
	size_t shown = row_order_apply(input->order, rows.items, rows.count, sizeof(*rows.items));

	if (table->style.format == TABLE_TEXT)
		put_text(table, rows.items, rows.items ? shown : 0, rows.count);
	else
		for (size_t i = 0; i < shown; i++)
			table_row(table, &rows.items[i]);
	rows_free(&rows);
}

const struct report wait_report = {
	.name = "waits",
	.columns = columns,
	.text_defaults = "time,threads,state,call,object,waker,waits_per_s,avg_ms,max_ms,command",
	.machine_defaults =
		"time,interval_s,pid,tid,command,state,call,object,waker,threads,waits,avg_ms,max_ms,"
		"waiting_ms,kind,holder,holder_pid",
	.rows = put_waits,
	.section = SECTION_WAIT,
	.own_heading = true,
};

static const struct column length_columns[] = {
	COLUMNS_TIME_AND_INTERVAL,
	COLUMN("state", "STATE", 11, COLUMN_TEXT, "", "what the waits were for",
	       COLUMN_STRING(struct bucket_row, subject), .flags = COLUMN_LEFT | COLUMN_IDENTITY),
	COLUMNS_OF_BUCKETS,
	{ 0 },
};

static void put_lengths(struct table *table, const struct report_input *input)
{
	row_list rows = gather(input, WAITS_BY(STATE));
	struct row_order order = { .column = column_find(columns, "threads", strlen("threads")) };

	row_order_apply(&order, rows.items, rows.count, sizeof(*rows.items));
	LIST_EACH(row, &rows) {
		if (table->style.format != TABLE_TEXT) {
			bars_write_rows(table, row->state, NULL, row->lengths);
		} else if (row->lengths && row->state) {
			buf_printf(&table->output->buf, "\nWaits that ended in the state %s:\n",
				   row->state);
			bars_draw(&table->output->buf, "waits", row->lengths);
		}
	}
	rows_free(&rows);
}

const struct report wait_length_report = {
	.name = "wait lengths",
	.columns = length_columns,
	.text_defaults = "time,state,from_ms,to_ms,waits",
	.machine_defaults = "time,interval_s,state,from_ms,to_ms,waits",
	.rows = put_lengths,
	.section = SECTION_WAIT,
	.own_heading = true,
};
