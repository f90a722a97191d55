#include "base/clock.h"
#include "base/file.h"
#include "base/parse.h"
#include "cli/capability.h"
#include "draw/svg.h"
#include "proc/cgroup.h"
#include "proc/family.h"
#include "schedlat.h"

#define DEFAULT_THREADS 32768
#define MAX_THREADS (1 << 20)
#define BACKENDS "bpf|proc"

enum {
	OPT_BY = OPTION_IDS_TOOL,
	OPT_WITH_CHILDREN,
	OPT_HIST,
	OPT_SLOWER,
	OPT_BACKEND,
	OPT_MAX_THREADS,
	OPT_TIME,
	OPT_TIMECHART,
	OPT_STRICT,
};

static const struct option_spec options[] = {
	HEADING("What to watch"),
	OPTION('p', "pid", "PIDS", "watch the threads of these processes"),
	OPTION(OPT_WITH_CHILDREN, "with-children", NULL, WITH_CHILDREN_HELP),
	OPTION('t', "tid", "TIDS", "watch these threads"),
	OPTION('C', "cpu", "CPUS", "count only waits that end on these CPUs"),
	OPTION('G', "cgroup", "CGROUP", "watch the tasks in this cgroup, container or unit"),
	OPTION('a', "all-cpus", NULL, "watch the whole machine while the command runs"),
	HEADING("The report"),
	OPTION(OPT_BY, "by", GROUPINGS, "add the waits up into one row for each of these"),
	OPTION(OPT_HIST, "hist", NULL, "draw a histogram of the waits' lengths"),
	OPTION(OPT_SLOWER, "slower", "LENGTH",
	       "list each wait of at least LENGTH, such as 10ms, as it ends"),
	OPTION('o', "output", "FILE", "write the report to FILE"),
	HEADING("Measuring"),
	OPTION(OPT_BACKEND, "backend", BACKENDS,
	       "measure with BPF or by reading /proc, or else fail"),
	OPTION(OPT_MAX_THREADS, "max-threads", "N",
	       "track up to N threads at once; 32768 by default"),
	OPTION('v', "verbose", NULL,
	       "show the messages of libbpf and the kernel while the probe loads"),
	HEADING("Reading a recording"),
	OPTION('i', "input", "FILE", "read what precord --sched or perf sched record wrote"),
	OPTION(OPT_TIME, "time", "START,END",
	       "read only this part, in recorded seconds or from the start, as in +2s,+3s"),
	OPTION(OPT_TIMECHART, "timechart", "FILE",
	       "draw what each CPU ran, and who waited, in FILE"),
	OPTION(OPT_STRICT, "strict", NULL, "exit with 1 if the recording is damaged"),
	REFUSED('s', NULL, "KEY", "use --sort"),
	{ 0 },
};

static bool take_choice(struct schedlat *self, int id, const char *value, struct error *error)
{
	int choice;

	if (!cli_choose(value, id == OPT_BY ? "--by" : "--backend",
			id == OPT_BY ? GROUPINGS : BACKENDS, &choice, error))
		return false;
	if (id == OPT_BY)
		self->by = choice;
	else
		self->backend = choice ? &proc_backend : &bpf_backend;
	return true;
}

static bool take_option(void *context, int id, const char *value, struct error *error)
{
	struct schedlat *self = context;

	self->everything |= id == 'a';
	self->verbose |= id == 'v';
	self->filter.with_children |= id == OPT_WITH_CHILDREN;
	self->strict |= id == OPT_STRICT;
	self->histogram |= id == OPT_HIST;
	switch (id) {
	case 'p':
		return idset_parse(&self->filter.pids, value, "pid", IDSET_MAX_PID, error);
	case 't':
		return idset_parse(&self->filter.tids, value, "tid", IDSET_MAX_PID, error);
	case 'C':
		return idset_parse(&self->filter.cpus, value, "CPU", IDSET_MAX_CPU, error);
	case 'G':
		if (self->filter.cgroup)
			return fail_usage(error, "bad cgroup '%s': only one can be watched", value);
		return cgroup_take_name(&self->filter.cgroup, value, error);
	case 'o':
		self->path = value;
		return true;
	case 'i':
		self->input = value;
		return true;
	case OPT_TIME:
		return window_parse(&self->window, value, error);
	case OPT_TIMECHART:
		self->timechart = value;
		return strcmp(value, "-") != 0
			       ? svg_page_for(&(struct svg_page){ 0 }, value, error)
			       : fail_usage(
					 error,
					 "bad --timechart '-': the report goes there; name a file");
	case OPT_BY:
	case OPT_BACKEND:
		return take_choice(self, id, value, error);
	case OPT_SLOWER:
		return parse_duration(value, "--slower", NS_PER_MS, &self->slower_ns, error) &&
		       (self->slower_ns ||
			fail_usage(error, "bad --slower '%s': it cannot be 0", value));
	case OPT_MAX_THREADS:
		return parse_integer(value, "--max-threads", 1, MAX_THREADS, &self->max_threads,
				     error);
	default:
		return true;
	}
}

