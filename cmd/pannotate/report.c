/* The columns, and what both views of a listing share. */
#include <inttypes.h>

#include "base/escape.h"
#include "pannotate.h"

#define HOT_PCT 5
#define SKID                                                                                       \
	"the event is not precise: with skid, a sample lands after the instruction that took the time"

#define WORDS(member, heading, width, help)                                                        \
	COLUMN(#member, heading, width, COLUMN_TEXT, "", help, COLUMN_STRING(struct row, member),  \
	       .flags = COLUMN_LEFT)
#define COUNT(member, heading, width, help)                                                        \
	COLUMN(#member, heading, width, COLUMN_INTEGER, "", help, COLUMN_NUMBER(struct row, member))

const struct column annotation_columns[] = {
	WORDS(event, "Event", 12, "what was sampled"),
	WORDS(symbol, "Symbol", 20, "the function"),
	WORDS(dso, "Object", 16, "its file, or its JIT process"),
	WORDS(tier, "Tier", 11, "V8's compiler for this body"),
	COUNT(body, "Body", 4, "which of its bodies, from 1 for the hottest"),
	COLUMN("self_pct", "Percent", 7, COLUMN_REAL, "%", "the row's share of that body",
	       COLUMN_NUMBER(struct row, self_pct)),
	COLUMN("event_pct", "Event%", 7, COLUMN_REAL, "%", "its share of the whole event",
	       COLUMN_NUMBER(struct row, event_pct)),
	COUNT(samples, "Samples", 7, "the samples in the row"),
	COUNT(period, "Period", 14, "the sum of their periods"),
	WORDS(address, "Address", 12, "as the binary has it, or for compiled code in memory"),
	WORDS(offset, "Offset", 6, "the distance from the start of the function"),
	WORDS(instruction, "Instruction", 40, "the disassembled instruction"),
	WORDS(target, "Target", 20, "the name of what it calls or jumps to"),
	COUNT(loop_depth, "Loops", 5, "how many loops it lies in"),
	WORDS(file, "File", 20, "its source file"),
	COUNT(line, "Line", 6, "its source line; for inlined code, the innermost"),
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

struct row report_row(struct pannotate *self, const struct site *site, struct weight weight,
		      const struct source_place *place)
{
	const struct profile *profile = &self->profile;
	const struct profile_event *event = &profile->events.items[self->event];
	uint32_t function = site->body.function;

	return (struct row){ .event = profile_text(profile, event->name),
			     .symbol = profile_function_name(profile, function),
			     .dso = profile_object_name(profile, function),
			     .tier = profile->functions.items[function].kind.tier,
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

void report_title(struct pannotate *self, const struct site *site)
{
	struct row row = report_row(self, site, site->weight, &(struct source_place){ 0 });
	struct buf *out = &self->output.buf;
	bool skids = !self->table.has_heading && !site->body.script &&
		     !self->profile.events.items[self->event].exact;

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
	buf_printf(out, "\n\nPercent Samples %7s\n",
		   self->lines_only || site->body.script ? "Line" : "Offset");
	self->table.has_heading = true;
}

/* A row without samples is left blank, so that the others stand out. */
void report_shares(struct pannotate *self, const struct row *row)
{
	bool color = self->table.style.color && row->self_pct >= HOT_PCT;

	if (row->samples > 0 || row->period > 0)
		buf_printf(&self->output.buf, "%s%7.2f %7.0f%s", color ? "\033[1;31m" : "",
			   row->self_pct, row->samples, color ? "\033[m" : "");
	else
		buf_repeat(&self->output.buf, ' ', 15);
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
	if (self->lines_only || listing->site->body.script)
		return lines_write(self, listing, error);
	report_title(self, listing->site);
	instructions_write(self, listing);
	return true;
}
