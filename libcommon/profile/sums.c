#include "profile/sums.h"

#include <stdlib.h>

/* Most stacks have one sum or two, which a short chain finds without hashing. */
static struct sum *sum_for(struct sums *sums, const struct sample *sample, uint32_t context)
{
	enum {
		MAX_CHAIN = 4
	};
	struct sum fresh = { .event = sample->event, .context = context, .stack = sample->stack };
	int length = 0;

	while (sums->first.count <= sample->stack)
		*LIST_ADD(&sums->first) = 0;
	for (uint32_t at = sums->first.items[sample->stack]; at;
	     at = sums->list.items[at - 1].next, length++)
		if (sums->list.items[at - 1].event == fresh.event &&
		    sums->list.items[at - 1].context == context)
			return &sums->list.items[at - 1];
	if (length < MAX_CHAIN) {
		fresh.next = sums->first.items[sample->stack];
		sums->first.items[sample->stack] = (uint32_t)sums->list.count + 1;
	} else {
		size_t number = intern_add(&sums->crowded, &fresh, offsetof(struct sum, next));

		if (number < sums->crowded_sums.count)
			return &sums->list.items[sums->crowded_sums.items[number]];
		*LIST_ADD(&sums->crowded_sums) = (uint32_t)sums->list.count;
	}

	struct sum *sum = LIST_ADD(&sums->list);

	*sum = fresh;
	return sum;
}

void sums_add(struct sums *sums, const struct sample *sample, uint32_t context)
{
	struct sum *sum = sum_for(sums, sample, context);

	sum->samples += sample->count;
	sum->period += sample->period;
}

void sums_free(struct sums *sums)
{
	free(sums->list.items);
	free(sums->first.items);
	free(sums->crowded_sums.items);
	intern_free(&sums->crowded);
}
