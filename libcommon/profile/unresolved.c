#include "profile/unresolved.h"

#include <stdlib.h>

struct unresolved profile_unresolved(const struct profile *profile, const struct sums *sums,
				     uint32_t event)
{
	double *lost = mem_alloc(profile->objects.count, sizeof(*lost)), all = 0;
	double whole = (double)profile->events.items[event].period;
	struct unresolved unresolved = { 0 };

	LIST_EACH(sum, &sums->list) {
		const struct function *function =
			&profile->functions.items[profile_top(profile, sum->stack)->function];

		if (sum->event == event && !function->name) {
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
