/* thread_exec CPU_MS COMMAND...: a second thread burns that much, rests, and calls exec. It then
 * has the main thread's id and start time, with its own counters. */
#include <pthread.h>
#include <unistd.h>

#include "work.h"

static void *usurp(void *words)
{
	char **argv = words;

	burn_ms(argument(2, argv, 1));
	sleep_ms(300);
	execvp(argv[2], argv + 2);
	exit(127);
}

int main(int argc, char **argv)
{
	pthread_t thread;

	if (argc < 3 || pthread_create(&thread, NULL, usurp, argv))
		return 2;
	return pthread_join(thread, NULL);
}
