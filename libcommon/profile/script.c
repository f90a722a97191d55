/* The output of perf script, whatever fields -F chose, and of simpleperf's report_sample.py:
 *
 *   NAME PID/TID [CPU] FLAGS DATE TIME_OF_DAY SECONDS: PERIOD EVENT: DETAILS
 *   <tab>ADDRESS FUNCTION+OFFSET (OBJECT)
 *
 * Without call chains, the one frame ends the heading. */
#include <stdlib.h>

#include "base/strings.h"
#include "profile/text.h"

#define MAX_NAME_BYTES 256
/* perf pads these, which tells them from other numbers. */
#define PERIOD_WIDTH 10
#define ADDRESS_WIDTH 16

struct heading {
	struct sample sample;
	const char *name, *name_end;
	const char *event; /* NULL, or up to `rest`, with its colon */
	const char *rest;
};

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

static bool starts_with_address(const char *text)
{
	uint64_t address;

	return scan_hex(&text, &address) && (!*text || *text == ' ');
}

/* 4005b1 main+0x21 (/usr/bin/app) */
static uint32_t take_frame(struct script_reader *reader, char *text)
{
	struct profile *profile = reader->import->profile;
	bool addresses = reader->import->options->addresses;
	struct profile_frame frame = { 0 };
	const char *p = text, *path = "";
	uint64_t offset = 0;

	scan_hex(&p, &frame.address);

	char *name = text + (scan_blanks(p) - text), *object = find_object(name), *plus;

	if (object) {
		object[strlen(object) - 1] = '\0';
		object[0] = '\0';
		path = object + 1;
		text_trim_end(name);
	}
	if ((p = plus = strrchr(name, '+')) && string_starts_with(p++, "+0x") &&
	    scan_hex(&p, &offset) && !*p)
		*plus = '\0';
	reader->frames_seen++;
	reader->named_frames += name[0] != '\0';
	frame.inlined = strcmp(path, "inlined") == 0;
	frame.function = profile_function(
		profile, profile_object_from_path(profile, frame.inlined ? "" : path, NULL),
		strcmp(name, "[unknown]") ? name : "");
	frame.address = addresses ? frame.address : 0;
	frame.offset = addresses && offset <= UINT32_MAX ? (uint32_t)offset : 0;
	return profile_frame(profile, &frame);
}

static bool is_flags(const char *word, size_t length)
{
	return strspn(word, "KUHGgMESp") == length;
}

static bool is_date(const char *word, size_t length)
{
	return length == 10 && strspn(word, "0123456789-") == length && word[4] == '-';
}

static bool is_time_of_day(const char *word, size_t length)
{
	return length >= 8 && strspn(word, "0123456789:.") == length && word[2] == ':';
}

static void skip_word_if(const char **cursor, bool (*matches)(const char *word, size_t length))
{
	const char *word = scan_blanks(*cursor);
	size_t length = strcspn(word, " \t");

	if (length && matches(word, length))
		*cursor = word + length;
}

/* Returns the end of the next word if that is an event's name and a colon, and otherwise NULL. */
static const char *find_event_end(const char *p)
{
	const char *word = scan_blanks(p), *end = word + strcspn(word, " \t");

	return end > word + 1 && end[-1] == ':' && !scan_is_digit(*word) ? end : NULL;
}

static void take_ids(const char **cursor, struct sample *sample)
{
	const char *p = *cursor;
	int64_t pid = GAP, tid = scan_signed(&p);

	if (tid != GAP && *p == '/') {
		p++;
		pid = tid;
		tid = scan_signed(&p);
	}
	if (tid == GAP || !text_ends_word(p))
		return;

	/* With nothing between them, only its width says that a number is the period. */
	const char *next = scan_blanks(p);

	if (pid == GAP && p - *cursor > PERIOD_WIDTH && *next != '[' && !scan_is_digit(*next))
		return;
	sample->pid = pid;
	sample->tid = tid;
	*cursor = p;
}

