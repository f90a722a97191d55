/* Times as people type them. Berlin's clocks change on 29 March and 25 October 2026. */
#include "unit.h"

#include <stdlib.h>

#include "base/clock.h"
#include "base/parse.h"
#include "base/when.h"

#define HOUR_S INT64_C(3600)
#define MARCH_1_S INT64_C(1772323200) /* 00:00 UTC, a Sunday */
#define MARCH_29_S (MARCH_1_S + 28 * S_PER_DAY)
#define NOW_NS ((MARCH_1_S + 15 * HOUR_S) * NS_PER_S)

static const struct when_context context = { .now_ns = NOW_NS, .anchor_ns = NOW_NS };

TEST(each_form_gives_its_moment)
{
	static const struct {
		const char *text;
		int64_t utc_minutes; /* from the start of 1 March */
	} cases[] = {
		{ "14:05", 785 },
		{ "2:05pm", 785 },
		{ " 2:05 PM\r\n", 785 },
		{ "16:05", 905 - 1440 },
		{ "12am", -60 },
		{ "2026-03-01 14:05", 785 },
		{ "2026/3/1 14:05:00", 785 },
		{ "2026-03-01T14:05:00.000Z", 845 },
		{ "2026-03-01T14:05-05:30", 1175 },
		{ "2026-03-01 14:05 +0100", 785 },
		{ "2026-03-02", 1380 },
		{ "today", -60 },
		{ "Yesterday 9:00", 480 - 1440 },
		{ "now", 900 },
		{ "-2h", 780 },
		{ "90 minutes ago", 810 },
		{ "@1772323260", 1 },
	};
	struct error error;
	int64_t ns;

	for (size_t i = 0; i < ARRAY_LEN(cases); i++) {
		assert_true(when_parse(cases[i].text, "time", context, &ns, &error));
		assert_int_equal(ns, (MARCH_1_S + cases[i].utc_minutes * 60) * NS_PER_S);
	}
}

TEST(what_is_in_doubt_is_refused_with_its_cause)
{
	static const char *const cases[][2] = {
		{ "03/04/2026", "ambiguous" },
		{ "2026-10-25 02:30", "twice" },
		{ "2026-03-29 02:30", "skipped" },
		{ "2026-02-30", "no such" },
		{ "25:00", "no such" },
		{ "14", "no time" },
		{ "13pm", "no time" },
		{ "", "no time" },
		{ "-2", "unit" },
		{ "9999-01-01", "2100" },
		{ "@99999999999999999999", "1970" },
	};
	struct error error;
	int64_t ns;

	for (size_t i = 0; i < ARRAY_LEN(cases); i++) {
		assert_false(when_parse(cases[i][0], "time", context, &ns, &error));
		assert_non_null(strstr(error.message, cases[i][1]));
	}
}

TEST(periods_end_on_the_local_clock)
{
	assert_int_equal(clock_period_end(NOW_NS + 1, 300 * NS_PER_S), NOW_NS + 300 * NS_PER_S);
	assert_int_equal(clock_period_end(NOW_NS, 7 * NS_PER_DAY),
			 (MARCH_1_S + 23 * HOUR_S) * NS_PER_S);
	assert_int_equal(clock_period_end(MARCH_29_S * NS_PER_S, NS_PER_DAY),
			 (MARCH_29_S + 22 * HOUR_S) * NS_PER_S);
}

TEST(sizes_are_in_powers_of_1024)
{
	struct error error;
	int64_t bytes;

	assert_true(parse_size("1.5 GiB", "size", &bytes, &error));
	assert_int_equal(bytes, 3 << 29);
	assert_true(parse_size("10kb", "size", &bytes, &error));
	assert_int_equal(bytes, 10240);
	assert_false(parse_size("0", "size", &bytes, &error));
	assert_false(parse_size("1X", "size", &bytes, &error));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(each_form_gives_its_moment),
		cmocka_unit_test(what_is_in_doubt_is_refused_with_its_cause),
		cmocka_unit_test(periods_end_on_the_local_clock),
		cmocka_unit_test(sizes_are_in_powers_of_1024),
	};

	setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3", 1);
	tzset();
	return cmocka_run_group_tests(tests, NULL, NULL);
}
