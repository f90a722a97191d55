/* calls COUNT [THREADS]: the main thread, and so many more, each call tick() that often, and tick()
 * makes one system call, getppid. */
#include <pthread.h>
#include <unistd.h>

#include "work.h"

int tick(void);

__attribute__((noinline)) int tick(void)
{
	return getppid() > 0;
}

static void *call(void *count)
{
	for (long i = 0; i < *(long *)count; i++)
		tick();
	return NULL;
}

int main(int argc, char **argv)
{
	long count = argument(argc, argv, 1);
	pthread_t thread;

	for (long i = argument(argc, argv, 2); i > 0; i--)
		if (pthread_create(&thread, NULL, call, &count) || pthread_join(thread, NULL))
			return 1;
	call(&count);
	return 0;
}
