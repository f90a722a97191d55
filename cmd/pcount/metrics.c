/* The figures that follow from others. Their units are worded as perf's are. */
#include <math.h>

#include "results.h"

struct generic {
	uint32_t type;
	uint64_t config;
};

#define HARDWARE(what)                                                                             \
	{                                                                                          \
		PERF_TYPE_HARDWARE, PERF_COUNT_HW_##what                                           \
	}
#define LOADS(cache, outcome)                                                                      \
	{                                                                                          \
		PERF_TYPE_HW_CACHE, PERF_COUNT_HW_CACHE_##cache | (outcome) << 16                  \
	}

static const struct {
	struct generic part, whole;
	double times;
	const char *unit;
	const char *inverse_unit;
} ratios[] = {
	{ .part = HARDWARE(INSTRUCTIONS),
	  .whole = HARDWARE(CPU_CYCLES),
	  .times = 1,
	  .unit = "insn per cycle",
	  .inverse_unit = "cycles per insn" },
	{ .part = HARDWARE(BRANCH_MISSES),
	  .whole = HARDWARE(BRANCH_INSTRUCTIONS),
	  .times = 100,
	  .unit = "% of all branches" },
	{ .part = HARDWARE(CACHE_MISSES),
	  .whole = HARDWARE(CACHE_REFERENCES),
	  .times = 100,
	  .unit = "% of all cache refs" },
	{ .part = HARDWARE(STALLED_CYCLES_FRONTEND),
	  .whole = HARDWARE(CPU_CYCLES),
	  .times = 100,
	  .unit = "% frontend cycles idle" },
	{ .part = HARDWARE(STALLED_CYCLES_BACKEND),
	  .whole = HARDWARE(CPU_CYCLES),
	  .times = 100,
	  .unit = "% backend cycles idle" },
	{ .part = LOADS(L1D, 1),
	  .whole = LOADS(L1D, 0),
	  .times = 100,
	  .unit = "% of all L1-dcache accesses" },
	{ .part = LOADS(L1I, 1),
	  .whole = LOADS(L1I, 0),
	  .times = 100,
	  .unit = "% of all L1-icache accesses" },
	{ .part = LOADS(LL, 1),
	  .whole = LOADS(LL, 0),
	  .times = 100,
	  .unit = "% of all LL-cache accesses" },
	{ .part = LOADS(DTLB, 1),
	  .whole = LOADS(DTLB, 0),
	  .times = 100,
	  .unit = "% of all dTLB cache accesses" },
	{ .part = LOADS(ITLB, 1),
	  .whole = LOADS(ITLB, 0),
	  .times = 100,
	  .unit = "% of all iTLB cache accesses" },
};

static bool is(const struct figure *figure, struct generic generic)
{
	return figure->event && figure->status == COUNTED &&
	       event_is(figure->event, generic.type, generic.config);
}

static bool is_clock(const struct figure *figure)
{
	return figure->event && figure->status == COUNTED &&
	       event_is_cpu_time(figure->event->generic_type, figure->event->generic_config);
}

/* A bit for each mode of the CPU that the figure leaves out. */
static unsigned exclusions(const struct figure *figure)
{
	const struct perf_event_attr *attr = &figure->event->parts.items[0].attr;

	return attr->exclude_user | (attr->exclude_kernel || figure->user_only) << 1 |
	       attr->exclude_guest << 2 | attr->exclude_host << 3;
}

static bool same_cores(const struct event *a, const struct event *b)
{
	return a->one_kind == b->one_kind &&
	       (!a->one_kind || a->parts.items[0].pmu == b->parts.items[0].pmu);
}

/* One in its own group is best, since the two were counted at the same moments. */
static const struct figure *find_whole(const struct sheet *sheet, const struct figure *part,
				       struct generic generic)
{
	const struct figure *found = NULL;

	LIST_EACH(figure, &sheet->figures)
		if (is(figure, generic) && exclusions(figure) == exclusions(part) &&
		    same_cores(figure->event, part->event) && figure->count > 0 &&
		    (!found || figure->event->leader == part->event->leader))
			found = figure;
	return found;
}

static bool derive_ratio(const struct sheet *sheet, struct figure *figure)
{
	for (size_t i = 0; i < ARRAY_LEN(ratios); i++) {
		const struct figure *whole = is(figure, ratios[i].part)
						     ? find_whole(sheet, figure, ratios[i].whole)
						     : NULL;

		if (!whole)
			continue;
		figure->metrics[0] =
			(struct metric){ .value = figure->count / whole->count * ratios[i].times,
					 .unit = ratios[i].unit };
		if (figure->count > 0 && ratios[i].inverse_unit)
			figure->metrics[1] = (struct metric){ .value = whole->count / figure->count,
							      .unit = ratios[i].inverse_unit };
		return true;
	}
	return false;
}

static void derive_sheet(struct sheet *sheet, double elapsed_ns)
{
	double cpu_ns = 0;

	LIST_EACH(figure, &sheet->figures)
		if (is_clock(figure) && cpu_ns == 0)
			cpu_ns = figure->count * 1e6;
	LIST_EACH(figure, &sheet->figures) {
		struct metric *metric = &figure->metrics[0];

		if (!figure->event || figure->status != COUNTED || derive_ratio(sheet, figure))
			continue;
		if (is_clock(figure))
			*metric = (struct metric){ .value = figure->count * 1e6 / elapsed_ns,
						   .unit = "CPUs utilized" };
		else if (cpu_ns > 0 && !figure->event->one_kind &&
			 is(figure, (struct generic)HARDWARE(CPU_CYCLES)))
			*metric = (struct metric){ .value = figure->count / cpu_ns, .unit = "GHz" };
		else if (cpu_ns > 0 && !figure->unit)
			*metric = (struct metric){ .value = figure->count / cpu_ns * 1e9,
						   .unit = "/sec" };
		if (!isfinite(metric->value))
			metric->unit = NULL;
	}
}

void results_derive(struct results *results)
{
	LIST_EACH(sheet, &results->sheets)
		derive_sheet(sheet, results->elapsed_ns);
}

struct metric metric_scaled(struct metric metric)
{
	static const char *const rates[] = { "/sec", "K/sec", "M/sec", "G/sec" };

	if (metric.unit[0] != '/')
		return metric;
	for (size_t i = 1; i < ARRAY_LEN(rates) && metric.value >= 1000; i++)
		metric = (struct metric){ .value = metric.value / 1000, .unit = rates[i] };
	return metric;
}
