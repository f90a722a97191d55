/* waits KIND [N]: threads that wait in a known way, until they are killed. It prints "ready" first.
 *
 *   mutex N   N threads take turns on the mutex `turnstile`, and each sleeps 5 ms while it holds it
 *   sync      writes a byte to the file "journal" and flushes it, over and over
 *   fault     drops the file "mapped" from the cache and reads it through a mapping, over and over
 *   client    asks the process "server", which answers after 20 ms; "ready" is followed by the port
 *   pipe      writes to the process "consumer", which takes a pipeful every 20 ms
 *   mmap N    N threads change the protection of one large mapping, under the kernel's mmap_lock
 *   memory N  touches N MiB, over and over
 *   files N   flushes N files, each of a new name, and ends
 */
#include <arpa/inet.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "work.h"

#define PAGE_BYTES 4096
#define AREA_BYTES (32 << 20)

pthread_mutex_t turnstile = PTHREAD_MUTEX_INITIALIZER;

static __attribute__((noinline)) void *take_turns(void *unused)
{
	for (;;) {
		pthread_mutex_lock(&turnstile);
		sleep_ms(5);
		pthread_mutex_unlock(&turnstile);
	}
	return unused;
}

static void *protect(void *area)
{
	for (;;) {
		mprotect(area, AREA_BYTES, PROT_READ);
		mprotect(area, AREA_BYTES, PROT_NONE);
	}
	return NULL;
}

static void in_threads(long count, void *(*work)(void *), void *argument)
{
	for (pthread_t thread; count > 1; count--)
		must(pthread_create(&thread, NULL, work, argument) == 0);
	announce();
	work(argument);
}

static char *map_anonymous(size_t bytes)
{
	char *area = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	must(area != MAP_FAILED);
	madvise(area, bytes, MADV_NOHUGEPAGE);
	return area;
}

static void touch(char *area, size_t bytes)
{
	for (size_t at = 0; at < bytes; at += PAGE_BYTES)
		((volatile char *)area)[at]++;
}

/* True in the child. */
static int fork_as(const char *name)
{
	pid_t child = fork();

	must(child >= 0);
	if (!child) {
		prctl(PR_SET_PDEATHSIG, SIGKILL);
		prctl(PR_SET_NAME, name);
	}
	return !child;
}

static void flush(int fd)
{
	must(pwrite(fd, "x", 1, 0) == 1 && fdatasync(fd) == 0);
}

static void flush_files(long count)
{
	char name[32];

	while (count--) {
		snprintf(name, sizeof(name), "file-%ld", count);

		int fd = open(name, O_WRONLY | O_CREAT, 0600);

		flush(fd);
		close(fd);
		unlink(name);
	}
}

static void fault(void)
{
	int fd = open("mapped", O_RDWR | O_CREAT, 0600);

	flush(fd);
	announce();
	for (;;) {
		posix_fadvise(fd, 0, 0, POSIX_FADV_DONTNEED);

		char *page = mmap(NULL, PAGE_BYTES, PROT_READ, MAP_SHARED, fd, 0);

		must(page != MAP_FAILED && *(volatile char *)page == 'x');
		munmap(page, PAGE_BYTES);
	}
}

static void ask(void)
{
	struct sockaddr_in address = { .sin_family = AF_INET,
				       .sin_addr.s_addr = htonl(INADDR_LOOPBACK) };
	socklen_t length = sizeof(address);
	int listener = socket(AF_INET, SOCK_STREAM, 0);
	char byte = 0;

	must(bind(listener, (void *)&address, length) == 0 && listen(listener, 1) == 0 &&
	     getsockname(listener, (void *)&address, &length) == 0);
	if (fork_as("server")) {
		for (int fd = accept(listener, NULL, NULL); read(fd, &byte, 1) == 1;
		     must(write(fd, &byte, 1) == 1))
			sleep_ms(20);
		return;
	}

	int fd = socket(AF_INET, SOCK_STREAM, 0);

	must(connect(fd, (void *)&address, length) == 0);
	printf("ready %d\n", ntohs(address.sin_port));
	fflush(stdout);
	for (;;)
		must(write(fd, &byte, 1) == 1 && read(fd, &byte, 1) == 1);
}

static void fill_pipe(void)
{
	static char bytes[1 << 16];
	int ends[2];

	must(pipe(ends) == 0);
	if (fork_as("consumer")) {
		close(ends[1]);
		while (read(ends[0], bytes, sizeof(bytes)) > 0)
			sleep_ms(20);
		return;
	}
	close(ends[0]);
	announce();
	for (;;)
		must(write(ends[1], bytes, sizeof(bytes)) > 0);
}

int main(int argc, char **argv)
{
	const char *kind = argc > 1 ? argv[1] : "";
	long count = argument(argc, argv, 2);

	if (strcmp(kind, "mutex") == 0) {
		in_threads(count, take_turns, NULL);
	} else if (strcmp(kind, "sync") == 0) {
		announce();
		for (int fd = open("journal", O_WRONLY | O_CREAT, 0600);;)
			flush(fd);
	} else if (strcmp(kind, "fault") == 0) {
		fault();
	} else if (strcmp(kind, "client") == 0) {
		ask();
	} else if (strcmp(kind, "pipe") == 0) {
		fill_pipe();
	} else if (strcmp(kind, "mmap") == 0) {
		char *area = map_anonymous(AREA_BYTES);

		touch(area, AREA_BYTES);
		in_threads(count, protect, area);
	} else if (strcmp(kind, "memory") == 0) {
		announce();
		for (char *area = map_anonymous((size_t)count << 20);;)
			touch(area, (size_t)count << 20);
	} else if (strcmp(kind, "files") == 0) {
		flush_files(count);
	} else {
		return 2;
	}
	return 0;
}
