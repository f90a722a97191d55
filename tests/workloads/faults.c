/* faults PAGES: takes one minor fault for each of so many fresh pages. */
#include <sys/mman.h>
#include <unistd.h>

#include "work.h"

int main(int argc, char **argv)
{
	size_t page = (size_t)sysconf(_SC_PAGESIZE), bytes = (size_t)argument(argc, argv, 1) * page;
	char *memory = mmap(NULL, bytes + page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS,
			    -1, 0);

	if (memory == MAP_FAILED)
		return 1;
	madvise(memory, bytes + page, MADV_NOHUGEPAGE);
	for (size_t at = 0; at < bytes; at += page)
		((volatile char *)memory)[at] = 1;
	return 0;
}
