/* --fail-above: a comparison as a test, for a CI job. */
#include <math.h>
#include <stdlib.h>

#include "base/parse.h"
#include "pcount.h"

bool gate_take(struct pcount *self, const char *value, struct error *error)
{
	const char *equals = strrchr(value, '=');
	struct gate *gate = LIST_ADD(&self->gates);

	gate->event = equals ? mem_substring(value, (size_t)(equals - value))
			     : mem_string("duration_time");
	return parse_percent(equals ? equals + 1 : value, "--fail-above", &gate->most_pct, error);
}

/* An ordinary user's events may have been given :u. */
static const struct figure *find_figure(const struct sheet *sheet, const char *event)
{
	char *user_only = event_name_with(event, "u");
	const struct figure *found = NULL;

	LIST_EACH(figure, &sheet->figures)
		if (!found &&
		    (strcmp(figure->name, event) == 0 || strcmp(figure->name, user_only) == 0))
			found = figure;
	free(user_only);
	return found;
}

static bool judge(struct pcount *self, const struct gate *gate, const struct sheet *sheet,
		  struct error *error)
{
	const struct figure *figure = find_figure(sheet, gate->event);

	if (!figure || !figure->change.verdict) {
		fail(error, "cannot apply --fail-above: %s was not counted", gate->event);
		return fail_remedy(error, "name an event that the report has a change for");
	}
	/* A rise from nothing has no percentage. */
	if (!figure->change.is_higher || figure->change.pct <= gate->most_pct)
		return true;
	self->status = EXIT_FAILURE;
	if (!report_forbids_notices(self))
		notice("regression: '%s' has %.1f%% more %s than the first command, and the limit is %g%%",
		       sheet->target, isnan(figure->change.pct) ? INFINITY : figure->change.pct,
		       gate->event, gate->most_pct);
	return true;
}

bool gate_judge(struct pcount *self, const struct results *results, struct error *error)
{
	LIST_EACH(gate, &self->gates)
		for (size_t i = 1; i < results->sheets.count; i++)
			if (!judge(self, gate, &results->sheets.items[i], error))
				return false;
	return true;
}
