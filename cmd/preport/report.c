/* What every view writes: its title, its rows within the limits, and its footer. */
#include <inttypes.h>
#include <sys/param.h>

#include "base/clock.h"
#include "base/escape.h"
#include "base/strings.h"
#include "preport.h"
#include "profile/unresolved.h"

#define DEFAULT_ROWS 25
#define MAX_KEY_CELLS 40

struct row row_empty(const struct loaded *loaded, uint32_t event)
{
	int64_t end_ms = loaded->end_wall_ns / NS_PER_MS;
	struct row row = { .event = profile_text(&loaded->profile,
						 loaded->profile.events.items[event].name) };

	row.self_pct = row.total_pct = row.samples = row.period = row.total_period = NAN;
	row.base_pct = row.change_pct = row.base_period = row.id = row.parent = row.depth = NAN;
	row.amount = row.base_amount = row.change_amount = NAN;
	row.time_ms = end_ms ? (double)end_ms : NAN;
	row.interval_s = end_ms ? clock_seconds(loaded->length_ns) : NAN;
	for (size_t i = 0; i < ARRAY_LEN(row.keys); i++)
		row.keys[i] = CELL_GAP;
	for (size_t i = 0; i < ARRAY_LEN(row.fields); i++)
		row.fields[i] = CELL_GAP;
	return row;
}

double row_pct(const struct loaded *loaded, uint32_t event, uint64_t period)
{
	return (double)period / (double)loaded->profile.events.items[event].period * 100;
}

void report_title(struct preport *self, const struct loaded *loaded, uint32_t number)
{
	const struct profile_event *event = &loaded->profile.events.items[number];
	const char *unit = profile_text(&loaded->profile, event->unit);
	struct buf *out = &self->output.buf;

	if (!table_is_spacious(&self->table.style))
		return;
	buf_puts(out, self->table.has_heading ? "\n" : "");
	escape_text(out, profile_text(&loaded->profile, event->name));
	buf_printf(out, ": %" PRIu64 " samples, ", event->samples);
	if (strcmp(unit, "nanoseconds") == 0) {
		buf_printf(out, "%.3f s\n\n", (double)event->period / 1e9);
		return;
	}
	buf_printf(out, "%" PRIu64 " ", event->period);
	escape_text(out, unit[0] ? unit : "in all");
	buf_puts(out, "\n\n");
}

static void fit_widths(struct table *table, const struct row *rows, size_t count)
{
	LIST_EACH(column, &table->columns)
		if (column->type == COLUMN_TEXT)
			column->width = (int)strlen(column->heading);
	table_fit(table, rows, count, sizeof(*rows), MAX_KEY_CELLS);
}

void report_rows(struct preport *self, const struct row *rows, size_t count,
		 double (*pct_of)(const struct row *))
{
	size_t limit = self->limit != GAP		      ? (size_t)self->limit
		       : self->text && isnan(self->least_pct) ? DEFAULT_ROWS
							      : 0;
	size_t shown = 0;

	while (shown < count && (!limit || shown < limit) &&
	       !(pct_of(&rows[shown]) < self->least_pct))
		shown++;
	if (self->text)
		fit_widths(&self->table, rows, shown);
	table_heading(&self->table);
	for (size_t i = 0; i < shown; i++)
		table_row(&self->table, &rows[i]);
	if (shown < count && table_is_spacious(&self->table.style))
		buf_printf(&self->output.buf, "(%zu more row%s; --%slimit 0 shows all)\n",
			   count - shown, string_plural((double)(count - shown), "s"),
			   self->limit > 0 && shown == limit ? "" : "percent-");
}

void report_footer(struct preport *self, const struct loaded *loaded, uint32_t event)
{
	struct buf *out = &self->output.buf;

	if (!table_is_spacious(&self->table.style))
		return;

	struct unresolved unresolved = profile_unresolved(&loaded->profile, &loaded->sums, event);
	double truncated_pct = profile_truncated_pct(&loaded->profile, &loaded->sums, event);

	if (truncated_pct > 0)
		buf_printf(out,
			   "\n%.2f%% is in whole stacks; the rest stands under " CODE_TRUNCATED
			   ".\n",
			   100 - truncated_pct);
	if (unresolved.count)
		buf_printf(out, "\n%.2f%% is unresolved:\n", unresolved.pct);
	for (size_t i = 0; i < unresolved.count; i++) {
		buf_printf(out, "%7.2f%% in ", unresolved.objects[i].pct);
		escape_text(out, unresolved.objects[i].name);
		buf_printf(out, ": %s\n", unresolved.objects[i].cause);
	}
}
