/* -r: the mean and deviation of several runs. */
#include <math.h>
#include <stdlib.h>

#include "base/stats.h"
#include "pcount.h"

struct figure_moments {
	struct moments count, running_ns, running_pct;
};

struct series {
	struct results first; /* gives the shape */
	struct figure_moments **figures;
	struct moments elapsed, user, system;
	size_t runs;
};

/* Threads and CPUs may come and go between runs; a sheet that the first run lacked is left out. */
static const struct sheet *find_sheet(const struct results *results, size_t index,
				      const struct sheet *like)
{
	for (size_t i = 0; i < results->sheets.count; i++) {
		const struct sheet *sheet =
			&results->sheets.items[(index + i) % results->sheets.count];

		if (strcmp(sheet->target, like->target) == 0 && sheet->cgroup == like->cgroup &&
		    sheet->figures.count == like->figures.count)
			return sheet;
	}
	return NULL;
}

static void add_run(struct series *series, const struct results *run)
{
	for (size_t s = 0; s < series->first.sheets.count; s++) {
		const struct sheet *sheet = find_sheet(run, s, &series->first.sheets.items[s]);

		for (size_t f = 0; sheet && f < sheet->figures.count; f++) {
			moments_add(&series->figures[s][f].count, sheet->figures.items[f].count);
			moments_add(&series->figures[s][f].running_ns,
				    sheet->figures.items[f].running_ns);
			moments_add(&series->figures[s][f].running_pct,
				    sheet->figures.items[f].running_pct);
		}
	}
	moments_add(&series->elapsed, run->elapsed_ns);
	moments_add(&series->user, run->user_ns);
	moments_add(&series->system, run->system_ns);
	series->first.end_wall_ns = run->end_wall_ns;
	series->runs++;
}

/* Takes over the first run's results. */
static void begin(struct series *series, struct results *run)
{
	SWAP(series->first, *run);
	series->figures = mem_alloc(series->first.sheets.count, sizeof(struct figure_moments *));
	for (size_t s = 0; s < series->first.sheets.count; s++)
		series->figures[s] = mem_alloc(series->first.sheets.items[s].figures.count,
					       sizeof(struct figure_moments));
	add_run(series, &series->first);
}

static void take_means(struct series *series)
{
	struct results *results = &series->first;

	for (size_t s = 0; s < results->sheets.count; s++) {
		for (size_t f = 0; f < results->sheets.items[s].figures.count; f++) {
			struct figure *figure = &results->sheets.items[s].figures.items[f];
			const struct figure_moments *moments = &series->figures[s][f];

			if (!moments->count.count)
				continue;
			figure->status = COUNTED;
			figure->count = moments_mean(&moments->count);
			figure->stddev_pct = moments_deviation_pct(&moments->count);
			figure->running_ns = moments_mean(&moments->running_ns);
			figure->running_pct = moments_mean(&moments->running_pct);
		}
		free(series->figures[s]);
	}
	free(series->figures);
	results->runs = series->runs;
	results->elapsed_ns = moments_mean(&series->elapsed);
	results->elapsed_stddev_ns = moments_deviation(&series->elapsed);
	results->user_ns = moments_mean(&series->user);
	results->system_ns = moments_mean(&series->system);
}

/* A run that was interrupted is cut short, and counts only if there is no other. The status is the
 * last that was not 0. */
bool repeat_runs(struct pcount *self, struct error *error)
{
	struct series series = { 0 };
	int status = 0;
	bool ok = true;

	for (int64_t i = self->warmups > 0 ? -self->warmups : 0;
	     ok && i < self->runs && !self->interrupted; i++) {
		struct results run = { 0 };

		ok = run_once(self, self->cli.command, i == self->runs - 1, &run, error);
		status = self->status ? self->status : status;
		if (ok && !series.runs && (i >= 0 || self->interrupted))
			begin(&series, &run);
		else if (ok && i >= 0 && !self->interrupted)
			add_run(&series, &run);
		results_free(&run);
		if (series.runs && target_has_ended(&self->target))
			break;
	}
	self->status = status;
	if (series.runs) {
		take_means(&series);
		report_results(self, &series.first);
	}
	results_free(&series.first);
	return ok;
}
