/* Between source.c and the readers of each format. Private to this folder. */
#pragma once

#include "base/input.h"
#include "profile/source.h"

struct reading {
	const struct source *source;
	struct profile *profile;
	struct input input;
	bool damaged;

	sample_visitor *visit;
	void *context;
	bool stopped, weighed;
	uint64_t offered;
	int64_t progress_due_ns; /* 0 if there is no terminal to show it on */
	bool shows_progress;
	struct buf event_verdicts, function_marks,
		stack_marks; /* a byte for each, as far as they are known */
};

/* Filters it and passes it on. False once no more are wanted. */
bool reading_offer(struct reading *reading, struct sample *sample);
/* Whether --event asks for it. */
bool reading_names_event(const struct reading *reading, const char *name);
void reading_warn(struct reading *reading, const char *format, ...) PRINTF_LIKE(2, 3);

typedef bool profile_reader(struct reading *reading, struct error *error);
profile_reader read_recording, read_pprof, read_text;
bool pprof_recognises(struct cursor start);
