/* Colours follow from names alone, so they are the same in every run. All are light enough for
 * black text. */
#include <math.h>
#include <stdlib.h>
#include <zlib.h>

#include "pflame.h"

struct shade {
	const char *key, *label;
	double hue, saturation, lightness;
};

/* Categories, and then tiers. */
static const struct shade shades[] = {
	{ .key = "kernel", .label = "kernel", .hue = 26, .saturation = 0.92, .lightness = 0.64 },
	{ .key = "native", .label = "native", .hue = 47, .saturation = 0.80, .lightness = 0.70 },
	{ .key = "js", .label = "JavaScript", .hue = 130, .saturation = 0.48, .lightness = 0.64 },
	{ .key = "wasm", .label = "Wasm", .hue = 268, .saturation = 0.68, .lightness = 0.77 },
	{ .key = "gc",
	  .label = "garbage collection",
	  .hue = 352,
	  .saturation = 0.82,
	  .lightness = 0.73 },
	{ .key = "compile",
	  .label = "compiling",
	  .hue = 212,
	  .saturation = 0.78,
	  .lightness = 0.72 },
	{ .key = "builtin",
	  .label = "V8 built-ins",
	  .hue = 176,
	  .saturation = 0.42,
	  .lightness = 0.72 },
	{ .key = "wrapper",
	  .label = "Wasm wrappers",
	  .hue = 312,
	  .saturation = 0.50,
	  .lightness = 0.80 },
	{ .key = "jit",
	  .label = "other JIT code",
	  .hue = 85,
	  .saturation = 0.52,
	  .lightness = 0.66 },
	{ .key = "waiting", .label = "waiting", .hue = 200, .saturation = 0.35, .lightness = 0.66 },
	{ .key = "unknown", .label = "unknown", .hue = 0, .saturation = 0, .lightness = 0.72 },
	{ .key = "thread", .label = "threads", .hue = 215, .saturation = 0.16, .lightness = 0.82 },
	{ .key = "interpreter",
	  .label = "interpreter",
	  .hue = 4,
	  .saturation = 0.82,
	  .lightness = 0.72 },
	{ .key = "sparkplug",
	  .label = "Sparkplug",
	  .hue = 36,
	  .saturation = 0.90,
	  .lightness = 0.66 },
	{ .key = "maglev", .label = "Maglev", .hue = 200, .saturation = 0.70, .lightness = 0.70 },
	{ .key = "turbofan",
	  .label = "TurboFan",
	  .hue = 130,
	  .saturation = 0.48,
	  .lightness = 0.64 },
	{ .key = "liftoff",
	  .label = "Wasm Liftoff",
	  .hue = 312,
	  .saturation = 0.60,
	  .lightness = 0.80 },
	{ .key = "wasm-turbofan",
	  .label = "Wasm TurboFan",
	  .hue = 262,
	  .saturation = 0.68,
	  .lightness = 0.75 },
	{ .key = NULL, .label = "no tier", .hue = 45, .saturation = 0.12, .lightness = 0.76 },
};

static uint32_t color_of(struct shade shade, double lighter)
{
	double lightness = shade.lightness + lighter,
	       reach = shade.saturation * fmin(lightness, 1 - lightness);
	uint32_t color = 0;

	/* Red, green and blue peak a third of the circle apart. */
	for (int offset = 12; offset > 0; offset -= 4) {
		double turn = fmod(offset + shade.hue / 30, 12);

		color = color << 8 |
			(uint32_t)lround(
				255 *
				(lightness - reach * fmax(-1, fmin(fmin(turn - 3, 9 - turn), 1))));
	}
	return color;
}

static uint32_t hash_of(const char *name)
{
	return (uint32_t)crc32_z(0, (const void *)name, strlen(name));
}

static struct shade shade_named(const char *key)
{
	const struct shade *shade = shades;

	while (shade->key && (!key || strcmp(shade->key, key) != 0))
		shade++;
	return *shade;
}

static struct shade shade_for(const struct scene *scene, enum scheme scheme, uint32_t number)
{
	const struct profile *profile = &scene->profile;
	const struct function *function = &profile->functions.items[number];
	enum object_kind where = profile->objects.items[function->object].kind;
	const char *object = where == OBJECT_JIT ? "[JIT]" : profile_object_name(profile, number);

	if (scheme == BY_KIND || function->object == scene->thread_object)
		return shade_named(function->kind.category);
	if (scheme == BY_TIER)
		return shade_named(function->kind.tier);

	struct shade shade = shade_named(!function->object     ? "unknown"
					 : where == OBJECT_JIT ? "js"
							       : "kernel");

	if (function->object && where != OBJECT_JIT && strcmp(object, KERNEL_NAME) != 0)
		shade = (struct shade){ .hue = hash_of(object) % 360,
					.saturation = 0.45 + 0.1 * (hash_of(object) / 360 % 4),
					.lightness = 0.72 };
	shade.label = object;
	return shade;
}

struct palette palette_make(const struct scene *scene, enum scheme scheme)
{
	size_t count = scene->profile.functions.count;
	struct palette palette = { .groups = mem_alloc(count, sizeof(uint32_t)),
				   .fills = mem_alloc(count, sizeof(uint32_t)) };

	for (uint32_t function = 0; function < count; function++) {
		struct shade shade = shade_for(scene, scheme, function);

		palette.groups[function] = (uint32_t)intern_string(&palette.labels, shade.label);
		if (palette.groups[function] == palette.colors.count)
			*LIST_ADD(&palette.colors) = color_of(shade, 0);
		/* Neighbours of one kind differ a little. */
		palette.fills[function] = color_of(
			shade, (hash_of(profile_function_name(&scene->profile, function)) % 11 -
				5.0) / 100);
	}
	return palette;
}

void palette_free(struct palette *palette)
{
	intern_free(&palette->labels);
	free(palette->colors.items);
	free(palette->groups);
	free(palette->fills);
}

uint32_t palette_change(double change)
{
	double strength = sqrt(fabs(change));

	return color_of((struct shade){ .hue = change > 0 ? 4 : 214,
					.saturation = 0.9 * strength,
					.lightness = 0.88 - 0.22 * strength },
			0);
}
