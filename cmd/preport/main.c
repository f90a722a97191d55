#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/parse.h"
#include "cli/capability.h"
#include "preport.h"

#define TREE_LEAST_PCT 1
/* Of the tree below the default list. */
#define GLANCE_LEAST_PCT 5

enum {
	OPT_CHILDREN = OPTION_IDS_TOOL,
	OPT_NO_CHILDREN,
	OPT_PERCENT_LIMIT,
	OPT_LIMIT,
	OPT_STDIO,
	OPT_TUI,
	OPT_FIELDS,
	OPT_INVERTED,
	OPT_LIVE,
	OPT_ABSOLUTE,
	/* In the order of enum view. */
	OPT_TOP_DOWN,
	OPT_BOTTOM_UP,
	OPT_PIVOT,
	OPT_DIFF,
	OPT_INFO,
};

static const struct option_spec options[] = {
	HEADING("Views, in place of the list of hot functions"),
	OPTION(OPT_TOP_DOWN, "top-down", NULL,
	       "show the tree of calls, from the outermost callers down"),
	OPTION(OPT_BOTTOM_UP, "bottom-up", NULL,
	       "show each hot function, and under it who called it"),
	OPTION(OPT_PIVOT, "pivot", "FUNCTION", "show the callers and callees of FUNCTION"),
	OPTION(OPT_DIFF, "diff", "FILE", "show what grew and shrank since the recording in FILE"),
	OPTION(OPT_ABSOLUTE, "absolute", NULL, "with --diff, compare time or counts, not shares"),
	OPTION(OPT_INFO, "info", NULL, "describe the recording: its events, records and losses"),
	OPTION(OPT_LIVE, "live", NULL, "sample now, and redraw the list as perf top does"),
	HEADING("Rows and columns"),
	OPTION('s', "sort", "KEYS",
	       "make a row for each comm, pid, tid, cpu, cgroup, host, dso, symbol, srcline, tier, category or tracepoint field"),
	OPTION(OPT_CHILDREN, "children", NULL,
	       "order by a function's share with all that it calls"),
	OPTION(OPT_NO_CHILDREN, "no-children", NULL,
	       "show only the share of each function's own code"),
	OPTION('n', "show-nr-samples", NULL, "add a column with the number of samples"),
	OPTION(OPT_PERCENT_LIMIT, "percent-limit", "PERCENT",
	       "leave out rows with a smaller share; 0 shows all"),
	OPTION(OPT_LIMIT, "limit", "N", "show only the first N rows; 0 shows all"),
	OPTION(OPT_STDIO, "stdio", NULL, NULL),
	REFUSED(OPT_INVERTED, "inverted", NULL, "use --top-down"),
	REFUSED(OPT_FIELDS, "fields", "FIELDS", "use --columns"),
	REFUSED('d', "dsos", "DSOS", "use --sort dso,symbol or --focus"),
	REFUSED('S', "symbols", "SYMBOLS", "use --focus or --pivot"),
	REFUSED('k', "vmlinux", "FILE", "use --kallsyms"),
	REFUSED('f', "force", NULL, "a file is read whoever owns it"),
	REFUSED(OPT_TUI, "tui", NULL, "the report is plain text; pipe it to a pager"),
	{ 0 },
};

static bool take_view(struct preport *self, int id, const char *value, struct error *error)
{
	const struct option_spec *option = options;
	enum view view = VIEW_TOP_DOWN + id - OPT_TOP_DOWN;

	while (option->id != id)
		option++;
	if (self->view && self->view != view)
		return fail_usage(error, "cannot use --%s with --%s: each is a view of its own",
				  self->view_option, option->name);
	self->view = view;
	self->view_option = option->name;
	self->pivot = self->base = value;
	return true;
}

static bool take_option(void *context, int id, const char *value, struct error *error)
{
	struct preport *self = context;

	self->counts |= id == 'n';
	self->absolute |= id == OPT_ABSOLUTE;
	self->live |= id == OPT_LIVE;
	if (id == OPT_CHILDREN || id == OPT_NO_CHILDREN)
		self->no_children = !(self->by_total = id == OPT_CHILDREN);
	if (id == 's') {
		string_list_free(&self->key_names);
		self->key_names = string_list_split(value, ",");
	}
	if (id == OPT_LIMIT)
		return parse_integer(value, "--limit", 0, INT32_MAX, &self->limit, error);
	if (id == OPT_PERCENT_LIMIT)
		return parse_percent(value, "--percent-limit", &self->least_pct, error);
	return id < OPT_TOP_DOWN || take_view(self, id, value, error);
}

/* Without --live the option is wrong whatever its value, and that is told first. */
static bool take_sampling(void *context, int id, const char *value, struct error *error)
{
	struct preport *self = context;

	if (!self->plan.first_option)
		snprintf(self->sampling_option, sizeof(self->sampling_option), "%s",
			 self->cli.typed);
	return plan_take_option(&self->plan, id, value, error);
}

static const struct column *columns_of(const void *self)
{
	return ((const struct preport *)self)->view == VIEW_INFO ? info_columns : preport_columns;
}

static const struct tool preport = {
	.name = "preport",
	.usage = "[options] [-i FILE]\n--live [options] [INTERVAL [COUNT]] [-- COMMAND...]",
	.summary = "Report where the samples of a recording fell, JIT code included.",
	.examples = "  preport                        the hot functions of perf.data\n"
		    "  preport --sort category,tier   what Node.js spent its time on\n"
		    "  preport --diff before.data     what has changed\n"
		    "  preport --live -p 1234         what it is doing now\n",
	.options = options,
	.columns_of = columns_of,
	.may_run_command = true,
};

