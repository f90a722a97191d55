#include <stdlib.h>
#include <unistd.h>

#include "cli/capability.h"
#include "pcount.h"

static bool count_once(struct pcount *self, struct error *error)
{
	struct results results = { 0 };
	bool ok = run_once(self, self->cli.command, true, &results, error);

	if (ok && !self->interval_ns)
		report_results(self, &results);
	results_free(&results);
	return ok;
}

static bool count(struct pcount *self, struct error *error)
{
	bool ok;

	workload_raise_file_limit(&self->file_limit);
	if (!options_settle(self, error) || !target_resolve(&self->target, error) ||
	    !report_open(self, error))
		return false;
	if (self->compare)
		ok = compare_commands(self, error);
	else if (self->runs > 1 || self->warmups > 0)
		ok = repeat_runs(self, error);
	else
		ok = count_once(self, error);
	/* A machine format on standard error is left whole. */
	if (ok && output_flush(&self->output) &&
	    (self->cli.style.format == TABLE_TEXT || self->output.fd != STDERR_FILENO))
		family_advise(&self->target.family);
	return output_close(&self->output, ok, error);
}

static bool act(struct pcount *self, struct error *error)
{
	if (self->cli.request != CLI_RUN)
		return cli_answer(&self->cli, error);
	return self->list ? list_events(self, error) : count(self, error);
}

int main(int argc, char **argv)
{
	struct pcount self = { .warmups = -1 };
	struct error error;

	(void)argc;
	capabilities_lower();
	signals_catch(&self.signals);
	cli_init(&self.cli, &pcount_tool, options_take, &self);
	cli_add_family(&self.cli, target_options, target_take_option, &self.target);

	bool ok = cli_parse(&self.cli, argv, &error) && act(&self, &error);
	int status = cli_finish(&self.cli, ok ? NULL : &error);

	table_free(&self.table);
	target_free(&self.target);
	event_list_free(&self.events);
	free(self.event_options.items);
	free(self.servings.items);
	free(self.cpu_places);
	LIST_EACH(gate, &self.gates)
		free(gate->event);
	free(self.gates.items);
	return ok || self.its_fault ? self.status : status;
}
