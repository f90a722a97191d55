/* shares [ROUNDS]: a profile of known shape. `heavy` does three parts of the work and `light` one,
 * each through `grind`; `descend` recurses before it calls `light`. */
#include <stdlib.h>

static volatile unsigned long sink;

static inline __attribute__((always_inline)) void churn(unsigned long steps)
{
	for (unsigned long i = 0; i < steps; i++)
		sink += i;
}

static __attribute__((noinline)) void grind(unsigned long steps)
{
	churn(steps);
}

static __attribute__((noinline)) void heavy(void)
{
	grind(300000);
	sink++;
}

static __attribute__((noinline)) void light(void)
{
	grind(100000);
	sink++;
}

static __attribute__((noinline)) void descend(int depth) /* NOLINT(misc-no-recursion) */
{
	if (depth)
		descend(depth - 1);
	else
		light();
	sink++;
}

int main(int argc, char **argv)
{
	for (long round = argc > 1 ? strtol(argv[1], NULL, 10) : 300; round > 0; round--) {
		heavy();
		descend(5);
	}
	return 0;
}
