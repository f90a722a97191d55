/* The space and the inodes of each file system. */
#include "check/checker.h"

static void check_filesystem(struct checker *checker, const struct item *filesystem)
{
	struct check *check = checker_add(checker, item_string(filesystem, FILESYSTEM_PATH));
	struct stock kib = { .used = item_value(filesystem, FILESYSTEM_USED_KIB),
			     .available = item_value(filesystem, FILESYSTEM_AVAILABLE_KIB),
			     .total = item_value(filesystem, FILESYSTEM_SIZE_KIB) };
	struct stock inodes = { .available = item_value(filesystem, FILESYSTEM_FREE_INODES),
				.total = item_value(filesystem, FILESYSTEM_INODES) };
	/* As df has it: what is reserved for root counts neither as used nor as free. */
	double space_pct = kib.used / (kib.used + kib.available) * 100;
	double inodes_pct = 100 - inodes.available / inodes.total * 100;

	inodes.used = inodes.total - inodes.available;
	check->utilization_pct = greater_known(space_pct, inodes_pct);
	if (isnan(kib.used))
		check_add_finding(check, (struct finding){ .kind = FINDING_FILESYSTEM_HUNG,
							   .verdict = VERDICT_UNKNOWN,
							   .figure = NAN });
	checker_grade_fullness(checker, check,
			       (struct finding){ .kind = FINDING_FILESYSTEM_FULL,
						 .figure = space_pct,
						 .stock = kib });
	checker_grade_fullness(checker, check,
			       (struct finding){ .kind = FINDING_INODES_FULL,
						 .figure = inodes_pct,
						 .stock = inodes });
	if (check->verdict > VERDICT_UNKNOWN)
		checker_blame(checker, check, (struct suspects){ .blame = BLAME_WRITES });
}

void check_filesystems(struct checker *checker)
{
	if (!checker_requires_live(checker, SECTION_FILESYSTEM))
		return;
	ITEM_EACH(filesystem, checker->delta, SECTION_FILESYSTEM)
		check_filesystem(checker, &filesystem);
}
