/* The colours of a flame graph, as 0xRRGGBB. They follow from names alone, so they are the same in
 * every run. All are light enough for black text. */
#pragma once

#include "base/intern.h"

struct pack;

struct shade {
	const char *key, *label;
	double hue, saturation, lightness;
};

/* `key` is a tier of a struct code_kind, which may be NULL, or a category. */
struct shade shade_named(const char *key);
struct shade shade_of_category(const char *category);
/* One of its own for any text, which it borrows. */
struct shade shade_of_label(const char *label);

/* All zero is empty. */
struct palette {
	struct intern labels; /* of the groups that the legend lists */
	number_list colors;
	number_list groups, fills; /* for each function */
};

/* Colours the next function. */
void palette_add(struct palette *palette, struct shade shade, const char *name);
/* As an item of an array. */
void palette_pack(const struct palette *palette, struct pack *pack);
void palette_free(struct palette *palette);

/* From blue at -1, through grey, to red at 1. */
uint32_t palette_change(double change);
