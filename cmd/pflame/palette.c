/* The shade of each function, by the scheme that the user chose. */
#include "pflame.h"

static struct shade shade_for(const struct scene *scene, enum scheme scheme, uint32_t number)
{
	const struct profile *profile = &scene->profile;
	const struct function *function = &profile->functions.items[number];
	enum object_kind where = profile->objects.items[function->object].kind;
	const char *object = where == OBJECT_JIT ? "[JIT]" : profile_object_name(profile, number);

	if (scheme == BY_KIND || function->object == scene->thread_object)
		return shade_of_category(function->kind.category);
	if (scheme == BY_TIER)
		return shade_named(function->kind.tier);
	if (function->object && where != OBJECT_JIT && strcmp(object, KERNEL_NAME) != 0)
		return shade_of_label(object);

	struct shade shade = shade_named(!function->object     ? "unknown"
					 : where == OBJECT_JIT ? "js"
							       : "kernel");

	shade.label = object;
	return shade;
}

struct palette palette_make(const struct scene *scene, enum scheme scheme)
{
	struct palette palette = { 0 };

	for (uint32_t function = 0; function < scene->profile.functions.count; function++)
		palette_add(&palette, shade_for(scene, scheme, function),
			    profile_function_name(&scene->profile, function));
	return palette;
}
