/* Whole disks that have been used since boot, and stalls on I/O that none of them explains. */
#include "figure/disk.h"
#include "check/checker.h"
#include "figure/system.h"

static bool is_stuck(const struct checker *checker, const struct item *disk, double stalled_pct)
{
	return item_value(disk, DISK_IN_FLIGHT) >= 1 &&
	       item_value(disk, DISK_READS) + item_value(disk, DISK_WRITES) == 0 &&
	       !(item_value(disk, DISK_DISCARDS) > 0 || item_value(disk, DISK_FLUSHES) > 0) &&
	       (checker_reaches(checker, disk_busy_pct(disk), THRESHOLD_DISK_SATURATED_PCT) ||
		checker_reaches(checker, stalled_pct, THRESHOLD_IO_PRESSURE_PCT));
}

/* A disk that is always in use may have room for more. It is saturated only if work waits. */
static bool find_load(const struct checker *checker, struct check *check, const struct item *disk,
		      double stalled_pct)
{
	struct finding finding = { .kind = FINDING_DISK_BUSY,
				   .verdict = VERDICT_BUSY,
				   .figure = check->utilization_pct,
				   .threshold = THRESHOLD_DISK_BUSY_PCT,
				   .await_ms = disk_await_ms(disk) };

	if (checker_reaches(checker, check->saturation, THRESHOLD_DISK_QUEUE) ||
	    checker_reaches(checker, stalled_pct, THRESHOLD_IO_PRESSURE_PCT))
		return checker_grade(checker, check, finding, THRESHOLD_DISK_BUSY_PCT,
				     THRESHOLD_DISK_SATURATED_PCT);
	return checker_judge(checker, check, finding);
}

/* True if it found trouble. */
static bool check_disk(struct checker *checker, const struct item *disk, double stalled_pct)
{
	struct check *check = checker_add(checker, disk_name(disk));

	check->utilization_pct = disk_busy_pct(disk);
	check->saturation = disk_queue_length(disk);
	check->saturation_unit = "requests";
	if (is_stuck(checker, disk, stalled_pct)) {
		check->saturation = item_value(disk, DISK_IN_FLIGHT);
		checker_judge(checker, check,
			      (struct finding){ .kind = FINDING_DISK_STUCK,
						.verdict = VERDICT_SATURATED,
						.figure = check->saturation });
	} else if (find_load(checker, check, disk, stalled_pct)) {
		check->pressure_pct = stalled_pct;
		checker_blame(checker, check, (struct suspects){ .blame = BLAME_IO });
	}
	if (isnan(check->utilization_pct))
		check_doubt(check);
	return check->findings.count;
}

/* A task that waits for each flush is stalled while the disk is in use and a little longer, though
 * the disk never has a queue. `check` is that of the busiest disk, or NULL. */
static void explain_stalls(struct checker *checker, struct check *check, double flushes_per_s,
			   double stalled_pct)
{
	bool on_disk = check && check->utilization_pct >= stalled_pct / 2;

	if (!on_disk)
		check = checker_add(checker, CHECK_ALL);
	check->pressure_pct = stalled_pct;
	checker_judge(checker, check,
		      (struct finding){ .kind = on_disk ? FINDING_DISK_STALLS : FINDING_IO_STALLS,
					.verdict = VERDICT_BUSY,
					.figure = stalled_pct,
					.threshold = THRESHOLD_IO_PRESSURE_PCT,
					.flushes_per_s = flushes_per_s });
	if (on_disk)
		checker_blame(checker, check, (struct suspects){ .blame = BLAME_IO });
}

void check_disks(struct checker *checker)
{
	double stalled_pct = system_stalled_pct(checker->delta, PRESSURE_IO_SOME);
	double most_pct = 0, flushes_per_s = NAN;
	size_t busiest = 0;
	bool explained = false;

	if (!checker_requires(checker, SECTION_DISK))
		return;
	ITEM_EACH(disk, checker->delta, SECTION_DISK) {
		if (!(item_value(&disk, DISK_USED) > 0) || item_string(&disk, DISK_PARENT))
			continue;
		explained |= check_disk(checker, &disk, stalled_pct);
		if (disk_busy_pct(&disk) > most_pct) {
			most_pct = disk_busy_pct(&disk);
			flushes_per_s = item_rate(&disk, DISK_FLUSHES);
			busiest = checker->checks->count - 1;
		}
	}
	if (!explained && checker_reaches(checker, stalled_pct, THRESHOLD_IO_PRESSURE_PCT))
		explain_stalls(checker, most_pct > 0 ? &checker->checks->items[busiest] : NULL,
			       flushes_per_s, stalled_pct);
}
