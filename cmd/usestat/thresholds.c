#include "thresholds.h"

#include <stdlib.h>

#include "base/parse.h"
#include "base/strings.h"

struct threshold {
	const char *name;
	double value;
	const char *meaning;
};

static const struct threshold thresholds[THRESHOLD_COUNT] = {
	[CPU_BUSY_PCT] = { "cpu_busy_pct", 80, "the usable CPUs are busy" },
	[CPU_RUNNABLE] = { "cpu_runnable", 1.5,
			   "busy CPUs are saturated: runnable tasks for each" },
	[CPU_PRESSURE_PCT] = { "cpu_pressure_pct", 25,
			       "busy CPUs are saturated: time with a task stalled" },
	[CPU_STEAL_PCT] = { "cpu_steal_pct", 10, "the hypervisor's CPUs are saturated" },
	[CPU_HOT_PCT] = { "cpu_hot_pct", 90, "one CPU or thread is busy by itself" },
	[MEMORY_BUSY_PCT] = { "memory_busy_pct", 90,
			      "memory is busy: the share that is not available" },
	[MEMORY_PRESSURE_PCT] = { "memory_pressure_pct", 10,
				  "memory is saturated: time with a task stalled" },
	[SWAP_KIB_PER_S] = { "swap_kib_per_s", 1024, "memory is saturated: swapped in and out" },
	[RECLAIM_PAGES_PER_S] = { "reclaim_pages_per_s", 2500,
				  "memory is busy: scanned by tasks that wanted some" },
	[DISK_BUSY_PCT] = { "disk_busy_pct", 60, "a disk is busy" },
	[DISK_SATURATED_PCT] = { "disk_saturated_pct", 90,
				 "a disk is saturated, given one of the next two" },
	[DISK_QUEUE] = { "disk_queue", 1.5, "requests queued or in service" },
	[IO_PRESSURE_PCT] = { "io_pressure_pct", 25, "time with a task stalled on I/O" },
	[LINK_BUSY_PCT] = { "link_busy_pct", 70, "a link is busy" },
	[LINK_SATURATED_PCT] = { "link_saturated_pct", 90, "a link is saturated" },
	[LINK_DROPS_PER_S] = { "link_drops_per_s", 2,
			       "drops or retransmits count from this rate on" },
	[LINK_DROPS_PCT] = { "link_drops_pct", 0.1,
			     "a link is saturated: the share of packets dropped" },
	[RETRANSMIT_PCT] = { "retransmit_pct", 5, "TCP is busy: the share of segments sent again" },
	[FULL_BUSY_PCT] = { "full_busy_pct", 90, "space, inodes, tasks or descriptors are busy" },
	[FULL_SATURATED_PCT] = { "full_saturated_pct", 99, "they are saturated" },
	[THROTTLED_PCT] = { "throttled_pct", 25,
			    "a cgroup is saturated: its periods throttled; any is busy" },
};

void thresholds_reset(double values[THRESHOLD_COUNT])
{
	for (int i = 0; i < THRESHOLD_COUNT; i++)
		values[i] = thresholds[i].value;
}

static bool set_one(double values[THRESHOLD_COUNT], char *name, struct error *error)
{
	char *equals = strchr(name, '=');
	struct nearest nearest = { .word = name };
	const char *p = equals ? equals + 1 : "";
	int64_t millionths = scan_fixed(&p, 6);

	if (millionths == GAP || (*p && strcmp(p, "%") != 0) || !equals)
		return fail_usage(error, "bad threshold '%s': expected NAME=NUMBER, 0 or more",
				  name);
	*equals = '\0';
	for (int i = 0; i < THRESHOLD_COUNT; i++) {
		if (strcmp(thresholds[i].name, name) == 0) {
			values[i] = (double)millionths / 1e6;
			return true;
		}
		nearest_offer(&nearest, thresholds[i].name);
	}
	fail_usage(error, "bad threshold '%s': there is none of that name", name);
	if (nearest.best[0])
		return fail_remedy(error, "did you mean %s? --list-thresholds shows all",
				   nearest.best);
	return fail_remedy(error, "--list-thresholds shows all");
}

bool thresholds_set(double values[THRESHOLD_COUNT], const char *list, struct error *error)
{
	string_list settings = string_list_split(list, ",");
	bool ok = true;

	LIST_EACH(setting, &settings)
		ok = ok && set_one(values, *setting, error);
	string_list_free(&settings);
	return ok;
}

bool thresholds_list(const double values[THRESHOLD_COUNT], struct output *output,
		     const struct table_style *style, struct error *error)
{
	static const struct column columns[] = {
		{ "name", "NAME", 20, COLUMN_TEXT, "", "", COLUMN_STRING(struct threshold, name),
		  .flags = COLUMN_LEFT },
		{ "value", "VALUE", 7, COLUMN_LEVEL, "", "", COLUMN_NUMBER(struct threshold, value),
		  .flags = COLUMN_EXACT },
		{ "meaning", "FROM THERE ON", 0, COLUMN_TEXT, "", "",
		  COLUMN_STRING(struct threshold, meaning), .flags = COLUMN_LEFT },
		{ 0 },
	};
	struct table table;

	table_init(&table, output, style);

	bool ok = table_choose(&table, columns, "name,value,meaning", error);

	if (ok)
		table_heading(&table);
	for (int i = 0; ok && i < THRESHOLD_COUNT; i++)
		table_row(&table, &(struct threshold){ thresholds[i].name, values[i],
						       thresholds[i].meaning });
	table_free(&table);
	return ok;
}
