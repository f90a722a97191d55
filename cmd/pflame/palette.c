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
#define SHADE(key_, label_, hue_, saturation_, lightness_, ...)                                    \
	{                                                                                          \
		.key = (key_), .label = (label_), .hue = (hue_), .saturation = (saturation_),      \
		.lightness = (lightness_), __VA_ARGS__                                             \
	}

static const struct shade shades[] = {
	SHADE("kernel", "kernel", 26, 0.92, 0.64),
	SHADE("native", "native", 47, 0.80, 0.70),
	SHADE("python", "Python", 205, 0.72, 0.72),
	SHADE("cpython", "Python's interpreter", 175, 0.30, 0.76),
	SHADE("js", "JavaScript", 130, 0.48, 0.64),
	SHADE("wasm", "Wasm", 268, 0.68, 0.77),
	SHADE("gc", "garbage collection", 352, 0.82, 0.73),
	SHADE("compile", "compiling", 212, 0.78, 0.72),
	SHADE("builtin", "V8 built-ins", 176, 0.42, 0.72),
	SHADE("wrapper", "Wasm wrappers", 312, 0.50, 0.80),
	SHADE("jit", "other JIT code", 85, 0.52, 0.66),
	SHADE("waiting", "waiting", 200, 0.35, 0.66),
	SHADE("unknown", "unknown", 0, 0, 0.72),
	SHADE("thread", "threads", 215, 0.16, 0.82),
	SHADE("interpreter", "interpreter", 4, 0.82, 0.72),
	SHADE("sparkplug", "Sparkplug", 36, 0.90, 0.66),
	SHADE("maglev", "Maglev", 200, 0.70, 0.70),
	SHADE("turbofan", "TurboFan", 130, 0.48, 0.64),
	SHADE("liftoff", "Wasm Liftoff", 312, 0.60, 0.80),
	SHADE("wasm-turbofan", "Wasm TurboFan", 262, 0.68, 0.75),
	SHADE(NULL, "no tier", 45, 0.12, 0.76),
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

	/* V8 has a tier of that name. */
	if (scheme == BY_KIND && strcmp(function->kind.category, "interpreter") == 0)
		return shade_named("cpython");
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
