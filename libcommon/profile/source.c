/* Telling the formats apart, and the filters. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/escape.h"
#include "base/trust.h"
#include "perfdata/perfdata.h"
#include "profile/readers.h"

#define PROGRESS_NS (500 * NS_PER_MS)
#define SNIFF_BYTES 4096

enum {
	IN_FOCUS = 1,
	IGNORED = 2,
};

static void clear_progress(struct reading *reading)
{
	if (reading->shows_progress)
		fputs("\r\033[K", stderr);
	reading->shows_progress = false;
}

static void show_progress(struct reading *reading)
{
	int64_t now_ns = clock_now_ns(CLOCK_MONOTONIC);

	if (now_ns < reading->progress_due_ns)
		return;
	fprintf(stderr, "\r\033[K%s: %llu samples", program_invocation_short_name,
		(unsigned long long)reading->offered);
	if (reading->input.size > 0)
		fprintf(stderr, ", %.0f%%",
			(double)reading->input.offset / (double)reading->input.size * 100);
	reading->shows_progress = true;
	reading->progress_due_ns = now_ns + PROGRESS_NS / 2;
}

void reading_warn(struct reading *reading, const char *format, ...)
{
	struct buf line = { 0 };
	va_list args;

	va_start(args, format);
	buf_vprintf(&line, format, args);
	va_end(args);
	clear_progress(reading);
	if (!reading->source->quiet)
		notice("%s", buf_string(&line));
	buf_free(&line);
}

/* cycles means cycles:P too, and sched_switch means sched:sched_switch. */
static bool means_event(const char *typed, const char *name)
{
	size_t length = strlen(typed);
	const char *colon = strchr(name, ':');

	return (strncmp(typed, name, length) == 0 &&
		(!name[length] || name[length] == ':' || name[length] == '/')) ||
	       (colon && typed[strspn(typed, "ukhpPGHS")] && strcmp(typed, colon + 1) == 0);
}

bool reading_names_event(const struct reading *reading, const char *name)
{
	LIST_EACH(typed, &reading->source->events)
		if (means_event(*typed, name))
			return true;
	return false;
}

static bool is_wanted_event(struct reading *reading, uint32_t event)
{
	const struct profile *profile = reading->profile;

	while (reading->event_verdicts.length <= event) {
		const char *name = profile_text(
			profile, profile->events.items[reading->event_verdicts.length].name);

		buf_putc(&reading->event_verdicts, (char)(!reading->source->events.count ||
							  reading_names_event(reading, name)));
	}
	return reading->event_verdicts.data[event];
}

static bool is_in_focus(struct reading *reading, uint32_t stack)
{
	const struct source *source = reading->source;
	const struct profile *profile = reading->profile;
	struct buf *functions = &reading->function_marks, *stacks = &reading->stack_marks;

	while (functions->length < profile->functions.count) {
		const char *name = profile_function_name(profile, (uint32_t)functions->length);

		buf_putc(functions,
			 (char)((source->has_focus && regexec(&source->focus, name, 0, NULL, 0) == 0
					 ? IN_FOCUS
					 : 0) |
				(source->has_ignore &&
						 regexec(&source->ignore, name, 0, NULL, 0) == 0
					 ? IGNORED
					 : 0)));
	}
	for (uint32_t next; (next = (uint32_t)stacks->length) <= stack;)
		buf_putc(
			stacks,
			(char)(next ? stacks->data[profile->stacks.items[next].caller] |
					       functions->data[profile_top(profile, next)->function]
				    : 0));
	return stacks->data[stack] == (source->has_focus ? IN_FOCUS : 0);
}

static bool is_in_time(const struct reading *reading, int64_t time_ns)
{
	const struct window *window = &reading->source->window;
	int64_t first_ns = reading->profile->first_ns;

	return window_is_whole(window) ||
	       (time_ns != GAP && time_ns >= window_bound_ns(&window->start, first_ns, time_ns) &&
		time_ns <= window_bound_ns(&window->end, first_ns, time_ns));
}

