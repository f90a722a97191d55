/* --redact: placeholders for names. A name has the same one throughout a page. They are numbered as
 * they are met, so that nothing of the name can be worked out from one. */
#pragma once

#include <stdbool.h>

#include "base/intern.h"

/* Of a row that stands for all the rest. It is no name, and stays. */
#define OTHERS_NAME "(others)"

enum alias_kind {
	ALIAS_NONE, /* a word of ours or the kernel's, which stays */
	ALIAS_PROCESS,
	ALIAS_CGROUP,
	ALIAS_CONTAINER,
	ALIAS_FILESYSTEM,
	/* A volume is often called after its host, and a link after its address. */
	ALIAS_DISK,
	ALIAS_LINK,
	ALIAS_OBJECT, /* a file, an address or a lock */
	ALIAS_BINARY,
	ALIAS_FUNCTION,
	ALIAS_NOTE,
	ALIAS_KINDS,
};

/* All zero leaves names as they are. */
struct aliases {
	bool redact;
	struct intern names[ALIAS_KINDS];
	char latest[32];
};

/* What the page is to have for a name, which may be NULL or empty. Good until the next call. */
const char *alias_of(struct aliases *aliases, enum alias_kind kind, const char *name);
void aliases_free(struct aliases *aliases);
