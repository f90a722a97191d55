/* Which process has a socket. Only the links in /proc/PID/fd tell, and those of other users'
 * processes only to root. */
#pragma once

#include "base/intern.h"
#include "base/text.h"

/* Of several that share a socket, it is the one with the lowest pid. */
struct owner {
	int64_t pid; /* GAP if none was found */
	struct text *name;
};

/* All zero is empty. */
struct owners {
	struct intern inodes;
	LIST(struct owner) list;
};

/* Notes that a socket's owner is wanted. Returns its place in the list. */
size_t owners_want(struct owners *owners, uint32_t inode);
/* Goes through the processes until it has found them all. */
void owners_search(struct owners *owners);
void owners_free(struct owners *owners);
