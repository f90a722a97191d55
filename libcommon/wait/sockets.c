#include "wait/sockets.h"

#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/address.h"
#include "base/file.h"
#include "base/idset.h"
#include "base/scan.h"

#define UNIX_LISTENS 0x10000

struct listed_socket {
	struct described_socket about;
	enum object_type type;
	uint16_t own_port; /* of a TCP connection */
};

static char *internet_name(const struct described_socket *socket)
{
	struct address address = address_from(socket->family, socket->address);
	struct buf host = { 0 }, endpoint = { 0 };

	address_put(&host, &address);
	if (!socket->port)
		return buf_string(&host);
	address_put_endpoint(&endpoint, buf_string(&host), socket->port);
	buf_free(&host);
	return buf_string(&endpoint);
}

char *socket_name(const struct described_socket *socket, enum object_type type)
{
	const char *path = socket->path;
	int room = sizeof(socket->path);

	switch (socket->family) {
	case AF_INET:
	case AF_INET6:
		return type == OBJECT_LISTENER ? mem_format(":%u", socket->port)
					       : internet_name(socket);
	case AF_UNIX:
		if (path[0])
			return mem_format("unix:%.*s", room, path);
		/* A name that is no file's starts with a NUL. */
		return path[1] ? mem_format("unix:@%.*s", room - 1, path + 1) : mem_string("unix");
	case AF_NETLINK:
		return mem_string("netlink");
	case AF_PACKET:
		return mem_string("packet");
	default:
		return mem_string("socket");
	}
}

static void add(struct socket_table *table, int64_t inode, const struct listed_socket *socket)
{
	if (inode > 0 && intern_add(&table->inodes, &inode, sizeof(inode)) == table->sockets.count)
		*LIST_ADD(&table->sockets) = *socket;
}

/* 0100007F:1538. The address is written as words of this machine's byte order. */
static bool scan_endpoint(const char **p, int words, uint8_t address[16], uint16_t *port)
{
	uint64_t value;

	*p = scan_blanks(*p);
	if (strspn(*p, "0123456789ABCDEF") != 8 * (size_t)words)
		return false;
	for (int i = 0; i < words; i++, *p += 8) {
		char digits[9] = "";
		uint32_t word = (uint32_t)strtoul(memcpy(digits, *p, 8), NULL, 16);

		memcpy(address + sizeof(word) * (size_t)i, &word, sizeof(word));
	}
	if (!scan_prefix(p, ":") || !scan_hex(p, &value))
		return false;
	*port = (uint16_t)value;
	return true;
}

/* 0: 0100007F:1538 00000000:0000 0A 00000000:00000000 00:00000000 00000000 104 0 20873 */
static void add_internet(struct socket_table *table, const char *p, int family, bool is_tcp)
{
	struct listed_socket socket = { .about.family = (uint16_t)family,
					.type = OBJECT_CONNECTION };
	int words = family == AF_INET ? 1 : 4;
	uint16_t own_port;
	uint64_t state;

	scan_skip_words(&p, 1);
	if (!scan_endpoint(&p, words, socket.about.address, &own_port) ||
	    !scan_endpoint(&p, words, socket.about.address, &socket.about.port) ||
	    !scan_hex(&p, &state))
		return;
	socket.own_port = is_tcp ? own_port : 0;
	if (state == TCP_LISTEN || state == TCP_CLOSE) {
		socket.type = OBJECT_LISTENER;
		socket.about.port = own_port;
	}
	scan_skip_words(&p, 5);
	add(table, scan_number(&p), &socket);
}

/* 0000000000000000: 00000002 00000000 00010000 0001 01 20875 /run/a.sock */
static void add_unix(struct socket_table *table, const char *p)
{
	struct listed_socket socket = { .about.family = AF_UNIX };
	uint64_t flags = 0;

	scan_skip_words(&p, 3);
	scan_hex(&p, &flags);
	scan_skip_words(&p, 2);

	int64_t inode = scan_number(&p);

	p = scan_blanks(p);
	socket.type = flags & UNIX_LISTENS ? OBJECT_LISTENER : OBJECT_CONNECTION;
	snprintf(socket.about.path, sizeof(socket.about.path), "%.*s", (int)strcspn(p, "\n"), p);
	add(table, inode, &socket);
}

/* A connection on a port that is listened on was made by a client, whose own port says nothing. */
static void drop_clients_ports(struct socket_table *table)
{
	struct idset listening = { 0 };

	LIST_EACH(socket, &table->sockets)
		if (socket->type == OBJECT_LISTENER && socket->own_port)
			idset_add(&listening, socket->own_port);
	LIST_EACH(socket, &table->sockets)
		if (socket->type == OBJECT_CONNECTION && idset_has(&listening, socket->own_port))
			socket->about.port = 0;
	idset_free(&listening);
}

static void read_table(struct socket_table *table, int dir)
{
	static const struct {
		const char *path;
		int family;
		bool is_tcp;
	} files[] = { { "net/tcp", AF_INET, true },
		      { "net/tcp6", AF_INET6, true },
		      { "net/udp", AF_INET, false },
		      { "net/udp6", AF_INET6, false },
		      { "net/unix", AF_UNIX, false } };
	struct buf text = { 0 };

	for (size_t i = 0; i < ARRAY_LEN(files); i++) {
		const char *line = file_read(dir, files[i].path, &text);

		while (line && *(line = scan_next_line(line))) {
			if (files[i].family == AF_UNIX)
				add_unix(table, line);
			else
				add_internet(table, line, files[i].family, files[i].is_tcp);
		}
	}
	drop_clients_ports(table);
	buf_free(&text);
}

enum object_type socket_table_find(struct socket_table *table, int dir, uint64_t inode,
				   struct described_socket *socket)
{
	size_t number = intern_find(&table->inodes, &inode, sizeof(inode));
	struct stat space = { 0 };

	if (number == INTERN_NONE) {
		fstatat(dir, "ns/net", &space, 0);
		if (table->is_fresh && table->space == space.st_ino)
			return OBJECT_NONE;
		socket_table_free(table);
		*table = (struct socket_table){ .space = space.st_ino, .is_fresh = true };
		read_table(table, dir);
		if ((number = intern_find(&table->inodes, &inode, sizeof(inode))) == INTERN_NONE)
			return OBJECT_NONE;
	}
	*socket = table->sockets.items[number].about;
	return table->sockets.items[number].type;
}

void socket_table_free(struct socket_table *table)
{
	intern_free(&table->inodes);
	free(table->sockets.items);
}
