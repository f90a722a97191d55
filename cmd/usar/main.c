#include <sys/stat.h>

#include "archive/folder.h"
#include "archive/writer.h"
#include "base/clock.h"
#include "base/parse.h"
#include "usar.h"

/* In the order of their sheets. */
#define NETWORK                                                                                    \
	"DEV|EDEV|NFS|NFSD|SOCK|IP|EIP|ICMP|EICMP|TCP|ETCP|UDP|SOCK6|IP6|EIP6|ICMP6|EICMP6|UDP6|SOFT|ALL"
#define QUEUES "LOAD|CPU|IO|MEM|PSI|ALL"
#define MOST_DAYS 36500

enum {
	OPT_INT = OPTION_IDS_TOOL,
	OPT_DEV,
	OPT_IFACE,
	OPT_FS,
	OPT_DAYS_AGO,
	OPT_HUMAN,
	OPT_DEC,
	OPT_DEFAULT_FILE,
	OPT_DEFAULT_OUTPUT,
	OPT_SADC,
};

#define KEYWORD(id, keywords, help) OPTION(id, NULL, keywords, help, .kind = OPTION_OPTIONAL)

static const struct option_spec options[] = {
	HEADING("Reports; without any, -u"),
	KEYWORD('u', "ALL", "how CPUs spent their time; ALL has more columns"),
	OPTION('w', NULL, NULL, "new tasks and context switches"),
	KEYWORD('q', QUEUES, "the run queue and load averages, or pressure"),
	KEYWORD('I', "SUM|ALL", "interrupts: their sum alone, or each source too"),
	OPTION('m', NULL, "CPU", "the CPUs' clock speed"),
	KEYWORD('r', "ALL", "memory in use; ALL has more columns"),
	OPTION('S', NULL, NULL, "swap space in use"),
	OPTION('W', NULL, NULL, "swapping"),
	OPTION('B', NULL, NULL, "paging, faults and reclaim"),
	OPTION('H', NULL, NULL, "huge pages"),
	OPTION('v', NULL, NULL, "the kernel's tables of files"),
	OPTION('b', NULL, NULL, "the I/O of all disks together"),
	OPTION('d', NULL, NULL, "the I/O of each disk"),
	KEYWORD('F', "MOUNT", "file systems, by their devices or mount points"),
	OPTION('n', NULL, "KEYWORDS", "the network: DEV,TCP and so on, or ALL; usar(1) lists them"),
	OPTION('A', NULL, NULL, "every report, for every CPU"),
	HEADING("Which rows"),
	OPTION('P', NULL, "CPUS", "these CPUs: 0,3-5 or ALL"),
	OPTION(OPT_INT, "int", "NAMES", "these interrupts"),
	OPTION(OPT_DEV, "dev", "NAMES", "these disks"),
	OPTION(OPT_IFACE, "iface", "NAMES", "these network links"),
	OPTION(OPT_FS, "fs", "NAMES", "these file systems"),
	OPTION('z', NULL, NULL, "leave out those that did nothing"),
	HEADING("History; without an interval, today's"),
	OPTION('f', NULL, "FILE", "read this file, or the last day of this folder"),
	OPTION(OPT_DAYS_AGO, "days-ago", "N", "show an earlier day; -1 is short for yesterday"),
	OPTION('s', NULL, "HH:MM", "start at this time of day"),
	OPTION('e', NULL, "HH:MM", "end at this time of day"),
	OPTION('i', NULL, "SECONDS", "use only samples that are about so far apart"),
	OPTION('o', NULL, "DIR", "also record a live run, in this folder"),
	HEADING("Text"),
	OPTION('C', NULL, NULL, "show comments and notes"),
	OPTION('t', NULL, NULL, "use the time zone of the machine that recorded"),
	OPTION('x', NULL, NULL, "add minima and maxima to the averages"),
	OPTION('p', "pretty", NULL, "put names last, and use device-mapper's"),
	OPTION(OPT_HUMAN, "human", NULL, "write sizes with units, as in 1.5M"),
	OPTION('h', NULL, NULL, "the same as --pretty --human"),
	OPTION(OPT_DEC, "dec", "0|1|2", "write so many decimals"),
	OPTION(OPT_DEFAULT_FILE, "default-file", NULL, NULL),
	OPTION(OPT_DEFAULT_OUTPUT, "default-output", NULL, NULL),
	REFUSED('y', NULL, NULL, "serial lines are not recorded"),
	REFUSED('R', NULL, NULL, "sysstat has dropped it too; use -r and -B"),
	REFUSED('j', NULL, "TYPE", "disks go by the kernel's names, or with -p by device-mapper's"),
	REFUSED('D', NULL, NULL,
		"the files of an archive always have the whole date in their names"),
	REFUSED(OPT_SADC, "sadc", NULL, "usar reads the kernel itself, and sysrec records"),
	{ 0 },
};

