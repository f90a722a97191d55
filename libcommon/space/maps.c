#include "space/maps.h"

#include <stdlib.h>

/* A mapping that another has cut in two becomes two equal ones. */
static struct space_maps visible_part(const struct space_maps *maps)
{
	struct space_maps visible = { 0 };

	LIST_EACH(range, &maps->ranges) {
		struct address_range *copy = LIST_ADD(&visible.ranges);

		*copy = *range;
		copy->value = visible.mappings.count;
		*LIST_ADD(&visible.mappings) = maps->mappings.items[range->value];
	}
	return visible;
}

void maps_copy(struct space_maps *to, const struct space_maps *from)
{
	struct space_maps copy = visible_part(from);

	maps_free(to);
	*to = copy;
}

const struct space_mapping *maps_add(struct space_maps *maps, const struct space_mapping *mapping)
{
	if (maps->mappings.count > 2 * maps->ranges.count)
		maps_copy(maps, maps);
	ranges_set(&maps->ranges, mapping->start, mapping->end - mapping->start,
		   maps->mappings.count);

	struct space_mapping *added = LIST_ADD(&maps->mappings);

	*added = *mapping;
	return added;
}

const struct space_mapping *maps_find(const struct space_maps *maps, uint64_t address)
{
	size_t number = ranges_find(&maps->ranges, address);

	return number == RANGES_NONE ? NULL : &maps->mappings.items[number];
}

void maps_mark(struct space_maps *maps, uint64_t sweep)
{
	LIST_EACH(range, &maps->ranges)
		maps->mappings.items[range->value].dso->mapped_in = sweep;
}

void maps_free(struct space_maps *maps)
{
	free(maps->mappings.items);
	free(maps->ranges.items);
	*maps = (struct space_maps){ 0 };
}
