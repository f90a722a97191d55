#include "space/dso.h"

#include <stdlib.h>

struct dso *dsos_get(struct space_index *dsos, enum dso_kind kind, const char *path,
		     const struct build_id *id)
{
	char *key = mem_format("%d %s %s", kind, id->hex, path);
	void **slot = space_index_slot(dsos, key, strlen(key));

	free(key);
	if (!*slot) {
		struct dso *dso = *slot = mem_alloc(1, sizeof(*dso));

		*dso = (struct dso){ .kind = kind, .path = mem_string(path), .id = *id };
	}
	return *slot;
}

static void dso_free(struct dso *dso)
{
	binary_close(dso->binary);
	free(dso->path);
	free(dso);
}

static int latest_first(const void *a, const void *b)
{
	return COMPARE((*(struct dso *const *)b)->mapped_in, (*(struct dso *const *)a)->mapped_in);
}

static void close_idle_binaries(struct space_index *dsos, uint64_t sweep, size_t idle_limit)
{
	LIST(void *) idle = { 0 };

	LIST_EACH(item, &dsos->items) {
		const struct dso *dso = *item;

		if (dso->binary && dso->mapped_in != sweep)
			*LIST_ADD(&idle) = *item;
	}
	if (idle.count > idle_limit)
		qsort(idle.items, idle.count, sizeof(*idle.items), latest_first);
	for (size_t i = idle_limit; i < idle.count; i++) {
		struct dso *dso = idle.items[i];

		binary_close(dso->binary);
		dso->binary = NULL;
	}
	free(idle.items);
}

static bool release_if_unused(void *sweep, void *item)
{
	struct dso *dso = item;

	if (dso->binary || dso->mapped_in == *(const uint64_t *)sweep)
		return false;
	dso_free(dso);
	return true;
}

void dsos_sweep(struct space_index *dsos, uint64_t sweep, size_t idle_limit)
{
	close_idle_binaries(dsos, sweep, idle_limit);
	space_index_sweep(dsos, release_if_unused, &sweep);
}

void dsos_free(struct space_index *dsos)
{
	LIST_EACH(dso, &dsos->items)
		dso_free(*dso);
	space_index_free(dsos);
}
