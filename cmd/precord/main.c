/* precord: record a profile as perf.data. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/parse.h"
#include "cli/capability.h"
#include "destination.h"
#include "flight.h"
#include "profile/reader.h"
#include "record/recorder.h"

#define MAX_LEVEL 19

struct precord {
	struct cli cli;
	struct plan plan;
	const char *path;
	int64_t level; /* -1 unless it was given */
	bool embed;
	const char *archive; /* these two come from sysrec */
	int64_t interval_ns;
	struct destination destination;
	struct recorder recorder;
	struct output output;
	struct table table;
};

enum {
	OPT_EMBED = OPTION_IDS_TOOL,
	OPT_LEVEL,
	OPT_SAMPLE_CPU,
	OPT_SWITCH_EVENTS,
	OPT_THREADS,
	OPT_INTO_ARCHIVE,
	OPT_INTERVAL_NS,
};

static const struct option_spec options[] = {
	HEADING("Output"),
	OPTION('o', "output", "FILE", "write to FILE, not perf.data; - is standard output"),
	OPTION('z', NULL, NULL, "compress the recording with zstd"),
	OPTION(OPT_LEVEL, "compression-level", "LEVEL",
	       "compress at this level, from 1 (as -z does) to 19; with 0, not even the deep stacks of -g"),
	OPTION(OPT_EMBED, "embed", NULL,
	       "store function names and code in the recording, so that it can be read on any machine"),
	OPTION('q', "quiet", NULL, "print only errors and warnings"),
	/* For sysrec alone. */
	OPTION(OPT_INTO_ARCHIVE, "into-archive", "DIR", NULL),
	OPTION(OPT_INTERVAL_NS, "interval-ns", "N", NULL),
	/* Each is so already. */
	OPTION(OPT_SAMPLE_CPU, "sample-cpu", NULL, NULL),
	OPTION('N', "no-buildid-cache", NULL, NULL),
	OPTION('T', "timestamp", NULL, NULL),
	REFUSED('b', "branch-any", NULL,
		"use --call-graph lbr for callers; other branches are not recorded"),
	REFUSED('j', "branch-filter", "FILTER",
		"use --call-graph lbr for callers; other branches are not recorded"),
	REFUSED('d', "data", NULL, "addresses of data are not recorded; use -e page-faults -g"),
	REFUSED('u', "uid", "USER", "use -p \"$(pgrep -d, -u USER)\", or -G"),
	REFUSED('r', "realtime", "PRIORITY", "run precord under chrt, or raise -m"),
	REFUSED('s', "stat", NULL, "use pcount --per-thread"),
	REFUSED(OPT_SWITCH_EVENTS, "switch-events", NULL, "use --off-cpu or --sched"),
	REFUSED(OPT_THREADS, "threads", NULL, "one thread records; against losses, raise -m"),
	{ 0 },
};

static bool take_option(void *context, int id, const char *value, struct error *error)
{
	struct precord *self = context;

	self->embed |= id == OPT_EMBED;
	self->plan.quiet |= id == 'q';
	self->path = id == 'o' ? value : self->path;
	self->level = id == 'z' && self->level < 1 ? 1 : self->level;
	self->archive = id == OPT_INTO_ARCHIVE ? value : self->archive;
	if (id == OPT_INTERVAL_NS)
		return parse_integer(value, "--interval-ns", 1, CLOCK_MAX_NS, &self->interval_ns,
				     error);
	return id != OPT_LEVEL ||
	       parse_integer(value, "--compression-level", 0, MAX_LEVEL, &self->level, error);
}

struct summary {
	const char *file, *events;
	double seconds, samples, bytes, lost, whole_pct;
};

static const struct column columns[] = {
	COLUMN("file", "File", 12, COLUMN_TEXT, "", "the file that was written",
	       COLUMN_STRING(struct summary, file), .flags = COLUMN_LEFT),
	COLUMN("events", "Events", 12, COLUMN_TEXT, "", "what was sampled, with spaces between",
	       COLUMN_STRING(struct summary, events), .flags = COLUMN_LEFT),
	COLUMN("duration_s", "Seconds", 9, COLUMN_REAL, "s", "how long the recording ran",
	       COLUMN_NUMBER(struct summary, seconds), .decimals = 3),
	COLUMN("samples", "Samples", 9, COLUMN_INTEGER, "", "the samples of all events together",
	       COLUMN_NUMBER(struct summary, samples)),
	COLUMN("size_bytes", "Bytes", 11, COLUMN_INTEGER, "B", "the size of the recording",
	       COLUMN_NUMBER(struct summary, bytes)),
	COLUMN("lost", "Lost", 7, COLUMN_INTEGER, "",
	       "records that the kernel dropped, as for want of room",
	       COLUMN_NUMBER(struct summary, lost)),
	COLUMN("whole_pct", "Whole%", 7, COLUMN_REAL, "%",
	       "with -g, the stacks that reach the start of their thread",
	       COLUMN_NUMBER(struct summary, whole_pct)),
	{ 0 },
};

static const struct tool precord = {
	.name = "precord",
	.usage =
		"[options] [--] COMMAND...\n[options] -a | -p PIDS | -t TIDS | -C CPUS | -G CGROUPS [COMMAND...]",
	.summary = "Record a profile that preport, perf and pprof can read.",
	.examples = "  precord -g node --perf-prof app.js   a command, with callers\n"
		    "  precord -a -g -F 997 sleep 10        the whole machine\n"
		    "  precord --off-cpu -p 1234            where it blocks, until Ctrl-C\n",
	.options = options,
	.columns = columns,
	.runs_command = true,
};

