/* The collector of cgroups' short names. It comes after that of /proc. */
#pragma once

#include "collect/collector.h"

struct names_collector {
	const struct needs *needs; /* it does nothing unless they have its section */
	const char *root; /* the tree that has the runtimes' files; NULL for this machine */
	struct collector collector;
};

/* What to give to sampler_add. It cannot fail to start. */
struct collector *names_collector(struct names_collector *names);
