#include "base/intern.h"

#include <stdlib.h>

#include "base/spread.h"

struct intern_slot {
	uint32_t hash;
	uint32_t number; /* plus 1; 0 is a free slot */
};

void intern_free(struct intern *intern)
{
	free(intern->keys.items);
	free(intern->slots);
	buf_free(&intern->bytes);
	*intern = (struct intern){ 0 };
}

static uint64_t stir(uint64_t hash, uint64_t word)
{
	hash = (hash ^ word) * SPREAD_FACTOR;
	return hash ^ hash >> 29;
}

/* It starts from an address that differs from run to run, so no file can be made to collide. */
static uint32_t hash_of(const char *key, size_t length)
{
	uint64_t hash = stir((uintptr_t)intern_free, length), word = 0;

	for (; length >= sizeof(word); key += sizeof(word), length -= sizeof(word)) {
		memcpy(&word, key, sizeof(word));
		hash = stir(hash, word);
	}
	for (word = 0; length; length--)
		word = word << 8 | (unsigned char)*key++;
	return (uint32_t)(stir(stir(hash, word), 0) >> 32);
}

static struct intern_slot *slot_for(const struct intern *intern, const void *key, size_t length,
				    uint32_t hash)
{
	for (size_t at = hash;; at++) {
		struct intern_slot *slot = &intern->slots[at & (intern->slot_count - 1)];

		if (!slot->number ||
		    (slot->hash == hash && intern->keys.items[slot->number - 1].length == length &&
		     (!length || memcmp(intern_key(intern, slot->number - 1), key, length) == 0)))
			return slot;
	}
}

static void grow(struct intern *intern)
{
	size_t count = intern->slot_count ? 2 * intern->slot_count : 16;
	struct intern_slot *slots = mem_alloc(count, sizeof(*slots));

	for (size_t i = 0; i < intern->slot_count; i++) {
		size_t at = intern->slots[i].hash & (count - 1);

		if (!intern->slots[i].number)
			continue;
		while (slots[at].number)
			at = (at + 1) & (count - 1);
		slots[at] = intern->slots[i];
	}
	free(intern->slots);
	intern->slots = slots;
	intern->slot_count = count;
}

size_t intern_find(const struct intern *intern, const void *key, size_t length)
{
	if (!intern->slots)
		return INTERN_NONE;
	return (size_t)slot_for(intern, key, length, hash_of(key, length))->number - 1;
}

size_t intern_add(struct intern *intern, const void *key, size_t length)
{
	uint32_t hash = hash_of(key, length);

	if (4 * intern->keys.count >= 3 * intern->slot_count)
		grow(intern);

	struct intern_slot *slot = slot_for(intern, key, length, hash);

	if (!slot->number) {
		*LIST_ADD(&intern->keys) =
			(struct intern_key){ .offset = intern->bytes.length, .length = length };
		buf_add(&intern->bytes, key, length);
		buf_putc(&intern->bytes, '\0');
		*slot = (struct intern_slot){ .hash = hash,
					      .number = (uint32_t)intern->keys.count };
	}
	return slot->number - 1;
}
