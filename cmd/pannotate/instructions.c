/* A listing as instructions, with its lines between and its loops at the side. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/escape.h"
#include "pannotate.h"

/* Fewer cold rows than this are not worth a line that says so. */
#define LEAST_FOLDED 3

/* Which rows lie near one with samples. The caller frees them. */
static bool *rows_to_show(const struct pannotate *self, const bool *hot, size_t count)
{
	bool *shown = mem_alloc(count, sizeof(*shown));

	for (size_t from = 0, to; from < count; from = to + 1) {
		for (to = from; to < count && !hot[to];)
			to++;

		size_t after = from ? (size_t)self->context : 0,
		       before = to < count ? (size_t)self->context : 0;
		bool folds = !self->unfolded && to - from >= after + before + LEAST_FOLDED;

		for (size_t i = from; i <= to && i < count; i++)
			shown[i] = !folds || i < from + after || i + before >= to;
	}
	return shown;
}

static bool shares_loop(const struct listing *listing, size_t a, size_t b, unsigned depth)
{
	const struct instruction *all = listing->instructions.items;

	return a < listing->instructions.count && b < listing->instructions.count &&
	       all[a].loops[depth] && all[a].loops[depth] == all[b].loops[depth];
}

/* A loop may lie in several stretches. In a line that stands before an instruction, it only passes
 * through. */
static void put_gutter(struct buf *out, const struct listing *listing, size_t index, bool between)
{
	buf_puts(out, "  ");
	for (unsigned depth = 0; depth < listing->lanes; depth++) {
		bool above = shares_loop(listing, index - 1, index, depth),
		     below = shares_loop(listing, index, index + 1, depth);

		buf_putc(out,
			 (between				      ? " | |"
			  : shares_loop(listing, index, index, depth) ? "-\\/|"
								      : "    ")[above + 2 * below]);
	}
	buf_puts(out, listing->lanes ? " " : "");
}

static void put_between(struct pannotate *self, const struct listing *listing, size_t index)
{
	buf_repeat(&self->output.buf, ' ', 23);
	put_gutter(&self->output.buf, listing, index, true);
}

static void put_source(struct pannotate *self, const struct row *row)
{
	struct buf *out = &self->output.buf;

	buf_puts(out, self->table.style.color ? "\033[36m" : "");
	escape_text(out, basename(row->file));
	buf_printf(out, ":%.0f%s", row->line, row->source ? "  " : "");
	escape_controls(out, row->source ? scan_blanks(row->source) : "");
	buf_puts(out, self->table.style.color ? "\033[m\n" : "\n");
}

static bool same_place(const struct source_place *a, const struct source_place *b)
{
	return a->line == b->line && a->file && b->file && strcmp(a->file, b->file) == 0;
}

static void put_target(struct buf *out, const struct body *body,
		       const struct instruction *instruction)
{
	if (instruction->jumps && instruction->target - body->start < body->bytes) {
		buf_printf(out, " <+0x%" PRIx64 ">", instruction->target - body->start);
	} else if (instruction->target_name) {
		buf_puts(out, " <");
		escape_text(out, instruction->target_name);
		buf_putc(out, '>');
	}
}

static void put_instruction(struct pannotate *self, const struct listing *listing, size_t index,
			    bool resumes)
{
	const struct instruction *instruction = &listing->instructions.items[index];
	struct row row = report_row(self, listing->site, instruction->weight, &instruction->place);
	struct buf *out = &self->output.buf;
	char address[20], offset[20];

	snprintf(address, sizeof(address), "0x%" PRIx64,
		 listing->site->body.start + instruction->offset);
	snprintf(offset, sizeof(offset), "0x%" PRIx64, instruction->offset);
	row.address = address;
	row.offset = offset;
	row.instruction = instruction->text;
	row.target = instruction->target_name;
	row.loop_depth = instruction->loop_depth;
	if (!self->text) {
		table_row(&self->table, &row);
		return;
	}
	if (row.file && (resumes || !same_place(&instruction->place, &instruction[-1].place))) {
		put_between(self, listing, index);
		put_source(self, &row);
	}
	report_shares(self, &row);
	buf_printf(out, " %7s", offset);
	put_gutter(out, listing, index, false);
	buf_printf(out, "    %s", row.instruction);
	put_target(out, &listing->site->body, instruction);
	buf_putc(out, '\n');
	output_relieve(&self->output);
}

/* The two ends of a stretch of a loop that has samples are shown too. */
void instructions_write(struct pannotate *self, const struct listing *listing)
{
	size_t count = listing->instructions.count, folded = 0;
	bool *hot = mem_alloc(count, sizeof(*hot));

	for (size_t i = 0; i < count; i++)
		hot[i] = listing->instructions.items[i].weight.samples ||
			 listing->instructions.items[i].weight.period;
	for (unsigned depth = 0; depth < listing->lanes; depth++) {
		for (size_t first = 0, last; first < count; first = last + 1) {
			for (last = first; shares_loop(listing, last, last + 1, depth);)
				last++;
			if (memchr(hot + first, true, last + 1 - first))
				hot[first] = hot[last] = true;
		}
	}

	bool *shown = rows_to_show(self, hot, count);

	for (size_t i = 0; i <= count; i++) {
		if (i < count && self->text && !shown[i]) {
			folded++;
			continue;
		}
		if (folded) {
			put_between(self, listing, i);
			buf_printf(&self->output.buf, "... %zu cold instructions\n", folded);
		}
		if (i < count)
			put_instruction(self, listing, i, !i || folded);
		folded = 0;
	}
	free(shown);
	free(hot);
}
