#include "check/thresholds.h"

#include "base/parse.h"
#include "base/scan.h"
#include "base/strings.h"

#define THRESHOLD(id, name_, value_, meaning_)                                                     \
	[THRESHOLD_##id] = { .name = (name_), .value = (value_), .meaning = (meaning_) }

const struct thresholds default_thresholds = { {
	THRESHOLD(CPU_BUSY_PCT, "cpu_busy_pct", 80, "the usable CPUs are busy"),
	THRESHOLD(CPU_RUNNABLE, "cpu_runnable", 1.5,
		  "busy CPUs are saturated: runnable tasks for each"),
	THRESHOLD(CPU_PRESSURE_PCT, "cpu_pressure_pct", 25,
		  "busy CPUs are saturated: time with a task stalled"),
	THRESHOLD(CPU_STEAL_PCT, "cpu_steal_pct", 10, "the hypervisor's CPUs are saturated"),
	THRESHOLD(CPU_HOT_PCT, "cpu_hot_pct", 90, "one CPU or thread is busy by itself"),
	THRESHOLD(MEMORY_BUSY_PCT, "memory_busy_pct", 90,
		  "memory is busy: the share that is not available"),
	THRESHOLD(MEMORY_PRESSURE_PCT, "memory_pressure_pct", 10,
		  "memory is saturated: time with a task stalled"),
	THRESHOLD(SWAP_KIB_PER_S, "swap_kib_per_s", 1024,
		  "memory is saturated: swapped in and out"),
	THRESHOLD(RECLAIM_PAGES_PER_S, "reclaim_pages_per_s", 2500,
		  "memory is busy: scanned by tasks that wanted some"),
	THRESHOLD(DISK_BUSY_PCT, "disk_busy_pct", 60, "a disk is busy"),
	THRESHOLD(DISK_SATURATED_PCT, "disk_saturated_pct", 90,
		  "a disk is saturated, given one of the next two"),
	THRESHOLD(DISK_QUEUE, "disk_queue", 1.5, "requests queued or in service"),
	THRESHOLD(IO_PRESSURE_PCT, "io_pressure_pct", 25, "time with a task stalled on I/O"),
	THRESHOLD(LINK_BUSY_PCT, "link_busy_pct", 70, "a link is busy"),
	THRESHOLD(LINK_SATURATED_PCT, "link_saturated_pct", 90, "a link is saturated"),
	THRESHOLD(LINK_DROPS_PER_S, "link_drops_per_s", 2,
		  "drops or retransmits count from this rate on"),
	THRESHOLD(LINK_DROPS_PCT, "link_drops_pct", 0.1,
		  "a link is saturated: the share of packets dropped"),
	THRESHOLD(RETRANSMIT_PCT, "retransmit_pct", 5,
		  "TCP is busy: the share of segments sent again"),
	THRESHOLD(FULL_BUSY_PCT, "full_busy_pct", 90,
		  "space, inodes, tasks or descriptors are busy"),
	THRESHOLD(FULL_SATURATED_PCT, "full_saturated_pct", 99, "they are saturated"),
	THRESHOLD(THROTTLED_PCT, "throttled_pct", 25,
		  "a cgroup is saturated: its periods throttled; any is busy"),
	THRESHOLD(STUCK_S, "stuck_s", 0.9, "a process is stuck: seconds in uninterruptible sleep"),
	THRESHOLD(CPU_UNSEEN_PCT, "cpu_unseen_pct", 50,
		  "CPUs are busy with processes that end unseen; 100 is one CPU"),
	THRESHOLD(REFAULT_KIB_PER_S, "refault_kib_per_s", 4096,
		  "memory thrashes: evicted pages that are read back"),
	THRESHOLD(DISK_FLUSH_PCT, "disk_flush_pct", 30,
		  "a disk is busy with flushes: the time that they take"),
	THRESHOLD(DISK_FLUSHES_PER_S, "disk_flushes_per_s", 10,
		  "a disk that is busy anyway is so with flushes"),
	THRESHOLD(OVERFLOWS_BUSY, "overflows_busy_per_s", 0.1,
		  "TCP is busy: connections that meet a full listen queue"),
	THRESHOLD(OVERFLOWS_SATURATED, "overflows_saturated_per_s", 2, "it is saturated"),
	THRESHOLD(GROWTH_PCT, "growth_pct", 10,
		  "steady growth is busy: the share of its size that is new"),
	THRESHOLD(GROWTH_ROOM_PCT, "growth_room_pct", 1,
		  "it is busy too: the share of the room that it took"),
	THRESHOLD(GROWTH_MIB, "growth_mib", 8, "growth of memory or of a file system counts"),
	THRESHOLD(GROWTH_DESCRIPTORS, "growth_descriptors", 10, "growth of descriptors counts"),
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
