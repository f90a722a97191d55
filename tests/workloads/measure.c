/* measure RUNS COMMAND...: runs a command that often with its output discarded, and prints the mean
 * CPU and elapsed milliseconds of a run, and the greatest peak memory in KiB. With PAUSE_MS
 * set it waits so long before each run. */
#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "work.h"

static double timeval_ms(struct timeval time)
{
	return (double)time.tv_sec * 1e3 + (double)time.tv_usec / 1e3;
}

int main(int argc, char **argv)
{
	long runs = argument(argc, argv, 1);
	int null = open("/dev/null", O_WRONLY | O_CLOEXEC), status = 0, child_status;
	double start_ms = clock_ms(CLOCK_MONOTONIC);
	const char *pause_ms = getenv("PAUSE_MS");
	struct rusage usage;

	/* sar does not wait for the sadc that does its work. */
	prctl(PR_SET_CHILD_SUBREAPER, 1);

	for (long i = 0; i < runs && argc > 2 && status == 0; i++) {
		if (pause_ms)
			sleep_ms(strtol(pause_ms, NULL, 10));
		if (fork() == 0) {
			dup2(null, STDOUT_FILENO);
			dup2(null, STDERR_FILENO);
			execvp(argv[2], argv + 2);
			_exit(127);
		}
		while (wait(&child_status) > 0)
			status |= child_status;
	}
	if (runs < 1 || argc < 3 || status != 0) {
		fprintf(stderr, "measure: %s failed\n", argc > 2 ? argv[2] : "usage");
		return 1;
	}
	getrusage(RUSAGE_CHILDREN, &usage);
	printf("%.4f %.4f %ld\n",
	       (timeval_ms(usage.ru_utime) + timeval_ms(usage.ru_stime)) / (double)runs,
	       (clock_ms(CLOCK_MONOTONIC) - start_ms) / (double)runs, usage.ru_maxrss);
	return 0;
}
