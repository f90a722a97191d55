/* Between reader.c and the readers of each format. Private to this folder. */
#pragma once

#include "base/input.h"
#include "profile/options.h"

struct profile_import {
	const struct profile_options *options;
	struct profile *profile;
	struct input input;
	bool damaged;

	sample_visitor *visit;
	void *context;
	bool stopped, weighed;
	uint64_t offered;
	int64_t progress_due_ns; /* 0 if none is to be shown */
	struct buf event_verdicts, cgroup_verdicts, function_marks,
		stack_marks; /* a byte for each, as far as they are known */
};

/* The caller sets the options, the profile and the visitor first. `ok` is how the reading went. */
void import_begin(struct profile_import *import);
bool import_end(struct profile_import *import, bool ok, struct error *error);

/* Filters it and passes it on. False once no more are wanted. */
bool import_offer(struct profile_import *import, struct sample *sample);
/* Called after each sample, it shows their number now and then. Offering a sample does that. */
void import_show_progress(struct profile_import *import, uint64_t samples);
/* Whether --event asks for it. */
bool import_names_event(const struct profile_import *import, const char *name);
void import_warn(struct profile_import *import, const char *format, ...) PRINTF_LIKE(2, 3);

typedef bool profile_reader(struct profile_import *import, struct error *error);
profile_reader read_pprof, read_text;
bool read_shelved(struct profile_import *import, const struct period *period, struct error *error);
bool pprof_recognises(struct cursor start);

/* recording.c: perf.data. The first is NULL on failure, the second reads as far as the input goes
 * and may be called again when it has more, and the third frees it. */
struct machine *recording_open(struct profile_import *import, struct error *error);
void recording_read(struct machine *machine);
void recording_finish(struct machine *machine);
