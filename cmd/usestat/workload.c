/* --workload: what kind of load this is, and whose. */
#include <stdlib.h>

#include "base/intern.h"
#include "figure/cpu.h"
#include "figure/system.h"
#include "usestat.h"

#define TOP_COUNT 5

struct row {
	const char *figure, *subject, *unit;
	double value;
};

static const struct column columns[] = {
	COLUMNS_TIME_AND_INTERVAL,
	COLUMN("figure", "FIGURE", 28, COLUMN_TEXT, "", "which figure",
	       COLUMN_STRING(struct row, figure), .flags = COLUMN_LEFT | COLUMN_IDENTITY),
	COLUMN("value", "VALUE", 10, COLUMN_LEVEL, "", "its value",
	       COLUMN_NUMBER(struct row, value), .flags = COLUMN_EXACT),
	COLUMN("unit", "UNIT", 10, COLUMN_TEXT, "", "the unit of the value",
	       COLUMN_STRING(struct row, unit), .flags = COLUMN_LEFT),
	COLUMN("subject", "OF", 0, COLUMN_TEXT, "", "the command, user or model that it is about",
	       COLUMN_STRING(struct row, subject),
	       .flags = COLUMN_LEFT | COLUMN_LAST | COLUMN_IDENTITY),
	{ 0 },
};

static void put(struct table *table, const char *figure, double value, const char *unit,
		const char *subject)
{
	table_row(table, &(struct row){ .figure = figure,
					.subject = subject ? subject : "all",
					.unit = unit,
					.value = value });
}

static double sum_of_processes(const struct delta *delta, int field)
{
	double sum = NAN;

	ITEM_EACH(process, delta, SECTION_PROCESS)
		sum = sum_known(sum, item_rate(&process, field));
	return sum;
}

static void put_cpu_time(struct table *table, const struct delta *delta)
{
	const struct section *cpus = &delta->sections[SECTION_CPU];
	struct cpu_time time = cpu_time_of_all(delta);
	double user = cpu_time_pct(&time, SHARES_USER | SHARES_GUEST),
	       system = cpu_time_pct(&time, SHARE(SHARE_SYSTEM));
	double busiest = NAN;

	for (size_t row = 0; row < cpus->rows; row++) {
		struct cpu_time one = cpu_time_of(delta, row);

		busiest = greater_known(busiest, cpu_time_pct(&one, SHARES_BUSY));
	}
	put(table, "user_pct", user, "%", NULL);
	put(table, "system_pct", system, "%", NULL);
	put(table, "user_to_system", user / system, "ratio", NULL);
	put(table, "interrupt_pct", cpu_time_pct(&time, SHARE(SHARE_IRQ) | SHARE(SHARE_SOFTIRQ)),
	    "%", NULL);
	put(table, "busy_cpus", cpu_time_pct(&time, SHARES_BUSY) / 100 * (double)cpus->rows, "CPUs",
	    NULL);
	put(table, "busiest_cpu_pct", busiest, "%", NULL);
	put(table, "runnable", delta_system_value(delta, SECTION_LOAD, LOAD_RUNNABLE), "tasks",
	    NULL);
}

static bool is_kernel_thread(const struct item *process, const void *wanted)
{
	return (item_value(process, TASK_KERNEL) > 0) == *(const bool *)wanted;
}

static void put_top(struct table *table, const struct delta *delta, const char *figure, int field,
		    bool kernel)
{
	struct culprits top = culprits_rank(delta, field,
					    (struct suspects){ .blame = BLAME_OWN_CPU,
							       .filter = is_kernel_thread,
							       .context = &kernel });

	for (size_t i = 0; i < top.list.count && i < TOP_COUNT; i++)
		put(table, figure, top.list.items[i].weight, "% of a CPU",
		    top.list.items[i].name->string);
	culprits_free(&top);
}

/* How many distinct values there are of the field, within each value of `outer`. */
static double count_places(const struct section *topology, int outer, int field)
{
	struct intern places = { 0 };

	for (size_t row = 0; row < topology->rows; row++) {
		int64_t place[] = { section_get(topology, row, outer),
				    section_get(topology, row, field) };

		if (place[1] != GAP)
			intern_add(&places, place, sizeof(place));
	}

	double count = places.keys.count ? (double)places.keys.count : NAN;

	intern_free(&places);
	return count;
}

static void put_machine(struct table *table, const struct delta *delta)
{
	const struct section *topology = &delta->sections[SECTION_TOPOLOGY];

	put(table, "cpus", delta_system_value(delta, SECTION_SYSTEM, SYSTEM_CPUS), "CPUs",
	    section_string(&delta->sections[SECTION_HARDWARE], 0, HARDWARE_CPU_MODEL));
	put(table, "usable_cpus", cpu_usable(delta), "CPUs", NULL);
	put(table, "cores", count_places(topology, TOPOLOGY_SOCKET, TOPOLOGY_CORE), "cores", NULL);
	put(table, "sockets", count_places(topology, TOPOLOGY_SOCKET, TOPOLOGY_SOCKET), "sockets",
	    NULL);
	put(table, "numa_nodes", count_places(topology, TOPOLOGY_NODE, TOPOLOGY_NODE), "nodes",
	    NULL);
}

static void put_workload(struct table *table, const struct report_input *input)
{
	const struct usestat *self = input->options;
	const struct delta *delta = input->delta;

	put(table, "load1", system_load(delta, LOAD_1), "tasks", NULL);
	put(table, "load5", system_load(delta, LOAD_5), "tasks", NULL);
	put(table, "load15", system_load(delta, LOAD_15), "tasks", NULL);
	put_cpu_time(table, delta);
	put(table, "syscalls_per_s", input->average ? self->mean_calls_per_s : self->calls_per_s,
	    "1/s", NULL);
	put(table, "voluntary_switches_per_s", sum_of_processes(delta, TASK_VOLUNTARY), "1/s",
	    NULL);
	put(table, "involuntary_switches_per_s", sum_of_processes(delta, TASK_INVOLUNTARY), "1/s",
	    NULL);
	put(table, "interrupts_per_s", delta_system_rate(delta, SECTION_SYSTEM, SYSTEM_INTERRUPTS),
	    "1/s", NULL);
	put(table, "forks_per_s", delta_system_rate(delta, SECTION_SYSTEM, SYSTEM_FORKS), "1/s",
	    NULL);
	put_top(table, delta, "top_application", TASK_NAME, false);
	put_top(table, delta, "top_user", TASK_USER_NAME, false);
	put_top(table, delta, "top_kernel_thread", TASK_NAME, true);
	put_machine(table, delta);
}

const struct report workload_report = {
	.name = "workload",
	.columns = columns,
	.text_defaults = "figure,value,unit,subject",
	.machine_defaults = "time,interval_s,figure,subject,value,unit",
	.rows = put_workload,
	.section = SECTION_SYSTEM,
	.needs.sections = NEED(SECTION_CPU) | NEED(SECTION_LOAD) | NEED(SECTION_CAPACITY) |
			  NEED(SECTION_HARDWARE) | NEED(SECTION_PROCESS) | NEED(SECTION_TOPOLOGY),
	.needs.details = DETAIL_TASK_USER_NAME | DETAIL_TASK_SWITCHES,
};
