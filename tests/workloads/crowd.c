/* crowd PROCESSES THREADS BUSY [WAKE_MS]: many idle processes of so many threads each. In the first
 * BUSY, one thread works a tenth of the time; with WAKE_MS, one thread in every process wakes that
 * often. It prints "ready" when all are up, and they all end with it. */
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "work.h"

static void *sleeper(void *unused)
{
	for (;;)
		pause();
	return unused;
}

static void *worker(void *unused)
{
	for (;;) {
		burn_ms(5);
		sleep_ms(45);
	}
	return unused;
}

static void *waker(void *period_ms)
{
	for (;;)
		sleep_ms(*(long *)period_ms);
	return NULL;
}

static void be_member(long threads, void *(*last)(void *), long wake_ms, int ready)
{
	pthread_attr_t small;
	pthread_t thread;

	prctl(PR_SET_PDEATHSIG, SIGKILL);
	pthread_attr_init(&small);
	pthread_attr_setstacksize(&small, 1 << 17);
	for (long i = 1; i < threads; i++)
		if (pthread_create(&thread, &small, i == threads - 1 ? last : sleeper, &wake_ms))
			_exit(write(ready, "!", 1) == 1 ? 1 : 2);
	close(ready);
	(threads == 1 ? last : sleeper)(&wake_ms);
}

int main(int argc, char **argv)
{
	long processes = argument(argc, argv, 1), threads = argument(argc, argv, 2);
	long busy = argument(argc, argv, 3), wake_ms = argument(argc, argv, 4);
	int ready[2];
	char failed;

	if (pipe(ready) != 0)
		return 1;
	for (long i = 0; i < processes; i++) {
		pid_t pid = fork();

		if (pid < 0)
			return 1;
		if (pid == 0)
			be_member(threads,
				  i < busy  ? worker
				  : wake_ms ? waker
					    : sleeper,
				  wake_ms, ready[1]);
	}
	close(ready[1]);
	if (read(ready[0], &failed, 1) != 0)
		return 1;
	announce();
	sleeper(NULL);
}
