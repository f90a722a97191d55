/* Guards against what another user may have planted in a folder that anyone can write, such as
 * /tmp. They hold whatever the kernel's fs.protected_ settings are. */
#pragma once

#include <sys/stat.h>

#include "base/error.h"

enum trust_scope {
	TRUST_LINKS, /* no link on the way was planted */
	TRUST_ENTRY, /* nor what the path names, if that exists */
};

/* It is ours or root's. */
bool trust_owner(const struct stat *about);
bool trust_path(const char *path, enum trust_scope scope);
/* The same, with a failure that says "cannot VERB PATH". */
bool trust_check(const char *path, enum trust_scope scope, const char *verb, struct error *error);
