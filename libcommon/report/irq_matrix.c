#include "report/irq_matrix.h"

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

struct matrix matrix_of(const struct delta *delta, enum section_id section)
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

void matrix_free(struct matrix *matrix)
{
	LIST_EACH(source, &matrix->sources)
		free(source->heading);
	free(matrix->sources.items);
	free(matrix->order);
	free(matrix->rates);
}

bool matrix_load(struct matrix *matrix, int64_t cpu)
{
	const struct section *section = matrix->section;
	size_t row = section_find(section, cpu);

	if (row == NO_ROW)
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

const char *matrix_name_at(const struct matrix *matrix, size_t place)
{
	const struct text *name = matrix->sources.items[matrix->order[place]].name;

	return name ? name->string : "";
}
