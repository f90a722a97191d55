/* linkstat: network links and TCP, as sar -n shows them, and sockets, as ss does. */
#pragma once

#include "collect/sockets.h"
#include "monitor/items.h"
#include "proc/family.h"
#include "report/sockets.h"

struct linkstat {
	struct item_tool items;
	bool traffic, errors, tcp, connections, listeners;

	struct idset pids;
	bool with_children;
	struct family family;
	char *cgroup;

	struct socket_view view;
	struct sockets_collector sockets;
	bool told_of_owners, told_of_cut;
};

/* sockets.c */
/* Settles whose namespace is looked into, and whose sockets are shown. */
bool sockets_choose(struct linkstat *self, struct error *error);
bool sockets_show(struct linkstat *self, struct error *error);
/* Says what the tables lack. */
void sockets_inspect(struct linkstat *self, const struct snapshot *snapshot);
