#include <pwd.h>
#include <strings.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/parse.h"
#include "base/strings.h"
#include "proc/cgroup.h"
#include "proc/runtimes.h"
#include "pstat.h"
#include "report/sockets.h"

enum {
	OPT_DEC = OPTION_IDS_TOOL,
	OPT_HUMAN,
	OPT_BY,
	OPT_WITH_CHILDREN,
	OPT_CGROUP,
	OPT_KERNEL,
	OPT_NO_KERNEL,
	OPT_EXITED,
	OPT_DELAYS,
	OPT_NETWORK,
	OPT_TOP,
};

#define GROUPINGS "user|command|cgroup|ppid"
#define WHOSE "TASK|CHILD|ALL"

static const struct option_spec options[] = {
	HEADING("Reports"),
	OPTION('u', NULL, NULL, "report CPU time; the default"),
	OPTION('r', NULL, NULL, "report memory and page faults"),
	OPTION('d', NULL, NULL, "report disk I/O"),
	OPTION('w', NULL, NULL, "report context switches"),
	OPTION('R', NULL, NULL, "report real-time priority and scheduling policy"),
	OPTION(OPT_DELAYS, "delays", NULL,
	       "report time spent waiting for CPUs, disks, swap and memory; needs root"),
	OPTION(OPT_NETWORK, "network", NULL, "report bytes sent and received"),
	OPTION('T', NULL, WHOSE, "CHILD makes -u and -r totals that include ended children"),
	HEADING("Which tasks"),
	OPTION('p', "pid", "PIDS", "show these processes, even when idle: 12,34, ALL or SELF"),
	OPTION(OPT_WITH_CHILDREN, "with-children", NULL, WITH_CHILDREN_HELP),
	OPTION('t', "threads", NULL, "add a row for each thread"),
	OPTION('C', NULL, "REGEX", "show only processes and threads whose name matches"),
	OPTION('G', NULL, "REGEX",
	       "show only processes whose name matches, with all their threads"),
	OPTION('U', "user", "USER", "show user names; with USER, only that user's tasks",
	       .kind = OPTION_OPTIONAL),
	OPTION(OPT_CGROUP, "cgroup", "CGROUP",
	       "show only processes in this cgroup, container or unit"),
	OPTION(OPT_KERNEL, "kernel", NULL, "show only kernel threads"),
	OPTION(OPT_NO_KERNEL, "no-kernel", NULL, "leave out kernel threads"),
	OPTION(OPT_EXITED, "exited", NULL,
	       "include processes that ended between two samples; needs root"),
	OPTION('e', NULL, "COMMAND", "run COMMAND and follow it; must come last",
	       .kind = OPTION_COMMAND),
	HEADING("Layout"),
	OPTION('l', NULL, NULL, "show and match whole command lines, not names"),
	OPTION('I', NULL, NULL, "divide %CPU by the number of CPUs"),
	OPTION('h', NULL, NULL, "put all reports on one line, and omit the averages"),
	OPTION(OPT_BY, "by", GROUPINGS, "add processes up into one row for each of these"),
	OPTION(OPT_TOP, "top", NULL, "fill the terminal and redraw it, as top does"),
	REFUSED('s', NULL, NULL, "for memory, use -r or --columns +pss_kib,uss_kib"),
	REFUSED('v', NULL, NULL, "use --columns +threads,descriptors"),
	REFUSED('H', NULL, NULL, "--csv and --json give times in UTC"),
	REFUSED('o', NULL, "FORMAT", "use --json or --csv"),
	REFUSED(OPT_DEC, "dec", NULL, "figures always have two decimals"),
	REFUSED(OPT_HUMAN, "human", NULL, "sizes are always in KiB"),
	{ 0 },
};

static bool take_pids(struct pstat *self, const char *list, struct error *error)
{
	string_list words = string_list_split(list, ",");
	bool ok = true;

	self->view.idle_too = true;
	for (size_t i = 0; ok && i < words.count; i++) {
		const char *word = words.items[i];

		if (strcasecmp(word, "ALL") == 0)
			self->every_pid = true;
		else if (strcasecmp(word, "SELF") == 0)
			idset_add(&self->monitor.pids, getpid());
		else
			ok = idset_parse(&self->monitor.pids, word, "pid", IDSET_MAX_PID, error);
	}
	string_list_free(&words);
	return ok;
}

/* An archive has the names that its machine had then. */
static bool find_user(struct pstat *self, struct error *error)
{
	const struct passwd *entry = self->monitor.history ? NULL : getpwnam(self->view.user);

	self->view.uid = entry ? entry->pw_uid : scan_whole_number(self->view.user);
	return self->view.uid != GAP || self->monitor.history ||
	       fail_usage(error, "bad user '%s': there is no such user", self->view.user);
}

