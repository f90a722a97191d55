/* parts ROUNDS [THREADS [NAP_MS]]: each thread spends 60%, 30% and 10% of its CPU time in three
 * functions, 10 ms to a round, and then naps. With several threads, it says "ready" once all
 * run. */
#include <pthread.h>

#include "work.h"

#define STEP(name, work)                                                                           \
	static __attribute__((noinline)) void name(void)                                           \
	{                                                                                          \
		work;                                                                              \
		sink++;                                                                            \
	}

static long rounds, nap_ms;
static _Thread_local volatile long sink;

STEP(sixty, burn_ms(6))
STEP(thirty, burn_ms(3))
STEP(ten, burn_ms(1))
STEP(nap, sleep_ms(nap_ms))

static void *work(void *unused)
{
	for (long round = 0; round < rounds; round++) {
		sixty();
		thirty();
		ten();
	}
	if (nap_ms)
		nap();
	return unused;
}

int main(int argc, char **argv)
{
	long threads = argument(argc, argv, 2);
	pthread_t thread;

	rounds = argument(argc, argv, 1);
	nap_ms = argument(argc, argv, 3);
	for (long i = 1; i < threads; i++)
		if (pthread_create(&thread, NULL, work, NULL) != 0)
			return 1;
	if (threads > 1)
		announce();
	work(NULL);
	return 0;
}
