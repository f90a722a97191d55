/* --timechart: a lane for each CPU, and one for each of the threads that waited most. A column of a
 * lane is filled by the shares of its time, so the picture's size does not follow the switches. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

#include "base/clock.h"
#include "draw/svg.h"
#include "trace.h"

#define WIDTH 1340
#define LEFT 210
#define PLOT 1000
#define LANE 20
#define PITCH 24
#define MAX_WAITERS 25
#define MAX_CPU_LANES 1024
#define MAX_CELLS 16000
#define WAITING_COLOR 1
#define OTHER_COLOR 6

static const int command_colors[] = { 0, 2, 4, 5, 3, 7 };

struct cell_shares {
	float shares[SVG_COLORS];
	float longest; /* the largest share of one slice, and whose it is */
	uint32_t task;
};

struct chart {
	struct trace *trace;
	int64_t start_ns, end_ns;
	size_t columns, cpu_lanes, lanes;
	struct cell_shares *cells;
	uint32_t *lane_of_cpu, *lane_of_task; /* plus 1 */
	unsigned char *color_of_task;
	uint32_t waiters[MAX_WAITERS];
	const char *commands[ARRAY_LEN(command_colors)];
	struct buf body;
	double y;
};

/* The commands that ran most get colours of their own. */
static void choose_colors(struct chart *chart)
{
	struct trace *trace = chart->trace;
	struct intern names = { 0 };
	double *run_ns = mem_alloc(trace->tasks.count, sizeof(*run_ns));

	LIST_EACH(task, &trace->tasks)
		run_ns[intern_string(&names, task->name)] += task->all_run_ns;
	memset(chart->color_of_task, OTHER_COLOR, trace->tasks.count);
	for (size_t rank = 0; rank < ARRAY_LEN(command_colors); rank++) {
		size_t most = 0;

		for (size_t i = 1; i < names.keys.count; i++)
			most = run_ns[i] > run_ns[most] ? i : most;
		LIST_EACH(task, &trace->tasks) {
			if (run_ns[most] > 0 && intern_string(&names, task->name) == most) {
				chart->color_of_task[task - trace->tasks.items] =
					(unsigned char)command_colors[rank];
				chart->commands[rank] = task->name;
			}
		}
		run_ns[most] = 0;
	}
	intern_free(&names);
	free(run_ns);
}

static void choose_lanes(struct chart *chart)
{
	struct trace *trace = chart->trace;
	const struct idset *chosen = &trace->self->filter.cpus;

	for (size_t cpu = 0; cpu < trace->cpus.count && chart->lanes < MAX_CPU_LANES; cpu++)
		if (trace->cpus.items[cpu].seen &&
		    (!chosen->word_count || idset_has(chosen, (int64_t)cpu)))
			chart->lane_of_cpu[cpu] = (uint32_t)++chart->lanes;
	chart->cpu_lanes = chart->lanes;
	for (size_t rank = 0; rank < MAX_WAITERS; rank++) {
		uint32_t most = NO_TASK;

		for (uint32_t i = 1; i < trace->tasks.count; i++)
			if (!chart->lane_of_task[i] &&
			    trace->tasks.items[i].all_wait_ns >
				    trace->tasks.items[most].all_wait_ns &&
			    trace_is_chosen(trace, &trace->tasks.items[i]))
				most = i;
		if (most == NO_TASK)
			break;
		chart->waiters[rank] = most;
		chart->lane_of_task[most] = (uint32_t)++chart->lanes;
	}
	chart->columns = MAX(MIN(PLOT, MAX_CELLS / MAX(chart->cpu_lanes, 1)), 100);
}

static void fill(struct chart *chart, uint32_t lane, const struct slice *slice)
{
	double scale = (double)chart->columns / (double)(chart->end_ns - chart->start_ns);
	double from = (double)(slice->start_ns - chart->start_ns) * scale,
	       to = (double)(slice->end_ns - chart->start_ns) * scale;

	for (size_t column = (size_t)from; lane && column < chart->columns && (double)column < to;
	     column++) {
		struct cell_shares *cell = &chart->cells[(lane - 1) * chart->columns + column];
		float share = (float)(fmin(to, (double)column + 1) - fmax(from, (double)column));

		cell->shares[slice->state == TASK_WAITING ? WAITING_COLOR
							  : chart->color_of_task[slice->task]] +=
			share;
		if (share > cell->longest) {
			cell->longest = share;
			cell->task = slice->task;
		}
	}
}

