#include <strings.h>
#include <unistd.h>

#include "base/clock.h"
#include "cli/capability.h"
#include "proc/cgroup.h"
#include "waitstat.h"

#define DEFAULT_THREADS 32768
#define MAX_THREADS (1 << 20)
#define BACKENDS "bpf|proc"

enum {
	OPT_CGROUP = OPTION_IDS_TOOL,
	OPT_WITH_CHILDREN,
	OPT_BY,
	OPT_STATE,
	OPT_IDLE,
	OPT_STACKS,
	OPT_HIST,
	OPT_SLOWER,
	OPT_BACKEND,
	OPT_MAX_THREADS,
	OPT_INTO_ARCHIVE,
};

static const struct option_spec options[] = {
	HEADING("Which tasks"),
	OPTION('p', "pid", "PIDS", "watch these processes, as in 12,34"),
	OPTION(OPT_WITH_CHILDREN, "with-children", NULL, WITH_CHILDREN_HELP),
	OPTION('G', NULL, "REGEX", "watch the processes whose name matches"),
	OPTION('C', NULL, "REGEX", "likewise, or with -t the threads whose name matches"),
	OPTION(OPT_CGROUP, "cgroup", "CGROUP", "watch the tasks in this cgroup, container or unit"),
	HEADING("The report"),
	OPTION('t', "threads", NULL, "give each thread rows of its own"),
	OPTION(OPT_BY, "by", WAIT_GROUPINGS, "keep rows apart by only these, as in state,command"),
	OPTION(OPT_STATE, "state", "STATES",
	       "show only these, as in disk,lock; kernel-lock alone also counts spinning"),
	OPTION(OPT_IDLE, "idle", NULL,
	       "show waits for work too, such as poll and sleep; choosing tasks or states does that"),
	OPTION(OPT_STACKS, "stacks", NULL, "show the code that waits"),
	OPTION(OPT_HIST, "hist", NULL, "draw a histogram of the waits' lengths for each state"),
	OPTION(OPT_SLOWER, "slower", "LENGTH",
	       "list each wait of at least LENGTH, such as 50ms, as it ends"),
	HEADING("Measuring"),
	OPTION(OPT_BACKEND, "backend", BACKENDS,
	       "time each wait with BPF, or sample /proc; or else fail"),
	OPTION(OPT_MAX_THREADS, "max-threads", "N",
	       "have room for N threads and N rows; 32768 by default"),
	OPTION('v', "verbose", NULL,
	       "show the messages of libbpf and the kernel while the probe loads"),
	OPTION(OPT_INTO_ARCHIVE, "into-archive", "DIR", NULL),	    /* for sysrec alone */
	OPTION('e', NULL, "COMMAND", NULL, .kind = OPTION_COMMAND), /* as pstat has it */
	{ 0 },
};

static bool take_option(void *context, int id, const char *value, struct error *error)
{
	struct waitstat *self = context;
	struct wait_request *request = &self->request;
	int64_t number;
	int choice;

	self->filter.with_children |= id == OPT_WITH_CHILDREN;
	self->view.idle_too |= id == OPT_IDLE;
	self->stacks |= id == OPT_STACKS;
	self->histogram |= id == OPT_HIST;
	request->by_thread |= id == 't';
	request->verbose |= id == 'v';
	self->shelf_path = id == OPT_INTO_ARCHIVE ? value : self->shelf_path;
	switch (id) {
	case 'p':
		self->every_pid |= strcasecmp(value, "ALL") == 0;
		return self->every_pid ||
		       idset_parse(&self->filter.pids, value, "pid", IDSET_MAX_PID, error);
	case 'G':
		return pattern_take(&self->view.process_name, value, error);
	case 'C':
		return pattern_take(&self->view.task_name, value, error);
	case OPT_CGROUP:
		return cgroup_take_name(&self->filter.cgroup, value, error);
	case OPT_BY:
		return cli_choose_several(value, "--by", WAIT_GROUPINGS, &self->view.by, error);
	case OPT_STATE:
		return cli_choose_several(value, "--state", WAIT_STATES, &self->view.states, error);
	case OPT_SLOWER:
		return parse_duration(value, "--slower", NS_PER_MS, &request->slower_ns, error) &&
		       (request->slower_ns ||
			fail_usage(error, "bad --slower '%s': it cannot be 0", value));
	case OPT_BACKEND:
		if (!cli_choose(value, "--backend", BACKENDS, &choice, error))
			return false;
		self->backend = choice;
		return true;
	case OPT_MAX_THREADS:
		if (!parse_integer(value, "--max-threads", 1, MAX_THREADS, &number, error))
			return false;
		request->max_threads = (size_t)number;
		return true;
	default:
		return true;
	}
}

