/* --source: a listing as the lines of its source files. */
#include <stdlib.h>
#include <sys/param.h>

#include "base/escape.h"
#include "pannotate.h"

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
	struct row row = report_row(self, site, weight, place);
	struct buf *out = &self->output.buf;

	if (!self->text) {
		table_row(&self->table, &row);
		return;
	}
	report_shares(self, &row);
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

static const char *way_to_lines(const struct binary *binary)
{
	if (!binary)
		return "";
	return binary->image
		       ? "its program has changed or gone since the recording; put the old one under --symfs, or "
		       : "build it with -g, install its debug symbols, or ";
}

bool lines_write(struct pannotate *self, const struct listing *listing, struct error *error)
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
		report_title(self, listing->site);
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
	return fail_remedy(error, "%sleave out --source", way_to_lines(listing->site->body.binary));
}
