/* restless THREADS ROUNDS: threads named "restless" that work and sleep for random milliseconds,
 * wherever the scheduler puts them. Each ends by printing its id and the kernel's own account of
 * it: nanoseconds run, nanoseconds waited, and turns on a CPU. */
#include <pthread.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "work.h"

static void *fidget(void *rounds)
{
	unsigned seed = (unsigned)gettid();
	char account[128] = "";

	prctl(PR_SET_NAME, "restless");
	for (long i = 0; i < *(long *)rounds; i++) {
		burn_ms(1 + rand_r(&seed) % 6);
		sleep_ms(rand_r(&seed) % 4);
	}

	FILE *file = fopen("/proc/thread-self/schedstat", "re");
	if (file) {
		if (fgets(account, sizeof(account), file))
			printf("%d %s", gettid(), account);
		fclose(file);
	}
	return NULL;
}

int main(int argc, char **argv)
{
	long count = argument(argc, argv, 1), rounds = argument(argc, argv, 2);
	pthread_t threads[64];

	if (count > 64)
		return 2;
	for (long i = 0; i < count; i++)
		if (pthread_create(&threads[i], NULL, fidget, &rounds))
			return 1;
	for (long i = 0; i < count; i++)
		pthread_join(threads[i], NULL);
	return 0;
}
