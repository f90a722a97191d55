/* The packets that each CPU handles, as sar -n SOFT shows them. */
#include <inttypes.h>
#include <stdio.h>

#include "figure/item.h"
#include "report/activity.h"
#include "report/cpus.h"

struct row {
	const char *cpu;
	double figures[SOFTNET_BACKLOG + 1]; /* by field */
};

#define RATE(name, heading, field, help)                                                           \
	COLUMN(name "_per_s", heading, 9, COLUMN_REAL, "1/s", help,                                \
	       COLUMN_NUMBER(struct row, figures[SOFTNET_##field]))

static const struct column columns[] = {
	COLUMNS_TIME_AND_INTERVAL,
	COLUMN("cpu", "CPU", 4, COLUMN_TEXT, "", "the CPU's number, or all",
	       COLUMN_STRING(struct row, cpu), .flags = COLUMN_IDENTITY),
	RATE("processed", "total/s", PROCESSED, "received packets that it handled"),
	RATE("dropped", "dropd/s", DROPPED, "packets dropped because its backlog was full"),
	RATE("squeezed", "squeezd/s", SQUEEZED, "how often its turn ended with packets left"),
	RATE("woken", "rx_rps/s", WOKEN, "how often another CPU woke it to take packets"),
	RATE("flow_limited", "flw_lim/s", FLOW_LIMITED, "packets dropped to curb one large flow"),
	COLUMN("backlog", "blg_len", 9, COLUMN_LEVEL, "packets", "waiting when sampled",
	       COLUMN_NUMBER(struct row, figures[SOFTNET_BACKLOG])),
	{ 0 },
};

static double figure_of(const struct item *cpu, int field)
{
	return field == SOFTNET_BACKLOG ? item_value(cpu, field) : item_rate(cpu, field);
}

static void put_cpus(struct table *table, const struct report_input *input)
{
	const struct cpu_selection *chosen = input->options;
	const struct delta *delta = input->delta;
	struct row row = { .cpu = "all" };
	char number[24];

	for (int field = SOFTNET_PROCESSED; field <= SOFTNET_BACKLOG; field++) {
		row.figures[field] = NAN;
		ITEM_EACH(cpu, delta, SECTION_SOFTNET)
			row.figures[field] = sum_known(
				row.figures[field], figure_of(&cpu, field) * item_presence(&cpu));
	}
	if (chosen->total)
		table_row(table, &row);
	ITEM_EACH(cpu, delta, SECTION_SOFTNET) {
		int64_t id = section_get(cpu.section, cpu.row, SOFTNET_CPU);

		if (!cpu_selection_has(chosen, id))
			continue;
		snprintf(number, sizeof(number), "%" PRId64, id);
		row.cpu = number;
		for (int field = SOFTNET_PROCESSED; field <= SOFTNET_BACKLOG; field++)
			row.figures[field] = figure_of(&cpu, field);
		table_row(table, &row);
	}
}

const struct report softnet_report = {
	.name = "softnet",
	.columns = columns,
	.rows = put_cpus,
	.section = SECTION_SOFTNET,
};
