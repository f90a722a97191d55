#include "unit.h"

#include "base/stats.h"

TEST(moments_give_the_sample_deviation_and_leave_out_gaps)
{
	const double values[] = { 1e9 + 4, 1e9 + 7, NAN, 1e9 + 13, 1e9 + 16 };
	struct moments moments = { 0 };

	assert_true(isnan(moments_mean(&moments)));
	for (size_t i = 0; i < 5; i++)
		moments_add(&moments, values[i]);
	assert_near(moments_mean(&moments), 1e9 + 10);
	assert_near(moments_deviation(&moments), sqrt(30));
}

/* Tables of Mann and Whitney's U give 2 for two samples of 5 at 95%; 4 of the 252 orders are that
 * low. */
TEST(a_shift_has_the_interval_that_the_tables_give)
{
	const double a[] = { 0, 1, 2, 3, 4 }, b[] = { 10, 20, 30, 40, 50 };
	struct shift shift = stats_shift(a, b, 5, 0.95);

	assert_near(shift.estimate, 28);
	assert_near(shift.low, 8);
	assert_near(shift.high, 48);
	assert_near(shift.confidence, 1 - 8.0 / 252);
}

TEST(intervals_hold_the_truth_as_often_as_they_claim)
{
	uint64_t seed = 7;
	double a[60], b[60];

	for (size_t count = 20; count <= 60; count += 40) {
		int misses = 0;

		for (int trial = 0; trial < 1000; trial++) {
			for (size_t i = 0; i < count; i++) {
				a[i] = 1e6 / (double)(1 + draw(&seed, 1000000));
				b[i] = 1e6 / (double)(1 + draw(&seed, 1000000)) + 5;
			}

			struct shift shift = stats_shift(a, b, count, 0.9);

			misses += shift.low > 5 || shift.high < 5;
		}
		assert_in_range(misses, 70, 130);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(moments_give_the_sample_deviation_and_leave_out_gaps),
		cmocka_unit_test(a_shift_has_the_interval_that_the_tables_give),
		cmocka_unit_test(intervals_hold_the_truth_as_often_as_they_claim),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
