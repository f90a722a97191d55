/* The machine's memory. */
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "culprits.h"
#include "view/memory.h"
#include "view/system.h"

/* The kernel's log has a clock of its own, which may drift from ours. */
#define LOG_SLACK_NS (2 * NS_PER_S)

/* A record is `priority,sequence,microseconds,flags;text`. The victim is in no snapshot if it lived
 * less than an interval, but the log names it to those who may read it. */
static void put_victim(struct buf *out, const struct delta *delta)
{
	int64_t since_us =
		(clock_now_ns(CLOCK_MONOTONIC) - delta->covered_ns - LOG_SLACK_NS) / NS_PER_US;
	int fd = file_open(AT_FDCWD, "/dev/kmsg");
	char record[8192];

	for (ssize_t got;
	     fd >= 0 && ((got = read(fd, record, sizeof(record) - 1)) > 0 || errno == EPIPE);) {
		record[got > 0 ? got : 0] = '\0';

		const char *p = record, *victim = strstr(record, "Killed process ");
		const char *name = victim ? strstr(victim, " (") : NULL,
			   *end = name ? strstr(name, ") total-vm") : NULL;
		bool from_kernel = scan_number(&p) < 8 && scan_prefix(&p, ",");

		if (!end || !from_kernel || scan_number(&p) == GAP || !scan_prefix(&p, ",") ||
		    scan_number(&p) < since_us)
			continue;
		victim += strlen("Killed process ");
		out->length = 0;
		buf_printf(out, "The last victim was %.*s (pid %.*s).", (int)(end - name - 2),
			   name + 2, (int)(name - victim), victim);
	}
	file_close(&fd);
}

static void find_errors(const struct survey *survey, struct check *check)
{
	const struct delta *delta = survey->delta;
	double kills = delta_system_value(delta, SECTION_PAGING, PAGING_OOM_KILLS);
	double corrected = delta_system_value(delta, SECTION_HARDWARE, HARDWARE_CORRECTED_ERRORS);
	double uncorrected =
		delta_system_value(delta, SECTION_HARDWARE, HARDWARE_UNCORRECTED_ERRORS);

	check->errors = sum_known(kills, sum_known(corrected, uncorrected));
	if (kills > 0) {
		check_find(check, VERDICT_ERRORS, "Out of memory: %.0f process%s killed", kills,
			   kills == 1 ? "" : "es");
		if (survey->live && !delta->since_boot)
			put_victim(&check->culprits, delta);
		check_suggest(survey, check, "cgstat --sort oom_kills --limit 5", NULL, true);
	}
	if (corrected > 0 || uncorrected > 0) {
		check_find(check, VERDICT_ERRORS, "Faulty memory: %.0f errors corrected, %.0f not",
			   corrected, uncorrected);
		check_suggest(survey, check, "journalctl -k -g EDAC", NULL, false);
	}
}

void check_memory(struct survey *survey)
{
	if (!survey_sees(survey, SECTION_MEMORY, "memory", false))
		return;

	const struct delta *delta = survey->delta;
	struct check *check = check_add(survey, "memory", "all");
	double scans = delta_system_rate(delta, SECTION_PAGING, PAGING_DIRECT_SCANS);

	check->utilization_pct =
		memory_kib(delta, MEMORY_USED) / memory_kib(delta, MEMORY_TOTAL) * 100;
	check->saturation = (delta_system_rate(delta, SECTION_PAGING, PAGING_SWAP_IN_PAGES) +
			     delta_system_rate(delta, SECTION_PAGING, PAGING_SWAP_OUT_PAGES)) *
			    (double)delta->host.page_bytes / 1024;
	check->saturation_unit = "swap_kib_per_s";
	check->pressure_pct = system_stalled_pct(delta, PRESSURE_MEMORY_SOME);
	find_errors(survey, check);
	if (reaches(survey, check->pressure_pct, MEMORY_PRESSURE_PCT))
		check_find(check, VERDICT_SATURATED,
			   "Memory saturated: tasks stalled for it %.0f%% of the time",
			   check->pressure_pct);
	if (reaches(survey, check->saturation, SWAP_KIB_PER_S))
		check_find(check, VERDICT_SATURATED, "Memory is being swapped, at %.1f MiB/s",
			   check->saturation / 1024);
	if (reaches(survey, scans, RECLAIM_PAGES_PER_S))
		check_find(check, VERDICT_BUSY,
			   "Tasks have to reclaim memory themselves, scanning %.0f pages/s", scans);
	if (reaches(survey, check->utilization_pct, MEMORY_BUSY_PCT))
		check_find(check, VERDICT_BUSY, "Memory is nearly full: %.0f of %.0f MiB available",
			   memory_kib(delta, MEMORY_AVAILABLE) / 1024,
			   memory_kib(delta, MEMORY_TOTAL) / 1024);
	if (check->verdict) {
		check_suggest(survey, check, "pstat -r -p ALL --sort rss_kib --limit 10", NULL,
			      true);
		check_blame(survey, check, "The largest is", weigh_memory, NULL);
	} else if (isnan(check->utilization_pct) ||
		   (isnan(check->saturation) && isnan(check->pressure_pct))) {
		check->verdict = VERDICT_UNKNOWN;
	}
}
