#include <stdlib.h>

#include "base/clock.h"
#include "base/parse.h"
#include "pcount.h"

#define MAX_RUNS 100000
#define LEAST_JUDGED_RUNS 5

enum {
	OPT_APPEND = OPTION_IDS_TOOL,
	OPT_PER_CORE,
	OPT_PER_SOCKET,
	OPT_PER_THREAD,
	OPT_RUSAGE,
	OPT_COMPARE,
	OPT_FAIL_ABOVE,
	OPT_WARMUP,
	OPT_TOPDOWN,
	OPT_LIST,
	OPT_SYSROOT,
	OPT_REFUSED,
};

static const struct option_spec options[] = {
	HEADING("Events"),
	OPTION('e', "event", "EVENTS", "count these events, as in cycles,instructions"),
	OPTION('d', "detailed", NULL, "also count cache events; -dd and -ddd add more of them"),
	OPTION(OPT_TOPDOWN, "topdown", NULL,
	       "say where the pipeline's slots went, and what to try"),
	OPTION('M', "metrics", METRIC_SETS, "work out these sets of figures, as in ipc,cache"),
	OPTION(OPT_LIST, "list", "PATTERN", "list the events, and whether you can count each",
	       .kind = OPTION_OPTIONAL),
	OPTION(OPT_SYSROOT, "sysroot", "DIR",
	       "look up hardware counters and tracepoints in DIR/sys"),
	HEADING("Runs"),
	OPTION('I', "interval-print", "MS", "print the counts every MS milliseconds"),
	OPTION('D', "delay", "MS", "wait MS milliseconds before counting"),
	OPTION('r', "repeat", "N", "run the command N times; show mean and deviation"),
	OPTION(OPT_COMPARE, "compare", NULL,
	       "run several quoted commands in turn, and say which differences are real"),
	OPTION(OPT_FAIL_ABOVE, "fail-above", "LIMIT",
	       "with --compare, exit with 1 if a command is clearly slower than the first by more than 5%, say; or as in instructions=2%"),
	OPTION(OPT_WARMUP, "warmup", "N", "run the command N times uncounted first"),
	HEADING("The report"),
	OPTION('A', "no-aggr", NULL, "show each CPU separately"),
	OPTION(OPT_PER_CORE, "per-core", NULL, "show each core separately"),
	OPTION(OPT_PER_SOCKET, "per-socket", NULL, "show each socket separately"),
	OPTION(OPT_PER_THREAD, "per-thread", NULL, "show each thread separately"),
	OPTION(OPT_RUSAGE, "rusage", NULL, "add peak memory, I/O and the wait for a CPU"),
	OPTION('v', "verbose", NULL, "show how each event is opened, and why it failed"),
	OPTION('x', "field-separator", "SEP", "print perf's fields, with SEP between them"),
	OPTION('o', "output", "FILE", "write the report to FILE; - is standard output"),
	OPTION(OPT_APPEND, "append", NULL, "add to the -o file instead of replacing it"),
	REFUSED('B', "big-num", NULL, "numbers never have separators"),
	REFUSED('b', "bpf-prog", "ID", "bpftool prog profile counts for BPF programs"),
	REFUSED('g', "group", NULL, "put the events in braces: -e '{a,b}'"),
	REFUSED('j', "json-output", NULL, "use --json"),
	REFUSED('n', "null", NULL, "use -e duration_time"),
	REFUSED('S', "sync", NULL, "run sync first"),
	REFUSED('T', "transaction", NULL, "name the events with -e; pcount --list shows them"),
	REFUSED(OPT_REFUSED, "timeout", "MS", "give a command that takes so long: -- sleep 5"),
	REFUSED(OPT_REFUSED, "interval-count", "N",
		"give a command that takes so long: -- sleep 5"),
	REFUSED(OPT_REFUSED, "log-fd", "FD", "use -o /dev/fd/N --append"),
	REFUSED(OPT_REFUSED, "no-big-num", NULL, "numbers never have separators"),
	REFUSED(OPT_REFUSED, "per-die", NULL, "use --per-socket or --per-core"),
	REFUSED(OPT_REFUSED, "per-node", NULL, "use --per-socket, or -C with the node's CPUs"),
	REFUSED(OPT_REFUSED, "all-user", NULL, "add :u to the events"),
	REFUSED(OPT_REFUSED, "all-kernel", NULL, "add :k to the events"),
	REFUSED(OPT_REFUSED, "pre", "COMMAND", "run it first yourself"),
	REFUSED(OPT_REFUSED, "post", "COMMAND", "run it afterwards yourself"),
	REFUSED(OPT_REFUSED, "filter", "FILTER", "tracepoints are counted whole"),
	REFUSED(OPT_REFUSED, "table", NULL, "run it in a loop with --csv -o FILE --append"),
	REFUSED(OPT_REFUSED, "scale", NULL, "counts are always scaled"),
	REFUSED(OPT_REFUSED, "no-scale", NULL, "the raw count is count times running_pct"),
	REFUSED(OPT_REFUSED, "metric-only", NULL, "use --columns metric,metric_unit"),
	REFUSED(OPT_REFUSED, "interval-clear", NULL, "run it under watch"),
	REFUSED(OPT_REFUSED, "summary", NULL, "leave out -I"),
	REFUSED(OPT_REFUSED, "control", "FD", "use -D, or attach with -p"),
	REFUSED(OPT_REFUSED, "quiet", NULL, "use -o /dev/null"),
	REFUSED(OPT_REFUSED, "for-each-cgroup", "NAMES", "use -G"),
	REFUSED(OPT_REFUSED, "no-merge", NULL,
		"name each PMU: -e cpu_core/cycles/,cpu_atom/cycles/"),
	REFUSED(OPT_REFUSED, "td-level", "N", "--topdown shows two levels where the CPU has them"),
	{ 0 },
};