static void summarise(struct precord *self)
{
	const struct recorder *recorder = &self->recorder;
	const struct written_event *events = recorder->description.events.items;
	size_t count = 0;
	struct buf names = { 0 };

	/* The last only tracks, and a hybrid CPU has each name twice. */
	for (size_t i = 0; i + 1 < recorder->description.events.count; i++)
		if (!i || strcmp(events[i].name, events[i - 1].name) != 0)
			buf_printf(&names, "%s%s", count++ ? " " : "", events[i].name);

	struct summary summary = { .file = self->destination.name,
				   .events = buf_string(&names),
				   .seconds = clock_seconds(recorder->end_ns - recorder->start_ns),
				   .samples = (double)recorder->counts.samples,
				   .bytes = (double)recorder->writer.bytes,
				   .lost = (double)recorder->lost,
				   .whole_pct = stacks_whole_pct(&recorder->stacks) };

	if (self->table.style.format != TABLE_TEXT || self->table.style.columns) {
		table_heading(&self->table);
		table_row(&self->table, &summary);
	} else if (!self->plan.quiet) {
		char *several = mem_format("%zu events", count);
		char *whole = isnan(summary.whole_pct)
				      ? mem_string("")
				      : mem_format("; %.1f%% of the stacks are whole",
						   floor(summary.whole_pct * 10) / 10);

		notice("%.0f samples of %s, %.*f MB in %s, %.0f lost%s", summary.samples,
		       count > 1 ? several : summary.events, summary.bytes < 1e6 ? 3 : 1,
		       summary.bytes / 1e6, summary.file, summary.lost, whole);
		free(several);
		free(whole);
	}
	buf_free(&names);
}

static bool embed(struct precord *self, struct error *error)
{
	struct recorder *recorder = &self->recorder;
	bool vanishing = !self->embed && mapped_saw_code_vanish(&recorder->mapped);

	if (self->destination.piped ||
	    (!self->embed && !vanishing && !mapped_saw_unmarked_code(&recorder->mapped)))
		return true;
	if (vanishing && !self->plan.quiet)
		notice("embedding the names, since samples fell in code that could not be found later");
	if (!profile_embed(self->destination.fd, self->path, &recorder->mapped.pinned, error))
		return false;
	recorder->writer.bytes = (uint64_t)lseek(self->destination.fd, 0, SEEK_END);
	return true;
}

static bool record(struct precord *self, struct error *error)
{
	struct recorder *recorder = &self->recorder;
	struct destination *destination = &self->destination;
	bool plain = self->table.style.format == TABLE_TEXT;
	struct error later;

	recorder->writer =
		(struct writer){ .fd = destination->fd,
				 .memory = NULL,
				 .piped = destination->piped,
				 .level = (int)MAX(self->level, 0),
				 .may_compress_later = self->level < 0 && !destination->piped &&
						       self->plan.call_graph == CALL_GRAPH_AUTO };
	recorder->mapped.pinned.everything = self->embed;
	recorder->workload.diverted = destination->fd == STDOUT_FILENO;
	if (!recorder_open(recorder, &self->plan, error) ||
	    !recorder_start(recorder, destination->name, error))
		return false;
	if (!self->plan.command && !self->plan.duration_ns && !self->plan.quiet &&
	    isatty(STDERR_FILENO))
		notice("recording; press Ctrl-C to end");

	bool named = destination_commit(destination, error);

	while (recorder_step(recorder, SIGNALS_NO_DEADLINE, NULL, 0))
		continue;
	if (!recorder_finish(recorder, destination->name, named ? error : &later) || !named ||
	    !embed(self, error))
		return false;
	if (recorder->writer.failure)
		return true;
	summarise(self);
	if (plain)
		recorder_advise(recorder);
	return true;
}

static bool act(struct precord *self, struct error *error)
{
	struct table_style style = cli_style(&self->cli, &self->output);

	if (self->cli.request != CLI_RUN)
		return cli_answer(&self->cli, error);
	if (self->archive && self->interval_ns && self->plan.frequency)
		return flight_record(&self->recorder, &self->plan, self->archive, self->interval_ns,
				     error);
	self->plan.command = self->cli.command;
	/* The summary shares standard error with the notices. */
	self->plan.quiet |= style.format != TABLE_TEXT;
	table_init(&self->table, &self->output, &style);
	if (!table_choose(&self->table, columns,
			  "file,events,duration_s,samples,size_bytes,lost,whole_pct", error) ||
	    !plan_settle(&self->plan, error) ||
	    !destination_open(&self->destination, self->path, error))
		return false;
	if (self->embed && self->destination.piped)
		return fail_usage(
			error,
			"cannot use --embed with a pipe: the recording has to be read again at its end");
	return record(self, error);
}

int main(int argc, char **argv)
{
	struct precord self = { .plan.argv = argv,
				.path = "perf.data",
				.level = -1,
				.output = output_standard(STDERR_FILENO) };
	struct error error;

	(void)argc;
	capabilities_lower();
	cli_init(&self.cli, &precord, take_option, &self);
	cli_add_family(&self.cli, plan_options, plan_take_option, &self.plan);
	cli_add_family(&self.cli, target_options, target_take_option, &self.plan.target);

	bool ok = cli_parse(&self.cli, argv, &error) && act(&self, &error);

	ok = output_close(&self.output, ok, &error);
	destination_close(&self.destination);

	int status = recorder_close(&self.recorder, cli_finish(&self.cli, ok ? NULL : &error));

	table_free(&self.table);
	plan_free(&self.plan);
	return status;
}
