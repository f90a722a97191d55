#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/parse.h"
#include "base/strings.h"
#include "base/trust.h"
#include "cli/capability.h"
#include "draw/svg.h"
#include "pflame.h"

#define DEFAULT_WIDTH 1200
#define DEFAULT_LEAST_PX 0.1

enum {
	OPT_HTML = OPTION_IDS_TOOL,
	OPT_TITLE,
	OPT_REVERSE,
	OPT_ICICLE,
	OPT_COLOR_BY,
	OPT_THREADS,
	OPT_DIFF,
	OPT_ABSOLUTE,
	OPT_WIDTH,
	OPT_MIN_WIDTH,
	OPT_INVERTED,
	OPT_MINWIDTH,
	OPT_HASH,
	OPT_COLORS,
	OPT_FLAMECHART,
	OPT_COUNTNAME,
};

static const struct option_spec options[] = {
	HEADING("Output"),
	OPTION('o', "output", "FILE", "write a picture (.svg) or an interactive page (.html)"),
	OPTION(OPT_HTML, "html", NULL, "write the page, whatever the file is called"),
	OPTION(OPT_TITLE, "title", "TEXT", "put TEXT above the graph"),
	OPTION(OPT_WIDTH, "width", "PIXELS", "make the picture this wide; 1200 by default"),
	OPTION(OPT_MIN_WIDTH, "min-width", "PIXELS",
	       "leave out narrower boxes; 0.1 by default, or a share such as 0.5%"),
	HEADING("The graph"),
	OPTION(OPT_REVERSE, "reverse", NULL,
	       "start from the functions that ran, and stack their callers on them"),
	OPTION(OPT_ICICLE, "icicle", NULL, "draw it upside down, with the root at the top"),
	OPTION(OPT_COLOR_BY, "color-by", SCHEMES, "colour by kind of code, JIT compiler or file"),
	OPTION(OPT_THREADS, "threads", THREAD_ROOTS,
	       "put all threads in one graph, or split it by thread name (the default) or by thread"),
	OPTION(OPT_DIFF, "diff", "FILE",
	       "colour by what grew or shrank since the recording in FILE"),
	OPTION(OPT_ABSOLUTE, "absolute", NULL, "with --diff, compare time or counts, not shares"),
	/* As flamegraph.pl has them. */
	OPTION(OPT_INVERTED, "inverted", NULL, NULL),
	OPTION(OPT_MINWIDTH, "minwidth", "PIXELS", NULL),
	OPTION(OPT_HASH, "hash", NULL, NULL),
	REFUSED(OPT_COLORS, "colors", "PALETTE", "use --color-by"),
	REFUSED(OPT_FLAMECHART, "flamechart", NULL,
		"stacks are merged; choose a stretch with --time"),
	REFUSED(OPT_COUNTNAME, "countname", "TEXT", "say it in --title"),
	{ 0 },
};

static bool take_least(struct pflame *self, const char *value, struct error *error)
{
	const char *p = value;
	int64_t millionths = scan_fixed(&p, 6);

	if (strchr(value, '%'))
		return parse_percent(value, "--min-width", &self->least_pct, error);
	self->least_pct = NAN;
	self->least_px = (double)millionths / 1e6;
	return (millionths != GAP && !*p) ||
	       fail_usage(error, "bad --min-width '%s': expected pixels, or a share such as 0.5%%",
			  value);
}

static bool take_option(void *context, int id, const char *value, struct error *error)
{
	struct pflame *self = context;

	self->html |= id == OPT_HTML;
	self->absolute |= id == OPT_ABSOLUTE;
	self->reverse |= id == OPT_REVERSE;
	self->icicle |= id == OPT_ICICLE || id == OPT_INVERTED;
	self->path = id == 'o' ? value : self->path;
	self->title = id == OPT_TITLE ? value : self->title;
	self->base = id == OPT_DIFF ? value : self->base;
	switch (id) {
	case OPT_COLOR_BY:
		return cli_choose(value, "--color-by", SCHEMES, &self->scheme, error);
	case OPT_THREADS:
		return cli_choose(value, "--threads", THREAD_ROOTS, &self->thread_roots, error);
	case OPT_WIDTH:
		return parse_integer(value, "--width", 400, 100000, &self->width, error);
	case OPT_MIN_WIDTH:
	case OPT_MINWIDTH:
		return take_least(self, value, error);
	default:
		return true;
	}
}

