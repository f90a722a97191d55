/* The collector of connections and listeners. It comes after that of /proc. Live only. */
#pragma once

#include "collect/collector.h"
#include "net/sockets.h"

struct sockets_collector {
	struct socket_reader reader; /* without a namespace, it gets ours. Stopping frees it */
	bool optional; /* where the kernel will not tell, the sections are just not collected */
	struct collector collector;
};

/* What to give to sampler_add. */
struct collector *sockets_collector(struct sockets_collector *sockets);