static void write_event(struct preport *self, struct loaded *loaded, uint32_t event)
{
	bool plain = !self->live && !self->key_names.count && !self->by_total &&
		     !self->no_children && !self->cli.style.columns && !self->cli.style.no_header &&
		     isnan(self->least_pct) && self->limit == GAP;

	report_title(self, loaded, event);
	if (self->view != VIEW_FLAT) {
		trees_write(self, loaded, event, self->view == VIEW_TOP_DOWN,
			    !isnan(self->least_pct) ? self->least_pct
			    : self->text	    ? TREE_LEAST_PCT
						    : 0);
	} else {
		flat_write(self, loaded, event);
		if (self->text && plain && loaded->profile.has_chains) {
			buf_puts(
				&self->output.buf,
				"\nThe main paths; --top-down, --bottom-up and --pivot show more:\n");
			trees_write(self, loaded, event, true, GLANCE_LEAST_PCT);
		}
	}
	report_footer(self, loaded, event);
}

void views_write(struct preport *self, struct loaded *loaded)
{
	for (uint32_t event = 0; event < loaded->profile.events.count; event++)
		if (loaded_shows(loaded, event))
			write_event(self, loaded, event);
}

static bool write_view(struct preport *self, struct loaded *loaded, struct error *error)
{
	if (self->view == VIEW_INFO) {
		info_write(self, loaded);
		return true;
	}
	if (!profile_check_samples(&self->options, self->options.path, &loaded->profile, error))
		return false;
	if (self->view == VIEW_PIVOT)
		return pivot_write(self, loaded, error);
	if (self->view == VIEW_DIFF)
		return diff_write(self, loaded, error);
	views_write(self, loaded);
	return true;
}

/* These letters mean other things to perf report. */
static bool check_not_sampling(const struct preport *self, struct error *error)
{
	int id = self->plan.first_option;
	const char *instead = id == 'g' || id == OPT_CALL_GRAPH
				      ? "--top-down, --bottom-up or pexport --folded"
			      : id == 'G' ? "--top-down, or for an archive --cgroups"
			      : id == 'F' ? "--columns"
			      : id == 'c' ? "--comms"
			      : id == 'p' ? "--pid"
			      : id == 't' ? "--tid"
			      : id == 'e' || id == OPT_OFF_CPU ? "--event"
			      : id == OPT_DURATION	       ? "--time"
							       : NULL;

	if (id) {
		fail_usage(error, "bad option '%s': it is for --live", self->sampling_option);
		return instead ? fail_remedy(error, "for a recording, use %s", instead) : false;
	}
	if (!self->cli.operands.count && !self->cli.command)
		return true;
	fail_usage(error, "bad argument '%s': none is expected",
		   self->cli.operands.count ? self->cli.operands.items[0] : "--");
	return fail_remedy(error, "name a recording with -i, or add --live");
}

/* --diff-from chooses the view as --diff does. */
static bool settle_history(struct preport *self, struct error *error)
{
	const struct profile_history *history = &self->options.history;
	const char *base = self->view == VIEW_DIFF ? self->base : NULL;

	if (!profile_options_settle(&self->options, self->live, &base, error))
		return false;
	return !history->base.name || take_view(self, OPT_DIFF, base, error);
}

static bool act(struct preport *self, struct error *error)
{
	struct table_style style = cli_style(&self->cli, &self->output);
	struct loaded loaded;

	if (self->cli.request != CLI_RUN)
		return cli_answer(&self->cli, error);
	if (!self->live && !check_not_sampling(self, error))
		return false;
	if (!settle_history(self, error))
		return false;
	self->no_children |= self->live && !self->plan.call_graph && !self->by_total && !self->view;
	if (self->key_names.count && self->view != VIEW_FLAT && self->view != VIEW_DIFF)
		return fail_usage(error, "cannot use --sort with --%s", self->view_option);
	if (self->absolute && self->view != VIEW_DIFF)
		return fail_usage(error, "cannot use --absolute without --diff");
	self->text = style.format == TABLE_TEXT;
	self->options.compares = self->view == VIEW_DIFF;
	self->options.callers = self->view == VIEW_FLAT	  ? !self->no_children
				: self->view == VIEW_DIFF ? self->by_total
							  : self->view != VIEW_INFO;
	self->options.inspect = self->view == VIEW_INFO ? info_inspect : NULL;
	table_init(&self->table, &self->output, &style);
	if (!columns_choose(self, error))
		return false;
	if (self->live)
		return live_run(self, error);

	bool ok = loaded_read(&loaded, self, self->options.path, error) &&
		  write_view(self, &loaded, error);

	loaded_free(&loaded);
	return ok;
}

int main(int argc, char **argv)
{
	struct preport self = { .plan.argv = argv,
				.least_pct = NAN,
				.limit = GAP,
				.output = output_standard(STDOUT_FILENO) };
	struct error error;

	(void)argc;
	capabilities_lower();
	signals_spare_writes();
	cli_init(&self.cli, &preport, take_option, &self);
	profile_options_register(&self.options, &self.cli);
	profile_history_register(&self.options.history, &self.cli, true);
	cli_add_family(&self.cli, sampling_options, take_sampling, &self);

	bool ok = cli_parse(&self.cli, argv, &error);

	if (!ok && !self.live && self.plan.first_option)
		check_not_sampling(&self, &error);
	ok = ok && act(&self, &error);

	ok = output_close(&self.output, ok, &error) &&
	     profile_conclude(&self.options, self.damaged, &error);
	table_free(&self.table);
	profile_options_free(&self.options);
	string_list_free(&self.key_names);
	LIST_EACH(key, &self.keys)
		free(key->column);
	free(self.keys.items);

	int status = recorder_close(&self.recorder, cli_finish(&self.cli, ok ? NULL : &error));

	plan_free(&self.plan);
	return status;
}
