/* Ephemeral ports. A port can be used once for each destination, so they run out towards one while
 * there are plenty for the rest. */
#pragma once

#include "net/diag.h"
#include "snapshot/schema.h"

/* How many there are, given SECTION_SOCKETS; or GAP. */
int64_t ports_in_range(const struct section *sockets);
/* Whether a snapshot has so many sockets that some destination may be short. */
bool ports_may_be_short(const struct section *sockets);

struct crowded_destination {
	const struct diag_socket *example;
	int64_t ports, closed_ports;
	/* Of those that processes have; only one until half the ports are gone. */
	LIST(uint32_t) inodes;
};

typedef LIST(struct crowded_destination) destination_list;

/* Those that have taken a quarter of them or more. */
destination_list ports_find_crowded(const diag_list *list, const struct section *sockets);
void ports_free_crowded(destination_list *crowded);
