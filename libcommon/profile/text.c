/* Profiles as text: tells the two formats apart, and accounts for lines that neither takes. */
#include "profile/text.h"

#include <inttypes.h>

#define MAX_LINE_BYTES (16 << 20)
#define MAX_STRANGE_START 100
#define SNIFF_BYTES 4096

struct text_reader {
	struct profile_import *import;
	bool is_known; /* its format */
	struct script_reader script;
	struct folded_reader folded;
	uint64_t lines, strange_lines, first_strange_line;
	struct buf without_nuls;
};

void text_trim_end(char *text)
{
	size_t length = strlen(text);

	while (length && (text[length - 1] == ' ' || text[length - 1] == '\t'))
		text[--length] = '\0';
}

/* Compressed text can still have readable lines, and those would make a false profile. */
static bool check_encoding(struct input *input, struct error *error)
{
	static const struct {
		const char *magic, *what, *command;
	} others[] = {
		{ "\xff\xfe", "UTF-16", "iconv -f UTF-16 -t UTF-8" },
		{ "\xfe\xff", "UTF-16", "iconv -f UTF-16 -t UTF-8" },
		{ "\x28\xb5\x2f\xfd", "compressed with zstd", "zstd -dc" },
		{ "\xfd\x37zXZ", "compressed with xz", "xz -dc" },
		{ "\x04\x22\x4d\x18", "compressed with lz4", "lz4 -dc" },
		{ "BZh91AY&SY", "compressed with bzip2", "bzip2 -dc" },
		{ "PK\x03\x04", "a zip archive", "unzip -p" },
	};

	for (size_t i = 0; i < ARRAY_LEN(others); i++)
		if (cursor_equals(input_peek(input, strlen(others[i].magic)), others[i].magic))
			return fail(error, "cannot read %s: it is %s; convert it with %s",
				    input->name, others[i].what, others[i].command);
	if (cursor_equals(input_peek(input, 3), "\xef\xbb\xbf"))
		input_skip(input, 3);
	return true;
}

/* A short heading such as `app 12` is also a folded line, but the frames under it are not. */
static bool starts_with_frames(struct input *input)
{
	struct cursor start = input_peek(input, SNIFF_BYTES);

	return memmem(start.at, cursor_left(&start), "\n\t  ", 4) ||
	       memmem(start.at, cursor_left(&start), "\n\tffff", 6);
}

static char *next_line(struct text_reader *reader)
{
	struct input *input = &reader->import->input;
	char *line = input_line(input, MAX_LINE_BYTES);

	if (!line || strlen(line) == input->line_length)
		return line;
	reader->without_nuls.length = 0;
	for (const char *p = line; p < line + input->line_length; p++) {
		if (*p)
			buf_putc(&reader->without_nuls, *p);
		else
			buf_puts(&reader->without_nuls, "\\x00");
	}
	return buf_string(&reader->without_nuls);
}

static enum line_result take_line(struct text_reader *reader, char *line)
{
	struct profile *profile = reader->import->profile;

	text_trim_end(line);
	if (!reader->is_known && !(reader->is_known = script_recognises(line)) &&
	    (reader->is_known = folded_recognises(line)))
		profile->format = FORMAT_FOLDED;
	return profile->format == FORMAT_FOLDED ? folded_take_line(&reader->folded, line)
						: script_take_line(&reader->script, line);
}

/* False at a stack that is too deep. */
static bool take_lines(struct text_reader *reader)
{
	for (char *line; !reader->import->stopped &&
			 (reader->is_known || reader->strange_lines < MAX_STRANGE_START) &&
			 (line = next_line(reader));) {
		enum line_result result = take_line(reader, line);

		reader->lines++;
		if (result == LINE_TOO_DEEP)
			return false;
		if (result == LINE_STRANGE && !reader->strange_lines++)
			reader->first_strange_line = reader->lines;
	}
	return true;
}

static bool report_strange_lines(const struct text_reader *reader, struct error *error)
{
	struct profile_import *import = reader->import;
	uint64_t strange = reader->strange_lines;

	if (strange > 2 * (reader->script.samples + reader->folded.lines)) {
		fail(error,
		     "cannot read %s: it is not perf.data, a pprof profile, folded stacks or the output of perf script",
		     import->input.name);
		return fail_remedy(error, "with perf script -F, include at least time,ip,sym");
	}
	if (strange)
		import_warn(import, "%s: %" PRIu64 " %s skipped, from line %" PRIu64 " on",
			    import->input.name, strange,
			    strange == 1 ? "line made no sense and was"
					 : "lines made no sense and were",
			    reader->first_strange_line);
	import->damaged = strange;
	return true;
}

bool read_text(struct profile_import *import, struct error *error)
{
	struct text_reader reader = { .import = import,
				      .script = { .import = import },
				      .folded = { .import = import } };
	struct error later;

	if (!check_encoding(&import->input, error))
		return false;
	import->profile->format = FORMAT_SCRIPT;
	reader.is_known = starts_with_frames(&import->input);

	bool ok =
		take_lines(&reader) ||
		fail(error, "cannot read %s: the stack at line %" PRIu64 " has more than %d frames",
		     import->input.name, reader.lines, PROFILE_MAX_DEPTH);
	bool stopped = import->stopped;

	import->stopped |= !ok;
	ok &= import->profile->format == FORMAT_FOLDED
		      ? folded_finish(&reader.folded, ok ? error : &later)
		      : script_finish(&reader.script, ok ? error : &later);
	buf_free(&reader.without_nuls);
	return ok && (stopped || report_strange_lines(&reader, error));
}