static const struct column *columns_of(const void *self)
{
	return ((const struct pcount *)self)->list ? list_columns : pcount_columns;
}

const struct tool pcount_tool = {
	.name = "pcount",
	.usage = "[options] [--] COMMAND...\n"
		 "[options] -p PIDS | -t TIDS | -a | -C CPUS | -G CGROUPS [COMMAND...]\n"
		 "[options] --compare 'COMMAND' 'COMMAND'...",
	.summary = "Count what the CPU and the kernel do for a command, for tasks or for CPUs.",
	.examples = "  pcount -e cycles,instructions ./app    instructions per cycle\n"
		    "  pcount --topdown ./app                 what holds the CPU back?\n"
		    "  pcount -p 1234 -I 1000                 a running process, each second\n"
		    "  pcount --compare './old in' './new in' did my change help?\n",
	.options = options,
	.columns_of = columns_of,
	.runs_command = true,
};

static bool take_breakdown(struct pcount *self, enum breakdown breakdown, struct error *error)
{
	if (self->breakdown && self->breakdown != breakdown)
		return fail_usage(error, "cannot use more than one of -A and the --per options");
	self->breakdown = breakdown;
	self->target.by_thread = breakdown == BY_THREAD;
	return true;
}

static bool take_interval(struct pcount *self, const char *value, struct error *error)
{
	if (!parse_duration(value, "interval", NS_PER_MS, &self->interval_ns, error))
		return false;
	if (self->interval_ns >= 10 * NS_PER_MS)
		return true;
	fail_usage(error, "bad interval '%s': the shortest is 10ms", value);
	return fail_remedy(error, "a bare number is milliseconds here; write seconds as 1s");
}

bool options_take(void *context, int id, const char *value, struct error *error)
{
	struct pcount *self = context;

	self->detail += id == 'd';
	self->verbose |= id == 'v';
	self->append |= id == OPT_APPEND;
	self->rusage |= id == OPT_RUSAGE;
	switch (id) {
	case 'e':
		*LIST_ADD(&self->event_options) = value;
		break;
	case OPT_TOPDOWN:
		self->sets |= 1U << SET_TOPDOWN;
		break;
	case 'M':
		return cli_choose_several(value, "set of metrics", METRIC_SETS, &self->sets, error);
	case 'A':
		return take_breakdown(self, BY_CPU, error);
	case OPT_PER_CORE:
		return take_breakdown(self, BY_CORE, error);
	case OPT_PER_SOCKET:
		return take_breakdown(self, BY_SOCKET, error);
	case OPT_PER_THREAD:
		return take_breakdown(self, BY_THREAD, error);
	case 'I':
		return take_interval(self, value, error);
	case 'D':
		return parse_duration(value, "delay", NS_PER_MS, &self->delay_ns, error);
	case 'r':
		return parse_integer(value, "number of runs", 1, MAX_RUNS, &self->runs, error);
	case OPT_WARMUP:
		return parse_integer(value, "number of warm-up runs", 0, MAX_RUNS, &self->warmups,
				     error);
	case 'x':
		self->separator = strcmp(value, "\\t") == 0 ? "\t" : value;
		return value[0] || fail_usage(error, "bad separator '': it is empty");
	case 'o':
		self->output_path = value;
		break;
	case OPT_SYSROOT:
		self->events.root = value;
		break;
	case OPT_COMPARE:
		self->compare = true;
		break;
	case OPT_FAIL_ABOVE:
		return gate_take(self, value, error);
	case OPT_LIST:
		self->list = true;
		self->list_pattern = value;
		break;
	}
	return true;
}

