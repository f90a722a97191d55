/* The order of sar's text. Live, each interval has all the sheets. From history, each sheet has all
 * the intervals up to a restart and then their averages, and the next sheet starts over. */
#include <inttypes.h>

#include "base/clock.h"
#include "base/escape.h"
#include "figure/known.h"
#include "usar.h"

static bool is_figure(const struct column *column)
{
	return column->get && !(column->flags & COLUMN_IDENTITY) && column->type != COLUMN_TEXT;
}

/* sar has no average of a file system's use, but gives the last. */
static bool ends_with_last(const struct sheet *sheet)
{
	return sheet->type->rows == ROW_FOR_EACH_FILESYSTEM;
}

/* The report of interrupts sees to that itself, since it goes by all CPUs, shown or not. */
static bool omits_idle(const struct sheet *sheet)
{
	return sheet->self->skip_idle && (sheet->type->rows >= ROW_FOR_EACH_DISK ||
					  sheet->type->report->section == SECTION_SOFTNET);
}

static bool repeats_heading(const struct sheet *sheet)
{
	const struct usar *self = sheet->self;
	enum sheet_rows rows = sheet->type->rows;
	bool one_row =
		rows == ROW_FOR_EACH_CPU
			? cpu_selection_is_one(&self->cpus)
			: sheet->shown->table.rows <= self->page.intervals && !sheet->names->count;
	int screen = self->monitor.terminal_rows;

	return rows == ROW_FOR_EACH_IRQ || omits_idle(sheet) ||
	       (!self->monitor.recorded && (self->sheets.count > 1 || !one_row)) ||
	       (screen > 4 && !self->page.average && sheet->rows_on_screen >= screen - 3);
}

static const char *label_of(const struct sheet *sheet)
{
	return ends_with_last(sheet) ? "Summary:" : "Average:";
}

static const char *stamp_of(const struct usar *self, int64_t wall_ns, struct buf *stamp)
{
	stamp->length = 0;
	clock_put_local(stamp, wall_ns, self->monitor.dated ? "%F %T" : "%T");
	return buf_string(stamp);
}

static void put_heading(struct sheet *sheet)
{
	struct page *page = &sheet->self->page;

	if (!sheet->shown->table.style.no_header) {
		buf_putc(&page->lines, '\n');
		cells_put_heading(
			sheet,
			page->average
				? label_of(sheet)
				: stamp_of(sheet->self, sheet->shown->table.start_ns, &page->start),
			&page->lines);
	}
	sheet->begun = true;
	sheet->heading_due = false;
	sheet->rows_on_screen = 0;
}

/* Returns whether any figure differs from the last. */
static bool note_extremes(struct sheet *sheet, const struct table_cells *row)
{
	const struct cell *cell = row->cells;
	bool changed = false;

	LIST_EACH(column, &sheet->shown->table.columns) {
		double value = cell++->number;

		if (!is_figure(column) || !isfinite(value))
			continue;

		struct extreme *seen = extremes_of(&sheet->extremes, row->key, column->name);

		changed |= value != seen->last;
		*seen = (struct extreme){ .least = least_known(seen->least, value),
					  .most = greater_known(seen->most, value),
					  .last = value };
	}
	return changed;
}

/* `member` is the offset of one in struct extreme. */
static void put_extremes(struct sheet *sheet, const struct table_cells *row, const char *label,
			 int member, struct buf *out)
{
	const struct table *table = &sheet->shown->table;
	struct cell *cells = mem_alloc(table->columns.count, sizeof(*cells));

	for (size_t i = 0; i < table->columns.count; i++) {
		const struct column *column = &table->columns.items[i];

		cells[i] = is_figure(column)
				   ? column_get_number(
					     extremes_of(&sheet->extremes, row->key, column->name),
					     member)
				   : row->cells[i];
	}
	cells_put_row(sheet, label, cells, out);
	free(cells);
}

static void put_averages(struct sheet *sheet, const struct table_cells *row)
{
	struct page *page = &sheet->self->page;

	if (ends_with_last(sheet))
		put_extremes(sheet, row, label_of(sheet), offsetof(struct extreme, last),
			     &page->lines);
	else
		cells_put_row(sheet, label_of(sheet), row->cells, &page->lines);
	if (sheet->self->extremes) {
		put_extremes(sheet, row, "Minimum:", offsetof(struct extreme, least),
			     &page->bounds);
		put_extremes(sheet, row, "Maximum:", offsetof(struct extreme, most), &page->bounds);
	}
}

/* A row without any figure is a gap in an archive of ours, which may have been written before that
 * was recorded. Anywhere else it is something that the machine does not have, or that sysstat was
 * not asked for. */