static bool passes(struct reading *reading, const struct sample *sample)
{
	const struct source *source = reading->source;
	bool named = !source->comms.count;

	LIST_EACH(comm, &source->comms)
		named |= strcmp(*comm, profile_text(reading->profile, sample->comm)) == 0;
	return named && is_wanted_event(reading, sample->event) &&
	       is_in_time(reading, sample->time_ns) &&
	       (!source->pids.word_count ||
		idset_has(&source->pids, sample->pid == GAP ? sample->tid : sample->pid)) &&
	       (!source->tids.word_count || idset_has(&source->tids, sample->tid)) &&
	       (!source->cpus.word_count || idset_has(&source->cpus, sample->cpu)) &&
	       ((!source->has_focus && !source->has_ignore) || is_in_focus(reading, sample->stack));
}

/* Events without the field are left out. */
static bool weigh(struct reading *reading, struct sample *sample)
{
	int64_t weight;

	if (!sample->file || !perfdata_field_number(sample->file, sample->file_event, sample->raw,
						    reading->source->weight, &weight))
		return false;
	sample->period = (uint64_t)MAX(weight, 0);
	return reading->weighed = true;
}

bool reading_offer(struct reading *reading, struct sample *sample)
{
	struct profile *profile = reading->profile;
	struct profile_event *event = &profile->events.items[sample->event];

	if (++reading->offered % 1024 == 0 && reading->progress_due_ns)
		show_progress(reading);
	profile->has_cpus |= sample->cpu != GAP;
	if (sample->time_ns != GAP) {
		profile->first_ns = profile->first_ns == GAP ? sample->time_ns : profile->first_ns;
		profile->last_ns = MAX(profile->last_ns, sample->time_ns);
	}
	if (reading->stopped || (reading->source->weight && !weigh(reading, sample)) ||
	    !passes(reading, sample))
		return !reading->stopped;
	event->samples += sample->count;
	event->period += sample->period;
	profile->has_passed = true;
	profile->has_chains |= sample->has_chain;
	reading->stopped = !reading->visit(reading->context, sample);
	return !reading->stopped;
}

static bool read_any(struct reading *reading, struct error *error)
{
	struct input *input = &reading->input;

	/* A live recording may take long to fill more. */
	if (perfdata_recognises(input_peek(input, PIPE_HEADER_BYTES)))
		return read_recording(reading, error);

	struct cursor start = input_peek(input, SNIFF_BYTES);

	if (!cursor_left(&start))
		return input->failure || fail(error, "cannot read %s: it is empty", input->name);

	return pprof_recognises(start) ? read_pprof(reading, error) : read_text(reading, error);
}

static bool check_events(const struct reading *reading, struct error *error)
{
	const struct profile *profile = reading->profile;

	LIST_EACH(typed, &reading->source->events) {
		struct buf names = { 0 };
		bool found = !profile->events.count;

		LIST_EACH(event, &profile->events) {
			found |= means_event(*typed, profile_text(profile, event->name));
			buf_printf(&names, "%s%s", names.length ? ", " : "",
				   profile_text(profile, event->name));
		}
		if (!found) {
			fail(error, "cannot find the event '%s' in %s", *typed,
			     reading->input.name);
			fail_remedy(error, "it has samples of %s", buf_string(&names));
		}
		buf_free(&names);
		if (!found)
			return false;
	}
	return !reading->source->weight || reading->weighed || !reading->offered ||
	       fail(error, "cannot weigh by '%s': no tracepoint in %s has a number of that name",
		    reading->source->weight, reading->input.name);
}

