#include <locale.h>
#include <pwd.h>
#include <strings.h>
#include <unistd.h>

#include "base/strings.h"
#include "pstat.h"

enum {
	OPT_DEC = OPTION_IDS_TOOL,
	OPT_HUMAN,
};

static const struct option_spec options[] = {
	{ 'p', "pid", "PIDS", "these processes (1,2), ALL or SELF, even when idle" },
	{ 't', "threads", NULL, "add a row for each thread" },
	{ 'u', NULL, NULL, "CPU time; the default report" },
	{ 'r', NULL, NULL, "memory and page faults" },
	{ 'd', NULL, NULL, "disk I/O" },
	{ 'w', NULL, NULL, "context switches" },
	{ 'R', NULL, NULL, "real-time priority and policy" },
	{ 'l', NULL, NULL, "show and match whole command lines" },
	{ 'C', NULL, "REGEX", "only tasks whose name matches" },
	{ 'G', NULL, "REGEX", "only processes whose name matches, and their threads" },
	{ 'U', "user", "USER", "show user names; only this user's processes", OPTION_OPTIONAL },
	{ 'I', NULL, NULL, "divide %CPU by the number of CPUs" },
	{ 'h', NULL, NULL, "all reports on one line, without averages" },
	{ 'e', NULL, "COMMAND", "run a command and show it; must come last", OPTION_COMMAND },
	{ 's', .help = "for memory, use -r or --columns +pss_kib,uss_kib", OPTION_REFUSED },
	{ 'v', .help = "use --columns +threads; descriptors are not counted", OPTION_REFUSED },
	{ 'T', .value = "WHAT", .help = "pcount gives the totals of a process tree",
	  OPTION_REFUSED },
	{ 'H', .help = "--csv and --json give times in UTC", OPTION_REFUSED },
	{ 'o', .value = "FORMAT", .help = "use --json or --csv", OPTION_REFUSED },
	{ OPT_DEC, "dec", .help = "figures always have two decimals", OPTION_REFUSED },
	{ OPT_HUMAN, "human", .help = "sizes are always in KiB", OPTION_REFUSED },
	{ 0 },
};

static const struct {
	char letter;
	const char *columns;
	uint64_t needs; /* to tell who is active, whichever columns are shown */
} topics[TOPIC_COUNT] = {
	[TOPIC_CPU] = { 'u', "usr_pct,sys_pct,guest_pct,wait_pct,cpu_pct,cpu" },
	[TOPIC_MEMORY] = { 'r', "minflt_per_s,majflt_per_s,vsz_kib,rss_kib,mem_pct",
			   NEED_TASK_MEMORY },
	[TOPIC_IO] = { 'd', "read_kib_per_s,write_kib_per_s,cancelled_kib_per_s,iodelay_ticks",
		       NEED_TASK_IO },
	[TOPIC_SWITCHES] = { 'w', "cswch_per_s,nvcswch_per_s", NEED_TASK_SWITCHES },
	[TOPIC_REALTIME] = { 'R', "prio,policy", NEED_TASK_SCHEDULING },
};

