#include "strip.h"

#include "codes.h"

/* Commands and links come and go. Past so many, those that no column has kept are forgotten. */
#define MOST_SERIES 4096

static void trace_add(struct trace *trace, size_t column, double mean, double peak)
{
	uint64_t mean_code = code_of_figure(fmin(mean, peak));

	code_put_step(&trace->columns, &trace->last_column, column);
	code_put_step(&trace->means, &trace->last_mean, mean_code);
	buf_varint(&trace->excesses, code_of_figure(peak) - mean_code);
	trace->has_risen |= peak > 0;
	trace->count++;
}

static void trace_put(struct buf *out, const struct trace *trace)
{
	buf_varint(out, trace->count);
	buf_add(out, trace->columns.data, trace->columns.length);
	buf_add(out, trace->means.data, trace->means.length);
	buf_add(out, trace->excesses.data, trace->excesses.length);
}

static void trace_free(struct trace *trace)
{
	buf_free(&trace->columns);
	buf_free(&trace->means);
	buf_free(&trace->excesses);
}

static void keep(struct strip *strip, uint32_t series)
{
	const struct gauge *gauge = &strip->gauges.items[series];
	size_t number = intern_string(&strip->names, intern_key(&strip->chart.names, series));
	double seconds = strip->chart.type->kind == CHART_TOP ? strip->seconds : gauge->seconds;

	if (number == strip->traces.count)
		LIST_ADD(&strip->traces)->apart = strip->chart.series.items[series].apart;
	/* Dividing the area of a single interval may not quite give its figure back. */
	trace_add(&strip->traces.items[number], strip->column,
		  gauge->area == gauge->peak * seconds ? gauge->peak : gauge->area / seconds,
		  gauge->peak);
}

/* Moves the highest of the touched series from that place on to that place. */
static void bring_forward(struct strip *strip, size_t place)
{
	uint32_t *series = strip->touched.items;

	for (size_t i = place + 1; i < strip->touched.count; i++)
		if (strip->gauges.items[series[i]].peak > strip->gauges.items[series[place]].peak)
			SWAP(series[i], series[place]);
}

static void end_column(struct strip *strip)
{
	bool is_top = strip->chart.type->kind == CHART_TOP;

	if (strip->seconds > 0)
		trace_add(&strip->covered, strip->column, 0, 0);
	for (size_t i = 0; i < strip->touched.count && !(is_top && i == STRIP_MOST_IN_A_COLUMN);
	     i++) {
		if (is_top)
			bring_forward(strip, i);
		keep(strip, strip->touched.items[i]);
	}
	LIST_EACH(series, &strip->touched)
		strip->gauges.items[*series] = (struct gauge){ 0 };
	strip->touched.count = 0;
	strip->seconds = 0;
}

static void spread(struct strip *strip, size_t column, double seconds)
{
	if (column != strip->column)
		end_column(strip);
	strip->column = column;
	strip->seconds += seconds;
	while (strip->gauges.count < strip->chart.series.count)
		(void)LIST_ADD(&strip->gauges);
	LIST_EACH(series, &strip->chart.fed) {
		struct gauge *gauge = &strip->gauges.items[*series];
		double figure = strip->chart.series.items[*series].pending;

		if (gauge->seconds == 0)
			*LIST_ADD(&strip->touched) = (uint32_t)*series;
		gauge->area += figure * seconds;
		gauge->seconds += seconds;
		gauge->peak = fmax(gauge->peak, figure);
	}
}

void strip_add(struct strip *strip, const struct timeline *timeline, const struct delta *delta)
{
	int64_t end_ns = delta->end.wall_ns, start_ns = end_ns - delta->covered_ns;

	if (strip->chart.series.count > MOST_SERIES &&
	    timeline_find(timeline, end_ns - delta->covered_ns / 2) != strip->column) {
		end_column(strip);
		chart_free(&strip->chart);
		chart_init(&strip->chart, strip->chart.type);
	}
	if (!chart_feed(&strip->chart, delta))
		return;
	for (size_t column = timeline_find(timeline, start_ns);
	     column < timeline_pieces(timeline) && timeline->edges.items[column] < end_ns;
	     column++) {
		int64_t shared_ns = timeline_shared_ns(timeline, column, start_ns, end_ns);

		if (shared_ns)
			spread(strip, column, clock_seconds(shared_ns));
	}
	chart_end_interval(&strip->chart);
}

static bool is_shown(const struct strip *strip, const struct trace *trace)
{
	return trace->has_risen || !strip->chart.type->page_only;
}

void strip_pack(struct strip *strip, struct pack *pack, struct aliases *aliases)
{
	static const char *const kinds[] = { [CHART_STACK] = "stack",
					     [CHART_LINES] = "lines",
					     [CHART_HEAT] = "heat",
					     [CHART_TOP] = "top" };
	const struct chart_type *type = strip->chart.type;
	bool has_any = false;

	end_column(strip);
	LIST_EACH(trace, &strip->traces)
		has_any |= is_shown(strip, trace);
	if (!has_any)
		return;
	pack_open(pack, NULL, '{');
	pack_text(pack, "name", type->name);
	pack_text(pack, "title", type->title);
	pack_text(pack, "unit", type->unit);
	pack_text(pack, "kind", kinds[type->kind]);
	pack_integer(pack, "fullScale", (int64_t)type->full_scale);
	trace_put(&pack->numbers, &strip->covered);
	pack_open(pack, "series", '[');
	LIST_EACH(trace, &strip->traces) {
		if (!is_shown(strip, trace))
			continue;
		pack_open(pack, NULL, '{');
		pack_text(
			pack, "name",
			alias_of(aliases, type->names,
				 intern_key(&strip->names, (size_t)(trace - strip->traces.items))));
		pack_integer(pack, "apart", trace->apart);
		pack_close(pack, '}');
		trace_put(&pack->numbers, trace);
	}
	pack_close(pack, ']');
	pack_close(pack, '}');
}

void strip_free(struct strip *strip)
{
	LIST_EACH(trace, &strip->traces)
		trace_free(trace);
	trace_free(&strip->covered);
	chart_free(&strip->chart);
	intern_free(&strip->names);
	free(strip->traces.items);
	free(strip->gauges.items);
	free(strip->touched.items);
}
