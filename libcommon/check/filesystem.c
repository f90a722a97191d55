/* The space and the inodes of each file system, and whether it still takes writes. */
#include "check/blame.h"

/* Less is not worth a sentence. */
#define LEAST_DELETED_SHARE 0.01

/* GAP if it was not recorded. */
static int64_t access_of(const struct item *filesystem)
{
	return item_integer(filesystem, FILESYSTEM_ACCESS);
}

/* One that is mounted read-only cannot fill up, and gets a check only as it becomes so. */
static bool went_read_only(const struct item *filesystem)
{
	return access_of(filesystem) == FILESYSTEM_FORCED_READ_ONLY ||
	       (access_of(filesystem) == FILESYSTEM_MOUNTED_READ_ONLY &&
		item_growth(filesystem, FILESYSTEM_ACCESS) > 0);
}

static void find_deleted(const struct checker *checker, struct check *check,
			 const struct item *filesystem, struct stock kib)
{
	double held_kib = blame_holders(checker, check, filesystem);

	if (held_kib > 0 && held_kib >= kib.used * LEAST_DELETED_SHARE)
		check_add_finding(check, (struct finding){ .kind = FINDING_DELETED_FILES,
							   .figure = held_kib });
	else
		culprits_free(&check->further);
}

static struct finding fullness_of(const struct item *filesystem, enum finding_kind kind, int share,
				  double total)
{
	return finding_scaled(finding_of_stock(kind, filesystem, share, FILESYSTEM_WHOLE),
			      total / FILESYSTEM_WHOLE);
}

static void check_filesystem(struct checker *checker, const struct item *filesystem)
{
	struct check *check = checker_add(checker, item_string(filesystem, FILESYSTEM_PATH));
	double used_kib = item_value(filesystem, FILESYSTEM_USED_KIB);
	struct finding space =
		fullness_of(filesystem, FINDING_FILESYSTEM_FULL, FILESYSTEM_SPACE_SHARE,
			    used_kib + item_value(filesystem, FILESYSTEM_AVAILABLE_KIB));
	struct finding inodes =
		fullness_of(filesystem, FINDING_INODES_FULL, FILESYSTEM_INODES_SHARE,
			    item_value(filesystem, FILESYSTEM_INODES));

	check->utilization_pct = greater_known(space.figure, inodes.figure);
	check->errors = item_value(filesystem, FILESYSTEM_ERRORS);
	checker_judge(checker, check,
		      (struct finding){ .kind = FINDING_FILESYSTEM_ERRORS,
					.verdict = VERDICT_ERRORS,
					.figure = check->errors });
	if (went_read_only(filesystem)) {
		check->errors = greater_known(check->errors, 1);
		check_add_finding(check, (struct finding){ .kind = FINDING_FILESYSTEM_READ_ONLY,
							   .verdict = VERDICT_ERRORS,
							   .figure = 1,
							   .forced = access_of(filesystem) ==
								     FILESYSTEM_FORCED_READ_ONLY });
		return;
	}
	if (isnan(used_kib))
		check_add_finding(check, (struct finding){ .kind = FINDING_FILESYSTEM_HUNG,
							   .verdict = VERDICT_UNKNOWN,
							   .figure = NAN });

	bool is_full = checker_grade_fullness(checker, check, space);

	is_full |= checker_grade_fullness(checker, check, inodes);
	if (is_full) {
		blame_writers(checker, check, filesystem);
		find_deleted(checker, check, filesystem, space.stock);
	}
}

void check_filesystems(struct checker *checker)
{
	if (!checker_requires_live(checker, SECTION_FILESYSTEM))
		return;
	ITEM_EACH(filesystem, checker->delta, SECTION_FILESYSTEM)
		if (access_of(&filesystem) != FILESYSTEM_MOUNTED_READ_ONLY ||
		    went_read_only(&filesystem))
			check_filesystem(checker, &filesystem);
}
