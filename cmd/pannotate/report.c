/* The columns, and a listing as rows: of instructions, or of source lines. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>

#include "base/escape.h"
#include "pannotate.h"

/* Fewer cold rows than this are not worth a line that says so. */
#define LEAST_FOLDED 3
#define HOT_PCT 5
#define SKID                                                                                       \
	"the event is not precise: with skid, a sample lands after the instruction that took the time"

struct row {
	const char *event, *symbol, *dso, *tier, *address, *offset, *instruction, *target, *file,
		*source;
	double body, self_pct, event_pct, samples, period, loop_depth, line;
};

#define WORDS(member, heading, width, help)                                                        \
	{                                                                                          \
#member, heading, width, COLUMN_TEXT, "", help, COLUMN_STRING(struct row, member), \
			.flags = COLUMN_LEFT                                                       \
	}
#define COUNT(member, heading, width, help)                                                        \
	{                                                                                          \
#member, heading, width, COLUMN_INTEGER, "", help,                                 \
			COLUMN_NUMBER(struct row, member)                                          \
	}

const struct column annotation_columns[] = {
	WORDS(event, "Event", 12, "what was sampled"),
	WORDS(symbol, "Symbol", 20, "the function"),
	WORDS(dso, "Object", 16, "its file, or its JIT process"),
	WORDS(tier, "Tier", 11, "V8's compiler for this body"),
	COUNT(body, "Body", 4, "which of its bodies, from 1 for the hottest"),
	{ "self_pct", "Percent", 7, COLUMN_REAL, "%", "the row's share of that body",
	  COLUMN_NUMBER(struct row, self_pct) },
	{ "event_pct", "Event%", 7, COLUMN_REAL, "%", "its share of the whole event",
	  COLUMN_NUMBER(struct row, event_pct) },
	COUNT(samples, "Samples", 7, "the samples in the row"),
	COUNT(period, "Period", 14, "the sum of their periods"),
	WORDS(address, "Address", 12, "as the binary has it, or for compiled code in memory"),
	WORDS(offset, "Offset", 6, "from the body's start"),
	WORDS(instruction, "Instruction", 40, "as capstone writes it"),
	WORDS(target, "Target", 20, "the name of what it calls or jumps to"),
	COUNT(loop_depth, "Loops", 5, "how many loops it lies in"),
	WORDS(file, "File", 20, "its source file"),
	COUNT(line, "Line", 6, "and line; for inlined code, the innermost"),
	WORDS(source, "Source", 0, "that line's text, if the file is here"),
	{ 0 },
};

#define WHOSE "event,symbol,dso,tier,body,self_pct,event_pct,samples,period,"

bool report_open(struct pannotate *self, struct error *error)
{
	struct table_style style = cli_style(&self->cli, &self->output);

	self->text = style.format == TABLE_TEXT && !style.columns;
	table_init(&self->table, &self->output, &style);
	return table_choose(&self->table, annotation_columns,
			    self->lines_only ? WHOSE "file,line,source"
					     : WHOSE
				    "address,offset,instruction,target,loop_depth,file,line,source",
			    error);
}

static double pct_of(uint64_t part, uint64_t whole)
{
	return whole ? (double)part / (double)whole * 100 : NAN;
}

static struct row row_of(struct pannotate *self, const struct site *site, struct weight weight,
			 const struct source_place *place)
{
	const struct profile *profile = &self->profile;
	const struct profile_event *event = &profile->events.items[self->event];
	uint32_t function = site->body.function;

	return (struct row){ profile_text(profile, event->name),
			     profile_function_name(profile, function),
			     profile_object_name(profile, function),
			     profile->functions.items[function].kind.tier,
			     .file = place->file,
			     .source = source_line(self, place),
			     .body = (double)(site - self->sites.items) + 1,
			     .self_pct = pct_of(weight.period, site->weight.period),
			     .event_pct = pct_of(weight.period, event->period),
			     .samples = (double)weight.samples,
			     .period = (double)weight.period,
			     .loop_depth = NAN,
			     .line = place->file ? (double)place->line : NAN };
}

static void put_title(struct pannotate *self, const struct site *site)
{
	struct row row = row_of(self, site, site->weight, &(struct source_place){ 0 });
	struct buf *out = &self->output.buf;
	bool skids = !self->table.has_heading && !self->profile.events.items[self->event].exact;

	if (!self->text) {
		if (skids)
			notice(SKID);
		if (!self->table.has_heading)
			table_heading(&self->table);
		return;
	}
	if (self->table.style.no_header)
		return;
	buf_puts(out, self->table.has_heading ? "\n" : "");
	escape_text(out, row.symbol);
	buf_puts(out, " in ");
	escape_text(out, row.dso);
	buf_printf(out, "%s%s: %.0f samples, %.2f%% of ", row.tier ? ", " : "",
		   row.tier ? row.tier : "", row.samples, row.event_pct);
	escape_text(out, row.event);
	if (self->sites.count > 1)
		buf_printf(out, "; body %.0f of %zu, at 0x%" PRIx64, row.body, self->sites.count,
			   site->body.start);
	buf_puts(out, skids ? "\n(" SKID ")" : "");
	buf_printf(out, "\n\nPercent Samples %7s\n", self->lines_only ? "Line" : "Offset");
	self->table.has_heading = true;
}

/* A row without samples is left blank, so that the others stand out. */
static void put_shares(struct pannotate *self, const struct row *row)
{
	bool color = self->table.style.color && row->self_pct >= HOT_PCT;

	if (row->samples > 0 || row->period > 0)
		buf_printf(&self->output.buf, "%s%7.2f %7.0f%s", color ? "\033[1;31m" : "",
			   row->self_pct, row->samples, color ? "\033[m" : "");
	else
		buf_repeat(&self->output.buf, ' ', 15);
}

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
	struct row row = row_of(self, listing->site, instruction->weight, &instruction->place);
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
	put_shares(self, &row);
	buf_printf(out, " %7s", offset);
	put_gutter(out, listing, index, false);
	buf_printf(out, "    %s", row.instruction);
	put_target(out, &listing->site->body, instruction);
	buf_putc(out, '\n');
	output_relieve(&self->output);
}

