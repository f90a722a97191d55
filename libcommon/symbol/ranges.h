/* Ranges of addresses that do not overlap, each with a number. All zero is empty; free(items) ends
 * it. */
#pragma once

#include <stdint.h>

#include "base/mem.h"

#define RANGES_NONE SIZE_MAX

struct address_range {
	uint64_t start, end;
	size_t value;
};

typedef LIST(struct address_range) range_list;

/* It replaces whatever it covers. */
void ranges_set(range_list *ranges, uint64_t start, uint64_t length, size_t value);
size_t ranges_find(const range_list *ranges, uint64_t address);
