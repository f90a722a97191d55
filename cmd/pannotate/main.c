#include <sys/stat.h>
#include <unistd.h>

#include "base/parse.h"
#include "cli/signals.h"
#include "pannotate.h"
#include "profile/sums.h"

#define DEFAULT_CONTEXT 3
#define STYLES "att|intel"

enum {
	OPT_SOURCE = OPTION_IDS_TOOL,
	OPT_SOURCE_DIR,
	OPT_CONTEXT,
	OPT_NO_FOLD,
	OPT_STDIO,
	OPT_TUI,
};

static const struct option_spec options[] = {
	HEADING("The listing"),
	OPTION('s', "symbol", "FUNCTION", "show this function; by default the hottest"),
	OPTION(OPT_SOURCE, "source", NULL, "show only source lines, without instructions"),
	OPTION(OPT_SOURCE_DIR, "source-dir", "DIR", "look for source files in DIR first"),
	OPTION(OPT_CONTEXT, "context", "N",
	       "show N rows without samples around each hot one; 3 by default"),
	OPTION(OPT_NO_FOLD, "no-fold", NULL, "show every row, with samples or not"),
	OPTION('M', "disassembler-style", STYLES, "write x86 instructions in this syntax"),
	/* Each is so already. */
	OPTION(OPT_STDIO, "stdio", NULL, NULL),
	OPTION('n', "show-nr-samples", NULL, NULL),
	OPTION('l', "print-line", NULL, NULL),
	REFUSED('d', "dsos", "DSOS",
		"each object's body is shown apart; choose with --pid or --comms"),
	REFUSED('k', "vmlinux", "FILE", "the kernel's code is read from /proc/kcore"),
	REFUSED('P', "full-paths", NULL, "use --source, or --columns +file"),
	REFUSED('f', "force", NULL, "a file is read whoever owns it"),
	REFUSED(OPT_TUI, "tui", NULL, "the listing is plain text; pipe it to a pager"),
	{ 0 },
};

static bool take_option(void *context, int id, const char *value, struct error *error)
{
	struct pannotate *self = context;
	struct stat about;
	int style;

	self->lines_only |= id == OPT_SOURCE;
	self->unfolded |= id == OPT_NO_FOLD;
	switch (id) {
	case 's':
		*LIST_ADD(&self->cli.operands) = value;
		return true;
	case OPT_SOURCE_DIR:
		self->source_folder = value;
		return (stat(value, &about) == 0 && S_ISDIR(about.st_mode)) ||
		       fail_usage(error, "bad --source-dir '%s': there is no such folder", value);
	case OPT_CONTEXT:
		return parse_integer(value, "--context", 0, 1000000, &self->context, error);
	case 'M':
		if (!cli_choose(value, "style", STYLES, &style, error))
			return false;
		self->intel = style;
		return true;
	default:
		return true;
	}
}

static const struct tool pannotate = {
	.name = "pannotate",
	.usage = "[options] [FUNCTION]",
	.summary = "Show a function's instructions and lines, each with its share of the samples.",
	.examples = "  pannotate                  the hottest function of perf.data\n"
		    "  pannotate --source parse   the hot lines of one function\n"
		    "  pannotate fibonacci        each tier's body, from a jitdump\n",
	.options = options,
	.columns = annotation_columns,
};

static bool take_sample(void *sums, const struct sample *sample)
{
	sums_add(sums, sample, 0);
	return true;
}

/* It fails only if no body can be shown. Otherwise, the first that cannot gets a notice. */
static bool write_sites(struct pannotate *self, struct error *error)
{
	size_t failures = 0;
	struct listing listing;
	struct error later;

	LIST_EACH(site, &self->sites) {
		struct error *why = failures ? &later : error;

		failures += !listing_make(&listing, self, site, why) ||
			    !report_listing(self, &listing, why);
		listing_free(&listing);
	}
	if (failures && failures < self->sites.count)
		notice("%zu of its %zu bodies are left out: %s", failures, self->sites.count,
		       error->message);
	return failures < self->sites.count;
}

static bool act(struct pannotate *self, bool *damaged, struct error *error)
{
	const struct cli *cli = &self->cli;

	if (cli->request != CLI_RUN)
		return cli_answer(&self->cli, error);
	if (cli->operands.count > 1)
		return fail_usage(error, "bad argument '%s': one function is expected",
				  cli->operands.items[1]);
	self->function = cli->operands.count ? cli->operands.items[0] : NULL;
	self->options.addresses = true;
	self->options.merging = MERGE_NOTHING; /* each body is shown apart in any case */
	self->options.code = &self->code;
	if (!report_open(self, error) ||
	    !profile_read(&self->options, self->options.path, &self->profile, take_sample,
			  &self->sums, damaged, error) ||
	    !profile_check_samples(&self->options, self->options.path, &self->profile, error))
		return false;
	self->event = profile_sole_event(&self->profile);
	sites_gather(self);
	return sites_choose(self, error) && write_sites(self, error);
}

int main(int argc, char **argv)
{
	struct pannotate self = { .context = DEFAULT_CONTEXT,
				  .output = output_standard(STDOUT_FILENO) };
	struct error error;
	bool damaged = false;

	(void)argc;
	signals_spare_writes();
	cli_init(&self.cli, &pannotate, take_option, &self);
	profile_options_register(&self.options, &self.cli);

	bool ok = cli_parse(&self.cli, argv, &error) && act(&self, &damaged, &error);

	ok = output_close(&self.output, ok, &error) &&
	     profile_conclude(&self.options, damaged, &error);
	table_free(&self.table);
	sites_free(&self);
	sources_free(&self);
	sums_free(&self.sums);
	code_free(&self.code);
	profile_free(&self.profile);
	profile_options_free(&self.options);
	return cli_finish(&self.cli, ok ? NULL : &error);
}
