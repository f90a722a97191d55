#include "check/thresholds.h"

#include "base/parse.h"
#include "base/scan.h"
#include "base/strings.h"

#define THRESHOLD(id, name_, value_, unit_, meaning_)                                              \
	[THRESHOLD_##id] = {                                                                       \
		.name = (name_), .value = (value_), .unit = (unit_), .meaning = (meaning_)         \
	}

const struct thresholds default_thresholds = { {
	THRESHOLD(CPU_BUSY_PCT, "cpu_busy_pct", 80, "% busy", "the usable CPUs are busy"),
	THRESHOLD(CPU_RUNNABLE, "cpu_runnable", 1.5, "tasks per CPU",
		  "busy CPUs are saturated: runnable tasks for each"),
	THRESHOLD(CPU_PRESSURE_PCT, "cpu_pressure_pct", 25, "% stalled",
		  "busy CPUs are saturated: time with a task stalled"),
	THRESHOLD(CPU_STEAL_PCT, "cpu_steal_pct", 10, "% stolen",
		  "the hypervisor's CPUs are saturated"),
	THRESHOLD(CPU_HOT_PCT, "cpu_hot_pct", 90, "% of one CPU",
		  "one CPU or thread is busy by itself"),
	THRESHOLD(MEMORY_BUSY_PCT, "memory_busy_pct", 90, "% used",
		  "memory is busy: the share that is not available"),
	THRESHOLD(MEMORY_PRESSURE_PCT, "memory_pressure_pct", 10, "% stalled",
		  "memory is saturated: time with a task stalled"),
	THRESHOLD(SWAP_KIB_PER_S, "swap_kib_per_s", 1024, "KiB/s swapped",
		  "memory is saturated: swapped in and out"),
	THRESHOLD(RECLAIM_PAGES_PER_S, "reclaim_pages_per_s", 2500, "pages/s",
		  "memory is busy: scanned by tasks that wanted some"),
	THRESHOLD(DISK_BUSY_PCT, "disk_busy_pct", 60, "% busy", "a disk is busy"),
	THRESHOLD(DISK_SATURATED_PCT, "disk_saturated_pct", 90, "% busy",
		  "a disk is saturated, given one of the next two"),
	THRESHOLD(DISK_QUEUE, "disk_queue", 1.5, "requests", "requests queued or in service"),
	THRESHOLD(IO_PRESSURE_PCT, "io_pressure_pct", 25, "% stalled",
		  "time with a task stalled on I/O"),
	THRESHOLD(LINK_BUSY_PCT, "link_busy_pct", 70, "% of speed", "a link is busy"),
	THRESHOLD(LINK_SATURATED_PCT, "link_saturated_pct", 90, "% of speed",
		  "a link is saturated"),
	THRESHOLD(LINK_DROPS_PER_S, "link_drops_per_s", 2, "drops/s",
		  "drops or retransmits count from this rate on"),
	THRESHOLD(LINK_DROPS_PCT, "link_drops_pct", 0.1, "% dropped",
		  "a link is saturated: the share of packets dropped"),
	THRESHOLD(RETRANSMIT_PCT, "retransmit_pct", 5, "% sent again",
		  "TCP is busy: the share of segments sent again"),
	THRESHOLD(FULL_BUSY_PCT, "full_busy_pct", 90, "% full",
		  "space, inodes, tasks or descriptors are busy"),
	THRESHOLD(FULL_SATURATED_PCT, "full_saturated_pct", 99, "% full", "they are saturated"),
	THRESHOLD(THROTTLED_PCT, "throttled_pct", 25, "% throttled",
		  "a cgroup is saturated: its periods throttled; any is busy"),
	THRESHOLD(STUCK_S, "stuck_s", 0.9, "s stuck",
		  "a process is stuck: seconds in uninterruptible sleep"),
	THRESHOLD(CPU_UNSEEN_PCT, "cpu_unseen_pct", 50, "% of one CPU",
		  "CPUs are busy with processes that end unseen; 100 is one CPU"),
	THRESHOLD(REFAULT_KIB_PER_S, "refault_kib_per_s", 4096, "KiB/s reread",
		  "memory thrashes: evicted pages that are read back"),
	THRESHOLD(DISK_FLUSH_PCT, "disk_flush_pct", 30, "% flushing",
		  "a disk is busy with flushes: the time that they take"),
	THRESHOLD(DISK_FLUSHES_PER_S, "disk_flushes_per_s", 10, "flushes/s",
		  "a disk that is busy anyway is so with flushes"),
	THRESHOLD(OVERFLOWS_BUSY, "overflows_busy_per_s", 0.1, "overflows/s",
		  "TCP is busy: connections that meet a full listen queue"),
	THRESHOLD(OVERFLOWS_SATURATED, "overflows_saturated_per_s", 2, "overflows/s",
		  "it is saturated"),
	THRESHOLD(GROWTH_PCT, "growth_pct", 10, "% new",
		  "steady growth is busy: the share of its size that is new"),
	THRESHOLD(GROWTH_ROOM_PCT, "growth_room_pct", 1, "% of the room",
		  "it is busy too: the share of the room that it took"),
	THRESHOLD(GROWTH_MIB, "growth_mib", 8, "MiB",
		  "growth of memory or of a file system counts"),
	THRESHOLD(GROWTH_DESCRIPTORS, "growth_descriptors", 10, "descriptors",
		  "growth of descriptors counts"),
} };

static bool set_one(struct thresholds *thresholds, char *name, struct error *error)
{
	char *equals = strchr(name, '=');
	struct nearest nearest = { .word = name };
	const char *p = equals ? equals + 1 : "";
	int64_t millionths = scan_fixed(&p, 6);

	if (millionths == GAP || (*p && strcmp(p, "%") != 0) || !equals)
		return fail_usage(error, "bad threshold '%s': expected NAME=NUMBER, 0 or more",
				  name);
	*equals = '\0';
	for (int id = THRESHOLD_NONE + 1; id < THRESHOLD_COUNT; id++) {
		if (strcmp(thresholds->of[id].name, name) == 0) {
			thresholds->of[id].value = (double)millionths / 1e6;
			return true;
		}
		nearest_offer(&nearest, thresholds->of[id].name);
	}
	fail_usage(error, "bad threshold '%s': there is none of that name", name);
	if (nearest.best[0])
		return fail_remedy(error, "did you mean %s? --list-thresholds shows all",
				   nearest.best);
	return fail_remedy(error, "--list-thresholds shows all");
}

bool thresholds_parse(struct thresholds *thresholds, const char *list, struct error *error)
{
	string_list settings = string_list_split(list, ",");
	bool ok = true;

	LIST_EACH(setting, &settings)
		ok = ok && set_one(thresholds, *setting, error);
	string_list_free(&settings);
	return ok;
}
