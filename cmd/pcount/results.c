#include "results.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

void sheet_free(struct sheet *sheet)
{
	LIST_EACH(figure, &sheet->figures)
		free(figure->name);
	free(sheet->figures.items);
	free(sheet->target);
	free(sheet->label);
}

void results_free(struct results *results)
{
	LIST_EACH(sheet, &results->sheets)
		sheet_free(sheet);
	LIST_EACH(reason, &results->reasons)
		free(*reason);
	free(results->sheets.items);
	free(results->reasons.items);
	free(results->subject);
	*results = (struct results){ 0 };
}

const struct refusal *results_reason(struct results *results, const struct refusal *reason)
{
	LIST_EACH(known, &results->reasons)
		if (strcmp((*known)->reason, reason->reason) == 0)
			return *known;

	struct refusal *copy = mem_alloc(1, sizeof(*copy));

	*copy = *reason;
	*LIST_ADD(&results->reasons) = copy;
	return copy;
}

struct figure *sheet_add(struct sheet *sheet, const char *name, const char *unit, double count)
{
	struct figure *figure = LIST_ADD(&sheet->figures);

	*figure = (struct figure){ .name = mem_string(name),
				   .unit = unit,
				   .count = count,
				   .running_ns = NAN,
				   .running_pct = 100,
				   .stddev_pct = NAN };
	return figure;
}

void figure_mark_missing(struct figure *figure, const struct refusal *why)
{
	figure->status = why->unsupported ? NOT_SUPPORTED : NOT_COUNTED;
	figure->why = why;
	figure->count = figure->running_pct = NAN;
}

int figure_decimals(const struct figure *figure)
{
	return figure->quantity || (figure->event && figure->event->scale != 1) ? 2 : 0;
}
