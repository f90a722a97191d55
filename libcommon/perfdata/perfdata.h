/* Reading perf.data, as a file or a pipe, from any machine. Records come in the order of time. What
 * is not known is skipped; damage ends the reading, and all that came before it stands. */
#pragma once

#include "base/input.h"
#include "base/intern.h"
#include "base/scan.h"
#include "perfdata/format.h"

#define PERFDATA_MAX_EVENTS 65536
#define PERFDATA_RECORD_TYPES 96

struct recorded_event {
	struct perf_event_attr attr; /* in our byte order, as far as reading needs it */
	char *name;
	bool named; /* by the recording, and not from the attributes */
};

struct recorded_build_id {
	unsigned char bytes[20];
	size_t length;
};

struct event_id {
	size_t event;
	uint64_t last_count;
};

struct record {
	uint32_t type;
	uint16_t misc;
	struct cursor body;
	int64_t time_ns; /* 0 if it has none */
	size_t event;
};

struct perfdata {
	struct input *input;
	bool swapped, piped;
	bool is_folder; /* of perf record --threads: the samples are in other files */
	LIST(struct recorded_event) events;
	struct intern ids;
	LIST(struct event_id) by_id;

	/* In a pipe these come with the first records. A string is NULL if it was not recorded. */
	char *host, *release, *version, *machine, *cpu, *command;
	int64_t cpus;
	int64_t wall_offset_ns; /* from its clock to the time of day; or GAP */
	struct intern built_paths;
	LIST(struct recorded_build_id) build_ids; /* for each of those */
	struct buf tracing, annex;

	uint64_t counts[PERFDATA_RECORD_TYPES]; /* the last is for all later types */
	uint64_t lost_records, lost_samples, strays;
	bool damaged;
	struct error damage;

	/* Optional: names a kernel function for a tracepoint's text, and moves *address to its
	 * start. */
	const char *(*name_function)(void *context, uint64_t *address);
	void *naming_context;

	/* The reader's own. */
	int64_t data_end; /* INT64_MAX if it is that of the input */
	struct tracepoints *tracepoints;
};

/* As input_open, but a folder that perf made stands for the recording in it. */
bool perfdata_open_input(struct input *input, const char *path, struct error *error);
bool perfdata_recognises(struct cursor start);
/* Borrows the input. Close it even if this fails. */
bool perfdata_open(struct perfdata *file, struct input *input, struct error *error);
void perfdata_close(struct perfdata *file);

/* The visitor gets the kernel's records, and is false to stop. */
typedef bool record_visitor(void *context, const struct record *record);
void perfdata_read(struct perfdata *file, record_visitor *visit, void *context);
/* The same in steps, for an input that grows by whole records. Each advance reads as far as the
 * input goes. The finish visits what was held back for its order, and frees the stream. */
struct record_stream *perfdata_stream_open(struct perfdata *file, record_visitor *visit,
					   void *context);
void perfdata_stream_advance(struct record_stream *stream);
void perfdata_stream_finish(struct record_stream *stream);
const char *perfdata_record_name(uint32_t type);

/* For a recorder, to take its own records apart. Its `file` starts as all zero, and each id belongs
 * to the event that was declared last. The third is false for a sample of no such event. */
void perfdata_declare_event(struct perfdata *file, const struct perf_event_attr *attr);
void perfdata_declare_id(struct perfdata *file, uint64_t id);
bool perfdata_place(const struct perfdata *file, const struct perf_event_header *header,
		    struct record *record);

/* Numbers that it lacks are GAP, and parts empty. */
struct recorded_sample {
	uint64_t ip, period;
	int64_t pid, tid, cpu;
	struct cursor counts, chain, raw, branches, registers, stack;
};

/* The thread of a record of a switch, or GAP. */
int64_t perfdata_switched_thread(const struct perfdata *file, const struct record *record);
/* sample.c. False if the record is too short. */
bool perfdata_sample(const struct perfdata *file, const struct record *record,
		     struct recorded_sample *sample);
/* Takes the next of a sample's counts of its group, as that member's event and its rise. */
bool perfdata_next_count(struct perfdata *file, const struct record *record, struct cursor *counts,
			 size_t *event, uint64_t *rise);

/* tracing.c: the fields of tracepoints. Each is false if there is no such thing. */
const char *perfdata_tracepoint_name(struct perfdata *file, size_t event);
bool perfdata_field_number(struct perfdata *file, size_t event, struct cursor raw,
			   const char *field, int64_t *number);
bool perfdata_put_field(struct perfdata *file, size_t event, struct cursor raw, const char *field,
			struct buf *out);
/* All of them, as the kernel would print them. */
bool perfdata_put_trace(struct perfdata *file, size_t event, struct cursor raw, struct buf *out);
