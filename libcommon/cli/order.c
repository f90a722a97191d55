/* --sort and --limit. */
#include "cli/cli.h"

#include "base/parse.h"

enum {
	OPT_SORT = OPTION_IDS_ORDER,
	OPT_LIMIT,
};

static const struct option_spec options[] = {
	SHARED("rows"),
	OPTION(OPT_SORT, "sort", "COLUMN",
	       "order the rows by this column, figures from high to low"),
	OPTION(OPT_LIMIT, "limit", "N", "show only the first N rows; 0 shows all"),
	{ 0 },
};

static bool take_option(void *context, int id, const char *value, struct error *error)
{
	struct row_order *order = context;

	if (id == OPT_SORT) {
		order->column_name = value;
		return true;
	}
	order->limit_given = true;
	return parse_integer(value, "--limit", 0, INT32_MAX, &order->limit, error);
}

void cli_add_order(struct cli *cli, struct row_order *order)
{
	cli_add_family(cli, options, take_option, order);
}