bool source_read(const struct source *source, const char *path, struct profile *profile,
		 sample_visitor *visit, void *context, bool *damaged, struct error *error)
{
	struct reading reading = { source, profile, .visit = visit, .context = context };

	*profile = (struct profile){ source->merging };
	profile_init(profile);
	if (!source->input && !source->has_path && path == source->path &&
	    !trust_check(path, TRUST_ENTRY, "read", error))
		return fail_remedy(error, "if you mean that file, name it with -i");
	if (source->input)
		reading.input = *source->input;
	else if (!input_open(&reading.input, path, error))
		return errno == ENOENT && strcmp(path, "perf.data") == 0
			       ? fail_remedy(
					 error,
					 "make one with precord, or name one with -i; - is standard input")
			       : false;
	if (!reading.input.produce && isatty(STDERR_FILENO))
		reading.progress_due_ns = clock_now_ns(CLOCK_MONOTONIC) + PROGRESS_NS;

	bool ok = read_any(&reading, error);

	clear_progress(&reading);
	if (reading.input.failure)
		ok = reading.input.failure == EMSGSIZE
			     ? fail(error, "cannot read %s: a line is longer than 16 MiB",
				    reading.input.name)
			     : fail_errno(error, reading.input.failure, "cannot read %s",
					  reading.input.name);
	ok = ok && (reading.stopped || check_events(&reading, error));
	*damaged |= reading.damaged;
	input_close(&reading.input);
	buf_free(&reading.event_verdicts);
	buf_free(&reading.function_marks);
	buf_free(&reading.stack_marks);
	return ok;
}

bool source_conclude(const struct source *source, bool damaged, struct error *error)
{
	return !source->strict || !damaged ||
	       fail(error, "the input is damaged, and --strict was given");
}

bool source_has_samples(const struct source *source, const char *path,
			const struct profile *profile, struct error *error)
{
	LIST_EACH(event, &profile->events)
		if (event->samples || event->period)
			return true;
	if (!profile->events.count || profile->has_passed)
		return fail(error, "nothing to show: %s has no samples%s", path,
			    profile->has_passed ? " that weigh anything" : "");
	fail(error, "nothing to show: no sample of %s passes the filters", path);
	if (source->cpus.word_count && !profile->has_cpus)
		return fail_remedy(
			error, "it does not say on which CPUs they ran; record with --sample-cpu");
	if (window_is_whole(&source->window))
		return false;
	if (profile->first_ns == GAP)
		return fail_remedy(error, "its samples have no times");
	return fail_remedy(error, "its samples run from %.6f to %.6f",
			   clock_seconds(profile->first_ns), clock_seconds(profile->last_ns));
}

void source_put_unresolved(struct buf *out, const struct profile *profile, const struct sums *sums,
			   uint32_t event)
{
	enum {
		MAX_NAMED = 3
	};
	double *lost = mem_alloc(profile->objects.count, sizeof(*lost)), all = 0,
	       whole = (double)profile->events.items[event].period;

	LIST_EACH(sum, &sums->list) {
		const struct function *function =
			&profile->functions.items[profile_top(profile, sum->stack)->function];

		if (sum->event == event && !function->name) {
			lost[function->object] += (double)sum->period;
			all += (double)sum->period;
		}
	}
	if (all > 0)
		buf_printf(out, "%.2f%% is unresolved:\n", all / whole * 100);
	for (int named = 0; all > 0 && named < MAX_NAMED; named++) {
		size_t most = 0;

		for (size_t i = 1; i < profile->objects.count; i++)
			most = lost[i] > lost[most] ? i : most;
		if (!(lost[most] > 0))
			break;

		const struct object *object = &profile->objects.items[most];

		buf_printf(out, "%7.2f%% in ", lost[most] / whole * 100);
		escape_text(out, profile_text(profile, object->name));
		buf_printf(out, ": %s\n",
			   object->trouble ? object->trouble
					   : "the input has no name for the address");
		lost[most] = 0;
	}
	free(lost);
}

uint32_t source_main_event(const struct profile *profile)
{
	const struct profile_event *events = profile->events.items;
	uint32_t event = 0;

	if (events[profile->default_event].samples || events[profile->default_event].period)
		return profile->default_event;
	while (event + 1 < profile->events.count && !events[event].samples && !events[event].period)
		event++;
	return event;
}

uint32_t source_sole_event(const struct profile *profile)
{
	uint32_t chosen = source_main_event(profile);
	size_t count = 0;

	LIST_EACH(event, &profile->events)
		count += event->samples && !event->minor;
	if (count > 1)
		notice("of %zu events, this is %s; --event chooses another", count,
		       profile_text(profile, profile->events.items[chosen].name));
	return chosen;
}
