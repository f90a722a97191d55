/* Lists of strings that the list owns. */
#pragma once

#include <stdbool.h>

#include "base/mem.h"

typedef LIST(char *) string_list;

void string_list_free(string_list *list);
/* With numbers in their natural order. */
void string_list_sort(string_list *list);
/* The pieces between any of the separators, empty ones too. */
string_list string_list_split(const char *text, const char *separators);
/* Appends those pieces to the list. */
void string_list_add_split(string_list *list, const char *text, const char *separators);

/* The path of `name` in the folder that holds `path`. The caller frees it. */
char *string_path_beside(const char *path, const char *name);

static inline bool string_starts_with(const char *text, const char *start)
{
	return strncmp(text, start, strlen(start)) == 0;
}

static inline bool string_ends_with(const char *text, const char *end)
{
	return strlen(text) >= strlen(end) && strcmp(text + strlen(text) - strlen(end), end) == 0;
}

/* The ending, such as "s", unless the count is 1. */
static inline const char *string_plural(double count, const char *ending)
{
	return count == 1 ? "" : ending;
}