/* What follows the name. Any field may be missing, but a heading is known by its time, or by an
 * event after a number. */
static bool take_fields(const char *p, struct heading *heading)
{
	struct sample *sample = &heading->sample;
	const char *start = p, *ahead;
	int64_t number;

	*sample = (struct sample){
		.pid = GAP, .tid = GAP, .cpu = GAP, .time_ns = GAP, .count = 1, .period = 1
	};
	take_ids(&p, sample);
	if (scan_prefix(&p, "[") &&
	    ((sample->cpu = scan_signed(&p)) == GAP || !scan_prefix(&p, "]")))
		return false;

	bool has_number = p > start;

	skip_word_if(&p, is_flags);
	skip_word_if(&p, is_date);
	skip_word_if(&p, is_time_of_day);
	ahead = p;
	number = scan_fixed(&ahead, 9);
	if (number != GAP && *ahead == ':' && text_ends_word(ahead + 1) &&
	    (has_number || memchr(p, '.', (size_t)(ahead - p)))) {
		sample->time_ns = number;
		p = ahead + 1;
	}
	ahead = p;
	number = scan_number(&ahead);
	if (number != GAP && text_ends_word(ahead) &&
	    (ahead - p <= ADDRESS_WIDTH || find_event_end(ahead)) &&
	    (sample->time_ns != GAP || ahead - p > PERIOD_WIDTH)) {
		sample->period = (uint64_t)number;
		has_number = true;
		p = ahead;
	}
	ahead = find_event_end(p);
	heading->event = ahead ? scan_blanks(p) : NULL;
	heading->rest = ahead ? ahead : p;
	return sample->time_ns != GAP || (heading->event && has_number);
}

/* A name may be missing, or hold spaces and digits, so each place where it could end is tried. */
static bool find_heading(const char *line, struct heading *heading)
{
	heading->name = scan_blanks(line);
	for (const char *end = line; end && end - heading->name < MAX_NAME_BYTES;
	     end = strpbrk(scan_blanks(end), " \t")) {
		heading->name_end = end > line ? end : heading->name;
		if (take_fields(end, heading))
			return !string_starts_with(line, "# ") || heading->sample.time_ns != GAP;
	}
	return false;
}

/* What -F adds after a sample's frames: registers, instructions, branches and source code. */
static const char *const trailers[] = { " ABI:", " ilen:", " insn:", " 0x", "|" };

static bool is_trailer(const char *line)
{
	for (size_t i = 0; i < ARRAY_LEN(trailers); i++)
		if (string_starts_with(line, trailers[i]))
			return true;
	return false;
}

/* Among the details, the frame is the last padded address that has a name after it. Text that lost
 * its padding must have nothing before the frame, and an object. */
static char *find_own_frame(char *details)
{
	char *frame = NULL;

	for (const char *p = details, *start = p; *p; start = p) {
		bool is_address = starts_with_address(p);

		scan_skip_words(&p, 1);
		if (p == start)
			break;
		if (is_address && p - start > ADDRESS_WIDTH && *p && !strchr(" |", p[1]))
			frame = details + (scan_blanks(start) - details);
	}
	if (!frame)
		return starts_with_address(details) && find_object(details) ? details : NULL;
	for (char *p = strchr(frame, ' '); p && (p = strchr(p + 1, ' '));)
		if (p[1] == ' ' || is_trailer(p))
			*p = '\0';

	char *object_end = strrchr(frame, ')');

	if (object_end && (strstr(frame, " (/") || strstr(frame, " ([")))
		object_end[1] = '\0';
	return frame;
}

static uint32_t take_span(struct profile *profile, const char *start, const char *end,
			  uint32_t (*take)(struct profile *, const char *))
{
	char *text = mem_substring(start, (size_t)(end - start));
	uint32_t number = take(profile, text);

	free(text);
	return number;
}

