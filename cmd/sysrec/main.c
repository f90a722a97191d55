#include <malloc.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/parse.h"
#include "cli/signals.h"
#include "sysrec.h"

#define MAX_NOTE_BYTES 1024
/* A prime, so that it keeps step with nothing. */
#define PROFILE_HZ 19
#define MOST_PROFILE_HZ 10000

enum {
	OPT_ARCHIVE = OPTION_IDS_TOOL,
	OPT_STRICT,
	/* How to record. */
	OPT_THREADS,
	OPT_NO_TASKS,
	OPT_COMMAND_LINES,
	OPT_PROFILE,
	OPT_WAITS,
	OPT_STAND_BY,
	OPT_KEEP,
	OPT_MAX_SIZE,
	OPT_SYSROOT,
	/* What to do instead. */
	OPT_NOTE,
	OPT_INFO,
	OPT_VERIFY,
};

#define SADC_FILES "give the folder with --archive; its files are named for their day"

static const struct option_spec options[] = {
	HEADING("What to record"),
	OPTION(OPT_THREADS, "threads", NULL, "store threads as well as processes"),
	OPTION(OPT_NO_TASKS, "no-tasks", NULL, "store only system-wide figures, and no processes"),
	OPTION(OPT_COMMAND_LINES, "command-lines", NULL,
	       "store command lines, which may hold secrets"),
	OPTION(OPT_PROFILE, "profile", "HZ",
	       "with an interval, store which code ran; --profile=HZ changes its 19 samples a second",
	       .kind = OPTION_OPTIONAL),
	OPTION(OPT_WAITS, "waits", NULL, "with an interval, store what processes waited for"),
	OPTION(OPT_SYSROOT, "sysroot", "DIR",
	       "read DIR/proc and DIR/sys; repeat it to store a series of copies"),
	OPTION(OPT_NOTE, "note", "TEXT", "mark an event with TEXT, and take no sample"),
	HEADING("Where, and for how long"),
	OPTION(OPT_ARCHIVE, "archive", "PATH",
	       "use this folder; --info and --verify take a file too"),
	OPTION(OPT_KEEP, "keep", "LENGTH", "remove days that are older than this, such as 30d"),
	OPTION(OPT_MAX_SIZE, "max-size", "SIZE",
	       "remove the oldest days to stay under SIZE, such as 1G"),
	OPTION(OPT_STAND_BY, "stand-by", NULL,
	       "do nothing if a sysrec with an interval is recording there"),
	HEADING("Looking at an archive"),
	OPTION(OPT_INFO, "info", NULL, "list each file, with its times and size"),
	OPTION(OPT_STRICT, "strict", NULL, "with --info, exit with 1 if a file is damaged"),
	OPTION(OPT_VERIFY, "verify", NULL, "check every record, and exit with 1 if one is damaged"),
	REFUSED('C', NULL, "TEXT", "use --note"),
	REFUSED('S', NULL, "WHAT", "every system-wide figure is always stored"),
	REFUSED('f', NULL, NULL, "it always flushes to disk before it exits"),
	REFUSED('L', NULL, NULL, "it always takes a lock"),
	REFUSED('F', NULL, NULL, SADC_FILES),
	REFUSED('D', NULL, NULL, SADC_FILES),
	{ 0 },
};

static bool take_action(struct sysrec *self, int id, const char *name, struct error *error)
{
	if (self->action)
		return fail_usage(error, "cannot use --%s with --%s: each is a run of its own",
				  self->action_name, name);
	self->action = id;
	self->action_name = name;
	return true;
}

static const char *name_of(int id)
{
	const struct option_spec *option = options;

	while (option->id != id)
		option++;
	return option->name;
}

