/* What the library's tests share. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <math.h>

#undef fail /* base/error.h has its own */

#define TEST(name) static void name(void **state __attribute__((unused)))

#define assert_near(value, expected)                                                               \
	assert_true(fabs((value) - (expected)) <= 1e-9 * (1 + fabs((double)(expected))))

/* A number below `limit`, from a generator that the test has seeded. */
static inline int64_t draw(uint64_t *seed, int64_t limit)
{
	*seed = *seed * 6364136223846793005U + 1442695040888963407U;
	return (int64_t)((*seed >> 16) % (uint64_t)(limit ? limit : 1));
}
