/* Single samples as they come: in perf script's layout, or as rows. */
#include <inttypes.h>

#include "base/clock.h"
#include "base/escape.h"
#include "perfdata/perfdata.h"
#include "pexport.h"

static bool put_trace(const struct sample *sample, struct buf *out)
{
	out->length = 0;
	return sample->file &&
	       perfdata_put_trace(sample->file, sample->file_event, sample->raw, out);
}

/* In a chain, perf gives a file's addresses as offsets in it. */
static void put_frame(const struct profile *profile, const struct profile_frame *frame,
		      bool in_chain, struct buf *out)
{
	const struct function *function = &profile->functions.items[frame->function];
	const struct object *object = &profile->objects.items[function->object];
	const struct mapping *mapping =
		frame->mapping ? &profile->mappings.items[frame->mapping - 1] : NULL;
	bool relative = in_chain && mapping && object->kind == OBJECT_NATIVE;

	buf_printf(out, "%16" PRIx64 " ",
		   relative ? frame->address - mapping->start + mapping->offset : frame->address);
	escape_text(out, profile_function_name(profile, frame->function));
	if (function->name && profile->format == FORMAT_PERF_DATA)
		buf_printf(out, "+0x%" PRIx32, frame->offset);
	buf_puts(out, " (");
	escape_text(out, frame->inlined ? "inlined" : profile_text(profile, object->path));
	buf_puts(out, ")\n");
}

static void put_heading(struct pexport *self, const struct sample *sample, bool traced)
{
	const struct profile *profile = &self->profile;
	const char *comm = sample->comm ? profile_text(profile, sample->comm) : "[unknown]";
	int64_t time_us = sample->time_ns == GAP ? 0 : sample->time_ns / NS_PER_US;
	struct buf *out = &self->output.buf;

	buf_repeat(out, ' ', sample->has_chain ? 0 : 16 - (long)strlen(comm));
	escape_text(out, comm);
	buf_printf(out, " %5" PRId64 " ", sample->tid == GAP ? -1 : sample->tid);
	if (sample->cpu != GAP)
		buf_printf(out, "[%03" PRId64 "] ", sample->cpu);
	buf_printf(out, "%5" PRId64 ".%06" PRId64 ": ", time_us / 1000000, time_us % 1000000);
	if (!traced || sample->period != 1)
		buf_printf(out, "%10" PRIu64 " ", sample->period);
	escape_text(out, profile_text(profile, profile->events.items[sample->event].name));
	buf_puts(out, ": ");
}

bool script_write(void *context, const struct sample *sample)
{
	struct pexport *self = context;
	const struct profile *profile = &self->profile;
	struct buf *out = &self->output.buf;

	if (!output_is_ready(self))
		return false;
	if (profile->format == FORMAT_PPROF && !self->options.events.count &&
	    sample->event != profile->default_event)
		return true;

	bool traced = put_trace(sample, &self->scratch);

	put_heading(self, sample, traced);
	escape_text(out, buf_string(&self->scratch));
	if (!sample->has_chain && !traced) {
		buf_putc(out, ' ');
		put_frame(profile, profile_top(profile, sample->stack), false, out);
		return true;
	}
	buf_putc(out, '\n');
	for (uint32_t stack = sample->stack; sample->has_chain && stack;
	     stack = profile->stacks.items[stack].caller) {
		buf_putc(out, '\t');
		put_frame(profile, profile_top(profile, stack), true, out);
	}
	buf_puts(out, sample->has_chain ? "\n" : "");
	return true;
}

struct row {
	struct pexport *self;
	const struct sample *sample;
};

enum figure {
	TIME,
	PID,
	TID,
	CPU,
	PERIOD,
	COUNT,
	EVENT,
	COMM,
	ADDRESS,
	DSO,
	SYMBOL,
	SRCLINE,
	STACK,
	TRACE,
};

static struct cell get_number(const void *any, int figure)
{
	const struct sample *sample = ((const struct row *)any)->sample;
	const int64_t numbers[] = { sample->time_ns == GAP ? GAP : sample->time_ns / NS_PER_US,
				    sample->pid,
				    sample->tid,
				    sample->cpu,
				    (int64_t)sample->period,
				    (int64_t)sample->count };

	return numbers[figure] == GAP
		       ? CELL_GAP
		       : cell_number((double)numbers[figure] / (figure == TIME ? 1e6 : 1));
}

static struct cell get_text(const void *any, int figure)
{
	const struct row *row = any;
	const struct profile *profile = &row->self->profile;
	const struct profile_frame *leaf = profile_top(profile, row->sample->stack);
	struct buf *text = &row->self->scratch;

	text->length = 0;
	if (figure == EVENT || figure == COMM)
		buf_puts(text,
			 profile_text(profile,
				      figure == COMM
					      ? row->sample->comm
					      : profile->events.items[row->sample->event].name));
	else if (figure == DSO || figure == SYMBOL)
		buf_puts(text, (figure == DSO ? profile_object_name
					      : profile_function_name)(profile, leaf->function));
	else if (figure == ADDRESS && leaf->address)
		buf_printf(text, "0x%" PRIx64, leaf->address);
	else if (figure == SRCLINE && leaf->file)
		buf_printf(text, "%s:%" PRIu32, profile_text(profile, leaf->file), leaf->line);
	else if (figure == STACK)
		profile_put_folded(profile, row->sample->stack, text);
	else if (figure == TRACE)
		put_trace(row->sample, text);
	return cell_text(text->length ? buf_string(text) : NULL);
}

#define NUMBER(name, help, figure)                                                                 \
	COLUMN(name, name, 0, COLUMN_INTEGER, "", help, .get = get_number, .arg = (figure))
#define WORDS(name, help, figure)                                                                  \
	COLUMN(name, name, 0, COLUMN_TEXT, "", help, .get = get_text, .arg = (figure))

const struct column sample_columns[] = {
	COLUMN("time_s", "time_s", 0, COLUMN_REAL, "s",
	       "the sample's time, on the recording's own clock", .get = get_number, .arg = TIME,
	       .decimals = 6),
	WORDS("event", "what was sampled", EVENT),
	WORDS("comm", "the thread's name at the time", COMM),
	NUMBER("pid", "the process id", PID),
	NUMBER("tid", "the thread id", TID),
	NUMBER("cpu", "where it ran, if that was recorded", CPU),
	NUMBER("period", "the events that the sample stands for, or its --weight", PERIOD),
	NUMBER("samples", "how many were already merged into it, in pprof or folded input", COUNT),
	WORDS("address", "the address of the sampled instruction", ADDRESS),
	WORDS("dso", "the file, kernel module or JIT process", DSO),
	WORDS("symbol", "the function", SYMBOL),
	WORDS("srcline", "the source file and line", SRCLINE),
	WORDS("stack", "the functions from the outermost on, with semicolons between", STACK),
	WORDS("trace", "a tracepoint's fields, as the kernel prints them", TRACE),
	{ 0 },
};

bool rows_write(void *context, const struct sample *sample)
{
	struct pexport *self = context;

	if (!output_is_ready(self))
		return false;
	if (!self->table.has_heading)
		table_heading(&self->table);
	table_row(&self->table, &(struct row){ .self = self, .sample = sample });
	return true;
}
