/* Steady growth, told from other courses at any length, beat and size. */
#include "unit.h"

#include "check/course.h"

enum shape {
	LINE,
	LATE_LINE,
	RISING_SAW,
	/* The rest are no growth. */
	SAW,
	STEP,
	LEVELLING,
	RAMP_THEN_FLAT,
	FALLING,
	SHAPE_COUNT,
};

/* `x` runs from 0 to 1, and so does a steady rise. */
static double level_of(enum shape shape, double x, double teeth)
{
	switch (shape) {
	case LINE:
		return x;
	case LATE_LINE:
		return fmax(2 * x - 1, 0);
	case RISING_SAW:
		return x + fmod(x * teeth, 1) / 12;
	case SAW:
		return fmod(x * teeth, 1);
	case STEP:
		return x > 0.8;
	case LEVELLING:
		return 1 - exp(-4 * x);
	case RAMP_THEN_FLAT:
		return fmin(x / 0.7, 1);
	default:
		return 1 - x;
	}
}

TEST(only_what_keeps_rising_is_growth_and_its_rate_is_found)
{
	uint64_t seed = 18;

	for (int round = 0; round < 2000; round++) {
		enum shape shape = (enum shape)(round % SHAPE_COUNT);
		int64_t samples = 40 + draw(&seed, round % 50 ? 200 : 20000);
		double seconds = pow(10, (double)draw(&seed, 7)),
		       start_s = (double)draw(&seed, 1000);
		double size = (double)(1 + draw(&seed, 1000000)),
		       base = (double)draw(&seed, 1000000);
		double teeth = 1.5 + (double)draw(&seed, 100) / 10;
		struct course course;
		struct rise rise;

		course_begin(&course, start_s, base + size * level_of(shape, 0, teeth));
		for (int64_t i = 1; i <= samples; i++) {
			double x = ((double)i - (double)draw(&seed, 50) / 100) / (double)samples;

			course_add(&course, start_s + x * seconds,
				   base + size * level_of(shape, x, teeth));
		}
		assert_int_equal(course_rises_steadily(&course, &rise) * SHAPE_COUNT + shape,
				 (shape < SAW) * SHAPE_COUNT + shape);
		if (shape < SAW)
			assert_true(fabs((rise.to - rise.from) / rise.seconds * seconds / size /
						 (shape == LATE_LINE ? 2 : 1) -
					 1) < 0.2);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(only_what_keeps_rising_is_growth_and_its_rate_is_found),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
