/* spin THREADS CPU_MS [DELAY_MS [LINGER_MS]]: after the delay, starts so many threads named
 * "spinner" that each burn that much CPU time and then linger, while the main thread waits for
 * them. */
#include <pthread.h>
#include <sys/prctl.h>

#include "work.h"

struct plan {
	long cpu_ms, linger_ms;
};

static void *spin(void *context)
{
	const struct plan *plan = context;

	prctl(PR_SET_NAME, "spinner");
	burn_ms(plan->cpu_ms);
	sleep_ms(plan->linger_ms);
	return NULL;
}

int main(int argc, char **argv)
{
	struct plan plan = { .cpu_ms = argument(argc, argv, 2),
			     .linger_ms = argument(argc, argv, 4) };
	long count = argument(argc, argv, 1);
	pthread_t threads[64];

	if (count > 64)
		return 2;
	sleep_ms(argument(argc, argv, 3));
	for (long i = 0; i < count; i++)
		if (pthread_create(&threads[i], NULL, spin, &plan))
			return 1;
	for (long i = 0; i < count; i++)
		pthread_join(threads[i], NULL);
	return 0;
}