static void take_slices(void *context, const void *bytes, size_t length)
{
	struct chart *chart = context;

	for (const struct slice *slice = bytes; length; slice++, length -= sizeof(*slice)) {
		fill(chart, chart->lane_of_task[slice->task], slice);
		if (slice->state == TASK_RUNNING)
			fill(chart, chart->lane_of_cpu[slice->cpu], slice);
	}
}

/* In pixels, up to and with that colour. Whatever happened at all gets one. */
static int height_through(const struct cell_shares *cell, int last)
{
	double share = 0;

	for (int color = 0; color <= last; color++)
		share += cell->shares[color];
	return (int)MIN(ceil(share * LANE - 1e-4), LANE);
}

static double x_of(const struct chart *chart, size_t column)
{
	return LEFT + (double)column * PLOT / (double)chart->columns;
}

static void put_color(struct chart *chart, const struct cell_shares *cells, int color)
{
	size_t before = chart->body.length;
	bool any = false;

	buf_printf(&chart->body, "<path shape-rendering=\"crispEdges\" class=\"f%d\" d=\"", color);
	for (size_t from = 0, to; from < chart->columns; from = to) {
		int low = height_through(&cells[from], color - 1),
		    high = height_through(&cells[from], color);

		for (to = from + 1; to < chart->columns &&
				    height_through(&cells[to], color - 1) == low &&
				    height_through(&cells[to], color) == high;)
			to++;
		if (high > low)
			buf_printf(&chart->body, "M%g %gH%gv-%dH%gz", x_of(chart, from),
				   chart->y + LANE - low, x_of(chart, to), high - low,
				   x_of(chart, from));
		any |= high > low;
	}
	buf_puts(&chart->body, "\"/>\n");
	chart->body.length = any ? chart->body.length : before;
}

static double seconds_at(const struct chart *chart, size_t column)
{
	return clock_seconds(chart->start_ns) + clock_seconds(chart->end_ns - chart->start_ns) *
							(double)column / (double)chart->columns;
}

static void put_tips(struct chart *chart, const struct cell_shares *cells)
{
	for (size_t from = 0, to; from < chart->columns; from = to) {
		const struct task *task = &chart->trace->tasks.items[cells[from].task];

		for (to = from + 1; to < chart->columns && cells[to].task == cells[from].task;)
			to++;
		if (cells[from].task == NO_TASK)
			continue;

		char *tip = mem_format("%s %" PRId64 "\n%.6f to %.6f s", task->name,
				       task->tid > 0 ? task->tid : task->traced_id,
				       seconds_at(chart, from), seconds_at(chart, to));

		svg_put_box(&chart->body,
			    (struct svg_box){ .x = x_of(chart, from),
					      .y = chart->y,
					      .width = x_of(chart, to) - x_of(chart, from),
					      .height = LANE },
			    "hot", tip);
		free(tip);
	}
}

/* Takes over the two texts. */
static void put_lane(struct chart *chart, size_t lane, char *label, char *figure)
{
	const struct cell_shares *cells = &chart->cells[lane * chart->columns];

	svg_put_text(&chart->body, LEFT - 8, chart->y + 14, "end", label, 28);
	svg_put_box(&chart->body,
		    (struct svg_box){ .x = LEFT, .y = chart->y, .width = PLOT, .height = LANE },
		    "shade", NULL);
	for (int color = 0; color < SVG_COLORS; color++)
		put_color(chart, cells, color);
	put_tips(chart, cells);
	svg_put_text(&chart->body, WIDTH - 16, chart->y + 14, "end dim", figure, 0);
	chart->y += PITCH;
	free(label);
	free(figure);
}

