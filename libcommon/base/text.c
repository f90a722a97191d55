#include "base/text.h"

#include <string.h>

#include "base/mem.h"

struct text *text_new(const char *bytes, size_t length)
{
	struct text *text = mem_resize(NULL, 1, sizeof(*text) + length + 1);

	text->holders = 1;
	memcpy(text->string, bytes, length);
	text->string[length] = '\0';
	return text;
}

struct text *text_from(const char *string)
{
	return text_new(string, strlen(string));
}

void text_release(struct text *text)
{
	if (text && --text->holders == 0)
		free(text);
}

int text_compare(const struct text *a, const struct text *b)
{
	if (a == b)
		return 0;
	if (!a || !b)
		return a ? 1 : -1;
	return strcmp(a->string, b->string);
}
