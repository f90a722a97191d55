/* The operands of every tool that samples. */
#include "cli/cli.h"

#include "base/clock.h"
#include "base/parse.h"

#define MIN_INTERVAL_NS (10 * NS_PER_MS)

bool cli_take_interval(const struct cli *cli, int64_t *interval_ns, int64_t *count,
		       struct error *error)
{
	const char **words = cli->operands.items;
	size_t given = cli->operands.count;

	if (given > 2)
		return fail_usage(error, "bad argument '%s': only INTERVAL and COUNT are expected",
				  words[2]);
	if (given > 0 && !parse_duration(words[0], "interval", NS_PER_S, interval_ns, error))
		return false;
	if (given > 0 && *interval_ns < MIN_INTERVAL_NS && strpbrk(words[0], "123456789"))
		return fail_usage(error, "bad interval '%s': the shortest is 10ms", words[0]);
	return given < 2 || parse_integer(words[1], "count", 1, INT64_MAX, count, error);
}
