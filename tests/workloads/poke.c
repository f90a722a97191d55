/* poke WRITES READS: store() writes the 8 bytes at 0x10000000 so often, and load() reads them so
 * often. Without arguments it prints the address of store(). */
#include <stdint.h>
#include <stdio.h>
#include <sys/mman.h>

#include "work.h"

#define WATCHED ((void *)0x10000000)

void store(volatile uint64_t *word);
uint64_t load(const volatile uint64_t *word);

__attribute__((noinline)) void store(volatile uint64_t *word)
{
	*word = 1;
}

__attribute__((noinline)) uint64_t load(const volatile uint64_t *word)
{
	return *word;
}

int main(int argc, char **argv)
{
	if (argc == 1)
		return printf("%#jx\n", (uintmax_t)(uintptr_t)store) < 0;

	uint64_t *word = mmap(WATCHED, sizeof(*word), PROT_READ | PROT_WRITE,
			      MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);

	if (word != WATCHED)
		return 1;
	for (long i = argument(argc, argv, 1); i > 0; i--)
		store(word);
	for (long i = argument(argc, argv, 2); i > 0; i--)
		load(word);
	return 0;
}
