/* The options that every profile tool has. */
#include <stdlib.h>
#include <sys/stat.h>

#include "base/clock.h"
#include "base/parse.h"
#include "profile/options.h"

#define DEFAULT_FETCH_LIMIT_NS (30 * NS_PER_S)

enum {
	OPT_EVENT = OPTION_IDS_FAMILY,
	OPT_COMMS,
	OPT_CGROUPS,
	OPT_PID,
	OPT_TID,
	OPT_TIME,
	OPT_FOCUS,
	OPT_IGNORE,
	OPT_WEIGHT,
	OPT_INLINE,
	OPT_NO_INLINE,
	OPT_MERGE_TIERS,
	OPT_INTERPRETER_FRAMES,
	OPT_NO_DEBUGINFOD,
	OPT_DEBUGINFOD_TIMEOUT,
	OPT_SYMFS,
	OPT_KALLSYMS,
	OPT_STRICT,
};

static const struct option_spec specs[] = {
	HEADING("Input"),
	OPTION('i', "input", "FILE",
	       "read FILE, not perf.data: a recording, a pprof profile, folded stacks or perf script's text"),
	SHARED("filters"),
	OPTION(OPT_EVENT, "event", "EVENT", "use only the samples of this event"),
	OPTION(OPT_COMMS, "comms", "NAMES", "use only the samples of threads with these names"),
	OPTION(OPT_CGROUPS, "cgroups", "CGROUPS",
	       "use only the samples of these cgroups or units, which only an archive has"),
	OPTION(OPT_PID, "pid", "PIDS", "use only the samples of these processes"),
	OPTION(OPT_TID, "tid", "TIDS", "use only the samples of these threads"),
	OPTION('C', "cpu", "CPUS", "use only the samples taken on these CPUs"),
	OPTION(OPT_TIME, "time", "START,END",
	       "use only this part, in recorded seconds or from the start, as in +2s,+3s"),
	OPTION(OPT_FOCUS, "focus", "REGEX",
	       "use only stacks that have a function whose name matches"),
	OPTION(OPT_IGNORE, "ignore", "REGEX",
	       "leave out stacks that have a function whose name matches"),
	SHARED("reading"),
	OPTION(OPT_WEIGHT, "weight", "FIELD",
	       "weigh each sample of a tracepoint by this field, such as bytes_alloc"),
	OPTION(OPT_INLINE, "inline", NULL, "show inlined functions as frames of their own"),
	OPTION(OPT_MERGE_TIERS, "merge-tiers", NULL,
	       "give all of a JIT's compilations of a function one name"),
	OPTION(OPT_INTERPRETER_FRAMES, "interpreter-frames", NULL,
	       "show the frames of Python's interpreter that its functions otherwise stand for"),
	OPTION(OPT_NO_DEBUGINFOD, "no-debuginfod", NULL,
	       "fetch no symbols, even if DEBUGINFOD_URLS is set"),
	OPTION(OPT_DEBUGINFOD_TIMEOUT, "debuginfod-timeout", "LENGTH",
	       "give up fetching symbols after this many seconds in all; 30 by default"),
	OPTION(OPT_SYMFS, "symfs", "DIR", "look for the recorded binaries under DIR"),
	OPTION(OPT_KALLSYMS, "kallsyms", "FILE",
	       "name kernel functions from this copy of /proc/kallsyms"),
	OPTION(OPT_STRICT, "strict", NULL, "exit with 1 if the input is damaged"),
	OPTION(OPT_NO_INLINE, "no-inline", NULL, NULL),
	{ 0 },
};

static bool take_option(void *context, int id, const char *value, struct error *error)
{
	struct profile_options *options = context;
	struct stat about;

	options->strict |= id == OPT_STRICT;
	options->merging = id == OPT_MERGE_TIERS ? MERGE_TIERS : options->merging;
	options->inlines = id == OPT_INLINE || (options->inlines && id != OPT_NO_INLINE);
	options->interpreter_frames |= id == OPT_INTERPRETER_FRAMES;
	switch (id) {
	case OPT_NO_DEBUGINFOD:
		options->fetch_limit_ns = 0;
		break;
	case OPT_DEBUGINFOD_TIMEOUT:
		return parse_duration(value, "--debuginfod-timeout", NS_PER_S,
				      &options->fetch_limit_ns, error);
	case 'i':
		options->path = value;
		options->has_path = true;
		break;
	case OPT_EVENT:
		string_list_add_split(&options->events, value, strchr(value, '=') ? "" : ",");
		break;
	case OPT_COMMS:
		string_list_add_split(&options->comms, value, ",");
		break;
	case OPT_CGROUPS:
		string_list_add_split(&options->cgroups, value, ",");
		break;
	case OPT_PID:
		return idset_parse(&options->pids, value, "pid", IDSET_MAX_PID, error);
	case OPT_TID:
		return idset_parse(&options->tids, value, "tid", IDSET_MAX_PID, error);
	case 'C':
		return idset_parse(&options->cpus, value, "CPU", IDSET_MAX_CPU, error);
	case OPT_TIME:
		return window_parse(&options->window, value, error);
	case OPT_FOCUS:
		return pattern_take(&options->focus, value, error);
	case OPT_IGNORE:
		return pattern_take(&options->ignore, value, error);
	case OPT_WEIGHT:
		options->weight = value;
		break;
	case OPT_SYMFS:
		options->symfs = value;
		return (stat(value, &about) == 0 && S_ISDIR(about.st_mode)) ||
		       fail_usage(error, "bad --symfs '%s': there is no such folder", value);
	case OPT_KALLSYMS:
		options->kallsyms = value;
		return (stat(value, &about) == 0 && S_ISREG(about.st_mode)) ||
		       fail_usage(error, "bad --kallsyms '%s': there is no such file", value);
	}
	return true;
}

void profile_options_register(struct profile_options *options, struct cli *cli)
{
	options->path = "perf.data";
	options->fetch_limit_ns = DEFAULT_FETCH_LIMIT_NS;
	cli_add_family(cli, specs, take_option, options);
}

bool profile_options_settle(struct profile_options *options, bool is_sampling, const char **base,
			    struct error *error)
{
	struct profile_history *history = &options->history;

	if (!profile_history_given(history))
		return true;
	if (is_sampling) {
		fail_usage(error, "cannot sample now and read an archive at once");
		return fail_remedy(error, "in an archive, choose with --pid, --comms or --cgroups");
	}
	if (options->has_path)
		return fail_usage(error, "cannot read a file and an archive at once");
	if (base && *base && (history->base_from || history->base_to))
		return fail_usage(error, "cannot use --diff with --diff-from or --diff-to");
	if (!profile_history_settle(history, error))
		return false;
	options->path = history->period.name;
	options->has_path = true;
	if (base && history->base.name)
		*base = history->base.name;
	return true;
}

void profile_options_free(struct profile_options *options)
{
	profile_history_free(&options->history);
	string_list_free(&options->cgroups);
	string_list_free(&options->events);
	string_list_free(&options->comms);
	idset_free(&options->pids);
	idset_free(&options->tids);
	idset_free(&options->cpus);
	pattern_free(&options->focus);
	pattern_free(&options->ignore);
}

bool profile_check_output(const struct profile_options *options, const char *path,
			  struct error *error)
{
	return output_check_apart(path, options->path, error) &&
	       output_check_apart(path, options->kallsyms, error);
}
