#include "alias.h"

#include <stdio.h>

const char *alias_of(struct aliases *aliases, enum alias_kind kind, const char *name)
{
	static const char *const words[ALIAS_KINDS] = {
		[ALIAS_PROCESS] = "process",   [ALIAS_CGROUP] = "cgroup",
		[ALIAS_CONTAINER] = "unit",    [ALIAS_FILESYSTEM] = "filesystem",
		[ALIAS_DISK] = "disk",	       [ALIAS_LINK] = "link",
		[ALIAS_OBJECT] = "object",     [ALIAS_BINARY] = "binary",
		[ALIAS_FUNCTION] = "function", [ALIAS_NOTE] = "note",
	};

	if (!aliases->redact || kind == ALIAS_NONE || !name || !name[0] ||
	    strcmp(name, OTHERS_NAME) == 0)
		return name;
	snprintf(aliases->latest, sizeof(aliases->latest), "%s-%zu", words[kind],
		 intern_string(&aliases->names[kind], name) + 1);
	return aliases->latest;
}

void aliases_free(struct aliases *aliases)
{
	for (int kind = 0; kind < ALIAS_KINDS; kind++)
		intern_free(&aliases->names[kind]);
}