/* The two ends of a stretch of a loop that has samples are shown too. */
static void write_instructions(struct pannotate *self, const struct listing *listing)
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

static int by_place(const void *a, const void *b)
{
	const struct source_place *left = &((const struct instruction *)a)->place,
				  *right = &((const struct instruction *)b)->place;
	int order = left->file && right->file ? strcmp(left->file, right->file)
					      : !left->file - !right->file;

	return order ? order : COMPARE(left->line, right->line);
}

static void put_line(struct pannotate *self, const struct site *site, struct weight weight,
		     const struct source_place *place)
{
	struct row row = row_of(self, site, weight, place);
	struct buf *out = &self->output.buf;

	if (!self->text) {
		table_row(&self->table, &row);
		return;
	}
	put_shares(self, &row);
	if (row.file)
		buf_printf(out, " %7.0f%s", row.line, row.source && row.source[0] ? "  " : "");
	else
		buf_printf(out, " %7s  code without a line", "-");
	escape_controls(out, row.source ? row.source : "");
	buf_putc(out, '\n');
}

/* Of one file. Text has the lines between and around as well, where the file is here. */
static void write_file(struct pannotate *self, const struct site *site,
		       const struct instruction *lines, size_t count)
{
	int64_t reach = self->unfolded ? INT32_MAX : self->context, done = 0;

	if (self->text && lines->place.file) {
		buf_repeat(&self->output.buf, ' ', 25);
		escape_text(&self->output.buf, lines->place.file);
		buf_puts(&self->output.buf, source_line(self, &lines->place)
						    ? "\n"
						    : ", which is not here; see --source-dir\n");
	}
	for (size_t i = 0; i < count; i++) {
		struct source_place place = lines[i].place;
		int64_t own = place.line,
			last = MIN(own + reach, lines[count - 1].place.line + self->context);

		if (self->text && !self->unfolded && !lines[i].weight.samples &&
		    !lines[i].weight.period)
			continue;

		int64_t first = MAX(own - reach, MAX(lines->place.line - self->context, done + 1));

		if (self->text && done && first > done + 1)
			buf_printf(&self->output.buf, "%23s\n", "...");
		for (place.line = (int)MIN(first, own);
		     self->text && place.line < own && source_line(self, &place); place.line++)
			put_line(self, site, (struct weight){ 0 }, &place);
		put_line(self, site, lines[i].weight, &lines[i].place);
		for (size_t next = i + 1; next < count && lines[next].place.line <= last; next++)
			if (self->unfolded || lines[next].weight.samples ||
			    lines[next].weight.period)
				last = lines[next].place.line - 1;
		for (done = own; self->text && done < MIN(last, INT32_MAX - 1) &&
				 (place.line = (int)done + 1) && source_line(self, &place);
		     done++)
			put_line(self, site, (struct weight){ 0 }, &place);
	}
}

static bool write_lines(struct pannotate *self, const struct listing *listing, struct error *error)
{
	size_t count = 0;
	struct instruction *lines = mem_resize(NULL, listing->instructions.count, sizeof(*lines));

	memcpy(lines, listing->instructions.items, listing->instructions.count * sizeof(*lines));
	qsort(lines, listing->instructions.count, sizeof(*lines), by_place);
	for (size_t i = 0; i < listing->instructions.count; i++) {
		if (!count || by_place(&lines[count - 1], &lines[i]) != 0) {
			lines[count++] = lines[i];
		} else {
			lines[count - 1].weight.samples += lines[i].weight.samples;
			lines[count - 1].weight.period += lines[i].weight.period;
		}
	}

	bool known = lines->place.file;

	if (known)
		put_title(self, listing->site);
	for (size_t from = 0, to; known && from < count; from = to) {
		uint64_t weight = 0;

		for (to = from;
		     to < count &&
		     (to == from || (lines[to].place.file &&
				     strcmp(lines[to].place.file, lines[from].place.file) == 0));
		     to++)
			weight |= lines[to].weight.samples | lines[to].weight.period;
		if (weight || !self->text || self->unfolded)
			write_file(self, listing->site, lines + from, to - from);
	}
	free(lines);
	if (known)
		return true;
	fail(error, "cannot show the source of %s: nothing tells its lines",
	     profile_function_name(&self->profile, listing->site->body.function));
	return fail_remedy(error, "%sleave out --source",
			   listing->site->body.binary
				   ? "build it with -g, install its debug symbols, or "
				   : "");
}

/* A line above the function's own first one is surely that of inlined code. */
static void tell_of_inlining(const struct pannotate *self, const struct listing *listing)
{
	const struct body *body = &listing->site->body;
	uint64_t period = 0;

	LIST_EACH(instruction, &listing->instructions)
		period += instruction->place.line < listing->instructions.items[0].place.line
				  ? instruction->weight.period
				  : 0;
	if (body->jit && pct_of(period, listing->site->weight.period) >= HOT_PCT)
		notice("%s has inlined code, and V8 does not say from which script: those lines may be another file's",
		       profile_function_name(&self->profile, body->function));
}

bool report_listing(struct pannotate *self, const struct listing *listing, struct error *error)
{
	tell_of_inlining(self, listing);
	if (self->lines_only)
		return write_lines(self, listing, error);
	put_title(self, listing->site);
	write_instructions(self, listing);
	return true;
}
