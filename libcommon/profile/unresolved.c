#include "profile/unresolved.h"

#include <stdlib.h>

#include "profile/sums.h"

struct unresolved profile_unresolved(const struct profile *profile, const struct sums *sums,
				     uint32_t event)
{
	double *lost = mem_alloc(profile->objects.count, sizeof(*lost)), all = 0;
	double whole = (double)profile->events.items[event].period;
	struct unresolved unresolved = { 0 };

	LIST_EACH(sum, &sums->list) {
		const struct function *function =
			&profile->functions.items[profile_top(profile, sum->stack)->function];

		if (sum->event == event && function->is_nameless) {
			lost[function->object] += (double)sum->period;
			all += (double)sum->period;
		}
	}
	unresolved.pct = all > 0 ? all / whole * 100 : 0;
	while (unresolved.count < UNRESOLVED_OBJECTS) {
		size_t most = 0;

		for (size_t i = 1; i < profile->objects.count; i++)
			most = lost[i] > lost[most] ? i : most;
		if (!(lost[most] > 0))
			break;

		const struct object *object = &profile->objects.items[most];

		unresolved.objects[unresolved.count++] = (struct unresolved_object){
			.name = profile_text(profile, object->name),
			.cause = object->trouble ? object->trouble
						 : "the input has no name for the address",
			.pct = lost[most] / whole * 100,
		};
		lost[most] = 0;
	}
	free(lost);
	return unresolved;
}

double profile_truncated_pct(const struct profile *profile, const struct sums *sums, uint32_t event)
{
	size_t name = intern_find(&profile->strings, CODE_TRUNCATED, strlen(CODE_TRUNCATED));
	double period = 0;

	if (name == INTERN_NONE)
		return 0;

	bool *is_cut = mem_alloc(profile->stacks.count, sizeof(*is_cut));

	for (uint32_t stack = 1; stack < profile->stacks.count; stack++)
		is_cut[stack] =
			is_cut[profile->stacks.items[stack].caller] ||
			profile->functions.items[profile_top(profile, stack)->function].name ==
				name;
	LIST_EACH(sum, &sums->list)
		period += sum->event == event && is_cut[sum->stack] ? (double)sum->period : 0;
	free(is_cut);
	return period > 0 ? period / (double)profile->events.items[event].period * 100 : 0;
}
