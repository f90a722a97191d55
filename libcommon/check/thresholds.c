#include "check/thresholds.h"

#include "base/parse.h"
#include "base/scan.h"
#include "base/strings.h"

const struct thresholds
	default_thresholds = { .of = {
				       [THRESHOLD_CPU_BUSY_PCT] = { .name = "cpu_busy_pct",
								    .value = 80,
								    .meaning =
									    "the usable CPUs are busy" },
				       [THRESHOLD_CPU_RUNNABLE] = { .name = "cpu_runnable",
								    .value = 1.5,
								    .meaning =
									    "busy CPUs are saturated: runnable tasks for each" },
				       [THRESHOLD_CPU_PRESSURE_PCT] = { .name = "cpu_pressure_pct",
									.value = 25,
									.meaning =
										"busy CPUs are saturated: time with a task stalled" },
				       [THRESHOLD_CPU_STEAL_PCT] = { .name = "cpu_steal_pct",
								     .value = 10,
								     .meaning =
									     "the hypervisor's CPUs are saturated" },
				       [THRESHOLD_CPU_HOT_PCT] = { .name = "cpu_hot_pct",
								   .value = 90,
								   .meaning =
									   "one CPU or thread is busy by itself" },
				       [THRESHOLD_MEMORY_BUSY_PCT] = { .name = "memory_busy_pct",
								       .value = 90,
								       .meaning =
									       "memory is busy: the share that is not available" },
				       [THRESHOLD_MEMORY_PRESSURE_PCT] = { .name = "memory_pressure_pct",
									   .value = 10,
									   .meaning =
										   "memory is saturated: time with a task stalled" },
				       [THRESHOLD_SWAP_KIB_PER_S] = { .name = "swap_kib_per_s",
								      .value = 1024,
								      .meaning =
									      "memory is saturated: swapped in and out" },
				       [THRESHOLD_RECLAIM_PAGES_PER_S] = { .name = "reclaim_pages_per_s",
									   .value = 2500,
									   .meaning =
										   "memory is busy: scanned by tasks that wanted some" },
				       [THRESHOLD_DISK_BUSY_PCT] = { .name = "disk_busy_pct",
								     .value = 60,
								     .meaning = "a disk is busy" },
				       [THRESHOLD_DISK_SATURATED_PCT] = { .name = "disk_saturated_pct",
									  .value = 90,
									  .meaning =
										  "a disk is saturated, given one of the next two" },
				       [THRESHOLD_DISK_QUEUE] = { .name = "disk_queue",
								  .value = 1.5,
								  .meaning =
									  "requests queued or in service" },
				       [THRESHOLD_IO_PRESSURE_PCT] = { .name = "io_pressure_pct",
								       .value = 25,
								       .meaning =
									       "time with a task stalled on I/O" },
				       [THRESHOLD_LINK_BUSY_PCT] = { .name = "link_busy_pct",
								     .value = 70,
								     .meaning = "a link is busy" },
				       [THRESHOLD_LINK_SATURATED_PCT] = { .name = "link_saturated_pct",
									  .value = 90,
									  .meaning =
										  "a link is saturated" },
				       [THRESHOLD_LINK_DROPS_PER_S] = { .name = "link_drops_per_s",
									.value = 2,
									.meaning =
										"drops or retransmits count from this rate on" },
				       [THRESHOLD_LINK_DROPS_PCT] = { .name = "link_drops_pct",
								      .value = 0.1,
								      .meaning =
									      "a link is saturated: the share of packets dropped" },
				       [THRESHOLD_RETRANSMIT_PCT] = { .name = "retransmit_pct",
								      .value = 5,
								      .meaning =
									      "TCP is busy: the share of segments sent again" },
				       [THRESHOLD_FULL_BUSY_PCT] = { .name = "full_busy_pct",
								     .value = 90,
								     .meaning =
									     "space, inodes, tasks or descriptors are busy" },
				       [THRESHOLD_FULL_SATURATED_PCT] = { .name = "full_saturated_pct",
									  .value = 99,
									  .meaning =
										  "they are saturated" },
				       [THRESHOLD_THROTTLED_PCT] = { .name = "throttled_pct",
								     .value = 25,
								     .meaning =
									     "a cgroup is saturated: its periods throttled; any is busy" },
				       [THRESHOLD_STUCK_S] = { .name = "stuck_s",
							       .value = 0.9,
							       .meaning =
								       "a process is stuck: seconds in uninterruptible sleep" },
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
