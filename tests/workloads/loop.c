/* loop ROUNDS: executes two instructions for each round, and a fixed number besides. */
#include "work.h"

int main(int argc, char **argv)
{
	long rounds = argument(argc, argv, 1);

	if (rounds < 1)
		return 2;
#if defined(__aarch64__)
	__asm__ volatile("1: subs %0, %0, #1\n b.ne 1b" : "+r"(rounds) : : "cc");
#elif defined(__x86_64__)
	__asm__ volatile("1: dec %0\n jnz 1b" : "+r"(rounds) : : "cc");
#endif
	return rounds != 0;
}