static bool take_pids(struct pstat *self, const char *list, struct error *error)
{
	string_list words = string_list_split(list, ",");
	bool ok = true;

	self->idle_too = true;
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

static void pattern_free(struct pattern *pattern)
{
	if (pattern->given)
		regfree(&pattern->regex);
	pattern->given = false;
}

static bool take_pattern(struct pattern *pattern, const char *text, struct error *error)
{
	char why[128];

	pattern_free(pattern);
	setlocale(LC_CTYPE, ""); /* so that a dot is a character */

	int code = regcomp(&pattern->regex, text, REG_EXTENDED | REG_NOSUB);

	pattern->given = code == 0;
	if (pattern->given)
		return true;
	regerror(code, &pattern->regex, why, sizeof(why));
	return fail_usage(error, "bad pattern '%s': %s", text, why);
}

/* An archive has the names that its machine had then. */
static bool find_user(struct pstat *self, struct error *error)
{
	const struct passwd *entry = self->monitor.history ? NULL : getpwnam(self->user);

	self->uid = entry ? entry->pw_uid : scan_whole_number(self->user);
	return self->uid != GAP || self->monitor.history ||
	       fail_usage(error, "bad user '%s': there is no such user", self->user);
}

static bool take_option(void *context, int id, const char *value, struct error *error)
{
	struct pstat *self = context;

	for (int topic = 0; topic < TOPIC_COUNT; topic++)
		if (id == topics[topic].letter)
			self->topics |= TOPIC(topic);
	self->threads |= id == 't';
	self->command_lines |= id == 'l';
	self->per_cpu |= id == 'I';
	self->one_line |= id == 'h';
	self->idle_too |= id == 'e';
	switch (id) {
	case 'p':
		return take_pids(self, value, error);
	case 'C':
		return take_pattern(&self->task_name, value, error);
	case 'G':
		return take_pattern(&self->process_name, value, error);
	case 'U':
		self->user_names = true;
		self->user = value;
		return true;
	default:
		return true;
	}
}

/* Machine formats keep the default columns in their places, and append the rest. */
static void put_columns(const struct pstat *self, int shown, struct buf *out)
{
	if (self->monitor.text)
		buf_printf(out, "time,%s,pid%s", self->user_names ? "user" : "uid",
			   self->threads ? ",tid" : "");
	else
		buf_printf(out, "time,interval_s,uid,pid,tid,%s,command",
			   topics[TOPIC_CPU].columns);
	for (int topic = 0; topic < TOPIC_COUNT; topic++)
		if (shown & TOPIC(topic))
			buf_printf(out, ",%s", topics[topic].columns);
	buf_puts(out, !self->monitor.text && self->user_names ? ",user" : ",command");
}

static void rename_heading(struct table *table, const char *name, const char *heading)
{
	struct column *column = table_column(table, name);

	if (column)
		column->heading = heading;
}

static bool add_report(struct pstat *self, int shown, struct error *error)
{
	struct buf columns = { 0 };

	put_columns(self, shown, &columns);

	struct report *report =
		monitor_add_report(&self->monitor, buf_string(&columns), write_tasks, error);

	buf_free(&columns);
	if (!report)
		return false;
	report->arg = shown;
	report->one_row = !self->threads && !self->one_line &&
			  idset_count(&self->monitor.pids) + !!self->monitor.cli.command == 1;
	if (self->threads)
		rename_heading(&report->table, "pid", "TGID");
	if (self->one_line)
		rename_heading(&report->table, "time", "# Time");
	return true;
}

static bool add_reports(struct pstat *self, struct error *error)
{
	const char *chosen = self->monitor.cli.style.columns;

	if (!self->monitor.text || self->one_line || (chosen && chosen[0] != '+'))
		return add_report(self, self->topics, error);
	for (int topic = 0; topic < TOPIC_COUNT; topic++)
		if (self->topics & TOPIC(topic) && !add_report(self, TOPIC(topic), error))
			return false;
	return true;
}

static uint64_t needs_of_options(const struct pstat *self)
{
	uint64_t needs = 0;

	for (int topic = 0; topic < TOPIC_COUNT; topic++)
		if (self->topics & TOPIC(topic))
			needs |= topics[topic].needs;
	if (self->threads)
		needs |= NEED(SECTION_THREAD);
	if (self->command_lines)
		needs |= NEED_TASK_CMDLINE;
	if (self->uid != GAP)
		needs |= NEED_TASK_USER;
	/* One thread can rename another that sleeps. */
	if (self->idle_too && self->threads)
		needs |= NEED_TASK_IDLE;
	return needs;
}

static bool prepare(void *context, struct error *error)
{
	struct pstat *self = context;
	struct monitor *monitor = &self->monitor;

	if (self->every_pid && monitor->cli.command)
		return fail_usage(error, "cannot use -p ALL with -e: -e shows its command alone");
	if (self->user && !find_user(self, error))
		return false;
	if (self->every_pid)
		idset_free(&monitor->pids);
	if (!self->topics)
		self->topics = TOPIC(TOPIC_CPU);
	monitor->essential = NEED(SECTION_PROCESS);
	monitor->needs = needs_of_options(self);
	monitor->no_average = self->one_line;
	monitor->active_only = !self->idle_too;
	if (!add_reports(self, error))
		return false;

	unsigned described = columns_described(&monitor->reports.items[0]->table);

	if (described && monitor->live && !(self->describer = describer_new(described)))
		return fail(error, "cannot describe processes: libproc2 did not start");
	return true;
}

static const struct monitor_tool pstat = {
	.tool = { .name = "pstat",
		  .usage = MONITOR_USAGE " [-e COMMAND...]",
		  .summary =
			  "Report what processes and threads are doing; by default, the active ones.",
		  .examples = "  pstat 1                     who uses the CPUs, each second\n"
			      "  pstat -t -p 1234 1          each thread of one process\n"
			      "  pstat -urd --csv 5          CPU, memory and I/O as CSV\n"
			      "  pstat -w 1 -e make          follow a command until it ends\n",
		  .options = options,
		  .columns = pstat_columns },
	.take_option = take_option,
	.prepare = prepare,
	.inspect = chosen_inspect,
	.conclude = chosen_conclude,
};

int main(int argc, char **argv)
{
	struct pstat self = { .uid = GAP, .chosen.type = &section_types[SECTION_PROCESS] };
	int status = monitor_main(&self.monitor, &pstat, &self, argv);

	(void)argc;
	pattern_free(&self.task_name);
	pattern_free(&self.process_name);
	idset_free(&self.seen);
	section_free(&self.chosen);
	describer_free(self.describer);
	buf_free(&self.command);
	return status;
}
