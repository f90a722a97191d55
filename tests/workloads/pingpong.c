/* pingpong TRIPS: two processes pass a byte to and fro. It prints the nanoseconds of a round trip,
 * which on one CPU is two context switches. */
#include <sys/wait.h>
#include <unistd.h>

#include "work.h"

int main(int argc, char **argv)
{
	long trips = argument(argc, argv, 1);
	int there[2], back[2];
	char byte = 0;

	if (trips < 1 || pipe(there) != 0 || pipe(back) != 0)
		return 2;
	if (fork() == 0) {
		close(there[1]);
		while (read(there[0], &byte, 1) == 1 && write(back[1], &byte, 1) == 1)
			continue;
		_exit(0);
	}

	double start_ms = clock_ms(CLOCK_MONOTONIC);

	for (long i = 0; i < trips; i++)
		if (write(there[1], &byte, 1) != 1 || read(back[0], &byte, 1) != 1)
			return 1;
	printf("%.1f\n", (clock_ms(CLOCK_MONOTONIC) - start_ms) * 1e6 / (double)trips);
	close(there[1]);
	return wait(NULL) < 0;
}
