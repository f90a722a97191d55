/* Whole disks that have been used since boot, and stalls on I/O that none of them explains. */
#include "figure/disk.h"
#include "check/blame.h"
#include "figure/system.h"

/* Each fsync writes the data, and a block or two of the journal. */
#define REQUESTS_TO_A_FLUSH 8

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

/* It takes long over them, or is `in_trouble` and has one for every few other requests. */
static bool find_flushes(const struct checker *checker, struct check *check,
			 const struct item *disk, bool in_trouble)
{
	double per_s = item_rate(disk, DISK_FLUSHES);
	struct finding finding = {
		.kind = FINDING_DISK_FLUSHES,
		.verdict = VERDICT_BUSY,
		.figure = disk_flush_pct(disk),
		.threshold = THRESHOLD_DISK_FLUSH_PCT,
		.flushes = { .per_s = per_s, .each_ms = item_rate(disk, DISK_FLUSH_MS) / per_s }
	};

	if (in_trouble && !checker_reaches(checker, finding.figure, finding.threshold) &&
	    per_s * REQUESTS_TO_A_FLUSH >= disk_rate_of_all(disk, DISK_REQUEST_COUNT)) {
		finding.figure = per_s;
		finding.threshold = THRESHOLD_DISK_FLUSHES_PER_S;
	}
	if (!checker_judge(checker, check, finding))
		return false;
	blame_flushers(checker, check, disk);
	return true;
}

static void find_errors(const struct checker *checker, struct check *check, const struct item *disk)
{
	double timeouts = item_value(disk, DISK_TIMEOUTS);

	check->errors = sum_known(item_value(disk, DISK_ERRORS), timeouts);
	checker_judge(checker, check,
		      (struct finding){ .kind = FINDING_DISK_ERRORS,
					.verdict = VERDICT_ERRORS,
					.figure = check->errors,
					.timeouts = timeouts });
}

/* True if it found trouble. */
static bool check_disk(struct checker *checker, const struct item *disk, double stalled_pct)
{
	struct check *check = checker_add(checker, disk_name(disk));

	check->utilization_pct = disk_busy_pct(disk);
	check->saturation = disk_queue_length(disk);
	check->saturation_unit = "requests";
	find_errors(checker, check, disk);
	if (is_stuck(checker, disk, stalled_pct)) {
		check->saturation = item_value(disk, DISK_IN_FLIGHT);
		checker_judge(checker, check,
			      (struct finding){ .kind = FINDING_DISK_STUCK,
						.verdict = VERDICT_SATURATED,
						.figure = check->saturation });
	} else {
		bool loaded = find_load(checker, check, disk, stalled_pct);

		if (find_flushes(checker, check, disk, loaded) || loaded) {
			check->pressure_pct = stalled_pct;
			blame_disk_users(checker, check, disk);
		}
	}
	if (isnan(check->utilization_pct))
		check_doubt(check);
	return check->findings.count;
}

/* A task that waits for each flush is stalled while the disk is in use and a little longer, though
 * the disk never has a queue. `check` is that of the busiest `disk`, or NULL. */
static void explain_stalls(struct checker *checker, struct check *check, const struct item *disk,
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
					.threshold = THRESHOLD_IO_PRESSURE_PCT });
	if (on_disk) {
		find_flushes(checker, check, disk, true);
		blame_disk_users(checker, check, disk);
	}
}

void check_disks(struct checker *checker)
{
	double stalled_pct = system_stalled_pct(checker->delta, PRESSURE_IO_SOME);
	struct item busiest_disk = { 0 };
	double most_pct = 0;
	size_t busiest = 0;
	bool explained = false;

	if (!checker_requires(checker, SECTION_DISK))
		return;
	ITEM_EACH(disk, checker->delta, SECTION_DISK) {
		if (!disk_is_whole_and_used(&disk))
			continue;
		explained |= check_disk(checker, &disk, stalled_pct);
		if (disk_busy_pct(&disk) > most_pct) {
			most_pct = disk_busy_pct(&disk);
			busiest_disk = disk;
			busiest = checker->checks->count - 1;
		}
	}
	if (!explained && checker_reaches(checker, stalled_pct, THRESHOLD_IO_PRESSURE_PCT))
		explain_stalls(checker, most_pct > 0 ? &checker->checks->items[busiest] : NULL,
			       &busiest_disk, stalled_pct);
}
