/* Where a recording goes. A file is written under another name until the recording has begun, so
 * that a run that fails to start leaves the last one in its place. */
#pragma once

#include "base/error.h"

struct destination {
	const char *path, *name; /* the second is for messages */
	int fd;
	bool piped;
	char *draft;
};

/* "-" is standard output. Close it even if this fails. */
bool destination_open(struct destination *destination, const char *path, struct error *error);
/* Gives the file its name, and the previous one the suffix .old. */
bool destination_commit(struct destination *destination, struct error *error);
void destination_close(struct destination *destination);
