/* Shared, unchanging strings. A task's name passes through every snapshot, delta and average
 * without being copied, and is freed with the last row that holds it. */
#pragma once

#include <stdlib.h>

struct text {
	unsigned holders;
	char string[];
};

/* The caller holds the result. */
struct text *text_new(const char *bytes, size_t length);
struct text *text_from(const char *string);

/* These accept NULL. */
static inline struct text *text_hold(struct text *text)
{
	if (text)
		text->holders++;
	return text;
}

void text_release(struct text *text);
/* Like strcmp; NULL comes first. */
int text_compare(const struct text *a, const struct text *b);
