/* peer KIND ADDRESS PORT [N]: one end of a known kind of traffic. A server prints "ready" once it
 * is bound. All but `once` and `udp-once` go on until they are killed.
 *
 *   sink       accepts, and reads all that comes
 *   keeper     accepts one connection, and after N ms forks a child named worker that reads it
 *   giver      the same, but it closes its own descriptor, and keeps running
 *   leaver     the same, but it ends
 *   deaf       listens with a backlog of N, and never accepts
 *   udp-sink   reads all datagrams
 *   udp-deaf   never reads any
 *   udp-flash  every 20 ms, binds a socket, sends it N datagrams of 1 KiB, and closes it
 *   source     sends N KiB every 50 ms, or with 0 as much as it can
 *   udp-source sends N datagrams of 1 KiB every 50 ms, or with 0 as many as it can
 *   once       sends N KiB on a new connection, and ends
 *   udp-once   sends N datagrams of 1 KiB, and ends
 *   knock      starts a connection every 20 ms, and keeps the last N
 *   hoard      opens N connections, fills each, and prints "ready"
 *   pairs      has both ends of N idle connections, and prints "ready"
 */
#include <netdb.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include "work.h"

#define BEAT_MS 50

static char bytes[1 << 16];

static int bound(const struct addrinfo *place, int backlog)
{
	int fd = socket(place->ai_family, place->ai_socktype, 0);

	setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &(int){ 1 }, sizeof(int));
	must(bind(fd, place->ai_addr, place->ai_addrlen) == 0 &&
	     (place->ai_socktype == SOCK_DGRAM || listen(fd, backlog) == 0));
	return fd;
}

static int connected(const struct addrinfo *place, int flags)
{
	int fd = socket(place->ai_family, place->ai_socktype | flags, 0);

	must(connect(fd, place->ai_addr, place->ai_addrlen) == 0 || flags);
	return fd;
}

static void drain(int fd)
{
	while (read(fd, bytes, sizeof(bytes)) > 0)
		;
	close(fd);
}

static void serve(const struct addrinfo *place, int is_deaf, long backlog)
{
	int fd = bound(place, is_deaf ? (int)backlog : SOMAXCONN);

	announce();
	if (is_deaf)
		return;
	for (;;)
		drain(place->ai_socktype == SOCK_DGRAM ? fd : accept(fd, NULL, NULL));
}

static void hand_over(const struct addrinfo *place, const char *kind, long after_ms)
{
	int listener = bound(place, 1);

	announce();

	int fd = accept(listener, NULL, NULL);

	sleep_ms(after_ms);
	if (fork() == 0) {
		prctl(PR_SET_NAME, "worker");
		drain(fd);
	}
	if (strcmp(kind, "leaver") == 0)
		_exit(0);
	for (; strcmp(kind, "giver") == 0; sleep_ms(BEAT_MS))
		close(fd);
}

static void send_kib(int fd, long kib)
{
	while (kib--)
		must(write(fd, bytes, 1024) == 1024 || errno == ECONNREFUSED || errno == ENOBUFS);
}

static void pour(int fd, long kib)
{
	for (;; sleep_ms(BEAT_MS))
		send_kib(fd, kib ? kib : -1);
}

static void flash(const struct addrinfo *place, long kib)
{
	for (int sender = connected(place, 0);; sleep_ms(20)) {
		int fd = bound(place, 0);

		send_kib(sender, kib);
		close(fd);
	}
}

static void knock(const struct addrinfo *place, long kept)
{
	int first = connected(place, SOCK_NONBLOCK);

	for (long count = 1;; count++, sleep_ms(20)) {
		close(first + (int)(count % kept));
		connected(place, SOCK_NONBLOCK);
	}
}

static void open_many(const struct addrinfo *place, long count, int both_ends)
{
	int listener = both_ends ? bound(place, SOMAXCONN) : -1;
	struct rlimit limit;

	getrlimit(RLIMIT_NOFILE, &limit);
	limit.rlim_cur = limit.rlim_max;
	setrlimit(RLIMIT_NOFILE, &limit);
	while (count--) {
		int fd = connected(place, 0);

		must(!both_ends || accept(listener, NULL, NULL) >= 0);
		while (!both_ends && send(fd, bytes, sizeof(bytes), MSG_DONTWAIT) > 0)
			;
	}
	announce();
}

int main(int argc, char **argv)
{
	const char *kind = argc > 3 ? argv[1] : "";
	int is_udp = strncmp(kind, "udp-", 4) == 0;
	struct addrinfo hints = { .ai_flags = AI_NUMERICHOST,
				  .ai_socktype = is_udp ? SOCK_DGRAM : SOCK_STREAM },
			*place;
	long count = argument(argc, argv, 4);

	if (argc <= 3 || getaddrinfo(argv[2], argv[3], &hints, &place) != 0)
		return 2;
	kind += is_udp ? 4 : 0;
	if (strcmp(kind, "once") == 0) {
		send_kib(connected(place, 0), count);
		return 0;
	}
	if (strcmp(kind, "sink") == 0 || strcmp(kind, "deaf") == 0)
		serve(place, kind[0] == 'd', count);
	else if (strcmp(kind, "source") == 0)
		pour(connected(place, 0), count);
	else if (strstr("keeper giver leaver", kind))
		hand_over(place, kind, count);
	else if (strcmp(kind, "flash") == 0)
		flash(place, count);
	else if (strcmp(kind, "knock") == 0 && count > 0)
		knock(place, count);
	else if (strcmp(kind, "hoard") == 0 || strcmp(kind, "pairs") == 0)
		open_many(place, count, kind[0] == 'p');
	else
		return 2;
	pause();
	return 0;
}