static void put_axis(struct chart *chart, const char *heading, const char *figures)
{
	double length_ms = (double)(chart->end_ns - chart->start_ns) / 1e6,
	       step = pow(10, floor(log10(length_ms / 5)));

	step *= length_ms / step > 25 ? 5 : length_ms / step > 10 ? 2 : 1;
	svg_put_text(&chart->body, 16, chart->y += 24, "bold", heading, 0);
	svg_put_text(&chart->body, WIDTH - 16, chart->y, "end bold", figures, 0);
	for (int tick = 0; tick * step < length_ms * 0.98; tick++) {
		double x = LEFT + tick * step / length_ms * PLOT;
		char *label = step >= 1000 ? mem_format("+%g s", tick * step / 1000)
					   : mem_format("+%g ms", tick * step);

		svg_put_line(&chart->body, x, chart->y - 10, x, chart->y + 8, "grid");
		svg_put_text(&chart->body, x + 3, chart->y, "dim", label, 0);
		free(label);
	}
	chart->y += 8;
}

static void put_key(struct chart *chart, double *x, int color, const char *name)
{
	char fill_class[] = { 'f', (char)('0' + color), '\0' };

	svg_put_box(&chart->body,
		    (struct svg_box){ .x = *x, .y = chart->y - 10, .width = 12, .height = 12 },
		    fill_class, NULL);
	svg_put_text(&chart->body, *x + 17, chart->y, "", name, 18);
	*x += 40 + 7 * (double)MIN(strlen(name), 18);
}

static void put_body(struct chart *chart)
{
	const struct trace *trace = chart->trace;
	char *title = mem_format("What ran and who waited, from %.6f to %.6f s",
				 seconds_at(chart, 0), seconds_at(chart, chart->columns));
	double x = 16;

	svg_put_text(&chart->body, x, 30, "big", title, 0);
	free(title);
	chart->y = 58;
	for (size_t rank = 0; rank < ARRAY_LEN(command_colors) && chart->commands[rank]; rank++)
		put_key(chart, &x, command_colors[rank], chart->commands[rank]);
	put_key(chart, &x, OTHER_COLOR, "others");
	put_key(chart, &x, WAITING_COLOR, "waiting for a CPU");
	chart->y += 8;
	put_axis(chart, "CPUs", "busy");
	for (size_t cpu = 0; cpu < trace->cpus.count; cpu++) {
		size_t lane = chart->lane_of_cpu[cpu];
		double busy = 0;

		for (size_t i = 0; lane && i < chart->columns * SVG_COLORS; i++)
			busy += chart->cells[(lane - 1) * chart->columns + i / SVG_COLORS]
					.shares[i % SVG_COLORS];
		if (lane)
			put_lane(chart, lane - 1, mem_format("CPU %zu", cpu),
				 mem_format("%.1f%%", busy / (double)chart->columns * 100));
	}
	if (chart->lanes > chart->cpu_lanes)
		put_axis(chart, "Threads that waited most", "waited");
	for (size_t lane = chart->cpu_lanes; lane < chart->lanes; lane++) {
		const struct task *task =
			&trace->tasks.items[chart->waiters[lane - chart->cpu_lanes]];

		put_lane(chart, lane, mem_format("%s %" PRId64, task->name, task->tid),
			 mem_format("%.3f ms", task->all_wait_ns / 1e6));
	}
}

bool timechart_write(struct trace *trace, int64_t start_ns, int64_t end_ns, struct error *error)
{
	const char *path = trace->self->timechart;
	struct chart chart = { .trace = trace,
			       .start_ns = start_ns,
			       .end_ns = MAX(end_ns, start_ns + 1),
			       .lane_of_cpu = mem_alloc(trace->cpus.count, sizeof(uint32_t)),
			       .lane_of_task = mem_alloc(trace->tasks.count, sizeof(uint32_t)),
			       .color_of_task = mem_alloc(trace->tasks.count, 1) };
	struct svg_page page = { .title = "What ran and who waited", .width = WIDTH };
	struct output output;

	choose_colors(&chart);
	choose_lanes(&chart);
	chart.cells = mem_alloc(chart.lanes * chart.columns, sizeof(*chart.cells));

	bool ok = svg_page_for(&page, path, error) &&
		  spool_read(&trace->slices, 0, take_slices, &chart, error) &&
		  output_open(&output, path, OUTPUT_WHOLE, error);

	if (ok) {
		put_body(&chart);
		page.height = (int)chart.y + 16;
		svg_put_page(&output.buf, &page, &chart.body);
		ok = output_close(&output, true, error);
	}
	buf_free(&chart.body);
	free(chart.cells);
	free(chart.lane_of_cpu);
	free(chart.lane_of_task);
	free(chart.color_of_task);
	return ok;
}
