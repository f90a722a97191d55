/* Interrupts by source. Text has a column for each, as mpstat does; other formats a row. */
#include <sys/param.h>

#include "report/cpu_row.h"

struct irq_source {
	const struct text *name;
	int64_t line;
	size_t place; /* in the order of the kernel's file */
	char *heading;
};

struct matrix {
	const struct delta *delta;
	const struct section *section;
	LIST(struct irq_source) sources; /* by name */
	size_t *order;			 /* for each place, its source */
	double *rates;			 /* of one CPU, by place */
};

static int by_name(const void *a, const void *b)
{
	return text_compare(((const struct irq_source *)a)->name,
			    ((const struct irq_source *)b)->name);
}

static int by_line(const void *a, const void *b, void *sources)
{
	size_t left = *(const size_t *)a, right = *(const size_t *)b;
	const struct irq_source *all = sources;
	int order = COMPARE(all[left].line, all[right].line);

	return order ? order : COMPARE(left, right);
}

/* Each CPU's rows are in the order of their names, so one pass finds those that are new. */
static size_t gather_sources(struct matrix *matrix, size_t row)
{
	const struct section *section = matrix->section;
	int64_t cpu = section_get(section, row, IRQ_CPU);
	size_t known = matrix->sources.count, next = 0;

	for (; row < section->rows && section_get(section, row, IRQ_CPU) == cpu; row++) {
		struct irq_source source = { .name = section_text(section, row, IRQ_NAME),
					     .line = section_get(section, row, IRQ_LINE) };

		while (next < known && by_name(&matrix->sources.items[next], &source) < 0)
			next++;
		if (next == known || by_name(&matrix->sources.items[next], &source) != 0)
			*LIST_ADD(&matrix->sources) = source;
	}
	if (known && matrix->sources.count > known)
		qsort(matrix->sources.items, matrix->sources.count, sizeof(struct irq_source),
		      by_name);
	return row;
}

static struct matrix matrix_of(const struct delta *delta, enum section_id section)
{
	struct matrix matrix = { .delta = delta, .section = &delta->sections[section] };

	for (size_t row = 0; row < matrix.section->rows;)
		row = gather_sources(&matrix, row);

	size_t count = matrix.sources.count;

	matrix.rates = mem_alloc(count, sizeof(*matrix.rates));
	matrix.order = mem_alloc(count, sizeof(*matrix.order));
	for (size_t i = 0; i < count; i++)
		matrix.order[i] = i;
	qsort_r(matrix.order, count, sizeof(*matrix.order), by_line, matrix.sources.items);
	for (size_t place = 0; place < count; place++)
		matrix.sources.items[matrix.order[place]].place = place;
	return matrix;
}

static void matrix_free(struct matrix *matrix)
{
	LIST_EACH(source, &matrix->sources)
		free(source->heading);
	free(matrix->sources.items);
	free(matrix->order);
	free(matrix->rates);
}

/* Fills in the rates of a row of the CPU section; false if that CPU is not to be shown. */
static bool load_cpu(const struct cpu_selection *chosen, struct matrix *matrix, size_t cpu_row)
{
	const struct section *section = matrix->section;
	int64_t cpu = section_get(&matrix->delta->sections[SECTION_CPU], cpu_row, CPU_ID);
	size_t row = section_find(section, cpu);

	if (row == NO_ROW || (cpu_selection_is_list(chosen) && !cpu_selection_has(chosen, cpu)))
		return false;
	LIST_EACH(source, &matrix->sources) {
		bool present =
			section_get(section, row, IRQ_CPU) == cpu &&
			text_compare(section_text(section, row, IRQ_NAME), source->name) == 0;

		matrix->rates[source->place] =
			present ? delta_rate(matrix->delta, section, row++, IRQ_COUNT) : NAN;
	}
	return true;
}

static const char *name_at(const struct matrix *matrix, size_t place)
{
	const struct text *name = matrix->sources.items[matrix->order[place]].name;

	return name ? name->string : "";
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
			row.irq = name_at(&matrix, place);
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
		char *heading = mem_format("%s/s", name_at(&matrix, place));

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
