/* Reports as values: any of them into a table of cells, with no monitor. */
#include "unit.h"

#include <stdio.h>

#include "base/clock.h"
#include "report/devices.h"

struct seen {
	size_t rows;
	char keys[2][32];
	double figures[2];
};

static void take_cells(void *context, const struct table_cells *row)
{
	struct seen *seen = context;

	assert_true(seen->rows < ARRAY_LEN(seen->keys));
	snprintf(seen->keys[seen->rows], sizeof(seen->keys[0]), "%s", row->key);
	seen->figures[seen->rows++] = row->cells[0].number;
}

static void add_link(struct snapshot *snapshot, const char *name, int64_t bytes)
{
	struct section *links = &snapshot->sections[SECTION_LINK];
	size_t row = section_add_row(links);

	section_set_string(links, row, LINK_NAME, name);
	section_set(links, row, LINK_RX_BYTES, bytes);
	links->collected = true;
}

TEST(a_row_has_its_key_though_no_column_shows_it)
{
	const struct table_style style = { .format = TABLE_CELLS };
	struct row_order order = { .column_name = "rx_kib_per_s" };
	struct snapshot now;
	struct delta delta;
	struct table table;
	struct seen seen = { 0 };
	struct error error;

	snapshot_init(&now);
	delta_init(&delta);
	now.at.uptime_ns = 10 * NS_PER_S;
	add_link(&now, "eth0", 10240);
	add_link(&now, "eth1", 30720);
	delta_between(&delta, NULL, &now);
	table_init(&table, NULL, &style);
	table.take_cells = take_cells;
	table.context = &seen;
	assert_true(table_choose(&table, link_report.columns, "rx_kib_per_s", &error));
	assert_true(row_order_settle(&order, link_report.columns, NULL, &error));
	link_report.rows(
		&table,
		&(struct report_input){ .report = &link_report, .delta = &delta, .order = &order });
	assert_int_equal(seen.rows, 2);
	assert_string_equal(seen.keys[0], "eth1\t");
	assert_near(seen.figures[0], 3);
	assert_string_equal(seen.keys[1], "eth0\t");
	assert_near(seen.figures[1], 1);
	table_free(&table);
	delta_free(&delta);
	snapshot_free(&now);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_row_has_its_key_though_no_column_shows_it),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
