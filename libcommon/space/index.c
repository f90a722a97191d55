#include "space/index.h"

#include <stdlib.h>

void **space_index_slot(struct space_index *index, const void *key, size_t length)
{
	size_t number = intern_add(&index->keys, key, length);

	return number == index->items.count ? LIST_ADD(&index->items) : &index->items.items[number];
}

void *space_index_find(const struct space_index *index, const void *key, size_t length)
{
	size_t number = intern_find(&index->keys, key, length);

	return number == INTERN_NONE ? NULL : index->items.items[number];
}

/* The hash map cannot delete, so the survivors move to a new one. */
void space_index_sweep(struct space_index *index, item_releaser *release, void *context)
{
	struct space_index survivors = { 0 };
	bool released = false;

	LIST_EACH(item, &index->items) {
		if (release(context, *item)) {
			*item = NULL;
			released = true;
		}
	}
	if (!released)
		return;
	for (size_t i = 0; i < index->items.count; i++)
		if (index->items.items[i])
			*space_index_slot(&survivors, intern_key(&index->keys, i),
					  index->keys.keys.items[i].length) = index->items.items[i];
	space_index_free(index);
	*index = survivors;
}

void space_index_free(struct space_index *index)
{
	intern_free(&index->keys);
	free(index->items.items);
}
