#include "unit.h"

#include <stdio.h>

#include "base/clock.h"
#include "base/escape.h"
#include "base/idset.h"
#include "base/parse.h"
#include "base/scan.h"

static void assert_escapes(void (*escape)(struct buf *, const char *), const char *text,
			   const char *expected)
{
	struct buf out = { 0 };

	escape(&out, text);
	assert_string_equal(buf_string(&out), expected);
	buf_free(&out);
}

TEST(fixed_point_agrees_with_printf)
{
	struct buf out = { 0 };
	uint64_t seed = 1;
	char expected[64];

	for (int i = 0; i < 200000; i++) {
		double value = (double)draw(&seed, INT64_C(1) << (1 + i % 47)) / (i % 2 ? 1000 : 8);
		int decimals = (int)draw(&seed, 7);

		out.length = 0;
		buf_fixed(&out, value, decimals);
		snprintf(expected, sizeof(expected), "%.*f", decimals, value);
		assert_string_equal(buf_string(&out), expected);
	}
	out.length = 0;
	buf_fixed(&out, -0.001, 2);
	buf_fixed(&out, -1.5, 2);
	buf_integer(&out, INT64_MIN);
	assert_string_equal(buf_string(&out), "0.00-1.50-9223372036854775808");
	buf_free(&out);
}

TEST(text_escapes_what_could_drive_a_terminal)
{
	assert_escapes(escape_text, "a\nb\tc\\\033[2J\177", "a\\nb\\tc\\\\\\x1b[2J\\x7f");
	assert_escapes(escape_text, "caf\xc3\xa9 \xf0\x9f\x94\xa5", "caf\xc3\xa9 \xf0\x9f\x94\xa5");
	assert_escapes(escape_text, "\xc2\x9b\xe2\x80\xa8", "\\xc2\\x9b\\xe2\\x80\\xa8");
	assert_escapes(escape_text, "\xc0\xaf\xed\xa0\x80\xe2\x82",
		       "\\xc0\\xaf\\xed\\xa0\\x80\\xe2\\x82");
}

TEST(csv_cells_are_quoted_and_never_formulas)
{
	assert_escapes(escape_csv, "a,\"b\"", "\"a,\"\"b\"\"\"");
	assert_escapes(escape_csv, "=1,2", "\"'=1,2\"");
	assert_escapes(escape_csv, "-bash", "'-bash");
	assert_escapes(escape_csv, "'", "''");
	assert_escapes(escape_csv, "\r=1", "\\x0d=1");
}

TEST(json_keeps_text_but_not_bad_bytes)
{
	assert_escapes(escape_json, "=\"\\\n\033\xff", "\"=\\\"\\\\\\n\\u001b\xef\xbf\xbd\"");
}

TEST(durations_are_taken_as_people_type_them)
{
	static const struct {
		const char *text;
		int64_t ms;
	} good[] = { { "1", 1000 },	     { "0.25", 250 },	   { "0,25", 250 },
		     { ".5", 500 },	     { "250ms", 250 },	   { "5m", 300000 },
		     { "2 hours", 7200000 }, { "1h30m", 5400000 }, { "30d", 2592000000 } };
	static const char *const bad[] = { "",	    ".",    "1x", "s",	    "1e3",
					   "1.2.3", "1h30", "-1", "999999w" };
	struct error error;
	int64_t ns;

	for (size_t i = 0; i < ARRAY_LEN(good); i++) {
		assert_true(parse_duration(good[i].text, "time", NS_PER_S, &ns, &error));
		assert_int_equal(ns, good[i].ms * NS_PER_MS);
	}
	for (size_t i = 0; i < ARRAY_LEN(bad); i++)
		assert_false(parse_duration(bad[i], "time", NS_PER_S, &ns, &error));
}

TEST(numbers_that_overflow_are_gaps_and_scans_stay_on_their_line)
{
	const char *p = "18446744073709551615 9223372036854775807 -20 3.14159\n7";

	assert_int_equal(scan_number(&p), GAP);
	assert_int_equal(scan_number(&p), INT64_MAX);
	assert_int_equal(scan_signed(&p), -20);
	assert_int_equal(scan_fixed(&p, 2), 314);
	assert_int_equal(scan_number(&p), GAP);
	assert_string_equal(p, "\n7");
}

TEST(id_lists_take_ranges_and_refuse_the_rest)
{
	static const char *const bad[] = { "", "3-1", "1-", "a", "1,,2", "1x", "-1", "1024" };
	static const int expected[] = { 0, 63, 64, 65, 1023 };
	struct idset set = { 0 };
	struct error error;
	size_t count = 0;

	assert_true(idset_parse(&set, "1023,63-65 0", "CPU", 1023, &error));
	IDSET_EACH(id, &set)
		assert_true(count < ARRAY_LEN(expected) && id == expected[count++]);
	assert_int_equal(count, ARRAY_LEN(expected));
	for (size_t i = 0; i < ARRAY_LEN(bad); i++)
		assert_false(idset_parse(&set, bad[i], "CPU", 1023, &error));
	idset_free(&set);
}

TEST(the_nearest_name_is_offered_only_when_it_is_near)
{
	struct nearest typo = { .word = "cylces" }, other = { .word = "banana" };

	nearest_offer(&typo, "ref-cycles");
	nearest_offer(&typo, "cycles");
	nearest_offer(&other, "branches");
	assert_string_equal(typo.best, "cycles");
	assert_string_equal(other.best, "");
}

TEST(a_huge_message_keeps_its_cause)
{
	char huge[5000] = "";
	struct error error;

	memset(huge, 'x', sizeof(huge) - 1);
	fail(&error, "bad name '%s': too long", huge);
	assert_non_null(strstr(error.message, "x': too long"));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(fixed_point_agrees_with_printf),
		cmocka_unit_test(text_escapes_what_could_drive_a_terminal),
		cmocka_unit_test(csv_cells_are_quoted_and_never_formulas),
		cmocka_unit_test(json_keeps_text_but_not_bad_bytes),
		cmocka_unit_test(durations_are_taken_as_people_type_them),
		cmocka_unit_test(numbers_that_overflow_are_gaps_and_scans_stay_on_their_line),
		cmocka_unit_test(id_lists_take_ranges_and_refuse_the_rest),
		cmocka_unit_test(the_nearest_name_is_offered_only_when_it_is_near),
		cmocka_unit_test(a_huge_message_keeps_its_cause),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
