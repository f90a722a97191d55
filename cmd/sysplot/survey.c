#include "survey.h"

void survey_open(const struct survey *survey, struct table *table)
{
	struct error error;

	table_init(table, NULL, &(struct table_style){ .format = TABLE_CELLS });
	table->keyless = true;
	/* The names are ours, so only a mistake in the program fails; and then for any archive. */
	if (survey->report &&
	    !table_choose(table, survey->report->columns, survey->columns, &error)) {
		error_print(&error);
		abort();
	}
}

void survey_take(const struct survey *survey, struct table *table, const struct delta *delta,
		 cells_taker *take, void *context)
{
	table->take_cells = take;
	table->context = context;
	survey->report->rows(table, &(struct report_input){ .report = survey->report,
							    .delta = delta,
							    .order = &(struct row_order){ 0 },
							    .options = (void *)survey->options });
}
