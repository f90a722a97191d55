/* Which process has a socket. Only the links in /proc/PID/fd tell, and those of other users'
 * processes only to root. */
#pragma once

#include <stdbool.h>

#include "base/intern.h"
#include "base/text.h"

/* Of several that share a socket, it is the lowest pid of those that ran, or else of all. */
struct owner {
	int64_t pid, descriptor; /* GAP if none was found */
	struct text *name;
	bool is_found;
};

/* All zero is empty. */
struct owners {
	struct intern inodes;
	LIST(struct owner) list;
};

/* Processes' CPU time, kept from one sample to the next. All zero is empty. */
struct owner_clocks {
	struct intern pids;
	LIST(struct owner_clock) list;
	uint64_t sample;
	size_t living;
};

enum owner_state {
	OWNER_ENDED,
	OWNER_IDLE, /* since the last sample that asked */
	OWNER_RAN,  /* or was never asked about */
};

void owner_clocks_begin_sample(struct owner_clocks *clocks);
enum owner_state owner_clocks_ask(struct owner_clocks *clocks, int64_t pid);
void owner_clocks_free(struct owner_clocks *clocks);

/* Whether it still has the socket under that descriptor. */
bool owner_holds(const struct owner *owner, uint32_t inode);

/* Notes that a socket's owner is wanted, and returns its place in the list. `idle` is NULL, or one
 * that has it and stays its owner unless another that has it ran. */
size_t owners_want(struct owners *owners, uint32_t inode, const struct owner *idle);
/* Goes through the processes until it has found them all. */
void owners_search(struct owners *owners, struct owner_clocks *clocks);
void owners_free(struct owners *owners);
