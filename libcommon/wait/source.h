/* The two collectors of SECTION_WAIT, and what can be asked of them. */
#pragma once

#include "collect/collector.h"
#include "proc/task_filter.h"
#include "wait/reason.h"

/* Some of the time of one thread, or of several that the request does not keep apart. Strings are
 * NULL and numbers 0 where unknown. */
struct wait_entry {
	int64_t pid, tid;
	const char *process, *thread, *cgroup;
	struct wait_reason reason;
	const char *stack, *waker;
	int64_t waker_id;
	int64_t time_ns;
	int64_t waits; /* that ended; GAP if the source cannot count them */
	int64_t ended_ns, longest_ns, unended_ns;
};

/* Where the stacks of waiting threads come from. Times are by the probe's clock. */
struct stack_source {
	void *self;
	/* Comes once the probe has started, and before it looks at any thread. */
	bool (*start)(void *self, struct error *error);
	/* Takes in all that has happened. No wait that ended before `since_ns` will be asked for.
	 */
	void (*catch_up)(void *self, int64_t since_ns);
	/* Of the wait that began at one time and had not ended before the other; or NULL. */
	const char *(*find)(void *self, int64_t tid, int64_t began_ns, int64_t until_ns);
};

struct wait_request {
	const struct task_filter *filter;
	bool by_process, by_thread, by_cgroup;
	bool idle_too;
	/* Optional: false for a name that will not be shown. `thread` is NULL without by_thread. */
	bool (*wants)(void *context, const char *process, const char *thread);
	void *context;

	/* For the sampled source: as a procfs_collector has them. */
	const char *const *roots;
	size_t root_count;

	/* For the exact source. */
	size_t max_threads;
	bool by_length;	   /* a histogram of the waits' lengths */
	bool kernel_locks; /* only waits for those, spinning included */
	bool verbose;
	const struct stack_source *stacks; /* or NULL */
	/* If it is not 0, the section stays empty, and each wait of that length goes here as it
	 * ends. */
	int64_t slower_ns;
	void (*take_slow)(void *context, const struct wait_entry *wait, int64_t end_wall_ns);
};

/* Each borrows the request, and is freed by its `stop`. */

/* A BPF probe times every wait. NULL if it is refused. */
struct collector *exact_waits_open(const struct wait_request *request, struct error *error);
/* It looks at /proc some tens of times a second, or as often as a few percent of a CPU allow. */
struct collector *sampled_waits_open(const struct wait_request *request);
