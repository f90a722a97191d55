/* Fibonacci hashing, for small tables whose keys are numbers. */
#pragma once

#include <stdint.h>

/* 2^64 over the golden ratio: a product with it has something of every bit in its top ones. */
#define SPREAD_FACTOR UINT64_C(0x9e3779b97f4a7c15)

/* A place among 2^bits, for 1 to 32 bits. */
static inline uint32_t spread(uint64_t key, int bits)
{
	return (uint32_t)(key * SPREAD_FACTOR >> (64 - bits));
}