static const struct column *columns_of(const void *context)
{
	const struct schedlat *self = context;
	bool drawn = self->cli.style.format == TABLE_TEXT && self->cli.request != CLI_LIST_COLUMNS;

	if (self->slower_ns)
		return wait_columns;
	return self->histogram && !drawn ? histogram_columns : group_columns;
}

static const struct tool schedlat = {
	.name = "schedlat",
	.usage =
		"[options] [INTERVAL [COUNT]]\n[options] [INTERVAL] -- COMMAND...\n[options] -i FILE [INTERVAL [COUNT]]",
	.summary = "Report how long tasks wait for a CPU; with no interval, until interrupted.",
	.examples = "  schedlat 5 1                     who waited most in five seconds\n"
		    "  schedlat --hist -- make -j8      a command and all that it starts\n"
		    "  schedlat --slower 10ms -p 1234   each long wait, and who had the CPU\n",
	.options = options,
	.columns_of = columns_of,
	.may_run_command = true,
};

static bool check_usage(const struct schedlat *self, struct error *error)
{
	const struct cli *cli = &self->cli;

	if (cli->operands.count && !self->interval_ns)
		return fail_usage(error, "bad interval '%s': waits are not kept since boot",
				  cli->operands.items[0]);
	if (cli->command && !cli->command[0])
		return fail_usage(error, "bad argument '--': a command has to follow it");
	if (self->everything && task_filter_has_ids(&self->filter))
		return fail_usage(error, "cannot use -a with -p or -t");
	if (self->slower_ns &&
	    (self->histogram || self->by || self->order.column_name || self->order.limit_given))
		return fail_usage(
			error,
			"cannot use --slower with --hist, --by, --sort or --limit: it lists single waits as they end");
	if (self->backend == &proc_backend && (self->slower_ns || self->histogram))
		return fail_usage(error,
				  "cannot use %s with --backend proc, which sees no single wait",
				  self->histogram ? "--hist" : "--slower");
	return true;
}

static bool check_replay(const struct schedlat *self, struct error *error)
{
	if (!self->input && (self->timechart || !window_is_whole(&self->window))) {
		fail_usage(error, "cannot use %s without -i: it needs a recording",
			   self->timechart ? "--timechart" : "--time");
		return fail_remedy(error, "make one with precord --sched");
	}
	if (!self->input)
		return true;
	if (self->filter.with_children)
		return fail_usage(error, "cannot use -i with --with-children: name each with -p");
	if (self->cli.command || self->backend)
		return fail_usage(error,
				  "cannot use -i with a command or --backend: it reads the past");
	if (self->filter.cgroup || self->by == BY_CGROUP)
		return fail_usage(
			error, "cannot use -i with -G or --by cgroup: a recording has no cgroups");
	if (self->timechart && strcmp(self->timechart, self->path) == 0)
		return fail_usage(error, "cannot write both the report and the picture to %s",
				  self->path);
	return output_check_apart(self->path, self->input, error) &&
	       (!self->timechart || output_check_apart(self->timechart, self->input, error));
}

static bool watch_live(struct schedlat *self, struct error *error)
{
	struct family family = { 0 };
	bool ok = family_begin(&family, &self->filter.pids, self->filter.with_children, error) &&
		  schedlat_run(self, error);

	if (ok && output_flush(&self->output))
		family_advise(&family);
	family_free(&family);
	return ok;
}

static bool act(struct schedlat *self, struct error *error)
{
	struct cli *cli = &self->cli;

	if (cli->request != CLI_RUN)
		return cli_answer(cli, error);
	if (!cli_take_interval(cli, &self->interval_ns, &self->count, error))
		return cli->command || cli->operands.count > 2 ||
				       strpbrk(cli->operands.items[0], "0123456789")
			       ? false
			       : fail_remedy(error, "put -- before a command");
	if (!check_usage(self, error) || !check_replay(self, error) ||
	    (!self->input && !task_filter_check(&self->filter, error)) || !report_open(self, error))
		return false;
	groups_init(&self->groups, self->by, (size_t)self->max_threads);
	return output_close(&self->output, (self->input ? replay_run : watch_live)(self, error),
			    error);
}

int main(int argc, char **argv)
{
	struct schedlat self = { .path = "-", .max_threads = DEFAULT_THREADS };
	struct error error;

	(void)argc;
	capabilities_lower();
	signals_catch(&self.signals);
	cli_init(&self.cli, &schedlat, take_option, &self);
	cli_add_order(&self.cli, &self.order);

	bool ok = cli_parse(&self.cli, argv, &error) && act(&self, &error);
	int status = cli_finish(&self.cli, ok ? NULL : &error);

	table_free(&self.table);
	groups_clear(&self.groups);
	task_filter_free(&self.filter);
	return workload_conclude(&self.workload, status);
}
