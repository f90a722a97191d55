/* One recording: it runs the command, starts and ends the sampling, and moves the records from the
 * rings to a writer. */
#pragma once

#include "cli/workload.h"
#include "record/merge.h"
#include "record/spotcheck.h"
#include "record/stacks.h"

/* The caller sets the writer's first fields and how the workload is to behave; the rest is zero. */
struct recorder {
	struct writer writer;
	struct workload workload;

	struct plan *plan;
	struct signals signals;
	struct rlimit file_limit;
	struct perf_sampler sampler;
	struct description description;
	struct synthesizer synthesizer;
	struct mapped_files mapped;
	struct spotcheck spotcheck;
	bool unwinds; /* if so, these two are in use */
	struct ring_merge merge;
	struct stacks stacks;
	struct {
		uint64_t samples, sample_bytes, lost, throttles;
	} counts; /* by the records that have passed */
	struct buf scratch;
	LIST(struct pollfd) fds;
	int64_t start_ns, end_ns; /* of the sampling; the end is 0 until it has come */
	int64_t round_end_ns;
	bool sampling, cut_short; /* the command was ended by us */
	uint64_t lost;
};

/* Catches signals, forks and holds the command, and opens the events. The plan is settled. */
bool recorder_open(struct recorder *recorder, struct plan *plan, struct error *error);
/* Writes the start, and lets the command go. `name` is the output's, for messages. */
bool recorder_start(struct recorder *recorder, const char *name, struct error *error);
/* One round: sleeps a moment at most, and takes what has come. It wakes for `fds` too, and at the
 * deadline. False once the recording should end. */
bool recorder_step(struct recorder *recorder, int64_t deadline_ns, const struct pollfd *fds,
		   size_t fd_count);
/* The parts of that, for a caller that does its own sleeping: the first empties the rings, and the
 * second has the writer pass on all that has come. */
void recorder_drain(struct recorder *recorder);
void recorder_end_round(struct recorder *recorder);
/* Takes the rest, and finishes the writing. */
bool recorder_finish(struct recorder *recorder, const char *name, struct error *error);
/* Notices on losses and on broken stacks. */
void recorder_advise(const struct recorder *recorder);
/* Ends a command that is still running and what it has started, and makes that no failure of
 * its. */
void recorder_end_command(struct recorder *recorder);
/* Frees all, waits for the command, and gives the tool's exit status. */
int recorder_close(struct recorder *recorder, int own_status);