/* The words of a list that sar knows and we do not. */
static bool refuse_left_out(const char *list, const char *option, struct error *error)
{
	static const struct {
		const char *option, *word, *what;
	} left_out[] = {
		{ "-n", "FC", "Fibre Channel" },
		{ "-m", "FAN", "sensors" },
		{ "-m", "TEMP", "sensors" },
		{ "-m", "IN", "sensors" },
		{ "-m", "USB", "USB devices" },
		{ "-m", "BAT", "batteries" },
		{ "-m", "FREQ", "weighted frequencies" },
	};
	string_list words = string_list_split(list, ",");
	bool ok = true;

	LIST_EACH(word, &words)
		for (size_t i = 0; i < ARRAY_LEN(left_out); i++)
			if (ok && strcmp(option, left_out[i].option) == 0 &&
			    strcasecmp(*word, left_out[i].word) == 0)
				ok = fail_usage(error, "bad %s '%s': usar leaves out %s", option,
						*word, left_out[i].what);
	string_list_free(&words);
	return ok;
}

/* `meanings` has the sheets that are meant without a keyword, and then those of each choice. */
static bool take_keywords(struct usar *self, const char *list, const char *choices,
			  const uint64_t *meanings, struct error *error)
{
	const char *option = self->monitor.cli.typed;
	unsigned chosen = 0;

	if (list && !(refuse_left_out(list, option, error) &&
		      cli_choose_several(list, option, choices, &chosen, error)))
		return false;
	self->wanted |= list ? 0 : meanings[0];
	for (; chosen; chosen &= chosen - 1)
		self->wanted |= meanings[1 + __builtin_ctz(chosen)];
	return true;
}

static bool take_network(struct usar *self, const char *list, struct error *error)
{
	uint64_t meanings[SHEET_SOFT - SHEET_DEV + 3];
	size_t count = 1;

	for (enum sheet_id id = SHEET_DEV; id <= SHEET_SOFT; id++)
		meanings[count++] = SHEET(id);
	meanings[0] = meanings[count] = SHEETS(SHEET_DEV, SHEET_SOFT);
	return take_keywords(self, list, NETWORK, meanings, error);
}

static bool take_irqs(struct usar *self, const char *keyword, struct error *error)
{
	int choice = 1;

	if (keyword && strcmp(keyword, "XALL") != 0 && /* an old name of ALL */
	    !cli_choose(keyword, "-I", "SUM|ALL", &choice, error))
		return fail_remedy(error, "--int names single interrupts");
	self->wanted |= SHEET(SHEET_IRQ);
	self->irqs.sum |= keyword != NULL;
	self->irqs.every |= keyword && choice;
	return true;
}

static bool take_report(struct usar *self, int id, const char *value, struct error *error)
{
	static const uint64_t psi = SHEETS(SHEET_PSI_CPU, SHEET_PSI_MEMORY);

	switch (id) {
	case 'u':
	case 'r':
	case 'F': {
		int plain = id == 'u' ? SHEET_CPU : id == 'r' ? SHEET_MEMORY : SHEET_FILESYSTEM;

		return take_keywords(self, value, id == 'F' ? "MOUNT" : "ALL",
				     (uint64_t[]){ SHEET(plain), SHEET(plain + 1) }, error);
	}
	case 'q':
		return take_keywords(self, value, QUEUES,
				     (uint64_t[]){ SHEET(SHEET_LOAD), SHEET(SHEET_LOAD),
						   SHEET(SHEET_PSI_CPU), SHEET(SHEET_PSI_IO),
						   SHEET(SHEET_PSI_MEMORY), psi,
						   psi | SHEET(SHEET_LOAD) },
				     error);
	case 'm':
		return take_keywords(self, value, "CPU|ALL",
				     (uint64_t[]){ 0, SHEET(SHEET_MHZ), SHEET(SHEET_MHZ) }, error);
	case 'n':
		return take_network(self, value, error);
	case 'I':
		return take_irqs(self, value, error);
	case 'A':
		self->wanted |= SHEETS(0, SHEET_COUNT - 1) & ~SHEET(SHEET_MOUNT);
		self->everything = true;
		return true;
	default:
		for (enum sheet_id sheet = 0; sheet < SHEET_COUNT; sheet++)
			if (strcmp(sheet_types[sheet].option, self->monitor.cli.typed) == 0)
				self->wanted |= SHEET(sheet);
		return true;
	}
}

static bool take_names(struct usar *self, string_list *names, const char *list, struct error *error)
{
	string_list_add_split(names, list, ",");
	return list[0] || fail_usage(error, "bad %s '': it names nothing", self->monitor.cli.typed);
}

static bool take_beat(struct usar *self, const char *value, struct error *error)
{
	int64_t ns;

	if (!parse_duration(value, "-i", NS_PER_S, &ns, error))
		return false;
	self->monitor.range.beat_s = ns / NS_PER_S;
	return ns >= NS_PER_S || fail_usage(error, "bad -i '%s': the shortest is 1 second", value);
}

