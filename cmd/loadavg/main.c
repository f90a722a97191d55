/* loadavg: load averages, the run queue and pressure. */
#include "monitor/monitor.h"
#include "report/system.h"
#include "uptime.h"

struct loadavg {
	struct monitor monitor;
	int form; /* 'p', 's' or 0 */
};

static const struct option_spec options[] = {
	HEADING("In place of the load"),
	OPTION('p', "pretty", NULL, "print how long the machine has been up, in words"),
	OPTION('s', "since", NULL, "print when the machine started"),
	REFUSED('r', "raw", NULL, "use --csv or --json"),
	REFUSED('c', "container", NULL, "pstat -p 1 shows the container's first process"),
	{ 0 },
};

static bool take_option(void *context, int id, const char *value, struct error *error)
{
	struct loadavg *self = context;

	(void)value;
	if (self->form && self->form != id)
		return fail_usage(error, "cannot use -p with -s: each is the whole output");
	self->form = id;
	return true;
}

static void write_sentence(void *context, struct monitor_table *shown, const struct delta *delta)
{
	const struct loadavg *self = context;
	struct buf *out = &shown->table.output->buf;

	if (self->form == 'p') {
		uptime_put_pretty(out, delta);
	} else if (self->form == 's') {
		uptime_put_since(out, delta, self->monitor.live);
	} else {
		uptime_put_line(out, delta, self->monitor.live);
		if (self->monitor.terminal_rows && !shown->table.style.no_header)
			uptime_put_reading(out, delta);
	}
}

static bool prepare(void *context, struct error *error)
{
	struct loadavg *self = context;
	struct monitor *monitor = &self->monitor;
	bool sentence = monitor->since_boot && monitor->text && !monitor->cli.style.columns;

	if (self->form && !sentence) {
		fail_usage(error,
			   "cannot use -%c with an interval or a table: it is one line of text",
			   self->form);
		return fail_remedy(error, "tables have the column uptime_s");
	}

	struct monitor_table *shown =
		monitor_show(monitor, &load_report, sentence ? "time" : NULL, NULL, error);

	if (!shown)
		return false;
	shown->write = sentence ? write_sentence : NULL;
	shown->bare = monitor->no_banner = sentence;
	monitor->timeless = true;
	monitor->essential = self->form ? 0 : NEED(SECTION_LOAD);
	if (sentence && monitor->terminal_rows)
		monitor->needs.sections |= NEED(SECTION_CAPACITY) | NEED(SECTION_PRESSURE);
	return true;
}

static const struct monitor_tool loadavg = {
	.tool = { .name = "loadavg",
		  .usage = MONITOR_USAGE,
		  .summary = "Report the load averages, the run queue and pressure.",
		  .examples =
			  "  loadavg              uptime's line, and what it means\n"
			  "  loadavg 1            load, running, blocked and pressure each second\n"
			  "  loadavg --json       the figures for a script\n",
		  .options = options },
	.report = &load_report,
	.take_option = take_option,
	.prepare = prepare,
};

int main(int argc, char **argv)
{
	struct loadavg self = { 0 };

	(void)argc;
	return monitor_main(&self.monitor, &loadavg, &self, argv);
}
