/* The machine's memory. */
#include "figure/memory.h"
#include "check/checker.h"
#include "figure/system.h"
#include "proc/kmsg.h"

/* The victim is in no snapshot if it lived less than an interval. */
static void blame_victim(struct check *check, const struct delta *delta)
{
	int64_t pid;
	struct text *name = kmsg_last_oom_victim(delta->covered_ns, &pid);

	if (name)
		check->culprits = culprits_one(BLAME_OOM_VICTIM, name, pid);
	text_release(name);
}

static void find_errors(const struct checker *checker, struct check *check)
{
	const struct delta *delta = checker->delta;
	double kills = delta_system_value(delta, SECTION_PAGING, PAGING_OOM_KILLS);
	double corrected = delta_system_value(delta, SECTION_HARDWARE, HARDWARE_CORRECTED_ERRORS);
	double uncorrected =
		delta_system_value(delta, SECTION_HARDWARE, HARDWARE_UNCORRECTED_ERRORS);

	check->errors = sum_known(kills, sum_known(corrected, uncorrected));
	checker_judge(checker, check,
		      (struct finding){ .kind = FINDING_OOM_KILLS,
					.verdict = VERDICT_ERRORS,
					.figure = kills });
	if (kills > 0 && checker->live && !delta->since_boot)
		blame_victim(check, delta);
	checker_judge(
		checker, check,
		(struct finding){ .kind = FINDING_MEMORY_ERRORS,
				  .verdict = VERDICT_ERRORS,
				  .figure = sum_known(corrected, uncorrected),
				  .ecc = { .corrected = corrected, .uncorrected = uncorrected } });
}

static void find_shortage(const struct checker *checker, struct check *check, struct stock kib)
{
	checker_judge(checker, check,
		      (struct finding){ .kind = FINDING_MEMORY_STALLS,
					.verdict = VERDICT_SATURATED,
					.figure = check->pressure_pct,
					.threshold = THRESHOLD_MEMORY_PRESSURE_PCT });
	checker_judge(checker, check,
		      (struct finding){ .kind = FINDING_SWAPPING,
					.verdict = VERDICT_SATURATED,
					.figure = check->saturation,
					.threshold = THRESHOLD_SWAP_KIB_PER_S });
	checker_judge(checker, check,
		      (struct finding){ .kind = FINDING_DIRECT_RECLAIM,
					.verdict = VERDICT_BUSY,
					.figure = delta_system_rate(checker->delta, SECTION_PAGING,
								    PAGING_DIRECT_SCANS),
					.threshold = THRESHOLD_RECLAIM_PAGES_PER_S });
	checker_judge(checker, check,
		      (struct finding){ .kind = FINDING_MEMORY_FULL,
					.verdict = VERDICT_BUSY,
					.figure = check->utilization_pct,
					.threshold = THRESHOLD_MEMORY_BUSY_PCT,
					.stock = kib });
}

void check_memory(struct checker *checker)
{
	if (!checker_requires(checker, SECTION_MEMORY))
		return;

	const struct delta *delta = checker->delta;
	struct check *check = checker_add(checker, CHECK_ALL);
	struct stock kib = { .used = memory_kib(delta, MEMORY_USED),
			     .available = memory_kib(delta, MEMORY_AVAILABLE),
			     .total = memory_kib(delta, MEMORY_TOTAL) };

	check->utilization_pct = kib.used / kib.total * 100;
	check->saturation = (delta_system_rate(delta, SECTION_PAGING, PAGING_SWAP_IN_PAGES) +
			     delta_system_rate(delta, SECTION_PAGING, PAGING_SWAP_OUT_PAGES)) *
			    (double)delta->host.page_bytes / 1024;
	check->saturation_unit = "swap_kib_per_s";
	check->pressure_pct = system_stalled_pct(delta, PRESSURE_MEMORY_SOME);
	find_errors(checker, check);
	find_shortage(checker, check, kib);
	if (check->findings.count)
		checker_blame(checker, check, (struct suspects){ .blame = BLAME_MEMORY });
	if (isnan(check->utilization_pct) ||
	    (isnan(check->saturation) && isnan(check->pressure_pct)))
		check_doubt(check);
}