static bool take_option(void *context, int id, const char *value, struct error *error)
{
	struct sysrec *self = context;
	const char *name = name_of(id);

	if (value && !value[0])
		return fail_usage(error, "bad --%s '': it is empty", name);
	if (id >= OPT_NOTE && !take_action(self, id, name, error))
		return false;
	if (id >= OPT_THREADS && id < OPT_NOTE)
		self->recording_option = name;
	self->strict |= id == OPT_STRICT;
	self->threads |= id == OPT_THREADS;
	self->no_tasks |= id == OPT_NO_TASKS;
	self->command_lines |= id == OPT_COMMAND_LINES;
	self->stands_by |= id == OPT_STAND_BY;
	self->waits |= id == OPT_WAITS;
	switch (id) {
	case OPT_PROFILE:
		self->profile_hz = PROFILE_HZ;
		return !value || parse_integer(value, "--profile", 1, MOST_PROFILE_HZ,
					       &self->profile_hz, error);
	case OPT_ARCHIVE:
		self->archive = value;
		break;
	case OPT_SYSROOT:
		*LIST_ADD(&self->roots) = value;
		break;
	case OPT_KEEP:
		return parse_check_separator(value, "--keep", error) &&
		       parse_check_months(value, "--keep", error) &&
		       parse_duration(value, "--keep", NS_PER_DAY, &self->limits.keep_ns, error) &&
		       (self->limits.keep_ns ||
			fail_usage(error, "bad --keep '%s': it cannot be 0", value));
	case OPT_MAX_SIZE:
		return parse_check_separator(value, "--max-size", error) &&
		       parse_size(value, "--max-size", &self->limits.max_bytes, error) &&
		       (self->limits.max_bytes >= 1024 ||
			fail_usage(
				error,
				"bad --max-size '%s': that many bytes hold no record; add M or G",
				value));
	case OPT_NOTE:
		self->note = value;
		return (value && strlen(value) <= MAX_NOTE_BYTES) ||
		       fail_usage(error, "bad --note: the most is %d bytes", MAX_NOTE_BYTES);
	}
	return true;
}

static const struct tool sysrec = {
	.name = "sysrec",
	.usage = "[options] [INTERVAL [COUNT]]\n--note TEXT | --info | --verify [--archive PATH]",
	.summary = "Record the system and its processes, for the monitors' --from and --to.",
	.examples = "  sysrec --keep 30d --max-size 1G     one sample, as from cron\n"
		    "  sysrec --archive /tmp/run 1 600     each second for ten minutes\n"
		    "  sysrec --profile --waits 10         which code ran, and its waits\n"
		    "  sysrec --note 'deployed 2.4'        mark an event\n",
	.options = options,
	.columns = sysrec_columns,
};

static bool act(struct sysrec *self, struct error *error)
{
	const struct cli *cli = &self->cli;

	if (cli->request != CLI_RUN)
		return cli_answer(&self->cli, error);
	if (self->action && self->recording_option)
		return fail_usage(error, "cannot use --%s with --%s, which takes no sample",
				  self->recording_option, self->action_name);
	if (self->action && cli->operands.count)
		return fail_usage(error, "bad argument '%s': --%s takes %s", cli->operands.items[0],
				  self->action_name,
				  self->note ? "one text, in quotes" : "its path from --archive");
	if (self->action != OPT_INFO && (cli->style.format != TABLE_TEXT || cli->style.columns))
		return fail_usage(error,
				  "cannot choose a format or columns: only --info writes a table");
	if (self->strict && self->action != OPT_INFO && self->action != OPT_VERIFY)
		return fail_usage(error, "cannot use --strict but with --info");
	if (self->no_tasks && (self->threads || self->command_lines))
		return fail_usage(error, "cannot use --no-tasks with --%s",
				  self->threads ? "threads" : "command-lines");
	if ((self->profile_hz || self->waits) && (!cli->operands.count || self->roots.count))
		return fail_usage(error,
				  "cannot use --%s %s: it watches this machine between samples",
				  self->waits ? "waits" : "profile",
				  self->roots.count ? "with --sysroot" : "without an interval");
	switch (self->action) {
	case OPT_NOTE:
		return record_note(self, error);
	case OPT_INFO:
		return inspect_info(self, error);
	case OPT_VERIFY:
		return inspect_verify(self, error);
	default:
		return record_samples(self, error);
	}
}

int main(int argc, char **argv)
{
	struct sysrec self = { 0 };
	struct signals inherited;
	struct error error;

	(void)argc;
	/* A run from cron then grows its heap with one system call, and never shrinks it. */
	mallopt(M_TOP_PAD, 1 << 20);
	signals_catch(&inherited);
	cli_init(&self.cli, &sysrec, take_option, &self);

	bool ok = cli_parse(&self.cli, argv, &error) && act(&self, &error);

	free(self.roots.items);
	return cli_finish(&self.cli, ok ? NULL : &error);
}
