/* Between text.c, which reads lines, and the parsers of the two text formats. Private to this
 * folder. */
#pragma once

#include "profile/import.h"

enum line_result {
	LINE_TAKEN,
	LINE_STRANGE,
	LINE_TOO_DEEP,
};

/* Each parser starts as all zero but for `import`. It may change the lines that it is given. */

/* script.c: the output of perf script. */
struct script_reader {
	struct profile_import *import;
	uint64_t samples, orphan_frames, frames_seen, named_frames;
	bool frames_have_tabs;
	enum {
		BETWEEN_SAMPLES,
		IN_SAMPLE,
		IN_OTHER_RECORD,
	} place;

	/* The sample whose frames are coming, the innermost first. */
	struct sample sample;
	LIST(uint32_t) frames;
	uint32_t own_frame; /* from its heading, plus 1 */
};

/* Whether the line is a sample's heading or one of its frames. */
bool script_recognises(const char *line);
enum line_result script_take_line(struct script_reader *reader, char *line);
bool script_finish(struct script_reader *reader, struct error *error);

/* folded.c: lines such as `main;work 12`. */
struct folded_count {
	uint32_t stack;
	uint64_t whole, millionths;
};

struct folded_reader {
	struct profile_import *import;
	uint64_t lines, lines_with_two_counts;
	struct intern stacks; /* numbers the counts */
	LIST(struct folded_count) counts;
};

bool folded_recognises(const char *line);
enum line_result folded_take_line(struct folded_reader *reader, char *line);
bool folded_finish(struct folded_reader *reader, struct error *error);

void text_trim_end(char *text);

static inline bool text_ends_word(const char *p)
{
	return *p == ' ' || *p == '\t' || !*p;
}
