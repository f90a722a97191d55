/* Signals. SIGINT and SIGTERM become requests to stop, which the tool takes between intervals;
 * SIGPIPE and SIGXFSZ become write errors. If a request lies untaken for a second, as when output
 * is blocked, the next one kills. */
#pragma once

#include <poll.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>

#define SIGNALS_NO_DEADLINE INT64_MAX

/* What the tool inherited, so that a workload can inherit the same. */
struct signals {
	struct sigaction actions[5];
	sigset_t mask;
};

struct stop_request {
	int signal;	    /* 0 if there was none */
	bool from_terminal; /* then the whole foreground group got it */
};

void signals_catch(struct signals *inherited);
/* For a tool that may simply be killed: only the write errors. A workload does not inherit it. */
void signals_spare_writes(void);
void signals_restore(const struct signals *inherited);

/* Has the function called, in the handler, before a second request kills. */
void signals_before_dying(void (*tidy)(void));

struct stop_request signals_take_stop(void);

/* Sleeps until CLOCK_MONOTONIC reaches the deadline, and is then true. It is false if a request to
 * stop, a child's change of state or one of `fds` came first. */
bool signals_sleep(int64_t deadline_ns, struct pollfd *fds, size_t fd_count);

/* The deadline after `deadline_ns`. It keeps the beat, unless the tool was held up for more than
 * half an interval: then the beat starts anew, with no burst to catch up. */
int64_t signals_next_deadline(int64_t deadline_ns, int64_t interval_ns);
