#include "net/ports.h"

#include <stdlib.h>

#include "base/file.h"
#include "base/intern.h"

#define CROWDED_SHARE 4

/* The values of net.ipv4.tcp_tw_reuse. */
enum {
	REUSE_EVERYWHERE = 1,
	REUSE_ON_LOOPBACK = 2,
};

int64_t ports_in_range(const struct section *sockets)
{
	int64_t first = section_get(sockets, 0, SOCKETS_FIRST_PORT);
	int64_t last = section_get(sockets, 0, SOCKETS_LAST_PORT);

	return first > 0 && last >= first ? last - first + 1 : GAP;
}

bool ports_may_be_short(const struct section *sockets)
{
	double open = (double)section_get(sockets, 0, SOCKETS_TCP_ALLOCATED);
	double closed = (double)section_get(sockets, 0, SOCKETS_TCP_TIME_WAIT);

	return ports_in_range(sockets) != GAP &&
	       (open + closed) * CROWDED_SHARE >= (double)ports_in_range(sockets);
}

static bool holds_port(const struct diag_socket *socket, const struct section *sockets,
		       int64_t reuse)
{
	bool reusable = reuse == REUSE_EVERYWHERE ||
			(reuse == REUSE_ON_LOOPBACK && address_is_loopback(&socket->peer));

	return !socket->is_udp && socket->state != SOCKET_STATE_LISTENING &&
	       (socket->state != SOCKET_STATE_TIME_WAIT || !reusable) &&
	       socket->own_port >= section_get(sockets, 0, SOCKETS_FIRST_PORT) &&
	       socket->own_port <= section_get(sockets, 0, SOCKETS_LAST_PORT);
}

destination_list ports_find_crowded(const diag_list *list, const struct section *sockets)
{
	int64_t reuse = file_read_number(AT_FDCWD, "/proc/sys/net/ipv4/tcp_tw_reuse");
	destination_list all = { 0 };
	struct intern keys = { 0 };
	size_t kept = 0;

	LIST_EACH(socket, list) {
		if (!holds_port(socket, sockets, reuse))
			continue;

		struct {
			struct address own, peer;
			uint16_t port;
		} key = { socket->own, socket->peer, socket->peer_port };
		size_t number = intern_add(&keys, &key, sizeof(key));
		struct crowded_destination *destination =
			number >= all.count ? LIST_ADD(&all) : &all.items[number];

		destination->example = socket;
		destination->ports++;
		destination->closed_ports += socket->state == SOCKET_STATE_TIME_WAIT;
		if (socket->inode)
			*LIST_ADD(&destination->inodes) = socket->inode;
	}
	LIST_EACH(destination, &all) {
		if (destination->inodes.count && destination->ports * 2 < ports_in_range(sockets))
			destination->inodes.count = 1;
		if (destination->ports * CROWDED_SHARE >= ports_in_range(sockets))
			all.items[kept++] = *destination;
		else
			free(destination->inodes.items);
	}
	all.count = kept;
	intern_free(&keys);
	return all;
}

void ports_free_crowded(destination_list *crowded)
{
	LIST_EACH(destination, crowded)
		free(destination->inodes.items);
	free(crowded->items);
}
