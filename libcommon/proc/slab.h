/* The kernel's slab caches, through libproc2. Live only. */
#pragma once

#include "base/error.h"

struct slab_cache {
	const char *name;
	double active_objects, objects, object_bytes, objects_per_slab, size_kib;
};

typedef void slab_visitor(void *context, const struct slab_cache *cache);

/* Visits the caches in the order of their names. */
bool slab_list(slab_visitor *visit, void *context, struct error *error);
