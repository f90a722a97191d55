/* The machine's memory. */
#include "figure/memory.h"
#include "check/blame.h"
#include "figure/system.h"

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
	if (kills > 0)
		blame_victim(checker, check, NULL);
	checker_judge(
		checker, check,
		(struct finding){ .kind = FINDING_MEMORY_ERRORS,
				  .verdict = VERDICT_ERRORS,
				  .figure = sum_known(corrected, uncorrected),
				  .ecc = { .corrected = corrected, .uncorrected = uncorrected } });
}

/* Reclaim is harmless as long as nobody wants the pages back. They are also read back long after
 * they were evicted, and for a cgroup's limit; but the machine then scans for none. */
static void judge_reclaim(const struct checker *checker, struct check *check)
{
	const struct delta *delta = checker->delta;
	double refaults = sum_known(delta_system_rate(delta, SECTION_PAGING, PAGING_FILE_REFAULTS),
				    delta_system_rate(delta, SECTION_PAGING, PAGING_ANON_REFAULTS));
	double direct_scans = delta_system_rate(delta, SECTION_PAGING, PAGING_DIRECT_SCANS);
	double scans = sum_known(direct_scans,
				 delta_system_rate(delta, SECTION_PAGING, PAGING_BACKGROUND_SCANS));

	if (isnan(refaults))
		checker_judge(checker, check,
			      (struct finding){ .kind = FINDING_DIRECT_RECLAIM,
						.verdict = VERDICT_BUSY,
						.figure = direct_scans,
						.threshold = THRESHOLD_RECLAIM_PAGES_PER_S });
	else if (!(scans < refaults / 2) &&
		 checker_judge(checker, check,
			       (struct finding){ .kind = FINDING_THRASHING,
						 .verdict = VERDICT_SATURATED,
						 .figure = refaults * host_page_kib(&delta->host),
						 .threshold = THRESHOLD_REFAULT_KIB_PER_S }))
		checker_blame(checker, check, (struct suspects){ .blame = BLAME_READS });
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
	judge_reclaim(checker, check);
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
			    host_page_kib(&delta->host);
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
