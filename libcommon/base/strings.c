#include "base/strings.h"

#include <stdlib.h>

void string_list_free(string_list *list)
{
	LIST_EACH(string, list)
		free(*string);
	free(list->items);
	*list = (string_list){ 0 };
}

static int in_natural_order(const void *a, const void *b)
{
	return strverscmp(*(char *const *)a, *(char *const *)b);
}

void string_list_sort(string_list *list)
{
	if (list->count)
		qsort(list->items, list->count, sizeof(char *), in_natural_order);
}

void string_list_add_split(string_list *list, const char *text, const char *separators)
{
	do {
		size_t length = strcspn(text, separators);

		*LIST_ADD(list) = mem_substring(text, length);
		text += length;
	} while (*text++);
}

string_list string_list_split(const char *text, const char *separators)
{
	string_list pieces = { 0 };

	string_list_add_split(&pieces, text, separators);
	return pieces;
}

char *string_path_beside(const char *path, const char *name)
{
	return mem_format("%.*s%s", (int)(basename(path) - path), path, name);
}
