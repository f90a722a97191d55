/* The filters, which the samples of every format pass through. */
#include "profile/import.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/param.h>

#include "base/clock.h"
#include "base/file.h"
#include "perfdata/perfdata.h"

#define PROGRESS_NS (500 * NS_PER_MS)

enum {
	IN_FOCUS = 1,
	IGNORED = 2,
};

void import_show_progress(struct profile_import *import, uint64_t samples)
{
	const struct input *input = &import->input;

	if (samples % 1024 || !import->progress_due_ns)
		return;

	int64_t now_ns = clock_monotonic_ns();

	if (now_ns < import->progress_due_ns)
		return;
	if (input->size > 0)
		notice_progress("%" PRIu64 " samples, %.0f%%", samples,
				(double)input->offset / (double)input->size * 100);
	else
		notice_progress("%" PRIu64 " samples", samples);
	import->progress_due_ns = now_ns + PROGRESS_NS / 2;
}

void import_warn(struct profile_import *import, const char *format, ...)
{
	struct buf line = { 0 };
	va_list args;

	va_start(args, format);
	buf_vprintf(&line, format, args);
	va_end(args);
	if (!import->options->quiet)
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

bool import_names_event(const struct profile_import *import, const char *name)
{
	LIST_EACH(typed, &import->options->events)
		if (means_event(*typed, name))
			return true;
	return false;
}

/* Folded stacks name no event, so in a comparison --event chooses among the other side's. */
static bool chooses_events(const struct profile_import *import)
{
	return import->options->events.count &&
	       !(import->options->compares && import->profile->format == FORMAT_FOLDED);
}

static bool is_wanted_event(struct profile_import *import, uint32_t event)
{
	const struct profile *profile = import->profile;

	while (import->event_verdicts.length <= event) {
		const char *name = profile_text(
			profile, profile->events.items[import->event_verdicts.length].name);

		buf_putc(&import->event_verdicts,
			 (char)(!chooses_events(import) || import_names_event(import, name)));
	}
	return import->event_verdicts.data[event];
}

/* A path takes in what lies below it, and so does a bare name, wherever in the path it stands. */
static bool means_cgroup(const char *typed, const char *path)
{
	char *whole = mem_format("%s/", path);
	char *part = mem_format("%s%s/", typed[0] == '/' ? "" : "/", typed);
	bool meant = path[0] &&
		     (typed[0] == '/' ? file_is_within(path, typed) : strstr(whole, part) != NULL);

	free(whole);
	free(part);
	return meant;
}

static bool is_wanted_cgroup(struct profile_import *import, uint32_t cgroup)
{
	enum {
		UNKNOWN,
		WANTED,
		UNWANTED
	};
	struct buf *verdicts = &import->cgroup_verdicts;

	buf_repeat(verdicts, UNKNOWN, (long)cgroup + 1 - (long)verdicts->length);
	if (verdicts->data[cgroup] == UNKNOWN) {
		verdicts->data[cgroup] = UNWANTED;
		LIST_EACH(typed, &import->options->cgroups)
			if (means_cgroup(*typed, profile_text(import->profile, cgroup)))
				verdicts->data[cgroup] = WANTED;
	}
	return verdicts->data[cgroup] == WANTED;
}

static bool is_in_focus(struct profile_import *import, uint32_t stack)
{
	const struct profile_options *options = import->options;
	const struct profile *profile = import->profile;
	struct buf *functions = &import->function_marks, *stacks = &import->stack_marks;

	while (functions->length < profile->functions.count) {
		const char *name = profile_function_name(profile, (uint32_t)functions->length);

		buf_putc(functions,
			 (char)((options->focus.given && pattern_matches(&options->focus, name)
					 ? IN_FOCUS
					 : 0) |
				(options->ignore.given && pattern_matches(&options->ignore, name)
					 ? IGNORED
					 : 0)));
	}
	for (uint32_t next; (next = (uint32_t)stacks->length) <= stack;)
		buf_putc(
			stacks,
			(char)(next ? stacks->data[profile->stacks.items[next].caller] |
					       functions->data[profile_top(profile, next)->function]
				    : 0));
	return stacks->data[stack] == (options->focus.given ? IN_FOCUS : 0);
}

static bool is_in_time(const struct profile_import *import, int64_t time_ns)
{
	const struct window *window = &import->options->window;
	int64_t first_ns = import->profile->first_ns;

	return window_is_whole(window) ||
	       (time_ns != GAP && time_ns >= window_bound_ns(&window->start, first_ns, time_ns) &&
		time_ns <= window_bound_ns(&window->end, first_ns, time_ns));
}

static bool passes(struct profile_import *import, const struct sample *sample)
{
	const struct profile_options *options = import->options;
	bool named = !options->comms.count;

	LIST_EACH(comm, &options->comms)
		named |= strcmp(*comm, profile_text(import->profile, sample->comm)) == 0;
	return named && is_wanted_event(import, sample->event) &&
	       is_in_time(import, sample->time_ns) &&
	       (!options->cgroups.count || is_wanted_cgroup(import, sample->cgroup)) &&
	       (!options->pids.word_count ||
		idset_has(&options->pids, sample->pid == GAP ? sample->tid : sample->pid)) &&
	       (!options->tids.word_count || idset_has(&options->tids, sample->tid)) &&
	       (!options->cpus.word_count || idset_has(&options->cpus, sample->cpu)) &&
	       ((!options->focus.given && !options->ignore.given) ||
		is_in_focus(import, sample->stack));
}

/* Events without the field are left out. */
static bool weigh(struct profile_import *import, struct sample *sample)
{
	struct profile_event *event = &import->profile->events.items[sample->event];
	int64_t weight;

	if (!sample->file || !perfdata_field_number(sample->file, sample->file_event, sample->raw,
						    import->options->weight, &weight))
		return false;
	sample->period = (uint64_t)MAX(weight, 0);
	if (!event->samples)
		event->unit = profile_string(import->profile, import->options->weight);
	return import->weighed = true;
}

bool import_offer(struct profile_import *import, struct sample *sample)
{
	struct profile *profile = import->profile;
	struct profile_event *event = &profile->events.items[sample->event];

	import_show_progress(import, ++import->offered);
	profile->has_cpus |= sample->cpu != GAP;
	if (sample->time_ns != GAP) {
		profile->first_ns = profile->first_ns == GAP ? sample->time_ns : profile->first_ns;
		profile->last_ns = MAX(profile->last_ns, sample->time_ns);
	}
	if (import->stopped || (import->options->weight && !weigh(import, sample)) ||
	    !passes(import, sample))
		return !import->stopped;
	event->samples += sample->count;
	event->period += sample->period;
	profile->has_passed = true;
	profile->has_chains |= sample->has_chain;
	import->stopped = !import->visit(import->context, sample);
	return !import->stopped;
}

static bool check_events(const struct profile_import *import, struct error *error)
{
	const struct profile *profile = import->profile;

	LIST_EACH(typed, &import->options->events) {
		struct buf names = { 0 };
		bool found = !profile->events.count || !chooses_events(import);

		LIST_EACH(event, &profile->events) {
			found |= means_event(*typed, profile_text(profile, event->name));
			buf_printf(&names, "%s%s", names.length ? ", " : "",
				   profile_text(profile, event->name));
		}
		if (!found) {
			fail(error, "cannot find the event '%s' in %s", *typed, import->input.name);
			fail_remedy(error, "it has samples of %s", buf_string(&names));
		}
		buf_free(&names);
		if (!found)
			return false;
	}
	return !import->options->weight || import->weighed || !import->offered ||
	       fail(error, "cannot weigh by '%s': no tracepoint in %s has a number of that name",
		    import->options->weight, import->input.name);
}

void import_begin(struct profile_import *import)
{
	const struct profile_options *options = import->options;

	*import->profile =
		(struct profile){ .merging = options->compares ? MERGE_RUNS : options->merging };
	profile_init(import->profile);
	if (!options->quiet)
		import->progress_due_ns = clock_monotonic_ns() + PROGRESS_NS;
}

bool import_end(struct profile_import *import, bool ok, struct error *error)
{
	const struct input *input = &import->input;

	notice_progress_clear();
	if (input->failure == EMSGSIZE)
		ok = fail(error, "cannot read %s: a line is longer than 16 MiB", input->name);
	else if (input->failure)
		ok = fail_errno(error, input->failure, "cannot read %s", input->name);
	ok = ok && (import->stopped || check_events(import, error));
	input_close(&import->input);
	buf_free(&import->event_verdicts);
	buf_free(&import->cgroup_verdicts);
	buf_free(&import->function_marks);
	buf_free(&import->stack_marks);
	return ok;
}
