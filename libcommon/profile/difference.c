#include "profile/difference.h"

#include <stdlib.h>

void difference_add(struct difference *difference, const struct sample *sample)
{
	int64_t key[] = { sample->event, sample->stack, sample->comm,
			  sample->pid,	 sample->tid,	sample->cpu };
	size_t number = intern_add(&difference->keys, key, sizeof(key));

	if (number == difference->sums.count) {
		*LIST_ADD(&difference->sums) = *sample;
		return;
	}
	difference->sums.items[number].count += sample->count;
	difference->sums.items[number].period += sample->period;
}

static uint64_t magnitude(uint64_t value)
{
	return value > INT64_MAX ? -value : value;
}

static uint32_t decrease_of(struct profile *profile, uint32_t event)
{
	char *name =
		mem_format("%s_decrease", profile_text(profile, profile->events.items[event].name));
	uint32_t decrease = profile_event(profile, name);

	profile->events.items[decrease].unit = profile->events.items[event].unit;
	free(name);
	return decrease;
}

void difference_finish(struct difference *difference, struct profile_import *import)
{
	struct profile *profile = import->profile;
	bool has_decrease = false;

	LIST_EACH(sum, &difference->sums) {
		if (sum->period > INT64_MAX) {
			sum->event = decrease_of(profile, sum->event);
			has_decrease = true;
		}
		sum->count = magnitude(sum->count);
		sum->period = magnitude(sum->period);
		if (sum->period)
			import_offer(import, sum);
	}
	if (has_decrease && !import->options->events.count) {
		const char *name =
			profile_text(profile, profile->events.items[profile->default_event].name);

		import_warn(
			import,
			"%s has negative values: the event %s is what grew, and --event %s_decrease is what shrank",
			import->input.name, name, name);
	}
	intern_free(&difference->keys);
	free(difference->sums.items);
}
