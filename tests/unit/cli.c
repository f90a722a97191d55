/* Families of options, and the sink for notices. */
#include "unit.h"

#include <stdio.h>

#include "cli/cli.h"

#define FAMILIES 20

static bool count_option(void *count, int id, const char *value, struct error *error)
{
	(void)id;
	(void)value;
	(void)error;
	++*(int *)count;
	return true;
}

static const struct option_spec own_options[] = {
	{ .id = 'x', .name = "example", .help = "an example" },
	{ 0 },
};
static const struct tool tool = { .name = "tool", .options = own_options };

TEST(there_may_be_any_number_of_families)
{
	struct option_spec families[FAMILIES][2] = { 0 };
	char names[FAMILIES][24], last[] = "--option19";
	int counts[FAMILIES] = { 0 };
	struct error error;
	struct cli cli;

	cli_init(&cli, &tool, count_option, NULL);
	for (int i = 0; i < FAMILIES; i++) {
		snprintf(names[i], sizeof(names[i]), "option%d", i);
		families[i][0] = (struct option_spec){ .id = OPTION_IDS_FAMILY, .name = names[i] };
		cli_add_family(&cli, families[i], count_option, &counts[i]);
	}
	assert_true(cli_parse(&cli, (char *[]){ last, last, NULL }, &error));
	assert_int_equal(counts[FAMILIES - 1], 1);
	cli_finish(&cli, NULL);
}

static void assert_refused(struct option_spec second, const char *message)
{
	const struct option_spec family[] = { second, { 0 } };
	struct error error;
	struct cli cli;

	cli_init(&cli, &tool, count_option, NULL);
	cli_add_family(&cli, family, count_option, NULL);
	cli.request = CLI_LIST_OPTIONS;
	assert_false(cli_answer(&cli, &error));
	assert_string_equal(error.message, message);
	cli_finish(&cli, NULL);
}

TEST(listing_the_options_fails_if_one_is_declared_twice)
{
	assert_refused((struct option_spec){ .id = 'x' }, "-x is declared twice");
	assert_refused((struct option_spec){ .id = 'y', .name = "example" },
		       "--example is declared twice");
}

static void gather(void *lines, const char *line)
{
	buf_printf(lines, "[%s]", line);
}

TEST(a_sink_gets_notices_and_errors_as_escaped_lines)
{
	struct buf lines = { 0 };
	struct notice_sink usual =
		notice_set_sink((struct notice_sink){ .write = gather, .context = &lines });

	notice("a%cb", '\033');
	notice_progress("not for a sink");
	error_print(&(struct error){ .message = "failed", .remedy = "retry" });
	notice_set_sink(usual);
	assert_string_equal(buf_string(&lines), "[a\\x1bb][failed][retry]");
	buf_free(&lines);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(there_may_be_any_number_of_families),
		cmocka_unit_test(listing_the_options_fails_if_one_is_declared_twice),
		cmocka_unit_test(a_sink_gets_notices_and_errors_as_escaped_lines),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
