/* The output of perf script, and folded stacks. */
#include <inttypes.h>
#include <stdlib.h>

#include "profile/import.h"

#define MAX_LINE_BYTES (16 << 20)

struct text_reader {
	struct profile_import *import;
	bool known; /* which of the two it is */
	uint64_t lines, bad_lines, first_bad_line, samples;
	bool too_deep;
	uint64_t fractions, second_counts; /* of folded lines */

	/* Of perf script: the sample whose frames are coming. */
	bool open;
	struct sample sample;
	LIST(uint32_t) frames;
	uint32_t own_frame; /* from its heading, plus 1 */
};

static void trim_end(char *text)
{
	size_t length = strlen(text);

	while (length && (text[length - 1] == ' ' || text[length - 1] == '\t'))
		text[--length] = '\0';
}

static char *find_object(char *text)
{
	size_t length = strlen(text);
	int depth = 0;

	for (char *p = text + length; length && text[length - 1] == ')' && p-- > text;) {
		depth += (*p == ')') - (*p == '(');
		if (!depth)
			return p == text || p[-1] == ' ' ? p : NULL;
	}
	return NULL;
}

/* 4005b1 main+0x21 (/usr/bin/app) */
static bool take_frame(struct profile_import *import, char *text, bool needs_object,
		       uint32_t *number)
{
	struct profile *profile = import->profile;
	struct profile_frame frame = { 0 };
	const char *p = text, *path = "";
	uint64_t offset = 0;

	if (!scan_hex(&p, &frame.address) || (*p && *p != ' '))
		return false;

	char *name = text + (scan_blanks(p) - text), *object = find_object(name), *plus;

	if (!object && needs_object)
		return false;
	if (object) {
		object[strlen(object) - 1] = '\0';
		object[0] = '\0';
		path = object + 1;
		trim_end(name);
	}
	if ((p = plus = strrchr(name, '+')) && strncmp(p++, "+0x", 3) == 0 &&
	    scan_hex(&p, &offset) && !*p)
		*plus = '\0';
	frame.inlined = strcmp(path, "inlined") == 0;
	frame.function = profile_function(
		profile, profile_object_from_path(profile, frame.inlined ? "" : path, NULL),
		strcmp(name, "[unknown]") ? name : "");
	frame.address = import->options->addresses ? frame.address : 0;
	frame.offset = import->options->addresses && offset <= UINT32_MAX ? (uint32_t)offset : 0;
	*number = profile_frame(profile, &frame);
	return true;
}

static bool ends_word(const char *p)
{
	return *p == ' ' || *p == '\t' || !*p;
}

/* What follows the name: 12/34 [001] 1234.567890: 10101 cycles:u: and more. All but the id and the
 * event may be missing. Returns the rest, or NULL. */
static const char *take_fields(const char *p, struct sample *sample, const char **event)
{
	*sample = (struct sample){ .pid = GAP,
				   .tid = scan_signed(&p),
				   .cpu = GAP,
				   .time_ns = GAP,
				   .count = 1,
				   .period = 1 };
	if (sample->tid != GAP && *p == '/') {
		p++;
		sample->pid = sample->tid;
		sample->tid = scan_signed(&p);
	}
	if (sample->tid == GAP || !ends_word(p))
		return NULL;
	if (scan_prefix(&p, "[") &&
	    ((sample->cpu = scan_signed(&p)) == GAP || !scan_prefix(&p, "]")))
		return NULL;

	const char *ahead = p;
	int64_t number = scan_fixed(&ahead, 9);

	if (number != GAP && *ahead == ':' && ends_word(ahead + 1)) {
		sample->time_ns = number;
		p = ahead + 1;
	}
	ahead = p;
	if ((number = scan_number(&ahead)) != GAP && ends_word(ahead) && sample->time_ns != GAP) {
		sample->period = (uint64_t)number;
		p = ahead;
	}
	*event = p = scan_blanks(p);
	scan_skip_words(&p, 1);
	if (p > *event && p[-1] == ':' && !scan_is_digit(**event))
		return p;
	p = *event;
	*event = NULL;
	return sample->time_ns != GAP ? p : NULL;
}

