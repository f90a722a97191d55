/* Running the user's command. It is forked first and held, so that it can be measured from its
 * exec on, and it inherits nothing of ours. */
#pragma once

#include <sys/resource.h>
#include <sys/types.h>

#include "base/error.h"
#include "cli/signals.h"

struct workload {
	char *const *argv;
	const struct signals *signals;	 /* what it gets in place of ours */
	const struct rlimit *file_limit; /* likewise; NULL if we did not raise ours */
	bool quiet;			 /* give it /dev/null for input and output */
	bool diverted; /* our standard output is taken, so it gets our standard error for its own */

	pid_t pid;  /* 0 before it starts and after it is reaped */
	int gate;   /* a socket to the held child */
	int status; /* as a shell gives it: 128 + signal, 126, 127 */
	int signal; /* what killed it, or 0 */
	struct rusage usage;
};

/* Raises our limit of open files to the hard one, since each counter takes a descriptor. It keeps
 * the old limit in `inherited`, for the command. */
void workload_raise_file_limit(struct rlimit *inherited);

bool workload_start(struct workload *workload, struct error *error);
/* Lets it exec, and returns once it has. If it could not, `status` is 126 or 127. */
bool workload_release(struct workload *workload, struct error *error);

/* An ended workload stays in /proc until it is reaped. */
bool workload_has_ended(const struct workload *workload);
/* Passes on a request that did not reach it by itself. */
void workload_forward(const struct workload *workload, struct stop_request request);
/* Waits for its end, passing on requests to stop, and sets the results. One that is still held
 * never runs. Without a workload it does nothing. */
void workload_reap(struct workload *workload);
/* Reaps it, if there is one, and gives the tool's exit status: the workload's, unless the tool's
 * own is a failure that has another cause. */
int workload_conclude(struct workload *workload, int own_status);
