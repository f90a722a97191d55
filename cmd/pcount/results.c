#include "results.h"

#include <math.h>
#include <stdlib.h>

void results_free(struct results *results)
{
	LIST_EACH(sheet, &results->sheets) {
		LIST_EACH(figure, &sheet->figures)
			free(figure->name);
		free(sheet->figures.items);
		free(sheet->target);
	}
	free(results->sheets.items);
	*results = (struct results){ 0 };
}

struct figure *sheet_add(struct sheet *sheet, const char *name, const char *unit, double count)
{
	struct figure *figure = LIST_ADD(&sheet->figures);

	*figure = (struct figure){ mem_string(name),  .unit = unit,	  .count = count,
				   .running_ns = NAN, .running_pct = 100, .stddev_pct = NAN };
	return figure;
}