static const struct tool pflame = {
	.name = "pflame",
	.usage = "[options] [FILE]\n[options] -- COMMAND...",
	.summary =
		"Draw a recording as a flame graph, or as a page to explore; or record and draw.",
	.examples = "  pflame -o cpu.svg                        perf.data, as a picture\n"
		    "  pflame -o cpu.html -- node --perf-prof app.js\n"
		    "  pflame -a --duration 10 -o machine.svg\n",
	.options = options,
	.columns = box_columns,
	.may_run_command = true,
};

static bool is_sampling(const struct pflame *self)
{
	return self->cli.command || self->plan.first_option;
}

/* Before a long recording, and without touching it. */
static bool check_output(const struct pflame *self, struct error *error)
{
	const char *path = self->path;
	char *folder = string_path_beside(path, ".");
	bool writable = access(path, W_OK) == 0 || (errno == ENOENT && access(folder, W_OK) == 0) ||
			fail_errno(error, errno, "cannot write %s", path);

	free(folder);
	return writable && trust_check(path, TRUST_ENTRY, "write", error);
}

static bool settle_output(struct pflame *self, struct error *error)
{
	bool rows = self->cli.style.format != TABLE_TEXT, standard = strcmp(self->path, "-") == 0;
	struct svg_page page = { 0 };

	if (rows ? self->html : self->cli.style.columns != NULL)
		return fail_usage(
			error,
			rows ? "cannot use --html with --csv or --json: a stream has one format"
			     : "cannot use --columns without --csv or --json");
	if (!rows && standard && isatty(STDOUT_FILENO)) {
		fail_usage(error, "cannot draw on a terminal");
		return fail_remedy(error, "name a file: -o flame.svg, or -o profile.html");
	}
	if (!rows && !self->html && strchr(basename(self->path), '.') &&
	    !svg_page_for(&page, self->path, error))
		return false;
	self->html |= page.html;
	table_init(&self->table, &self->output, &self->cli.style);
	return table_choose(&self->table, box_columns, BOX_COLUMNS, error) &&
	       profile_check_output(&self->options, self->path, error) &&
	       output_check_apart(self->path, self->base, error) &&
	       (self->options.has_path || output_check_apart(self->path, "-", error)) &&
	       (standard || check_output(self, error));
}

static bool settle(struct pflame *self, struct error *error)
{
	const struct cli *cli = &self->cli;
	size_t room = !self->options.has_path && !is_sampling(self);

	if (cli->operands.count > room) {
		fail_usage(error, "bad argument '%s': there is one input",
			   cli->operands.items[room]);
		return fail_remedy(error, "put -- before a command");
	}
	if (cli->operands.count) {
		self->options.path = cli->operands.items[0];
		self->options.has_path = true;
	}
	if (!profile_options_settle(&self->options, is_sampling(self), &self->base, error))
		return false;
	if (self->thread_roots < 0)
		self->thread_roots = self->base ? THREADS_MERGED : THREADS_BY_NAME;
	if (self->base && self->thread_roots == THREADS_APART)
		return fail_usage(
			error, "cannot use --threads apart with --diff: ids differ between runs");
	if (self->absolute && !self->base)
		return fail_usage(error, "cannot use --absolute without --diff");
	if (isnan(self->least_pct))
		self->least_pct = self->least_px / (double)self->width * 100;
	if (!settle_output(self, error))
		return false;
	self->options.callers = true;
	self->options.compares = self->base != NULL;
	self->options.all_events = self->html;
	return true;
}

