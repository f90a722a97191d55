/* storm MS: for so long, starts short-lived processes and threads as fast as it can. Some of the
 * processes have threads, and some call exec. */
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

#include "work.h"

static void *flicker(void *unused)
{
	sleep_ms(1);
	return unused;
}

static void churn(void)
{
	pthread_t threads[4];
	size_t started = 0;

	while (started < 4 && pthread_create(&threads[started], NULL, flicker, NULL) == 0)
		started++;
	while (started)
		pthread_join(threads[--started], NULL);
}

int main(int argc, char **argv)
{
	double end_ms = clock_ms(CLOCK_MONOTONIC) + (double)argument(argc, argv, 1);

	while (clock_ms(CLOCK_MONOTONIC) < end_ms) {
		for (int child = 0; child < 8; child++) {
			if (fork() != 0)
				continue;
			if (child % 2)
				churn();
			else if (!child)
				execlp("true", "true", NULL);
			_exit(0);
		}
		churn();
		while (wait(NULL) > 0)
			continue;
	}
	return 0;
}
