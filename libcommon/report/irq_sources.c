/* Interrupts by source, as sar -I shows them. */
#include <inttypes.h>
#include <stdio.h>

#include "figure/known.h"
#include "report/cpus.h"
#include "report/irq_matrix.h"

#define HEADING_PREFIX "CPU"

/* One CPU, or all together. */
struct lane {
	char heading[24];
	double *rates; /* the sum, and then each source by its place */
};

typedef LIST(struct lane) lane_list;

struct row {
	const char *irq, *cpu;
	const struct lane *lanes;
	size_t line;
};

static struct cell get_rate(const void *any, int lane)
{
	const struct row *row = any;

	return cell_number(row->lanes[lane].rates[row->line]);
}

static const struct column columns[] = {
	COLUMNS_TIME_AND_INTERVAL,
	COLUMN("irq", "INTR", 9, COLUMN_TEXT, "", "the source, or sum for all together",
	       COLUMN_STRING(struct row, irq), .flags = COLUMN_IDENTITY),
	COLUMN("cpu", "CPU", 4, COLUMN_TEXT, "", "the CPU's number, or all",
	       COLUMN_STRING(struct row, cpu), .flags = COLUMN_IDENTITY),
	COLUMN("intr_per_s", "intr/s", 9, COLUMN_REAL, "1/s", "interrupts", .get = get_rate),
	{ 0 },
};

static struct lane *add_lane(lane_list *lanes, size_t sources)
{
	struct lane *lane = LIST_ADD(lanes);

	lane->rates = mem_resize(NULL, 1 + sources, sizeof(*lane->rates));
	for (size_t line = 0; line <= sources; line++)
		lane->rates[line] = NAN;
	return lane;
}

static double sum_of(const double *rates, size_t sources)
{
	double sum = NAN;

	for (size_t line = 1; line <= sources; line++)
		sum = sum_known(sum, rates[line]);
	return sum;
}

/* The first lane is all CPUs together, which sysstat's files have apart. */
static lane_list lanes_of(const struct cpu_selection *chosen, struct matrix *totals,
			  struct matrix *matrix)
{
	const struct delta *delta = matrix->delta;
	const struct section *cpus = &delta->sections[SECTION_CPU];
	bool has_totals = totals->section->collected;
	size_t sources = (has_totals ? totals : matrix)->sources.count;
	lane_list lanes = { 0 };
	double *all = add_lane(&lanes, sources)->rates;

	strcpy(lanes.items[0].heading, "all");
	if (matrix_load(totals, 0))
		memcpy(all + 1, totals->rates, sources * sizeof(*all));
	for (size_t row = 0; matrix->sources.count == sources && row < cpus->rows; row++) {
		int64_t cpu = section_get(cpus, row, CPU_ID);
		double presence =
			(double)delta_present_ns(delta, cpus, row) / (double)delta->covered_ns;

		if (!matrix_load(matrix, cpu))
			continue;
		for (size_t place = 0; !has_totals && place < sources; place++)
			all[1 + place] = sum_known(all[1 + place], matrix->rates[place] * presence);
		if (!cpu_selection_has(chosen, cpu))
			continue;

		struct lane *lane = add_lane(&lanes, sources);

		snprintf(lane->heading, sizeof(lane->heading), HEADING_PREFIX "%" PRId64, cpu);
		for (size_t place = 0; place < sources; place++)
			lane->rates[1 + place] = matrix->rates[place];
		lane->rates[0] = sum_of(lane->rates, sources);
	}
	all[0] = has_totals || !sources
			 ? delta_system_rate(delta, SECTION_SYSTEM, SYSTEM_INTERRUPTS)
			 : sum_of(all, sources);
	return lanes;
}

static bool is_chosen(const struct irq_selection *chosen, size_t line, const char *name)
{
	LIST_EACH(named, &chosen->names)
		if (strcmp(*named, name) == 0)
			return true;
	return line ? chosen->every : chosen->sum;
}

static void put_source(struct table *table, const struct irq_selection *chosen,
		       const lane_list *lanes, struct row row)
{
	if (chosen->wide) {
		table_row(table, &row);
		return;
	}
	for (size_t lane = !chosen->cpus->total; lane < lanes->count; lane++) {
		row.lanes = &lanes->items[lane];
		row.cpu = row.lanes->heading + (lane ? strlen(HEADING_PREFIX) : 0);
		table_row(table, &row);
	}
}

static void put_sources(struct table *table, const struct report_input *input)
{
	const struct irq_selection *chosen = input->options;
	struct matrix totals = matrix_of(input->delta, SECTION_IRQ_TOTAL);
	struct matrix matrix = matrix_of(input->delta, SECTION_IRQ);
	const struct matrix *named = totals.section->collected ? &totals : &matrix;
	lane_list lanes = lanes_of(chosen->cpus, &totals, &matrix);
	size_t fixed_columns = table->columns.count;

	for (size_t lane = !chosen->cpus->total; chosen->wide && lane < lanes.count; lane++)
		*LIST_ADD(&table->columns) = (struct column){ .name = lanes.items[lane].heading,
							      .heading = lanes.items[lane].heading,
							      .width = 9,
							      .type = COLUMN_REAL,
							      .unit = "1/s",
							      .get = get_rate,
							      .arg = (int)lane };
	for (size_t line = 0; line <= named->sources.count; line++) {
		struct row row = { .irq = line ? matrix_name_at(named, line - 1) : "sum",
				   .lanes = lanes.items,
				   .line = line };

		if (is_chosen(chosen, line, row.irq) &&
		    (!chosen->skip_idle || lanes.items[0].rates[line] > 0))
			put_source(table, chosen, &lanes, row);
	}
	table->columns.count = fixed_columns;
	LIST_EACH(lane, &lanes)
		free(lane->rates);
	free(lanes.items);
	matrix_free(&matrix);
	matrix_free(&totals);
}

const struct report irq_source_report = {
	.name = "irq_sources",
	.columns = columns,
	.rows = put_sources,
	.section = SECTION_SYSTEM,
	.needs.sections = NEED(SECTION_CPU) | NEED(SECTION_IRQ) | NEED(SECTION_IRQ_TOTAL),
};