/* Into a file without a name, since a jitdump is whole only at the end. */
static bool record(struct pflame *self, struct input *input, struct error *error)
{
	static const char name[] = "the recording";
	struct recorder *recorder = &self->recorder;

	plan_want_callers(&self->plan);
	if (!sampling_settle(&self->options, &self->plan, self->cli.command, false, error))
		return false;
	if ((input->fd = recorder->writer.fd = file_temporary()) < 0)
		return fail_errno(error, errno, "cannot keep %s in %s", name,
				  file_temporary_folder());
	recorder->mapped.pinned.everything = true;
	recorder->workload.diverted = strcmp(self->path, "-") == 0;
	if (!recorder_open(recorder, &self->plan, error) || !recorder_start(recorder, name, error))
		return false;
	while (recorder_step(recorder, SIGNALS_NO_DEADLINE, NULL, 0))
		continue;
	if (!recorder_finish(recorder, name, error))
		return fail_remedy(error, "TMPDIR says where it is kept");
	recorder_advise(recorder);
	lseek(input->fd, 0, SEEK_SET);
	*input = input_from(input->fd, self->options.path = name);
	self->options.pinned = &recorder->mapped.pinned;
	return true;
}

/* As for flamegraph.pl. But a script's standard input may be any empty thing. */
static bool is_piped_to(struct pflame *self, struct input *input)
{
	struct stat about;
	struct error ignored;

	if (self->options.has_path || (self->base && strcmp(self->base, "-") == 0) ||
	    fstat(STDIN_FILENO, &about) != 0 || S_ISCHR(about.st_mode) ||
	    !input_open(input, "-", &ignored))
		return false;

	struct cursor start = input_peek(input, 1);

	if (!cursor_left(&start) && access(self->options.path, F_OK) == 0)
		return false;
	self->options.path = input->name;
	return true;
}

static bool read_scene(struct pflame *self, struct error *error)
{
	struct input input = { .fd = -1 };
	bool ok = !is_sampling(self) || record(self, &input, error);

	if (ok && (is_sampling(self) || is_piped_to(self, &input)))
		self->options.input = &input;
	else
		input_close(&input);
	self->unnamed = self->options.input || strcmp(self->options.path, "-") == 0;
	ok = ok && scene_read(self, self->options.path, NOW, error);
	self->options.input = NULL;
	self->options.pinned = NULL;
	return ok && (!self->base || scene_read(self, self->base, BASE, error));
}

static bool act(struct pflame *self, struct error *error)
{
	if (self->cli.request != CLI_RUN)
		return cli_answer(&self->cli, error);
	if (!settle(self, error))
		return false;
	if (self->base && !self->options.history.base.name && strcmp(self->base, "-") != 0 &&
	    access(self->base, R_OK) != 0)
		return fail_errno(error, errno, "cannot read %s", self->base);
	if (!read_scene(self, error) ||
	    !output_open(&self->output, self->path, OUTPUT_WHOLE, error))
		return false;
	(self->cli.style.format != TABLE_TEXT ? rows_write
	 : self->html			      ? page_write
					      : picture_write)(self);
	return output_close(&self->output, true, error) &&
	       profile_conclude(&self->options, self->damaged, error);
}

int main(int argc, char **argv)
{
	struct pflame self = { .plan.argv = argv,
			       .path = "-",
			       .thread_roots = -1,
			       .width = DEFAULT_WIDTH,
			       .least_px = DEFAULT_LEAST_PX,
			       .least_pct = NAN };
	struct error error;

	(void)argc;
	capabilities_lower();
	signals_spare_writes();
	scene_init(&self.scene);
	cli_init(&self.cli, &pflame, take_option, &self);
	profile_options_register(&self.options, &self.cli);
	profile_history_register(&self.options.history, &self.cli, true);
	cli_add_family(&self.cli, sampling_options, plan_take_option, &self.plan);

	bool ok = cli_parse(&self.cli, argv, &error) && act(&self, &error);
	int status = recorder_close(&self.recorder, cli_finish(&self.cli, ok ? NULL : &error));

	table_free(&self.table);
	scene_free(&self.scene);
	profile_options_free(&self.options);
	plan_free(&self.plan);
	return status;
}
