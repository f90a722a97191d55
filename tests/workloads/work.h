/* What the workloads share. */
#pragma once

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

/* 0 if it was not given. */
static inline long argument(int argc, char **argv, int index)
{
	return index < argc ? strtol(argv[index], NULL, 10) : 0;
}

static inline double clock_ms(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

/* Uses this much of the thread's own CPU time, nearly all of it in user mode. */
static inline void burn_ms(long ms)
{
	double end = clock_ms(CLOCK_THREAD_CPUTIME_ID) + (double)ms;

	while (clock_ms(CLOCK_THREAD_CPUTIME_ID) < end)
		for (volatile int i = 0; i < 50000; i++)
			;
}

static inline void sleep_ms(long ms)
{
	nanosleep(&(struct timespec){ .tv_sec = ms / 1000, .tv_nsec = ms % 1000 * 1000000 }, NULL);
}

static inline void announce(void)
{
	puts("ready");
	fflush(stdout);
}

static inline void must(int succeeded)
{
	if (succeeded)
		return;
	perror("workload");
	exit(1);
}
