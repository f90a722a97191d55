#include "chart.h"

static struct series *series_for(struct chart *chart, const char *name)
{
	size_t number = intern_string(&chart->names, name);

	if (number == chart->series.count)
		*LIST_ADD(&chart->series) = (struct series){ .pending = NAN };
	if (isnan(chart->series.items[number].pending)) {
		*LIST_ADD(&chart->fed) = number;
		chart->series.items[number].pending = 0;
	}
	return &chart->series.items[number];
}

void chart_add(struct chart *chart, const char *name, double value)
{
	if (isfinite(value))
		series_for(chart, name)->pending += value;
}

void chart_add_apart(struct chart *chart, const char *name, double value)
{
	chart_add(chart, name, value);
	if (isfinite(value))
		series_for(chart, name)->apart = true;
}

void chart_add_greatest(struct chart *chart, const char *name, double value)
{
	struct series *series = isfinite(value) ? series_for(chart, name) : NULL;

	if (series)
		series->pending = fmax(series->pending, value);
}

static bool was_collected(const struct chart_type *type, const struct delta *delta)
{
	SECTION_EACH(id, type->needs)
		if (delta->sections[id].collected)
			return true;
	return false;
}

bool chart_feed(struct chart *chart, const struct delta *delta)
{
	if (!was_collected(chart->type, delta))
		return false;
	chart->type->feed(chart, delta);
	return true;
}

void chart_end_interval(struct chart *chart)
{
	LIST_EACH(number, &chart->fed)
		chart->series.items[*number].pending = NAN;
	chart->fed.count = 0;
}

void chart_init(struct chart *chart, const struct chart_type *type)
{
	*chart = (struct chart){ .type = type };
	survey_open(&type->survey, &chart->table);
}

void chart_free(struct chart *chart)
{
	intern_free(&chart->names);
	free(chart->series.items);
	free(chart->fed.items);
	table_free(&chart->table);
}
