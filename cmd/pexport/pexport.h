/* pexport: a recording in another tool's format. */
#pragma once

#include "profile/reader.h"
#include "profile/sums.h"

enum mark {
	MARK_KERNEL = 1 << 0,
	MARK_JIT = 1 << 1,
	MARK_ADDRESSES = 1 << 2,
	MARK_PID = 1 << 3,
	MARK_TID = 1 << 4,
};

struct pexport;

/* One is written as the samples come, or from their sums at the end. */
struct exporter {
	const char *option;
	sample_visitor *visit;
	void (*finish)(struct pexport *self);
};

/* Whose samples a sum is of. */
struct origin {
	int64_t pid, tid, comm, cgroup, host;
};

struct pexport {
	struct cli cli;
	struct profile_options options;
	const struct exporter *exporter;
	const char *path;
	unsigned marks;
	double least_pct;

	struct profile profile;
	struct sums sums;
	struct intern origins; /* the sums' contexts */
	bool by_process, by_thread;

	struct output output; /* opened when there is something to write */
	bool opened, failed;
	struct error error;
	struct table table;
	struct buf scratch;
};

/* main.c. False if it cannot be, or no more can be written. */
bool output_is_ready(struct pexport *self);

struct origin origin_of(const struct pexport *self, uint32_t context);

void folded_write(struct pexport *self);
void pprof_write(struct pexport *self);
void dot_write(struct pexport *self);
sample_visitor script_write, rows_write;
extern const struct column sample_columns[];
#define SAMPLE_COLUMNS "time_s,event,comm,pid,tid,cpu,period,address,dso,symbol,stack,trace"
