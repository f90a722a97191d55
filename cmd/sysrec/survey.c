/* --info and --verify: both read every record of every file. */
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/escape.h"
#include "history/shelf.h"
#include "history/tape.h"
#include "sysrec.h"

/* Of one file. */
struct summary {
	const char *file, *format, *host, *sections;
	double bytes, samples, notes, restarts, lost_bytes, first_ms, last_ms;
};

struct survey {
	struct output output;
	struct table *table; /* NULL to list the damage instead */
	size_t files, damaged, unread;
	double samples;
};

#define COUNT(name, heading, width, unit, help, member)                                            \
	{                                                                                          \
		name, heading, width, COLUMN_INTEGER, unit, help,                                  \
			COLUMN_NUMBER(struct summary, member)                                      \
	}
#define MOMENT(name, heading, help, member)                                                        \
	{                                                                                          \
		name, heading, 19, COLUMN_MOMENT, "", help, COLUMN_NUMBER(struct summary, member), \
			.flags = COLUMN_DATED | COLUMN_LEFT                                        \
	}
#define WORDS(name, heading, width, help, member)                                                  \
	{                                                                                          \
		name, heading, width, COLUMN_TEXT, "", help,                                       \
			COLUMN_STRING(struct summary, member), .flags = COLUMN_LEFT                \
	}

const struct column sysrec_columns[] = {
	WORDS("file", "FILE", 24, "the file's name", file),
	WORDS("format", "FORMAT", 7, "usekit or sysstat", format),
	WORDS("host", "HOST", 12, "the machine of its last sample", host),
	MOMENT("first", "FIRST", "its earliest sample", first_ms),
	MOMENT("last", "LAST", "its latest sample", last_ms),
	COUNT("samples", "SAMPLES", 7, "", "those that can be read", samples),
	COUNT("notes", "NOTES", 5, "", "events that were marked", notes),
	COUNT("restarts", "BOOTS", 5, "", "restarts within the file", restarts),
	COUNT("size_bytes", "BYTES", 9, "bytes", "its size", bytes),
	COUNT("lost_bytes", "LOST", 6, "bytes", "the part that damage has made unreadable",
	      lost_bytes),
	WORDS("sections", "SECTIONS", 0, "what its samples hold", sections),
	{ 0 },
};

#define TEXT_COLUMNS "file,first,last,samples,notes,restarts,size_bytes,lost_bytes,host"

static void put_loss(struct buf *out, const struct summary *summary, struct entry loss)
{
	escape_text(out, summary->file);
	buf_printf(out, ": lost %" PRId64 " byte%s ", loss.lost_bytes,
		   loss.lost_bytes == 1 ? "" : "s");
	if (summary->samples > 0)
		buf_printf(out, "after %s",
			   clock_moment_words((int64_t)summary->last_ms * NS_PER_MS).text);
	else
		buf_puts(out, "at the start");
	buf_printf(out, ": %s\n", loss.text);
}

/* Returns the sections that were seen. `last` keeps the host and the moment of the last sample. */
static uint64_t read_through(struct survey *survey, struct tape *tape, struct summary *summary,
			     struct snapshot *last)
{
	uint64_t sections = 0;
	bool restarted = false;

	for (struct entry entry; (entry = tape_next(tape)).kind;) {
		int64_t wall_ms = entry.wall_ns / NS_PER_MS;

		summary->notes += entry.kind == ENTRY_NOTE;
		summary->lost_bytes += (double)entry.lost_bytes;
		restarted |= entry.kind == ENTRY_RESTART;
		if (entry.kind == ENTRY_LOSS && !survey->table)
			put_loss(&survey->output.buf, summary, entry);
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

static void survey_file(struct survey *survey, const char *path)
{
	struct summary summary = { basename(path), .first_ms = NAN, .last_ms = NAN };
	struct snapshot last = { 0 };
	struct buf names = { 0 };
	struct error error;
	struct stat about;
	struct tape tape;

	if (!tape_open(&tape, path, UINT64_MAX, &error)) {
		error_print(&error);
		survey->unread++;
		return;
	}

	uint64_t sections = read_through(survey, &tape, &summary, &last);

	for (int id = 0; id < SECTION_COUNT; id++)
		if (sections & NEED(id))
			buf_printf(&names, "%s%s", names.length ? " " : "", section_types[id].name);
	summary.sections = names.data;
	summary.format = tape.ours ? "usekit" : "sysstat";
	summary.host = last.host.name[0] ? last.host.name : NULL;
	summary.bytes = stat(path, &about) == 0 ? (double)about.st_size : NAN;
	if (survey->table)
		table_row(survey->table, &summary);
	survey->files++;
	survey->damaged += summary.lost_bytes > 0;
	survey->samples += summary.samples;
	buf_free(&names);
	tape_close(&tape);
}

static bool survey_archive(struct survey *survey, const char *path, struct error *error)
{
	struct shelf shelf;
	bool ok = shelf_open(&shelf, path, error);

	if (ok && survey->table)
		table_heading(survey->table);
	survey->unread = shelf.unreadable;
	LIST_EACH(volume, &shelf.volumes)
		for (int part = 0; part < ARCHIVE_PARTS; part++)
			if (volume->paths[part] &&
			    (!shelf.is_file ||
			     !strcmp(basename(volume->paths[part]), basename(shelf.path))))
				survey_file(survey, volume->paths[part]);
	shelf_close(&shelf);
	return ok;
}

static bool is_sound(const struct survey *survey, struct error *error)
{
	return (!survey->damaged && !survey->unread) ||
	       fail(error, "the archive is not whole: of %zu files, %zu damaged and %zu unreadable",
		    survey->files + survey->unread, survey->damaged, survey->unread);
}

bool survey_describe(struct sysrec *self, struct error *error)
{
	struct table table;
	struct survey survey = { output_standard(STDOUT_FILENO), &table };
	struct table_style style = cli_style(&self->cli, &survey.output);
	struct error later;

	table_init(&table, &survey.output, &style);

	bool ok = table_choose(&table, sysrec_columns,
			       style.format == TABLE_TEXT ? TEXT_COLUMNS
							  : TEXT_COLUMNS ",format,sections",
			       error) &&
		  survey_archive(&survey, self->archive, error) &&
		  (!self->strict || is_sound(&survey, error));

	table_free(&table);
	return output_close(&survey.output, ok ? error : &later) && ok;
}

bool survey_verify(struct sysrec *self, struct error *error)
{
	struct survey survey = { output_standard(STDOUT_FILENO) };
	struct error later;
	bool ok = survey_archive(&survey, self->archive, error) && is_sound(&survey, error);

	if (ok)
		buf_printf(&survey.output.buf, "%zu file%s, %.0f records, no damage\n",
			   survey.files, survey.files == 1 ? "" : "s", survey.samples);
	return output_close(&survey.output, ok ? error : &later) && ok;
}