static bool take_option(void *context, int id, const char *value, struct error *error)
{
	struct pstat *self = context;
	int choice;

	self->topics |= id == OPT_DELAYS ? TOPIC(TOPIC_DELAYS) : reports_topic_of(id);
	self->view.has_exited |= id == OPT_EXITED;
	self->with_children |= id == OPT_WITH_CHILDREN;
	self->top.wanted |= id == OPT_TOP;
	self->view.threads |= id == 't';
	self->view.command_lines |= id == 'l';
	self->view.per_cpu |= id == 'I';
	self->one_line |= id == 'h';
	self->view.idle_too |= id == 'e';
	/* The kernel keeps no traffic of a process since boot, and --top has an interval of its
	 * own. */
	self->monitor.unasked_interval_ns =
		(id == OPT_NETWORK || self->topics & TOPIC(TOPIC_NETWORK)) && !self->top.wanted
			? NS_PER_S
			: 0;
	switch (id) {
	case 'p':
		return take_pids(self, value, error);
	case 'C':
		return pattern_take(&self->view.task_name, value, error);
	case 'G':
		return pattern_take(&self->view.process_name, value, error);
	case 'U':
		self->user_names = true;
		self->view.user = value;
		return true;
	case OPT_CGROUP:
		return cgroup_take_name(&self->cgroup, value, error) &&
		       (self->view.cgroup = self->cgroup);
	case OPT_KERNEL:
	case OPT_NO_KERNEL:
		if (self->view.kernel == (id == OPT_NO_KERNEL))
			return fail_usage(
				error,
				"cannot use --kernel with --no-kernel: nothing would be left");
		self->view.kernel = id == OPT_KERNEL;
		return true;
	case OPT_NETWORK:
		self->topics |= TOPIC(TOPIC_NETWORK);
		return true;
	case 'T':
		if (!cli_choose(value, "-T", WHOSE, &choice, error))
			return false;
		self->whose = choice;
		return true;
	case OPT_BY:
		if (!cli_choose(value, "--by", GROUPINGS, &choice, error))
			return false;
		self->view.by = BY_USER + choice;
		return true;
	default:
		return true;
	}
}

static bool check_usage(const struct pstat *self, struct error *error)
{
	const struct monitor *monitor = &self->monitor;

	if (self->every_pid && monitor->cli.command)
		return fail_usage(error, "cannot use -p ALL with -e: -e shows its command alone");
	if (self->view.by && self->view.threads)
		return fail_usage(error, "cannot use --by with -t: it adds up whole processes");
	if (!monitor->live && self->topics & TOPIC(TOPIC_DELAYS))
		return fail_usage(error, "cannot use --delays but on the live system");
	if (monitor->roots.count && self->view.has_exited)
		return fail_usage(error,
				  "cannot use --exited but on the live system or an archive");
	if (self->view.has_exited && monitor->since_boot && !self->top.wanted)
		return fail_usage(
			error,
			"cannot use --exited without an interval: the kernel keeps nothing of earlier exits");
	if (self->topics & TOPIC(TOPIC_NETWORK) &&
	    ((monitor->since_boot && !self->top.wanted) || monitor->roots.count))
		return fail_usage(
			error, "cannot use --network %s: the kernel keeps no count for a process",
			monitor->roots.count ? "with --sysroot" : "since boot");
	return true;
}

static bool check_cgroup(const struct pstat *self, struct error *error)
{
	if (!self->cgroup || !self->monitor.live)
		return true;

	char *path = runtimes_find_cgroup(self->cgroup, error);
	bool found = path;

	free(path);
	return found;
}

/* As in pidstat, only two reports have such totals. */
static bool add_children_topics(struct pstat *self, struct error *error)
{
	int added = (self->topics & TOPIC(TOPIC_CPU) ? TOPIC(TOPIC_FAMILY_CPU) : 0) |
		    (self->topics & TOPIC(TOPIC_MEMORY) ? TOPIC(TOPIC_FAMILY_FAULTS) : 0);

	if (self->whose == OF_CHILDREN &&
	    (self->topics & ~(TOPIC(TOPIC_CPU) | TOPIC(TOPIC_MEMORY)) || self->top.wanted)) {
		fail_usage(error,
			   "cannot use -T CHILD but with -u and -r: nothing else has such totals");
		return fail_remedy(error, "use -T ALL");
	}
	if (self->whose != OF_TASKS)
		self->topics = added | (self->whose == OF_BOTH ? self->topics : 0);
	return true;
}