/* A name may hold spaces and digits, so each place where it could end is tried. */
static bool take_heading(struct text_reader *reader, char *line)
{
	enum {
		MAX_NAME_BYTES = 256
	};
	struct profile *profile = reader->import->profile;
	char *name = line + (scan_blanks(line) - line);
	const char *rest = NULL, *event = NULL;
	struct sample sample;
	char *end = name;

	while (!rest && (end = strchr(end + !!*end, ' ')) && end - name < MAX_NAME_BYTES)
		rest = take_fields(end, &sample, &event);
	if (!rest)
		return false;

	char *event_name =
		event ? mem_substring(event, (size_t)(rest - event) - 1) : mem_string("samples");

	*end = '\0';
	sample.comm = profile_string(profile, name);
	sample.event = profile_event(profile, event_name);
	free(event_name);
	reader->sample = sample;
	reader->open = true;
	reader->own_frame = rest > end && take_frame(reader->import, line + (rest - line), true,
						     &reader->own_frame)
				    ? reader->own_frame + 1
				    : 0;
	return true;
}

static void close_sample(struct text_reader *reader)
{
	struct sample *sample = &reader->sample;

	if (!reader->open || reader->too_deep)
		return;
	sample->has_chain = reader->frames.count > 0;
	if (!sample->has_chain && reader->own_frame)
		*LIST_ADD(&reader->frames) = reader->own_frame - 1;
	while (reader->frames.count)
		sample->stack = profile_push(reader->import->profile, sample->stack,
					     reader->frames.items[--reader->frames.count]);
	import_offer(reader->import, sample);
	reader->open = false;
	reader->samples++;
}

/* A heading may start with what looks like an address, as `dd` does. */
static bool is_heading(const char *line)
{
	const char *event, *end = scan_blanks(line);
	struct sample sample;

	for (int tries = 0; tries < 16 && *end && (end = strchr(end + 1, ' ')); tries++)
		if (take_fields(end, &sample, &event) && line[0] != '\t')
			return true;
	return false;
}

static bool take_script_line(struct text_reader *reader, char *line)
{
	uint32_t frame;

	if (is_heading(line)) {
		close_sample(reader);
		return take_heading(reader, line);
	}
	if (!reader->open)
		return false;
	/* With -F +srcline, a frame is followed by its file and line. */
	if (!take_frame(reader->import, line, false, &frame))
		return line[0] == ' ' && reader->frames.count;
	*LIST_ADD(&reader->frames) = frame;
	reader->too_deep |= reader->frames.count > PROFILE_MAX_DEPTH;
	return true;
}

static uint32_t folded_frame(struct profile *profile, char *name)
{
	size_t length = strlen(name);
	int mark = length > 4 && name[length - 1] == ']' && strncmp(name + length - 4, "_[", 2) == 0
			   ? name[length - 2]
			   : 0;
	uint32_t object = PROFILE_NONE;

	if (mark == 'k' || mark == 'j') {
		name[length - 4] = '\0';
		object = profile_object(profile, mark == 'k' ? "[kernel.kallsyms]" : "[JIT]", NULL,
					mark == 'k' ? OBJECT_KERNEL : OBJECT_JIT, NULL);
	}
	return profile_frame(profile, &(struct profile_frame){ .function = profile_function(
								       profile, object, name) });
}