static bool check_slower(const struct waitstat *self, struct error *error)
{
	const struct monitor *monitor = &self->monitor;

	if (self->histogram || self->stacks || self->view.by || monitor->order.column_name ||
	    monitor->order.limit_given || monitor->summary ||
	    monitor->cli.style.format == TABLE_OPENMETRICS)
		return fail_usage(
			error,
			"cannot use --slower with options for sums, such as --by, --hist, --stacks, --sort "
			"or --summary: it lists single waits as they end");
	return true;
}

static bool check_usage(const struct waitstat *self, struct error *error)
{
	const struct monitor *monitor = &self->monitor;
	const char *exact = self->request.slower_ns ? "--slower"
			    : self->histogram	    ? "--hist"
			    : self->stacks	    ? "--stacks"
						    : NULL;

	if (monitor->since_boot)
		return fail_usage(error, "bad interval '0': waits are not kept since boot");
	if (monitor->cli.command && !monitor->cli.command[0])
		return fail_usage(error, "bad argument '--': a command has to follow it");
	if (monitor->cli.command && (self->filter.pids.word_count || self->filter.cgroup))
		return fail_usage(
			error, "cannot use -p or --cgroup with a command: that is watched alone");
	if (!monitor->live && (exact || self->backend == BACKEND_BPF || self->filter.with_children))
		return fail_usage(error, "cannot use %s but on the live system",
				  exact			       ? exact
				  : self->filter.with_children ? "--with-children"
							       : "--backend bpf");
	if (exact && self->backend == BACKEND_PROC)
		return fail_usage(error,
				  "cannot use %s with --backend proc, which sees no single wait",
				  exact);
	return !self->request.slower_ns || check_slower(self, error);
}

/* No source applies the filter here, so the report does. */
static bool choose_from_history(struct waitstat *self, struct error *error)
{
	self->view.filter = &self->filter;
	if (self->request.by_thread || self->request.by_length)
		return fail_usage(error,
				  "cannot show %s from an archive: sysrec does not keep them",
				  self->request.by_thread ? "single threads" : "percentiles");
	return true;
}

static bool prepare(void *context, struct error *error)
{
	struct waitstat *self = context;
	struct monitor *monitor = &self->monitor;
	struct wait_view *view = &self->view;

	if (self->every_pid)
		idset_free(&self->filter.pids);
	if (!check_usage(self, error))
		return false;
	if (monitor->live &&
	    (!task_filter_check(&self->filter, error) ||
	     !family_begin(&self->family, &self->filter.pids, self->filter.with_children, error)))
		return false;
	view->idle_too |= self->every_pid || monitor->cli.command ||
			  !task_filter_is_empty(&self->filter) || view->process_name.given ||
			  view->task_name.given || view->states;
	if (self->request.slower_ns && !monitor->cli.operands.count)
		monitor->interval_ns = monitor->count = 0;
	if (self->shelf_path)
		return shelf_prepare(self, error);
	monitor_offer_cgroup_names(monitor);
	return tables_prepare(self, error) &&
	       (!monitor->history || choose_from_history(self, error));
}

static enum monitor_verdict inspect(void *context, const struct snapshot *snapshot,
				    struct error *error)
{
	const struct waitstat *self = context;

	return self->shelf ? shelf_add(self->shelf, snapshot, error) : MONITOR_GO_ON;
}

static bool conclude(void *context, struct error *error)
{
	struct waitstat *self = context;
	struct shelf *shelf = self->shelf;

	self->shelf = NULL;
	if (output_flush(&self->monitor.output))
		family_advise(&self->family);
	return shelf_close(shelf, error);
}

static const struct monitor_tool waitstat = {
	.tool = { .name = "waitstat",
		  .usage = MONITOR_USAGE "\n[options] [INTERVAL] -- COMMAND...",
		  .summary =
			  "Report what threads wait for, and who ends the wait; by default, in one second.",
		  .examples =
			  "  waitstat -G postgres 5 1         why is it slow on an idle machine?\n"
			  "  waitstat --stacks -p 1234        the code that waits\n"
			  "  waitstat -- make -j8             a command and all that it starts\n",
		  .options = options,
		  .columns_of = tables_columns,
		  .may_run_command = true },
	.take_option = take_option,
	.prepare = prepare,
	.start = sources_start,
	.inspect = inspect,
	.conclude = conclude,
};

int main(int argc, char **argv)
{
	struct waitstat self = {
		.monitor = { .ranks = true,
			     .default_order = "threads",
			     .unasked_interval_ns = NS_PER_S },
		.backend = BACKEND_EITHER,
		.request.max_threads = DEFAULT_THREADS,
	};

	(void)argc;
	capabilities_lower();

	int status = monitor_main(&self.monitor, &waitstat, &self, argv);

	shelf_close(self.shelf, &(struct error){ 0 });
	task_filter_free(&self.filter);
	family_free(&self.family);
	pattern_free(&self.view.process_name);
	pattern_free(&self.view.task_name);
	return status;
}