/* What the shown columns need, and the one that is sorted by. */
/* What only the live system has, for the columns that are shown or sorted by. */
static bool open_live_sources(struct pstat *self, struct error *error)
{
	struct monitor *monitor = &self->monitor;
	unsigned described = task_column_described(monitor->order.column);

	LIST_EACH(column, &monitor->tables.items[0]->table.columns)
		described |= task_column_described(column);
	if (described && !(self->view.describer = describer_new(described, error)))
		return false;
	if (monitor->history ||
	    (!self->view.has_exited && !(monitor->needs.details & DETAIL_TASK_DELAYS)))
		return true;

	bool asked = self->view.has_exited || self->topics & TOPIC(TOPIC_DELAYS);

	self->taskstats = (struct taskstats_collector){
		.exits = self->view.has_exited,
		.pids = &monitor->pids,
		.process_delays = monitor->needs.details & DETAIL_TASK_DELAYS,
		.thread_delays = monitor->needs.details & DETAIL_TASK_DELAYS && self->view.threads,
	};
	if (monitor_add_collector(monitor, taskstats_collector(&self->taskstats), error))
		return true;
	if (!asked)
		error_print(error);
	return !asked;
}

static bool prepare(void *context, struct error *error)
{
	struct pstat *self = context;
	struct monitor *monitor = &self->monitor;

	if (!check_usage(self, error) || !check_cgroup(self, error) ||
	    (self->view.user && !find_user(self, error)))
		return false;
	if (self->every_pid)
		idset_free(&monitor->pids);
	if (!chosen_add_children(self, error))
		return false;
	if (!self->topics || self->top.wanted)
		self->topics |= TOPIC(TOPIC_CPU);
	if (!add_children_topics(self, error))
		return false;
	self->view.tree = monitor->text;
	self->view.from_archive = monitor->history;
	monitor->no_average = self->one_line || (monitor->unasked && !monitor->summary);
	monitor->active_only =
		!self->view.idle_too && !self->view.by && !(self->topics & TOPIC(TOPIC_DELAYS));
	if ((self->top.wanted && !top_prepare(self, error)) || !reports_prepare(self, error) ||
	    !row_order_settle(&monitor->order, task_report.columns, monitor->default_order, error))
		return false;
	/* Whoever holds the most memory may well be asleep. */
	if (monitor->order.column &&
	    (monitor->order.column->needs.details & DETAIL_TASK_MEMORY) == DETAIL_TASK_MEMORY) {
		self->view.idle_too = true;
		monitor->active_only = false;
	}
	if (monitor->order.column && strcmp(monitor->order.column->name, "cpu") == 0)
		notice("sorting by the number of the CPU; for its use, --sort cpu_pct");
	monitor->needs.details |=
		monitor_column_needs(monitor).details & (DETAIL_TASK_DELAYS | DETAIL_TASK_NETWORK);
	if ((monitor->live && !open_live_sources(self, error)) || !network_start(self, error))
		return false;
	monitor_offer_cgroup_names(monitor);
	return true;
}

static enum monitor_verdict inspect(void *context, const struct snapshot *snapshot,
				    struct error *error)
{
	struct pstat *self = context;
	enum monitor_verdict verdict = chosen_inspect(self, snapshot, error);

	if (self->monitor.needs.details & DETAIL_TASK_NETWORK && !self->told_of_cut)
		self->told_of_cut = sockets_tell_of_cut(&snapshot->sections[SECTION_CONNECTION]);
	if (verdict == MONITOR_GO_ON && self->top.wanted && !self->top.screen.entered &&
	    !top_begin(self, error))
		return MONITOR_FAILED;
	return verdict;
}

static void leave(void *self)
{
	top_end(self);
}

static const struct monitor_tool pstat = {
	.tool = { .name = "pstat",
		  .usage = MONITOR_USAGE " [-e COMMAND...]",
		  .summary =
			  "Report what processes and threads are doing; by default, the active ones.",
		  .examples = "  pstat --sort cpu_pct --limit 5 1\n"
			      "  pstat -t -p 1234 1          each thread of one process\n"
			      "  pstat -w 1 -e make          follow a command until it ends\n",
		  .options = options },
	.report = &task_report,
	.take_option = take_option,
	.prepare = prepare,
	.inspect = inspect,
	.follow = unseen_follow,
	.leave = leave,
	.conclude = chosen_conclude,
};

int main(int argc, char **argv)
{
	struct pstat self = { .monitor = { .ranks = true, .range.keeps_last_rows = true },
			      .view = TASK_VIEW_INIT };
	int status = monitor_main(&self.monitor, &pstat, &self, argv);

	(void)argc;
	describer_free(self.view.describer);
	task_view_free(&self.view);
	idset_free(&self.seen);
	family_free(&self.family);
	free(self.cgroup);
	return status;
}
