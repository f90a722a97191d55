/* A file that takes the place of another only once it is known to be good, so that a failure leaves
 * the old one as it was. A failure leaves its cause in errno. */
#pragma once

#include <stdbool.h>

struct draft {
	char *target;  /* the path that it is to have; NULL once there is nothing more to do */
	char *name;    /* its own for now; NULL while it has none */
	bool in_place; /* it is the target itself, which is yet to be emptied */
};

/* Returns the descriptor to write to, or -1. What cannot be replaced is written in place: a device,
 * a pipe, and a file that has several names, another owner or a folder that is not ours. */
int draft_open(struct draft *draft, const char *path);
/* Before the first write to `fd`. */
bool draft_begin(struct draft *draft, int fd);
/* Gives it the target's name. Writing may go on. */
bool draft_publish(struct draft *draft, int fd);
/* Removes it unless it was published. */
void draft_free(struct draft *draft);
