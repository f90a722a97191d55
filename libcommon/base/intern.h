/* The hash map: it numbers distinct runs of bytes from 0, in the order in which they are first
 * seen. What belongs to a key is kept by the caller, in an array. All zero is empty. */
#pragma once

#include "base/buf.h"

#define INTERN_NONE SIZE_MAX

struct intern_key {
	size_t offset, length;
};

struct intern {
	LIST(struct intern_key) keys;
	struct buf bytes;
	struct intern_slot *slots;
	size_t slot_count;
};

void intern_free(struct intern *intern);

/* The key's number. That of a new key is the count of keys before it. */
size_t intern_add(struct intern *intern, const void *key, size_t length);
size_t intern_find(const struct intern *intern, const void *key, size_t length);

static inline size_t intern_string(struct intern *intern, const char *string)
{
	return intern_add(intern, string, strlen(string));
}

/* The key, with a NUL after it; good until another is added. It may be unaligned. */
static inline const char *intern_key(const struct intern *intern, size_t number)
{
	return intern->bytes.data + intern->keys.items[number].offset;
}