static bool check_combinations(const struct pcount *self, struct error *error)
{
	bool tasks = target_has_tasks(&self->target), cpus = target_has_cpus(&self->target);
	bool command = self->cli.command, several = self->runs > 1 || self->compare;
	bool threads = self->breakdown == BY_THREAD;
	const struct {
		bool wrong;
		const char *message;
	} rules[] = {
		{ !command && !tasks && !cpus,
		  "nothing to count: give a command, -p, -t, -a, -C or -G" },
		{ self->breakdown && !threads && !cpus,
		  "cannot split by CPU, core or socket: add -a, -C or -G" },
		{ threads && !tasks && !self->target.all_cpus,
		  "cannot split by thread: add -p, -t or -a" },
		{ threads && (self->target.cpus.word_count || self->target.cgroups.count),
		  "cannot use --per-thread with -C or -G" },
		{ several && !command, "cannot repeat: no command was given" },
		{ several && self->interval_ns, "cannot use -I with -r or --compare" },
		{ self->warmups >= 0 && !self->runs && !self->compare,
		  "cannot use --warmup without -r or --compare" },
		{ self->rusage &&
			  (!command || tasks || cpus || self->interval_ns || self->delay_ns),
		  "cannot use --rusage with -p, -t, -a, -C, -G, -I or -D: it is of a command's whole life" },
		{ self->compare && (tasks || cpus || self->delay_ns),
		  "cannot use --compare with -p, -t, -a, -C, -G or -D" },
		{ self->compare && command && !self->cli.command[1],
		  "cannot compare: give two commands or more, each in quotes" },
		{ self->compare && self->runs &&
			  (self->runs < MIN_COMPARED_RUNS || self->runs > MAX_COMPARED_RUNS),
		  "cannot compare: -r has to be from 3 to 1000" },
		{ self->gates.count && !self->compare,
		  "cannot use --fail-above without --compare" },
		{ self->gates.count && self->runs && self->runs < LEAST_JUDGED_RUNS,
		  "cannot use --fail-above with under 5 runs: no difference would be clear" },
		{ self->separator && (self->cli.style.format != TABLE_TEXT ||
				      self->cli.style.columns || self->compare),
		  "cannot use -x with --csv, --json, --columns or --compare" },
		{ self->append && !self->output_path, "cannot use --append without -o" },
	};

	for (size_t i = 0; i < ARRAY_LEN(rules); i++)
		if (rules[i].wrong)
			return fail_usage(error, "%s", rules[i].message);
	return true;
}

bool options_settle(struct pcount *self, struct error *error)
{
	static const char *const details[] = {
		"L1-dcache-loads,L1-dcache-load-misses,LLC-loads,LLC-load-misses",
		"L1-icache-loads,L1-icache-load-misses,dTLB-loads,dTLB-load-misses,iTLB-loads,iTLB-load-misses",
		"L1-dcache-prefetches,L1-dcache-prefetch-misses",
	};
	struct event_list *events = &self->events;
	bool of_cpus = target_has_cpus(&self->target) && self->breakdown != BY_THREAD;
	bool ok = check_combinations(self, error);

	LIST_EACH(option, &self->event_options)
		ok = ok && event_list_parse(events, *option, error);
	self->default_events = !self->event_options.count && !self->sets;
	if (self->default_events)
		ok = ok && event_list_parse(events, of_cpus ? "cpu-clock" : "task-clock", error) &&
		     event_list_parse(
			     events,
			     "context-switches,cpu-migrations,page-faults,cycles,stalled-cycles-frontend,"
			     "stalled-cycles-backend,instructions,branches,branch-misses",
			     error);
	for (int level = 0; level < self->detail && level < (int)ARRAY_LEN(details); level++)
		ok = ok && event_list_parse(events, details[level], error);
	if (ok)
		choose_recipes(self);
	if (ok && !of_cpus && !self->target.no_inherit)
		event_list_make_heritable(events);
	return ok;
}