/* main;work 12 */
static bool take_folded_line(struct text_reader *reader, char *line)
{
	struct profile *profile = reader->import->profile;
	char *space = line + strlen(line);
	size_t depth = 0;

	while (space > line && !ends_word(--space))
		continue;

	const char *p = space;
	int64_t tenths = scan_fixed(&p, 1);
	const char *point = strchr(space, '.');

	if (space == line || tenths == GAP || *p)
		return false;

	struct sample sample = { .event = profile_event(profile, "samples"),
				 .pid = GAP,
				 .tid = GAP,
				 .cpu = GAP,
				 .time_ns = GAP,
				 .has_chain = true };

	sample.count = sample.period = ((uint64_t)tenths + 5) / 10;
	reader->fractions += point && point[1 + strspn(point + 1, "0")];
	*space = '\0';
	trim_end(line);
	space = strrchr(line, ' ');
	reader->second_counts += space && strchr(line, ';') && scan_whole_number(space + 1) != GAP;
	for (char *name; !reader->too_deep && (name = strsep(&line, ";"));
	     reader->too_deep = ++depth > PROFILE_MAX_DEPTH)
		sample.stack = profile_push(profile, sample.stack, folded_frame(profile, name));
	if (!reader->too_deep)
		import_offer(reader->import, &sample);
	reader->samples++;
	return true;
}

static bool take_line(struct text_reader *reader, char *line)
{
	struct profile *profile = reader->import->profile;

	trim_end(line);
	if (!line[0] || (line[0] == '#' && profile->format != FORMAT_FOLDED))
		return true;
	if (!reader->known && is_heading(line))
		reader->known = true;
	if (!reader->known && take_folded_line(reader, line)) {
		profile->format = FORMAT_FOLDED;
		return reader->known = true;
	}
	return reader->known && (profile->format == FORMAT_FOLDED ? take_folded_line
								  : take_script_line)(reader, line);
}

bool read_text(struct profile_import *import, struct error *error)
{
	enum {
		MAX_STRANGE_START = 100
	};
	struct text_reader reader = { .import = import };
	struct input *input = &import->input;
	struct cursor start = input_peek(input, 3);

	if (cursor_equals(start, "\xef\xbb\xbf"))
		input_skip(input, 3);
	else if (cursor_left(&start) >= 2 && start.at[0] + start.at[1] == 0xff + 0xfe)
		return fail(
			error,
			"cannot read %s: it is UTF-16; convert it with iconv -f UTF-16 -t UTF-8",
			input->name);
	import->profile->format = FORMAT_SCRIPT;
	for (char *line; !import->stopped && !reader.too_deep &&
			 (reader.known || reader.bad_lines < MAX_STRANGE_START) &&
			 (line = input_line(input, MAX_LINE_BYTES));) {
		reader.lines++;
		if (!take_line(&reader, line) && !reader.bad_lines++)
			reader.first_bad_line = reader.lines;
	}
	close_sample(&reader);
	free(reader.frames.items);
	if (reader.too_deep)
		return fail(error,
			    "cannot read %s: the stack at line %" PRIu64 " has more than %d frames",
			    input->name, reader.lines, PROFILE_MAX_DEPTH);
	if (reader.bad_lines && reader.bad_lines > 2 * reader.samples)
		return fail(
			error,
			"cannot read %s: it is not perf.data, a pprof profile, folded stacks or the output of perf script",
			input->name);
	if (reader.samples > 1 && reader.second_counts == reader.samples) {
		fail(error,
		     "cannot read %s: its lines have two counts, as those of difffolded.pl do",
		     input->name);
		return fail_remedy(error,
				   "give the two profiles themselves, the earlier with --diff");
	}
	if (reader.fractions)
		import_warn(
			import,
			"%s: counts with a fraction are rounded, which skews small ones; multiply them first",
			input->name);
	if (reader.bad_lines)
		import_warn(import, "%s: %" PRIu64 " %s skipped, from line %" PRIu64 " on",
			    input->name, reader.bad_lines,
			    reader.bad_lines == 1 ? "line made no sense and was"
						  : "lines made no sense and were",
			    reader.first_bad_line);
	import->damaged = reader.bad_lines;
	return true;
}
