#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "base/parse.h"
#include "cli/signals.h"
#include "pexport.h"
#include "profile/sums.h"

#define MARKS "kernel|jit|addresses|pid|tid"

enum {
	/* In the order of the exporters. */
	OPT_FOLDED = OPTION_IDS_TOOL,
	OPT_PPROF,
	OPT_SCRIPT,
	OPT_DOT,
	OPT_MARK,
	OPT_PERCENT_LIMIT,
};

static sample_visitor add_to_sums;

static const struct exporter exporters[] = {
	{ "--folded", add_to_sums, folded_write },
	{ "--pprof", add_to_sums, pprof_write },
	{ .option = "--script", .visit = script_write },
	{ "--dot", add_to_sums, dot_write },
	{ .option = "--csv or --json", .visit = rows_write },
};

static const struct option_spec options[] = {
	HEADING("Formats"),
	OPTION(OPT_SCRIPT, "script", NULL, "print each sample as perf script does; the default"),
	OPTION(OPT_FOLDED, "folded", NULL, "write folded stacks, for FlameGraph's scripts"),
	OPTION(OPT_PPROF, "pprof", NULL, "write a gzipped profile.proto, for pprof"),
	OPTION(OPT_DOT, "dot", NULL, "write the graph of calls, for Graphviz"),
	HEADING("Output"),
	OPTION('o', "output", "FILE", "write to FILE, not to standard output"),
	OPTION(OPT_MARK, "mark", MARKS,
	       "in folded stacks, mark kernel or JIT functions, or add addresses or ids"),
	OPTION(OPT_PERCENT_LIMIT, "percent-limit", "PERCENT",
	       "with --dot, leave out functions with a smaller share; 0.5 by default"),
	REFUSED('F', "fields", "FIELDS", "use --csv with --columns"),
	REFUSED('f', "force", NULL, "a file is read whoever owns it"),
	{ 0 },
};

static bool choose(struct pexport *self, const struct exporter *exporter, struct error *error)
{
	if (self->exporter && self->exporter != exporter)
		return fail_usage(error, "cannot use %s with %s: a stream has one format",
				  self->exporter->option, exporter->option);
	self->exporter = exporter;
	return true;
}

static bool take_option(void *context, int id, const char *value, struct error *error)
{
	struct pexport *self = context;

	switch (id) {
	case 'o':
		self->path = value;
		return true;
	case OPT_MARK:
		return cli_choose_several(value, "--mark", MARKS, &self->marks, error);
	case OPT_PERCENT_LIMIT:
		return parse_percent(value, "--percent-limit", &self->least_pct, error);
	default:
		return choose(self, &exporters[id - OPT_FOLDED], error);
	}
}

static const struct tool pexport = {
	.name = "pexport",
	.usage = "[--folded | --pprof | --script | --dot | --csv | --json] [options]",
	.summary = "Write a recording in another tool's format, with its names resolved.",
	.examples = "  pexport --folded | flamegraph.pl >out.svg\n"
		    "  pexport --pprof -o cpu.pb.gz\n"
		    "  pexport --dot | dot -Tsvg >calls.svg\n",
	.options = options,
	.columns = sample_columns,
};

bool output_is_ready(struct pexport *self)
{
	if (!self->opened && !self->failed)
		self->failed = !(self->opened = output_open(&self->output, self->path, OUTPUT_WHOLE,
							    &self->error));
	if (self->opened)
		output_relieve(&self->output);
	return self->opened && !self->output.failure;
}

static bool add_to_sums(void *context, const struct sample *sample)
{
	struct pexport *self = context;
	struct origin origin = { .pid = self->by_process ? sample->pid : GAP,
				 .tid = self->by_thread ? sample->tid : GAP,
				 .comm = sample->comm,
				 .cgroup = self->by_process ? sample->cgroup : 0,
				 .host = self->by_process ? sample->host : 0 };

	sums_add(&self->sums, sample,
		 (uint32_t)intern_add(&self->origins, &origin, sizeof(origin)));
	return true;
}

struct origin origin_of(const struct pexport *self, uint32_t context)
{
	struct origin origin;

	memcpy(&origin, intern_key(&self->origins, context), sizeof(origin));
	return origin;
}

static bool settle(struct pexport *self, struct error *error)
{
	const struct cli *cli = &self->cli;

	if (cli->operands.count) {
		fail_usage(error, "bad argument '%s': none is expected", cli->operands.items[0]);
		return fail_remedy(error, "name a recording with -i, and the output with -o");
	}
	if (cli->style.format != TABLE_TEXT &&
	    !choose(self, &exporters[ARRAY_LEN(exporters) - 1], error))
		return false;
	if (!self->exporter)
		self->exporter = &exporters[OPT_SCRIPT - OPT_FOLDED];

	bool folded = self->exporter->finish == folded_write,
	     pprof = self->exporter->finish == pprof_write;

	if ((self->marks && !folded) || (cli->style.columns && cli->style.format == TABLE_TEXT))
		return fail_usage(error, "cannot use %s with %s",
				  self->marks && !folded ? "--mark" : "--columns",
				  self->exporter->option);
	if (!profile_options_settle(&self->options, false, NULL, error) ||
	    !profile_check_output(&self->options, self->path, error))
		return false;
	if (pprof && strcmp(self->path, "-") == 0 && isatty(STDOUT_FILENO)) {
		fail_usage(error, "cannot write a pprof profile to a terminal");
		return fail_remedy(error, "name a file: -o cpu.pb.gz");
	}
	table_init(&self->table, &self->output, &cli->style);
	if (!table_choose(&self->table, sample_columns, SAMPLE_COLUMNS, error))
		return false;
	self->options.callers = true;
	self->options.streams = !self->exporter->finish;
	self->options.addresses = pprof || !self->exporter->finish || self->marks & MARK_ADDRESSES;
	self->options.lines =
		(pprof && self->options.inlines) || table_column(&self->table, "srcline");
	self->by_process = pprof || self->marks & (MARK_PID | MARK_TID);
	self->by_thread = pprof || self->marks & MARK_TID;
	return true;
}

static bool act(struct pexport *self, struct error *error)
{
	bool damaged = false;

	if (self->cli.request != CLI_RUN)
		return cli_answer(&self->cli, error);
	if (!settle(self, error))
		return false;

	bool ok = profile_read(&self->options, self->options.path, &self->profile,
			       self->exporter->visit, self, &damaged, error) &&
		  profile_check_samples(&self->options, self->options.path, &self->profile, error);

	if (ok && self->exporter->finish && output_is_ready(self))
		self->exporter->finish(self);
	if (ok && self->failed)
		*error = self->error;
	profile_free(&self->profile);
	return (!self->opened || output_close(&self->output, ok, error)) && ok && !self->failed &&
	       profile_conclude(&self->options, damaged, error);
}

int main(int argc, char **argv)
{
	struct pexport self = { .path = "-", .least_pct = 0.5 };
	struct error error;

	(void)argc;
	signals_spare_writes();
	cli_init(&self.cli, &pexport, take_option, &self);
	profile_options_register(&self.options, &self.cli);
	profile_history_register(&self.options.history, &self.cli, false);

	bool ok = cli_parse(&self.cli, argv, &error) && act(&self, &error);

	table_free(&self.table);
	profile_options_free(&self.options);
	sums_free(&self.sums);
	intern_free(&self.origins);
	buf_free(&self.scratch);
	return cli_finish(&self.cli, ok ? NULL : &error);
}