static void open_sample(struct script_reader *reader, char *line, const struct heading *heading)
{
	struct profile *profile = reader->import->profile;
	char *frame = find_own_frame(line + (heading->rest - line));

	reader->place = IN_SAMPLE;
	reader->sample = heading->sample;
	reader->sample.comm = take_span(profile, heading->name, heading->name_end, profile_string);
	reader->sample.event = heading->event ? take_span(profile, heading->event,
							  heading->rest - 1, profile_event)
					      : profile_event(profile, "samples");
	reader->own_frame = frame ? take_frame(reader, frame) + 1 : 0;
}

static void close_sample(struct script_reader *reader)
{
	struct sample *sample = &reader->sample;

	if (reader->place == IN_SAMPLE) {
		sample->has_chain = reader->frames.count > 0;
		if (!sample->has_chain && reader->own_frame)
			*LIST_ADD(&reader->frames) = reader->own_frame - 1;
		while (reader->frames.count)
			sample->stack = profile_push(reader->import->profile, sample->stack,
						     reader->frames.items[--reader->frames.count]);
		import_offer(reader->import, sample);
		reader->samples++;
	}
	reader->place = BETWEEN_SAMPLES;
}

static enum line_result add_frame(struct script_reader *reader, char *line)
{
	if (reader->place != IN_SAMPLE) {
		reader->orphan_frames++;
		return LINE_STRANGE;
	}
	*LIST_ADD(&reader->frames) = take_frame(reader, line);
	return reader->frames.count > PROFILE_MAX_DEPTH ? LINE_TOO_DEEP : LINE_TAKEN;
}

bool script_recognises(const char *line)
{
	struct heading heading;

	return line[0] == '\t' ? starts_with_address(line) : find_heading(line, &heading);
}

/* Frames start with a tab, unless an editor has turned all tabs into spaces or dropped them. Other
 * indented lines under a sample are what -F adds, such as a frame's file and line. */
enum line_result script_take_line(struct script_reader *reader, char *line)
{
	bool is_indented = line[0] == ' ' || line[0] == '\t';
	struct heading heading;

	if (line[0] == '\t' && starts_with_address(line) && reader->place != IN_OTHER_RECORD) {
		reader->frames_have_tabs = true;
		return add_frame(reader, line);
	}
	if (strstr(line, "PERF_RECORD_")) {
		close_sample(reader);
		reader->place = IN_OTHER_RECORD;
		return LINE_TAKEN;
	}
	if (reader->place == IN_SAMPLE && is_trailer(line))
		return LINE_TAKEN;
	if (line[0] != '\t' && find_heading(line, &heading)) {
		close_sample(reader);
		open_sample(reader, line, &heading);
		return LINE_TAKEN;
	}
	if (reader->place == IN_SAMPLE && !reader->frames_have_tabs && !reader->own_frame &&
	    starts_with_address(line) && (is_indented || find_object(line)))
		return add_frame(reader, line);
	if (is_indented && reader->place != BETWEEN_SAMPLES)
		return line[0] == '\t' && line[1] != '\t' && reader->frames.count ? LINE_STRANGE
										  : LINE_TAKEN;
	if (line[0] || reader->frames.count)
		close_sample(reader);
	return !line[0] || line[0] == '#' || is_trailer(line) ? LINE_TAKEN : LINE_STRANGE;
}

bool script_finish(struct script_reader *reader, struct error *error)
{
	struct profile_import *import = reader->import;

	close_sample(reader);
	free(reader->frames.items);
	if (reader->orphan_frames && !reader->samples) {
		fail(error, "cannot read %s: its stacks have no headings with a time or an event",
		     import->input.name);
		return fail_remedy(error, "add time to the fields of perf script -F");
	}
	if (reader->samples && !reader->named_frames && !import->stopped)
		import_warn(import, "%s: it names no functions; run perf script with -F +%s",
			    import->input.name, reader->frames_seen ? "sym" : "ip,+sym");
	return true;
}
