/* --info and --verify: both read every record of every file. */
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/escape.h"
#include "base/strings.h"
#include "history/files.h"
#include "history/reader.h"
#include "sysrec.h"

/* Of one file. */
struct file_summary {
	const char *file, *format, *host, *sections;
	double bytes, samples, notes, restarts, lost_bytes, first_ms, last_ms;
};

struct inspection {
	struct output output;
	struct table *table; /* NULL to list the damage instead */
	size_t files, damaged, unread;
	double samples;
};

#define COUNT(name, heading, width, unit, help, member)                                            \
	COLUMN(name, heading, width, COLUMN_INTEGER, unit, help,                                   \
	       COLUMN_NUMBER(struct file_summary, member))
#define MOMENT(name, heading, help, member)                                                        \
	COLUMN_DATE(name, heading, help, struct file_summary, member)
#define WORDS(name, heading, width, help, member)                                                  \
	COLUMN_WORDS(name, heading, width, help, struct file_summary, member)

const struct column sysrec_columns[] = {
	WORDS("file", "FILE", 24, "the file's name", file),
	WORDS("format", "FORMAT", 7, "usekit or sysstat", format),
	WORDS("host", "HOST", 12, "the machine of its last sample", host),
	MOMENT("first", "FIRST", "its earliest sample", first_ms),
	MOMENT("last", "LAST", "its latest sample", last_ms),
	COUNT("samples", "SAMPLES", 7, "", "the number of samples that can be read", samples),
	COUNT("notes", "NOTES", 5, "", "events that were marked", notes),
	COUNT("restarts", "BOOTS", 5, "", "restarts within the file", restarts),
	COUNT("size_bytes", "BYTES", 9, "bytes", "its size", bytes),
	COUNT("lost_bytes", "LOST", 6, "bytes", "the part that damage has made unreadable",
	      lost_bytes),
	WORDS("sections", "SECTIONS", 0, "what its samples hold", sections),
	{ 0 },
};

#define TEXT_COLUMNS "file,first,last,samples,notes,restarts,size_bytes,lost_bytes,host"

static void put_loss(struct buf *out, const struct file_summary *summary, struct entry loss)
{
	escape_text(out, summary->file);
	buf_printf(out, ": lost %" PRId64 " byte%s ", loss.lost_bytes,
		   string_plural((double)loss.lost_bytes, "s"));
	if (summary->samples > 0)
		buf_printf(out, "after %s",
			   clock_moment_words((int64_t)summary->last_ms * NS_PER_MS).text);
	else
		buf_puts(out, "at the start");
	buf_printf(out, ": %s\n", loss.text);
}

/* Returns the sections that were seen. `last` keeps the host and the moment of the last sample. */
static uint64_t read_through(struct inspection *inspection, struct history_reader *reader,
			     struct file_summary *summary, struct snapshot *last)
{
	uint64_t sections = 0;
	bool restarted = false;

	for (struct entry entry; (entry = history_reader_next(reader)).kind;) {
		int64_t wall_ms = entry.wall_ns / NS_PER_MS;

		summary->notes += entry.kind == ENTRY_NOTE;
		summary->lost_bytes += (double)entry.lost_bytes;
		restarted |= entry.kind == ENTRY_RESTART;
		if (entry.kind == ENTRY_LOSS && !inspection->table)
			put_loss(&inspection->output.buf, summary, entry);
		if (entry.kind != ENTRY_SAMPLE)
			continue;
		summary->restarts += restarted || snapshot_restarted(last, entry.sample);
		summary->samples++;
		if (summary->samples == 1 || (double)wall_ms < summary->first_ms)
			summary->first_ms = (double)wall_ms;
		if (summary->samples == 1 || (double)wall_ms > summary->last_ms)
			summary->last_ms = (double)wall_ms;
		sections |= snapshot_collected(entry.sample);
		last->host = entry.sample->host;
		last->at = entry.sample->at;
		restarted = false;
	}
	return sections;
}

static void inspect_file(struct inspection *inspection, const char *path)
{
	struct file_summary summary = { .file = basename(path), .first_ms = NAN, .last_ms = NAN };
	struct snapshot last = { 0 };
	struct buf names = { 0 };
	struct error error;
	struct stat about;
	struct history_reader reader;

	if (!history_reader_open(&reader, path, UINT64_MAX, &error)) {
		error_print(&error);
		inspection->unread++;
		return;
	}

	uint64_t sections = read_through(inspection, &reader, &summary, &last);

	for (int id = 0; id < SECTION_COUNT; id++)
		if (sections & NEED(id))
			buf_printf(&names, "%s%s", names.length ? " " : "", section_types[id].name);
	summary.sections = names.data;
	summary.format = reader.usekit ? "usekit" : "sysstat";
	summary.host = last.host.name[0] ? last.host.name : NULL;
	summary.bytes = stat(path, &about) == 0 ? (double)about.st_size : NAN;
	if (inspection->table)
		table_row(inspection->table, &summary);
	inspection->files++;
	inspection->damaged += summary.lost_bytes > 0;
	inspection->samples += summary.samples;
	buf_free(&names);
	history_reader_close(&reader);
}

static bool inspect_archive(struct inspection *inspection, const char *path, struct error *error)
{
	struct history_files files;
	bool ok = history_files_open(&files, path, error);

	if (ok && inspection->table)
		table_heading(inspection->table);
	inspection->unread = files.unreadable;
	LIST_EACH(day, &files.days)
		for (int part = 0; part < ARCHIVE_PARTS; part++)
			if (day->paths[part] &&
			    (!files.is_file ||
			     !strcmp(basename(day->paths[part]), basename(files.path))))
				inspect_file(inspection, day->paths[part]);
	history_files_close(&files);
	return ok;
}

static bool is_sound(const struct inspection *inspection, struct error *error)
{
	return (!inspection->damaged && !inspection->unread) ||
	       fail(error, "the archive is not whole: of %zu files, %zu damaged and %zu unreadable",
		    inspection->files + inspection->unread, inspection->damaged,
		    inspection->unread);
}

bool inspect_info(struct sysrec *self, struct error *error)
{
	struct table table;
	struct inspection inspection = { .output = output_standard(STDOUT_FILENO),
					 .table = &table };
	struct table_style style = cli_style(&self->cli, &inspection.output);

	table_init(&table, &inspection.output, &style);

	bool ok = table_choose(&table, sysrec_columns,
			       style.format == TABLE_TEXT ? TEXT_COLUMNS
							  : TEXT_COLUMNS ",format,sections",
			       error) &&
		  inspect_archive(&inspection, self->archive, error) &&
		  (!self->strict || is_sound(&inspection, error));

	table_free(&table);
	return output_close(&inspection.output, ok, error);
}

bool inspect_verify(struct sysrec *self, struct error *error)
{
	struct inspection inspection = { .output = output_standard(STDOUT_FILENO) };
	bool ok =
		inspect_archive(&inspection, self->archive, error) && is_sound(&inspection, error);

	if (ok)
		buf_printf(&inspection.output.buf, "%zu file%s, %.0f records, no damage\n",
			   inspection.files, string_plural((double)inspection.files, "s"),
			   inspection.samples);
	return output_close(&inspection.output, ok, error);
}
