#include <stdlib.h>

#include "pcount.h"

#define DEFAULT_EVENTS                                                                             \
	"task-clock,context-switches,cpu-migrations,page-faults,cycles,stalled-cycles-frontend,"   \
	"stalled-cycles-backend,instructions,branches,branch-misses"

enum {
	OPT_APPEND = OPTION_IDS_TOOL,
};

static const struct option_spec options[] = {
	{ 'e', "event", "EVENTS", "count these, as in cycles,instructions" },
	{ 'o', "output", "FILE", "report there and not on standard error; - is standard output" },
	{ OPT_APPEND, "append", NULL, "add to that file" },
	{ 0 },
};

static const struct tool pcount = {
	.name = "pcount",
	.usage = "[options] [--] COMMAND...",
	.summary = "Count what the CPU and the kernel do for a command and all that it starts.",
	.examples = "  pcount make                            the usual events\n"
		    "  pcount -e cycles,instructions ./app    instructions per cycle\n",
	.options = options,
	.columns = pcount_columns,
	.runs_command = true,
};

static bool take_option(void *context, int id, const char *value, struct error *error)
{
	struct pcount *self = context;

	self->append |= id == OPT_APPEND;
	if (id == 'o')
		self->output_path = value;
	return id != 'e' || event_list_parse(&self->events, value, error);
}

static bool count(struct pcount *self, struct error *error)
{
	struct results results = { 0 };
	struct error closing;

	if (!self->cli.command)
		return fail_usage(error, "nothing to count: no command was given");
	self->default_events = !self->events.events.count;
	if ((self->default_events && !event_list_parse(&self->events, DEFAULT_EVENTS, error)) ||
	    !report_open(self, error))
		return false;

	bool ok = run_once(self, self->cli.command, &results, error);

	if (ok) {
		results_derive(&results);
		report_results(self, &results);
	}
	results_free(&results);
	return output_close(&self->output, ok ? error : &closing) && ok;
}

int main(int argc, char **argv)
{
	struct pcount self = { 0 };
	struct error error;

	(void)argc;
	signals_catch(&self.signals);
	cli_init(&self.cli, &pcount, take_option, &self);

	bool ok = cli_parse(&self.cli, argv, &error) &&
		  (self.cli.request == CLI_RUN ? count(&self, &error)
					       : cli_answer(&self.cli, &error));
	int status = cli_finish(&self.cli, ok ? NULL : &error);

	table_free(&self.table);
	event_list_free(&self.events);
	return ok || self.never_ran ? self.status : status;
}
