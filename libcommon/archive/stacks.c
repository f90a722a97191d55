#include "archive/stacks.h"

#include <stdlib.h>
#include <sys/param.h>

#define MOST_SAMPLES UINT32_MAX
#define LONGEST_PERIOD_NS NS_PER_S
#define MAX_TEXT_BYTES ((size_t)1 << 30)

static int64_t take_time(struct cursor *in)
{
	uint64_t ns = cursor_varint(in);

	if (ns > CLOCK_MAX_NS)
		cursor_fail(in);
	return in->failed ? 0 : (int64_t)ns;
}

static struct stored_interval take_interval(struct cursor *in)
{
	struct stored_interval interval = { .end.wall_ns = take_time(in) };

	interval.end.steady_ns = take_time(in);
	interval.length_ns = take_time(in);
	interval.period_ns = cursor_varint(in);
	interval.lost = cursor_varint(in);
	if (interval.period_ns > LONGEST_PERIOD_NS)
		cursor_fail(in);
	return interval;
}

static size_t take_text(struct stack_decoder *decoder, struct cursor *in)
{
	struct cursor text = cursor_counted(in);
	size_t offset = decoder->texts.length;

	if (offset > MAX_TEXT_BYTES)
		cursor_fail(in);
	buf_add(&decoder->texts, text.at, cursor_left(&text));
	buf_putc(&decoder->texts, '\0');
	return offset;
}

/* A number below the limit. */
static inline uint32_t take_below(struct cursor *in, uint64_t limit)
{
	uint64_t number = cursor_varint(in);

	if (number >= limit)
		cursor_fail(in);
	return in->failed ? 0 : (uint32_t)number;
}

/* How many are added to a table that has so many. */
static uint32_t take_more(struct cursor *in, size_t count)
{
	return take_below(in, STACKS_MAX_ENTRIES - count + 1);
}

static void take_names(struct stack_decoder *decoder, struct cursor *in)
{
	for (uint32_t left = take_more(in, decoder->objects.count); left && !in->failed; left--) {
		struct stored_object *object = LIST_ADD(&decoder->objects);

		object->kind = take_below(in, UINT8_MAX);
		object->path = take_text(decoder, in);
		object->name = take_text(decoder, in);
	}
	for (uint32_t left = take_more(in, decoder->functions.count); left && !in->failed; left--) {
		struct stored_function *function = LIST_ADD(&decoder->functions);

		function->object = take_below(in, decoder->objects.count);
		function->name = take_text(decoder, in);
	}
	for (uint32_t left = take_more(in, decoder->tasks.count); left && !in->failed; left--) {
		struct stored_task *task = LIST_ADD(&decoder->tasks);

		task->pid = take_below(in, INT32_MAX);
		task->tid = take_below(in, INT32_MAX);
		task->name = take_text(decoder, in);
		task->cgroup = take_text(decoder, in);
	}
}

/* Returns the stack that `caller` becomes with the next function on top. */
static uint32_t take_call(struct stack_decoder *decoder, struct cursor *calls, uint32_t caller)
{
	const struct stored_stack *below = &decoder->stacks.items[caller];
	struct recent_calls *recent =
		caller ? &decoder->functions.items[below->function].calls : &decoder->roots;
	uint32_t code = take_below(calls, 1 + RECENT_CALLS + decoder->unused_function);
	uint32_t function = !code		   ? decoder->unused_function++
			    : code <= RECENT_CALLS ? recent->functions[code - 1] - 1
						   : code - RECENT_CALLS - 1;
	uint32_t depth = below->depth + 1;

	if (function >= decoder->functions.count || depth > STACKS_MAX_DEPTH ||
	    decoder->stacks.count >= STACKS_MAX_ENTRIES)
		cursor_fail(calls);
	if (calls->failed)
		return 0;
	recent_calls_use(recent, function);
	*LIST_ADD(&decoder->stacks) =
		(struct stored_stack){ .caller = caller, .function = function, .depth = depth };
	return (uint32_t)decoder->stacks.count - 1;
}

/* Like numbers lie together, in runs, since they compress better so. */
static bool take_sites(struct stack_decoder *decoder, struct cursor *in)
{
	struct cursor tasks = cursor_counted(in), known = cursor_counted(in);
	struct cursor depths = cursor_counted(in), calls = cursor_counted(in);
	bool failed = in->failed;

	while (cursor_left(&tasks) && !failed) {
		struct stored_site site = { .task = take_below(&tasks, decoder->tasks.count),
					    .stack = take_below(&known, decoder->stacks.count) };

		for (uint32_t left = take_below(&depths, STACKS_MAX_DEPTH + 1);
		     left && !calls.failed; left--)
			site.stack = take_call(decoder, &calls, site.stack);
		*LIST_ADD(&decoder->sites) = site;
		failed = tasks.failed || known.failed || depths.failed || calls.failed ||
			 decoder->sites.count > STACKS_MAX_ENTRIES;
	}
	return !failed;
}

/* A week of many CPUs has a hundred million of these. */
static bool take_counts(struct stack_decoder *decoder, struct cursor *in)
{
	struct cursor skips = cursor_counted(in), samples = cursor_counted(in);
	size_t count = 0, sites = decoder->sites.count;

	decoder->counts.count = 0;

	struct stored_count *counts =
		LIST_RESERVE(&decoder->counts, MIN(cursor_left(&skips), sites + 1));

	for (uint32_t site = 0; cursor_left(&skips); site++) {
		uint32_t code = take_below(&skips, 2 * (sites - site));

		site += code >> 1;
		counts[count++] = (struct stored_count){
			.site = site,
			.samples = code & 1 ? 2 + take_below(&samples, MOST_SAMPLES - 1) : 1
		};
	}
	decoder->counts.count = count;
	return !in->failed && !skips.failed && !samples.failed;
}

static bool decode(void *state, bool key, struct cursor in, struct log_time *time)
{
	struct stack_decoder *decoder = state;

	decoder->interval = take_interval(&in);
	*time = decoder->interval.end;
	if (key) {
		decoder->chains++;
		decoder->texts.length = decoder->objects.count = decoder->functions.count = 0;
		decoder->stacks.count = decoder->tasks.count = decoder->unused_function = 0;
		decoder->sites.count = 0;
		decoder->roots = (struct recent_calls){ 0 };
		*LIST_ADD(&decoder->stacks) = (struct stored_stack){ 0 };
		decoder->host = take_text(decoder, &in);
	}
	take_names(decoder, &in);
	return take_sites(decoder, &in) && take_counts(decoder, &in);
}

struct log_payload stack_decoder_payload(struct stack_decoder *decoder)
{
	return (struct log_payload){ .decode = decode, .state = decoder };
}

static bool decode_time(void *state, bool key, struct cursor in, struct log_time *time)
{
	(void)state, (void)key;
	*time = take_interval(&in).end;
	return !in.failed;
}

struct log_payload stack_times_payload(void)
{
	return (struct log_payload){ .decode = decode_time };
}

void stack_decoder_free(struct stack_decoder *decoder)
{
	buf_free(&decoder->texts);
	free(decoder->objects.items);
	free(decoder->functions.items);
	free(decoder->stacks.items);
	free(decoder->tasks.items);
	free(decoder->sites.items);
	free(decoder->counts.items);
}
