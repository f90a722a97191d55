/* The files with code that the recorded processes map: their build ids, and holds on those that a
 * later reader might not find. Its memory is bounded. All zero is empty. */
#pragma once

#include <linux/perf_event.h>

#include "base/idset.h"
#include "space/pinned.h"

/* With these, a JVM writes its perf map unasked. */
#define JAVA_MAP_FLAGS "-XX:+UnlockDiagnosticVMOptions -XX:+DumpPerfMapAtExit"

/* A file with code, or all of one process's code that has no file. */
struct mapped_code {
	struct build_id id;
	int64_t jit_pid; /* 0 for a file */
	bool named;	 /* by a jitdump or a perf map */
	bool in_stack;	 /* it was seen in a sample */
	size_t pin;	 /* its place among the pinned files, plus 1; or 0 */
	uint64_t round;	 /* the last in which its perf map was looked for */
};

struct mapped_files {
	struct pinned_files pinned;
	struct intern keys; /* "BUILD-ID PATH", "#INODE PATH" or "- PID" */
	LIST(struct mapped_code) codes;
	range_list ranges;
	uint64_t rounds;
	bool has_jitdump;
	bool without_ranges; /* for the owner to set, if it never asks what lies at an address */
	struct idset jvms, nodes; /* the processes that have mapped HotSpot, and Node.js */
};

/* `record` is a PERF_RECORD_MMAP2. */
void mapped_take(struct mapped_files *files, const struct perf_event_header *record);
void mapped_free(struct mapped_files *files);

/* The code at an address that a sample had, or NULL. Compiled code that has no names yet is given
 * another look, once in a round. */
struct mapped_code *mapped_visit(struct mapped_files *files, uint64_t address);
/* Notes that a stack had code of this file. */
void mapped_mark_sampled(struct mapped_files *files, const char *path);
/* For a process that has just written its perf map. */
void mapped_look_for_map(struct mapped_files *files, int64_t pid);
/* Whether it still knows every mapping, so that an address without code is no code. */
bool mapped_is_complete(const struct mapped_files *files);
const char *mapped_path(const struct mapped_files *files, const struct mapped_code *code);

/* perf's feature of that name. */
void mapped_put_build_ids(const struct mapped_files *files, struct buf *out);
/* Whether samples fell in a pinned file that a later reader would not find. */
bool mapped_saw_code_vanish(const struct mapped_files *files);
/* Whether they fell in one without a build id, whose successor a reader could not tell from it. */
bool mapped_saw_unmarked_code(const struct mapped_files *files);
