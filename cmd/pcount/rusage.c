/* Figures from the kernel's own accounts of a command that has ended. */
#include <math.h>

#include "pcount.h"

double rusage_ns(struct timeval time)
{
	return (double)time.tv_sec * 1e9 + (double)time.tv_usec * 1e3;
}

double rusage_substitute(const struct event *event, const struct rusage *usage)
{
	if (event->generic_type != PERF_TYPE_SOFTWARE || event->has_levels)
		return NAN;
	switch (event->generic_config) {
	case PERF_COUNT_SW_TASK_CLOCK:
		return (rusage_ns(usage->ru_utime) + rusage_ns(usage->ru_stime)) * event->scale;
	case PERF_COUNT_SW_CONTEXT_SWITCHES:
		return (double)(usage->ru_nvcsw + usage->ru_nivcsw);
	case PERF_COUNT_SW_PAGE_FAULTS:
		return (double)(usage->ru_minflt + usage->ru_majflt);
	case PERF_COUNT_SW_PAGE_FAULTS_MIN:
		return (double)usage->ru_minflt;
	case PERF_COUNT_SW_PAGE_FAULTS_MAJ:
		return (double)usage->ru_majflt;
	default:
		return NAN;
	}
}

static void add_wait(struct sheet *sheet, const struct rusage *usage,
		     const struct tree_waits *waits)
{
	static const struct refusal unkept = {
		.unsupported = true, .reason = "this kernel keeps no scheduler statistics"
	};
	static const struct refusal missed = {
		.unsupported = false,
		.reason =
			"it is a lower bound: some threads ended before they could be looked at again"
	};
	struct figure *figure = sheet_add(sheet, "cpu_wait_time", "ns", waits->wait_ns);
	double cpu_ns = rusage_ns(usage->ru_utime) + rusage_ns(usage->ru_stime);

	if (waits->run_ns == 0) {
		figure_mark_missing(figure, &unkept);
	} else if (waits->run_ns + 1e6 < cpu_ns * 0.95) {
		figure->why = &missed;
		figure->running_pct = waits->run_ns / cpu_ns * 100;
	}
}

void rusage_add_figures(struct sheet *sheet, const struct rusage *usage,
			const struct tree_waits *waits)
{
	const double kib_per_block = 0.5;

	sheet_add(sheet, "minor_faults", NULL, (double)usage->ru_minflt);
	sheet_add(sheet, "major_faults", NULL, (double)usage->ru_majflt);
	sheet_add(sheet, "voluntary_switches", NULL, (double)usage->ru_nvcsw);
	sheet_add(sheet, "involuntary_switches", NULL, (double)usage->ru_nivcsw);
	sheet_add(sheet, "disk_read", "KiB", (double)usage->ru_inblock * kib_per_block);
	sheet_add(sheet, "disk_written", "KiB", (double)usage->ru_oublock * kib_per_block);
	add_wait(sheet, usage, waits);
}