static void take_row(void *context, const struct table_cells *row)
{
	struct sheet *sheet = context;
	struct usar *self = sheet->self;
	struct page *page = &self->page;
	const struct cell *cell = row->cells;
	bool has_figures = false, known = false, active = false;

	LIST_EACH(column, &sheet->shown->table.columns) {
		double value = cell++->number;

		has_figures |= is_figure(column);
		known |= is_figure(column) && isfinite(value);
		active |= is_figure(column) && value > 0;
	}
	if (has_figures && !known && !self->monitor.range.files.has_ours && !sheet->has_figures)
		return;
	sheet->has_figures |= known || !has_figures;
	if (!page->average && (self->extremes || ends_with_last(sheet))) {
		bool changed = note_extremes(sheet, row);

		active = ends_with_last(sheet) ? changed : active;
	}
	if (self->monitor.summary && !page->average)
		return;
	if (sheet->heading_due)
		put_heading(sheet);
	if (omits_idle(sheet) && !active)
		return;
	if (page->average)
		put_averages(sheet, row);
	else
		cells_put_row(sheet, page->end.data, row->cells, &page->lines);
	sheet->rows_on_screen++;
}

void page_adopt(struct sheet *sheet)
{
	struct table *table = &sheet->shown->table;

	table->style.format = TABLE_CELLS;
	table->take_cells = take_row;
	table->context = sheet;
	table->keyless = !sheet->self->extremes && !ends_with_last(sheet);
}

static void put_out(void *context, const void *bytes, size_t length)
{
	struct output *output = context;

	buf_add(&output->buf, bytes, length);
	output_relieve(output);
}

static void add_to_sheet(struct sheet *sheet, const struct buf *text)
{
	struct usar *self = sheet->self;
	size_t lane = (size_t)(sheet - self->sheets.items);

	if (lane && self->monitor.recorded && text->length)
		spool_add(&self->page.spool, lane, text->data, text->length);
	else
		put_out(&self->monitor.output, text->data, text->length);
}

static void put_marks(struct usar *self)
{
	put_out(&self->monitor.output, self->page.marks.data, self->page.marks.length);
	self->page.marks.length = 0;
}

static void end_block(struct usar *self)
{
	struct page *page = &self->page;

	for (size_t lane = 0; lane < self->sheets.count; lane++) {
		if (!page->failed && lane < page->spool.lanes.count)
			page->failed = !spool_read(&page->spool, lane, put_out,
						   &self->monitor.output, &page->error);
		self->sheets.items[lane].begun = false;
		extremes_clear(&self->sheets.items[lane].extremes);
	}
	spool_free(&page->spool);
	page->spool = (struct spool){ 0 };
	page->in_block = false;
}

static void write_delta(void *context, const struct delta *delta, bool average)
{
	struct usar *self = context;
	struct page *page = &self->page;

	put_marks(self);
	source_follow_zone(self, &delta->sections[SECTION_SYSTEM]);
	stamp_of(self, delta->end.wall_ns, &page->end);
	page->average = average;
	page->in_block = true;
	LIST_EACH(sheet, &self->sheets) {
		page->lines.length = page->bounds.length = 0;
		sheet->heading_due = !sheet->begun || repeats_heading(sheet);
		table_set_interval(&sheet->shown->table, delta->start_wall_ns, delta->end.wall_ns,
				   delta->covered_ns, NULL);
		monitor_put_rows(sheet->shown, delta);
		add_to_sheet(sheet, &page->lines);
		add_to_sheet(sheet, &page->bounds);
	}
	page->intervals++;
	if (average)
		end_block(self);
}

static void add_restart(struct usar *self, int64_t wall_ns, int64_t cpus)
{
	struct page *page = &self->page;

	buf_putc(&page->marks, '\n');
	cells_put_stamp(self, stamp_of(self, wall_ns, &page->end), &page->marks);
	buf_puts(&page->marks, "  LINUX RESTART");
	if (cpus != GAP)
		buf_printf(&page->marks, "\t(%" PRId64 " CPU)", cpus);
	buf_putc(&page->marks, '\n');
}

/* Among the rows, it stands in every sheet. */
static void add_comment(struct usar *self, int64_t wall_ns, const char *text)
{
	struct page *page = &self->page;
	struct buf *line = page->in_block ? &page->lines : &page->marks;

	page->lines.length = 0;
	cells_put_stamp(self, stamp_of(self, wall_ns, &page->end), line);
	buf_puts(line, "  COM ");
	escape_text(line, text);
	buf_putc(line, '\n');
	LIST_EACH(sheet, &self->sheets)
		if (sheet->begun)
			add_to_sheet(sheet, &page->lines);
}

static void write_mark(void *context, const struct step *step)
{
	struct usar *self = context;

	if (step->kind == STEP_NOTE && self->comments)
		add_comment(self, step->note_ns, step->note);
	if (step->kind == STEP_NOTE || self->monitor.cli.style.no_header)
		return;
	if (step->kind == STEP_BOOT)
		add_restart(self, step->note_ns, step->cpus);
	else
		add_restart(self, step->now->at.wall_ns,
			    section_get(&step->now->sections[SECTION_SYSTEM], 0, SYSTEM_CPUS));
}

const struct monitor_layout page_layout = { .write = write_delta, .mark = write_mark };

bool page_finish(struct usar *self, struct error *error)
{
	put_marks(self);
	if (self->page.failed)
		*error = self->page.error;
	return !self->page.failed;
}

void page_free(struct page *page)
{
	struct buf *bufs[] = { &page->start,  &page->end,   &page->lines,
			       &page->bounds, &page->marks, &page->scratch };

	for (size_t i = 0; i < ARRAY_LEN(bufs); i++)
		buf_free(bufs[i]);
	spool_free(&page->spool);
}