static bool take_option(void *context, int id, const char *value, struct error *error)
{
	struct usar *self = context;

	self->skip_idle |= id == 'z';
	self->comments |= id == 'C';
	self->own_zone |= id == 't';
	self->extremes |= id == 'x';
	self->pretty |= id == 'p' || id == 'h';
	self->human |= id == OPT_HUMAN || id == 'h';
	self->cpus_given |= id == 'P';
	self->from_file |= id == 'f' || id == OPT_DEFAULT_FILE;
	self->records |= id == 'o' || id == OPT_DEFAULT_OUTPUT;
	self->start = id == 's' ? value : self->start;
	self->end = id == 'e' ? value : self->end;
	if ((id == 'f' || id == 'o') && !value[0])
		return fail_usage(error, "bad -%c '': it names no file or folder", id);
	switch (id) {
	case 'f':
		self->file = value;
		return true;
	case 'o':
		free(self->record_path);
		self->record_path = mem_string(value);
		return true;
	case 'i':
		return take_beat(self, value, error);
	case 'P':
		return cpu_selection_parse(&self->cpus, value, "CPU", error);
	case OPT_INT:
		return take_names(self, &self->irqs.names, value, error);
	case OPT_DEV:
		return take_names(self, &self->disks, value, error);
	case OPT_IFACE:
		return take_names(self, &self->links, value, error);
	case OPT_FS:
		return take_names(self, &self->filesystems, value, error);
	case OPT_DAYS_AGO:
		return parse_integer(value, "number of days", 0, MOST_DAYS, &self->days_ago, error);
	case OPT_DEC:
		return cli_choose(value, "--dec", "0|1|2", &self->decimals, error);
	default:
		return take_report(self, id, value, error);
	}
}

static const struct column *columns_of(const void *self)
{
	return sheets_columns(self);
}

static bool adjust(void *self, struct error *error)
{
	return source_choose(self, error);
}

static bool start_recording(struct usar *self, struct error *error)
{
	struct stat about;

	if (self->record_path && stat(self->record_path, &about) == 0 && !S_ISDIR(about.st_mode))
		return fail(error, "cannot record in %s: it is a file, and -o writes a folder",
			    self->record_path);
	needs_add(&self->monitor.needs, archive_system_needs());
	if (!self->record_path)
		self->record_path = archive_default_folder(false, error);
	return self->record_path && (self->writer = archive_writer_open(self->record_path, error));
}

static bool prepare(void *context, struct error *error)
{
	struct usar *self = context;
	const char *time_format = getenv("S_TIME_FORMAT");

	if (self->extremes && !self->monitor.text)
		return fail_usage(
			error,
			"cannot use -x: it works only with text, which has rows of averages");
	self->monitor.dated &= !self->is_one_day;
	self->monitor.iso_banner = time_format && strcmp(time_format, "ISO") == 0;
	if (!sheets_show(self, error))
		return false;
	return !self->records || start_recording(self, error);
}

static enum monitor_verdict inspect(void *context, const struct snapshot *snapshot,
				    struct error *error)
{
	struct usar *self = context;

	if (self->stop_ns && snapshot->at.wall_ns >= self->stop_ns + NS_PER_S)
		return MONITOR_GONE;
	if (!self->writer)
		return MONITOR_GO_ON;
	if (!archive_lock(self->writer, error))
		return MONITOR_FAILED;

	bool ok = archive_append(self->writer, snapshot, error);

	archive_unlock(self->writer);
	return ok ? MONITOR_GO_ON : MONITOR_FAILED;
}

static bool conclude(void *context, struct error *error)
{
	struct usar *self = context;
	struct archive_writer *writer = self->writer;

	self->writer = NULL;
	if (writer && !archive_writer_close(writer, error))
		return false;
	if (!page_finish(self, error))
		return false;
	return !output_flush(&self->monitor.output) || sheets_conclude(self, error);
}

/* A restart is worth seeing even where no interval follows it. */
static void explain(void *self, const struct error *error)
{
	(void)error;
	page_finish(self, &(struct error){ 0 });
}

static const struct monitor_tool usar = {
	.tool = { .name = "usar",
		  .usage = MONITOR_USAGE,
		  .summary = "Report the machine's activity as sar does, live or from history.",
		  .examples =
			  "  usar -r -n DEV 1 5             memory and links, each second\n"
			  "  usar -q -1 -s 03:00 -e 04:00   the load last night\n"
			  "  usar -A -f /var/log/sa/sa17    all that is in a file of sysstat's\n",
		  .options = options,
		  .columns_of = columns_of },
	.take_option = take_option,
	.adjust = adjust,
	.prepare = prepare,
	.inspect = inspect,
	.explain = explain,
	.conclude = conclude,
};

int main(int argc, char **argv)
{
	struct usar self = { .decimals = 2, .days_ago = GAP, .zone_s = GAP };
	string_list words = words_spell_out(argv);
	int status = monitor_main(&self.monitor, &usar, &self, words.items);
	string_list *lists[] = { &words, &self.disks, &self.links, &self.filesystems,
				 &self.irqs.names };

	(void)argc;
	if (self.writer)
		archive_writer_close(self.writer, &(struct error){ 0 });
	for (size_t i = 0; i < ARRAY_LEN(lists); i++)
		string_list_free(lists[i]);
	sheets_free(&self);
	page_free(&self.page);
	idset_free(&self.cpus.ids);
	free(self.record_path);
	free(self.last_file);
	free(self.from);
	free(self.to);
	return status;
}
