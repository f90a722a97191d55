/* Things found by a key, from which some can be dropped again. They stay in the order in which they
 * came. All zero is empty. */
#pragma once

#include <stdbool.h>

#include "base/intern.h"

struct space_index {
	struct intern keys;
	LIST(void *) items;
};

/* Where the key's item stands, which holds NULL for a new key. It is good until the next call. */
void **space_index_slot(struct space_index *index, const void *key, size_t length);
/* NULL if there is none. */
void *space_index_find(const struct space_index *index, const void *key, size_t length);

/* True if it has freed the item. */
typedef bool item_releaser(void *context, void *item);
/* Offers each item to `release`, and forgets those that it frees. */
void space_index_sweep(struct space_index *index, item_releaser *release, void *context);
/* Leaves the items alone. */
void space_index_free(struct space_index *index);
