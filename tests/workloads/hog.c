/* hog KIND ARGUMENT...: uses up something in a known way, until it is killed. It prints "ready"
 * first.
 *
 *   leak KIB          takes so much more memory every 50 ms
 *   saw KIB N         the same, but gives it all back after every N times
 *   cache KIB N       the same, but takes no more after N times
 *   descriptors       opens one more every 50 ms
 *   spawn [ignore]    starts processes that end at once; with `ignore`, it never waits for them
 *   read FILE         reads 4 KiB blocks of it, past the cache
 *   write FILE        writes them, likewise
 *   reread FILE       reads all of it through the cache, over and over
 *   append FILE KIB   adds so much every 50 ms, through the cache, and goes on when that fails
 *   dirty FILE KIB    writes so much through the cache, once, when it gets SIGUSR1
 *   hold FILE KIB     writes so much, deletes the file, and keeps it open
 *   map FILE KIB      the same, but keeps only a mapping of it
 *   touch FILE KIB    writes so much, and then its first byte again every 50 ms
 */
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "work.h"

#define BEAT_MS 50
#define BLOCK_BYTES 4096
#define FILE_BLOCKS 256
#define AREA_BYTES ((size_t)1 << 30)

static _Alignas(BLOCK_BYTES) char block[BLOCK_BYTES];

static void grow(size_t step_bytes, long times, int gives_back)
{
	char *area = mmap(NULL, AREA_BYTES, PROT_READ | PROT_WRITE,
			  MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);

	must(area != MAP_FAILED);
	madvise(area, AREA_BYTES, MADV_NOHUGEPAGE);
	for (size_t step = 0;; sleep_ms(BEAT_MS)) {
		if (times && step == (size_t)times && gives_back) {
			madvise(area, AREA_BYTES, MADV_DONTNEED);
			step = 0;
		}
		if ((!times || step < (size_t)times) && (step + 1) * step_bytes <= AREA_BYTES)
			memset(area + step++ * step_bytes, 1, step_bytes);
	}
}

/* Each child works a little, and so the parent is never the busy one. */
static void spawn(int ignores)
{
	if (ignores)
		signal(SIGCHLD, SIG_IGN);
	for (;;) {
		if (fork() == 0) {
			for (clock_t start = clock(); clock() - start < CLOCKS_PER_SEC / 100;)
				;
			_exit(0);
		}
		wait(NULL);
	}
}

static void write_kib(int fd, long kib)
{
	for (; kib > 0 && write(fd, block, sizeof(block)) > 0; kib -= BLOCK_BYTES / 1024)
		;
}

static void move_blocks(const char *path, int reads)
{
	int fd = open(path, O_DIRECT | (reads ? O_RDONLY : O_WRONLY | O_CREAT), 0600);

	for (off_t at = 0;; at = (at + BLOCK_BYTES) % ((off_t)FILE_BLOCKS * BLOCK_BYTES))
		must((reads ? pread(fd, block, sizeof(block), at)
			    : pwrite(fd, block, sizeof(block), at)) == sizeof(block));
}

static void use_file(const char *kind, const char *path, long kib)
{
	int rereads = strcmp(kind, "reread") == 0;
	int fd = open(path, rereads ? O_RDONLY : O_RDWR | O_CREAT, 0600);
	sigset_t go;

	sigemptyset(&go);
	sigaddset(&go, SIGUSR1);
	must(fd >= 0 && sigprocmask(SIG_BLOCK, &go, NULL) == 0);
	if (strstr("hold map touch", kind))
		write_kib(fd, kib);
	if (strstr("hold map", kind))
		unlink(path);
	if (strcmp(kind, "map") == 0)
		must(mmap(NULL, 1, PROT_READ, MAP_SHARED, fd, 0) != MAP_FAILED && close(fd) == 0);
	announce();
	for (; strcmp(kind, "touch") == 0; sleep_ms(BEAT_MS))
		must(pwrite(fd, block, 1, 0) == 1);
	if (rereads)
		for (;;)
			if (read(fd, block, sizeof(block)) <= 0)
				lseek(fd, 0, SEEK_SET);
	for (; strcmp(kind, "append") == 0; sleep_ms(BEAT_MS))
		write_kib(fd, kib);
	while (sigwaitinfo(&go, NULL) != SIGUSR1)
		;
	write_kib(fd, kib);
	announce();
	pause();
}

int main(int argc, char **argv)
{
	const char *kind = argc > 1 ? argv[1] : "";

	if (strstr("reread append dirty hold map touch", kind) && strcmp(kind, "read") != 0 &&
	    argc > 2) {
		use_file(kind, argv[2], argument(argc, argv, 3));
		return 0;
	}
	announce();
	if (strcmp(kind, "leak") == 0 || strcmp(kind, "saw") == 0 || strcmp(kind, "cache") == 0)
		grow((size_t)argument(argc, argv, 2) * 1024, argument(argc, argv, 3),
		     kind[0] == 's');
	for (; strcmp(kind, "descriptors") == 0; sleep_ms(BEAT_MS))
		must(dup(STDERR_FILENO) >= 0);
	if (strcmp(kind, "spawn") == 0)
		spawn(argc > 2);
	if ((strcmp(kind, "read") == 0 || strcmp(kind, "write") == 0) && argc > 2)
		move_blocks(argv[2], kind[0] == 'r');
	return 2;
}
