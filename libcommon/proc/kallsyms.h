/* The lines of /proc/kallsyms: ffffffff81000000 T _text [module] */
#pragma once

#include <string.h>

#include "base/scan.h"

#define KALLSYMS_FUNCTIONS "tTwW"
#define KALLSYMS_VARIABLES "dDbB"

struct kallsyms_line {
	uint64_t address; /* 0 if it is hidden from us */
	char type;
	const char *name; /* in the line, without a NUL */
	size_t length;
};

static inline bool kallsyms_scan(const char *p, struct kallsyms_line *line)
{
	if (!scan_hex(&p, &line->address) || p[0] != ' ' || !p[1] || p[2] != ' ')
		return false;
	line->type = p[1];
	line->name = p + 3;
	line->length = strcspn(line->name, " \t\n");
	return true;
}

static inline bool kallsyms_names(const struct kallsyms_line *line, const char *name)
{
	return strncmp(line->name, name, line->length) == 0 && !name[line->length];
}
