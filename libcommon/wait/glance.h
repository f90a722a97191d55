/* What one thread is doing at this moment, by its files in /proc. */
#pragma once

#include "wait/reason.h"
#include "wait/sockets.h"
#include "wait/variables.h"

/* What looking needs, and keeps from one thread to the next. */
struct glancer {
	struct calls calls;
	struct holders holders;
	struct variables variables;
	struct socket_table sockets;
	struct buf text;
};

/* All zero before the first look at a thread. */
struct glance {
	char state; /* the letter */
	char name[16];
	struct wait_reason
		reason; /* of one that may run, STATE_RUNNING. It borrows from the rest */
	bool is_hidden; /* its call is not ours to see */

	enum object_type object_type;
	uint64_t subject; /* the inode or the address that `object` names */
	bool writes;	  /* to its pipe */
	char *object;
	struct wait_site site;
	struct holder holder;
};

/* `root` is the folder that holds proc/, and "" for this machine's. */
void glancer_init(struct glancer *glancer, const char *root);
/* Time has passed, or `root` is another. */
void glancer_refresh(struct glancer *glancer, const char *root);
void glancer_free(struct glancer *glancer);

/* Looks at a thread of the process whose folder is `dir`. False if it has ended. */
bool glance_take(struct glancer *glancer, int dir, int64_t tid, struct glance *glance);
/* Whether its stat has another letter by now. */
bool glance_is_outdated(struct glancer *glancer, int dir, int64_t tid, const struct glance *glance);
/* Seeks the holder of its pipe or file lock, and its futex's name. That is slow, and so left until
 * the wait is to be shown. */
void glance_complete(struct glancer *glancer, int64_t pid, struct glance *glance);
void glance_free(struct glance *glance);
