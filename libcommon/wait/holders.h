/* Who is on the other side: the process at a pipe's far end, and the holder of a file's lock. Only
 * /proc knows, and asking is slow, so one look serves many questions. */
#pragma once

#include <stdbool.h>

#include "base/intern.h"
#include "wait/kernel/cause.h"

struct holder {
	int64_t pid;   /* 0 if none was found */
	char name[16]; /* empty if it has ended */
};

/* The caller sets the first, and the rest to zero. */
struct holders {
	const char *root;   /* the folder that holds proc/; "" for this machine's */
	struct intern ends; /* of pipes */
	LIST(struct end_owners) owners;
	bool has_ends, has_locks;
	int64_t next_search_ns;
	struct buf locks, text;
};

void holders_free(struct holders *holders);
/* What has been read so far is out of date. */
void holders_expire(struct holders *holders);

/* For the process `asker`, which has the end that writes or the one that reads. False if the
 * machine's descriptors were searched too recently: ask again later. */
bool holders_of_pipe(struct holders *holders, const struct described_pipe *asker,
		     struct holder *holder);
struct holder holders_of_lock(struct holders *holders, uint64_t inode);

struct descriptor {
	enum object_type type; /* of any socket, OBJECT_CONNECTION */
	uint64_t inode;
	bool writes; /* if it is a pipe's */
	char path[4096];
};

/* Reads a link in a process's folder fd/. It does not wait for a file system that hangs. */
bool descriptor_read(int dir, const char *link, struct descriptor *descriptor);
