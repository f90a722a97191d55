/* Interrupts by source. Text has a column for each, as mpstat does; other formats a row. */
#include <sys/param.h>

#include "report/cpu_row.h"
#include "report/irq_matrix.h"

/* For a row of the CPU section; false if that CPU is not to be shown. */
static bool load_cpu(const struct cpu_selection *chosen, struct matrix *matrix, size_t cpu_row)
{
	int64_t cpu = section_get(&matrix->delta->sections[SECTION_CPU], cpu_row, CPU_ID);

	return (!cpu_selection_is_list(chosen) || cpu_selection_has(chosen, cpu)) &&
	       matrix_load(matrix, cpu);
}

static void put_long(struct table *table, const struct report_input *input)
{
	const struct delta *delta = input->delta;
	struct matrix matrix = matrix_of(delta, input->report->section);

	for (size_t cpu = 0; cpu < delta->sections[SECTION_CPU].rows; cpu++) {
		if (!load_cpu(input->options, &matrix, cpu))
			continue;

		struct cpu_row row = cpu_row_of(delta, cpu);

		for (size_t place = 0; place < matrix.sources.count; place++) {
			row.irq = matrix_name_at(&matrix, place);
			row.interrupts_per_s = matrix.rates[place];
			table_row(table, &row);
		}
	}
	matrix_free(&matrix);
}

static struct cell get_rate(const void *row, int place)
{
	return cell_number(((const struct cpu_row *)row)->irq_rates[place]);
}

static void put_wide(struct table *table, const struct report_input *input)
{
	const struct delta *delta = input->delta;
	struct matrix matrix = matrix_of(delta, input->report->section);
	size_t fixed_columns = table->columns.count;

	for (size_t place = 0; place < matrix.sources.count; place++) {
		char *heading = mem_format("%s/s", matrix_name_at(&matrix, place));

		matrix.sources.items[matrix.order[place]].heading = heading;
		*LIST_ADD(&table->columns) =
			(struct column){ .name = heading,
					 .heading = heading,
					 .width = MAX(10, (int)strlen(heading)),
					 .type = COLUMN_REAL,
					 .get = get_rate,
					 .arg = (int)place };
	}
	table_heading(table);
	for (size_t cpu = 0; cpu < delta->sections[SECTION_CPU].rows; cpu++) {
		if (load_cpu(input->options, &matrix, cpu)) {
			struct cpu_row row = cpu_row_of(delta, cpu);

			row.irq_rates = matrix.rates;
			table_row(table, &row);
		}
	}
	table->columns.count = fixed_columns;
	matrix_free(&matrix);
}

const struct report irq_report = {
	.name = "irqs",
	.columns = cpu_columns,
	.text_defaults = "time,cpu,irq,intr_per_s",
	.machine_defaults = "time,interval_s,cpu,irq,intr_per_s",
	.rows = put_long,
	.section = SECTION_IRQ,
	.needs.sections = NEED(SECTION_CPU),
};

const struct report softirq_report = {
	.name = "softirqs",
	.columns = cpu_columns,
	.text_defaults = "time,cpu,irq,intr_per_s",
	.machine_defaults = "time,interval_s,cpu,irq,intr_per_s",
	.rows = put_long,
	.section = SECTION_SOFTIRQ,
	.shared_column = "intr_per_s",
	.own_metric = "soft_intr_per_s",
	.needs.sections = NEED(SECTION_CPU),
};

const struct report wide_irq_report = {
	.name = "wide_irqs",
	.columns = cpu_columns,
	.text_defaults = "time,cpu",
	.rows = put_wide,
	.section = SECTION_IRQ,
	.needs.sections = NEED(SECTION_CPU),
	.own_heading = true,
};

const struct report wide_softirq_report = {
	.name = "wide_softirqs",
	.columns = cpu_columns,
	.text_defaults = "time,cpu",
	.rows = put_wide,
	.section = SECTION_SOFTIRQ,
	.needs.sections = NEED(SECTION_CPU),
	.own_heading = true,
};
