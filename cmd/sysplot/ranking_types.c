/* The page's tables, and the rows that each takes from an interval. */
#include "figure/task.h"
#include "ranking.h"
#include "report/devices.h"
#include "report/waits.h"

/* Processes are so many that their figures are taken directly, and not through a table. */
static void feed_processes(struct ranking *ranking, const struct delta *delta)
{
	ITEM_EACH(process, delta, SECTION_PROCESS) {
		struct ranking_row row = {
			.pid = section_get(process.section, process.row, TASK_PID),
			.labels = { item_string(&process, TASK_NAME) },
			.figures = { task_cpu_pct(&process), task_unseen_pct(&process),
				     item_value(&process, TASK_RSS_KIB),
				     item_get_kib_rate(&process, TASK_READ_BYTES).number,
				     item_get_kib_rate(&process, TASK_WRITE_BYTES).number },
		};

		ranking_add_row(ranking, &row);
	}
}

/* The survey's columns are the labels and then the measures. */
static void take_cells(void *context, const struct table_cells *cells)
{
	struct ranking *ranking = context;
	struct ranking_row row = { 0 };
	size_t labels = 0;

	for (size_t i = 0; i < ranking->table.columns.count; i++)
		if (ranking->table.columns.items[i].type == COLUMN_TEXT)
			row.labels[labels++] = cells->cells[i].text;
		else
			row.figures[i - labels] = cells->cells[i].number;
	ranking_add_row(ranking, &row);
}

static void feed_survey(struct ranking *ranking, const struct delta *delta)
{
	survey_take(&ranking->type->survey, &ranking->table, delta, take_cells, ranking);
}

static const struct wait_view waits = { .by = WAITS_BY(COMMAND) | WAITS_BY(STATE) | WAITS_BY(CALL) |
					      WAITS_BY(OBJECT),
					.states = ~(1U << STATE_RUNNING) };

#define LABEL(heading_, names_)                                                                    \
	{                                                                                          \
		.heading = (heading_), .names = (names_)                                           \
	}
#define MEAN(heading_)                                                                             \
	{                                                                                          \
		.heading = (heading_)                                                              \
	}
#define PEAK(heading_)                                                                             \
	{                                                                                          \
		.heading = (heading_), .is_peak = true                                             \
	}

const struct ranking_type ranking_types[] = {
	{ .name = "processes",
	  .title = "Top processes",
	  .section = SECTION_PROCESS,
	  .labels = { LABEL("Command", ALIAS_PROCESS) },
	  .measures = { MEAN("CPU %"), MEAN("Ended children, CPU %"), PEAK("Peak KiB"),
			MEAN("Read KiB/s"), MEAN("Written KiB/s") },
	  .feed = feed_processes },
	{ .name = "cgroups",
	  .title = "Top cgroups",
	  .section = SECTION_CGROUP,
	  .labels = { LABEL("Cgroup", ALIAS_CGROUP), LABEL("Name", ALIAS_CONTAINER) },
	  .measures = { MEAN("CPU %"), MEAN("Throttled ms/s"), PEAK("Peak KiB"), MEAN("Read KiB/s"),
			MEAN("Written KiB/s") },
	  .feed = feed_survey,
	  .survey = { .report = &cgroup_report,
		      .columns =
			      "cgroup,cgroup_name,cpu_pct,throttled_ms_per_s,memory_kib,read_kib_per_s,write_kib_per_s" } },
	{ .name = "waits",
	  .title = "Top waits",
	  .section = SECTION_WAIT,
	  .labels = { LABEL("Command", ALIAS_PROCESS), LABEL("State", ALIAS_NONE),
		      LABEL("Call", ALIAS_NONE), LABEL("Object", ALIAS_OBJECT) },
	  .measures = { MEAN("Threads"), MEAN("Waits/s"), PEAK("Longest ms") },
	  .feed = feed_survey,
	  .survey = { .report = &wait_report,
		      .columns = "command,state,call,object,threads,waits_per_s,max_ms",
		      .options = &waits } },
	{ 0 },
};
