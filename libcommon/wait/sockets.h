/* The names of sockets, and finding a socket in /proc. */
#pragma once

#include <stdbool.h>

#include "base/intern.h"
#include "wait/kernel/cause.h"

/* 10.0.0.1:5432 for a server, 10.0.0.2 for a client, :5432 for a listener, and unix:PATH. The
 * caller frees it. */
char *socket_name(const struct described_socket *socket, enum object_type type);

/* The sockets of one network namespace. All zero has none yet. */
struct socket_table {
	uint64_t space; /* its inode */
	bool is_fresh;	/* the caller clears it when time has passed */
	struct intern inodes;
	LIST(struct listed_socket) sockets;
};

/* Finds one that a process has, whose folder in /proc is `dir`. OBJECT_NONE if it is not listed. */
enum object_type socket_table_find(struct socket_table *table, int dir, uint64_t inode,
				   struct described_socket *socket);
void socket_table_free(struct socket_table *table);
