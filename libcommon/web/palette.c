#include "web/palette.h"

#include <math.h>
#include <stdlib.h>
#include <zlib.h>

#include "web/pack.h"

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

struct shade shade_named(const char *key)
{
	const struct shade *shade = shades;

	while (shade->key && (!key || strcmp(shade->key, key) != 0))
		shade++;
	return *shade;
}

struct shade shade_of_category(const char *category)
{
	/* V8 has a tier of that name. */
	return shade_named(strcmp(category, "interpreter") == 0 ? "cpython" : category);
}

struct shade shade_of_label(const char *label)
{
	return (struct shade){ .label = label,
			       .hue = hash_of(label) % 360,
			       .saturation = 0.45 + 0.1 * (hash_of(label) / 360 % 4),
			       .lightness = 0.72 };
}

void palette_add(struct palette *palette, struct shade shade, const char *name)
{
	size_t group = intern_string(&palette->labels, shade.label);

	if (group == palette->colors.count)
		*LIST_ADD(&palette->colors) = color_of(shade, 0);
	*LIST_ADD(&palette->groups) = (uint32_t)group;
	/* Neighbours of one kind differ a little. */
	*LIST_ADD(&palette->fills) = color_of(shade, (hash_of(name) % 11 - 5.0) / 100);
}

void palette_pack(const struct palette *palette, struct pack *pack)
{
	pack_open(pack, NULL, '{');
	pack_open(pack, "labels", '[');
	for (size_t group = 0; group < palette->colors.count; group++)
		pack_text(pack, NULL, intern_key(&palette->labels, group));
	pack_close(pack, ']');
	pack_integers(pack, "colors", &palette->colors);
	pack_integers(pack, "groups", &palette->groups);
	pack_integers(pack, "fills", &palette->fills);
	pack_close(pack, '}');
}

void palette_free(struct palette *palette)
{
	intern_free(&palette->labels);
	free(palette->colors.items);
	free(palette->groups.items);
	free(palette->fills.items);
}

uint32_t palette_change(double change)
{
	double strength = sqrt(fabs(change));

	return color_of((struct shade){ .hue = change > 0 ? 4 : 214,
					.saturation = 0.9 * strength,
					.lightness = 0.88 - 0.22 * strength },
			0);
}
