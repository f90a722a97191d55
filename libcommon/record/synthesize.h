/* Records that the kernel does not write: of what was there before the recording began, and of
 * its end. */
#pragma once

#include "base/idset.h"
#include "perfdata/writer.h"
#include "record/ring.h"
#include "symbol/binary.h"

/* The caller sets the first three, and the rest to zero. */
struct synthesizer {
	const struct description *description;
	ring_visitor *visit;
	void *context;

	struct buf record, text;
	struct intern files; /* by device and inode */
	LIST(struct build_id) ids;
	size_t unreadable; /* processes whose mappings are not ours to see */
};

/* Where the kernel and its modules lie. */
void synthesize_kernel(struct synthesizer *synthesizer);
/* The names of the threads, and the code that is mapped, of these processes; or if there are none,
 * of all. */
void synthesize_processes(struct synthesizer *synthesizer, const struct idset *pids);
/* The sample of a thread that leaves the CPU. The chain starts with the mark of its context. */
void synthesize_switch(struct synthesizer *synthesizer, int64_t pid, int64_t tid, int64_t time_ns,
		       uint64_t address, const uint64_t *chain, size_t length);
/* If the thread is asleep: such a switch at that time, from where it called the kernel. */
void synthesize_sleep(struct synthesizer *synthesizer, pid_t tid, int64_t time_ns);
/* The Python function whose addresses start there. */
void synthesize_python_name(struct synthesizer *synthesizer, uint64_t start, const char *name,
			    const char *file);
/* A record that tells the time; the last one also tells the total loss. */
void synthesize_time(struct synthesizer *synthesizer, int64_t time_ns, uint64_t lost);
void synthesizer_free(struct synthesizer *synthesizer);
