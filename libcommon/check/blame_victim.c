/* Who was killed for lack of memory, and at which limit. */
#include "base/file.h"
#include "check/blame.h"
#include "figure/memory.h"
#include "proc/short_names.h"

static struct item last_victim(const struct delta *delta, const char *cgroup)
{
	struct item last = item_at(delta, SECTION_VICTIM, NO_ROW);

	ITEM_EACH(victim, delta, SECTION_VICTIM) {
		const char *own = item_string(&victim, VICTIM_CGROUP);

		if (item_string(&victim, VICTIM_NAME) &&
		    (!cgroup || (item_value(&victim, VICTIM_OF_CGROUP) != 0 &&
				 (!own || file_is_within(own, cgroup)))) &&
		    !(item_value(&victim, VICTIM_NOTICED_NS) <
		      item_value(&last, VICTIM_NOTICED_NS)))
			last = victim;
	}
	return last;
}

/* The first version of cgroups does not count the times at the limit, and the second may count one
 * in the interval before the kill. Then only the kernel's log tells. */
bool cgroup_met_limit(const struct item *cgroup)
{
	const char *path = item_string(cgroup, CGROUP_NAME);
	double times = item_value(cgroup, CGROUP_LIMIT_OOMS), for_machine = 0;

	ITEM_EACH(victim, cgroup->delta, SECTION_VICTIM) {
		if (file_is_within(item_string(&victim, VICTIM_LIMIT_CGROUP), path))
			return true;
		for_machine += item_value(&victim, VICTIM_OF_CGROUP) == 0 &&
			       file_is_within(item_string(&victim, VICTIM_CGROUP), path);
	}
	return isnan(times) ? for_machine < item_value(cgroup, CGROUP_OOM_KILLS) : times > 0;
}

/* The innermost that had a kill at its limit. Those below a cgroup come after it. */
static struct item limited_cgroup(const struct delta *delta, const char *victims_cgroup)
{
	struct item innermost = item_at(delta, SECTION_CGROUP, NO_ROW);

	ITEM_EACH(cgroup, delta, SECTION_CGROUP)
		if (item_value(&cgroup, CGROUP_OOM_KILLS) > 0 &&
		    item_value(&cgroup, CGROUP_MEMORY_LIMIT_KIB) > 0 && cgroup_met_limit(&cgroup) &&
		    (!victims_cgroup ||
		     file_is_within(victims_cgroup, item_string(&cgroup, CGROUP_NAME))))
			innermost = cgroup;
	return innermost;
}

/* Where the log does not name the limit, the cgroups' counts of kills may. */
static struct met_limit limit_met_by(const struct item *victim)
{
	const struct delta *delta = victim->delta;
	struct item counted = limited_cgroup(delta, item_string(victim, VICTIM_CGROUP));
	const char *logged = item_string(victim, VICTIM_LIMIT_CGROUP);
	const char *path = logged ? logged : item_string(&counted, CGROUP_NAME);

	if (item_value(victim, VICTIM_OF_CGROUP) == 0)
		return (struct met_limit){ .kind = LIMIT_OF_MACHINE,
					   .kib = memory_kib(delta, MEMORY_TOTAL) };
	if (!path)
		return (struct met_limit){ .kind = item_value(victim, VICTIM_OF_CGROUP) == 1
							   ? LIMIT_OF_CGROUP
							   : LIMIT_UNKNOWN,
					   .kib = NAN };

	const char *known = short_names_find(&delta->sections[SECTION_CGROUP_NAME], path);
	char *name = known ? mem_string(known) : cgroup_short_name(path, NULL, -1);

	return (struct met_limit){ .kind = LIMIT_OF_CGROUP,
				   .cgroup = name ? name : mem_string(path),
				   .kib = logged ? item_value(victim, VICTIM_LIMIT_KIB)
						 : item_value(&counted, CGROUP_MEMORY_LIMIT_KIB) };
}

void blame_victim(const struct checker *checker, struct check *check, const char *cgroup)
{
	struct item victim = last_victim(checker->delta, cgroup);
	bool is_guess = item_value(&victim, VICTIM_GUESSED) == 1 ||
			(cgroup && !item_string(&victim, VICTIM_CGROUP));

	check->met_limit = limit_met_by(&victim);
	if (victim.row != NO_ROW)
		check->culprits =
			culprits_one(is_guess ? BLAME_LIKELY_VICTIM : BLAME_OOM_VICTIM,
				     section_text(victim.section, victim.row, VICTIM_NAME),
				     section_get(victim.section, victim.row, VICTIM_PID));
}
