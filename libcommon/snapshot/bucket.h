/* The buckets of every histogram. This file includes nothing, so that BPF programs can use it too.
 *
 * There are eight buckets to an octave, which puts a bucket's middle within 6.25% of all that it
 * holds. For nanoseconds, the first eight are 16 ns wide, and the last takes everything from 64 s
 * on. */
#pragma once

#define BUCKET_COUNT 240
#define BUCKET_UNIT_BITS 4

static inline unsigned bucket_of(unsigned long long value)
{
	unsigned long long units = value >> BUCKET_UNIT_BITS;
	unsigned octaves = 0;

	for (unsigned step = 32; step; step /= 2) {
		if (units >> step >= 8) {
			units >>= step;
			octaves += step;
		}
	}
	units += 8ULL * octaves;
	return units < BUCKET_COUNT ? (unsigned)units : BUCKET_COUNT - 1;
}

/* The least value that a bucket holds. */
static inline unsigned long long bucket_floor(unsigned bucket)
{
	if (bucket < 8)
		return (unsigned long long)bucket << BUCKET_UNIT_BITS;
	return (8ULL + bucket % 8) << (BUCKET_UNIT_BITS + bucket / 8 - 1);
}
