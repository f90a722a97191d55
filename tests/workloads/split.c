/* split MILLISECONDS [plain|thread|signal|clock|deep KIB]: of so much CPU time, `heavy` takes three
 * parts and `light` one, each through `burn`. The second argument says where: in a thread, in a
 * signal handler, in the vDSO's clock, or under so much stack. */
#include <pthread.h>
#include <signal.h>
#include <string.h>

#include "work.h"

/* The addition keeps a call from becoming a jump, which would leave no frame. */
#define APART static __attribute__((noinline))
#define AFTER_CALL() (sink++)

static volatile unsigned long sink;
static long milliseconds;
static const char *mode;

APART void burn(double end_ms)
{
	int reads_clock = strcmp(mode, "clock") == 0;
	struct timespec now;

	while (clock_ms(CLOCK_THREAD_CPUTIME_ID) < end_ms) {
		for (int i = 0; i < 50000; i++)
			sink++;
		for (int i = 0; reads_clock && i < 20000; i++)
			clock_gettime(CLOCK_MONOTONIC, &now);
	}
}

APART void heavy(void)
{
	burn(clock_ms(CLOCK_THREAD_CPUTIME_ID) + (double)milliseconds * 0.75);
	AFTER_CALL();
}

APART void light(void)
{
	burn(clock_ms(CLOCK_THREAD_CPUTIME_ID) + (double)milliseconds * 0.25);
	AFTER_CALL();
}

APART void *both(void *unused)
{
	heavy();
	light();
	AFTER_CALL();
	return unused;
}

APART void handler(int number)
{
	(void)number;
	both(NULL); /* NOLINT(bugprone-signal-handler,cert-sig30-c) */
	milliseconds = 0;
}

/* The signal finds it in a function that has no frame of its own. */
APART void interrupted(void)
{
	while (*(volatile long *)&milliseconds)
		continue;
}

APART void deep(size_t bytes)
{
	volatile char *room = __builtin_alloca(bytes + 1);

	for (size_t i = 0; i <= bytes; i++)
		room[i] = 1;
	both(NULL);
	sink += room[0];
}

int main(int argc, char **argv)
{
	pthread_t thread;
	timer_t timer;

	milliseconds = argument(argc, argv, 1);
	mode = argc > 2 ? argv[2] : "plain";
	if (strcmp(mode, "thread") == 0) {
		pthread_create(&thread, NULL, both, NULL);
		pthread_join(thread, NULL);
	} else if (strcmp(mode, "signal") == 0) {
		signal(SIGALRM, handler);
		timer_create(CLOCK_THREAD_CPUTIME_ID, NULL, &timer);
		timer_settime(timer, 0, &(struct itimerspec){ .it_value.tv_nsec = 2000000 }, NULL);
		interrupted();
	} else if (strcmp(mode, "deep") == 0) {
		deep((size_t)argument(argc, argv, 3) << 10);
	} else {
		both(NULL);
	}
	AFTER_CALL();
	return 0;
}
