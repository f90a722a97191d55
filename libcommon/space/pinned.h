/* Files of a recorded process that its own paths do not lead us to: those in a container, and
 * those that were replaced. They are held open, so that they outlast it. All zero is empty. */
#pragma once

#include "symbol/binary.h"

struct pinned_file {
	int64_t pid;
	char *path;
	struct build_id id;
	int fd;
	bool compiled; /* a jitdump or perf map, which lasts no longer than its process is known */
};

struct pinned_files {
	bool everything, all_binaries; /* are held, since any may be deleted before the end */
	LIST(struct pinned_file) files;
};

/* The file that a process has mapped there, or -1. */
int pinned_open_mapped(int64_t pid, uint64_t start, uint64_t end, const char *path);
/* Takes over `fd`, and is true if it had to be pinned. `id` is NULL for a jitdump or perf map. */
bool pinned_offer(struct pinned_files *pinned, int64_t pid, const char *path,
		  const struct build_id *id, int fd);
/* A path that leads to it, or NULL; the caller frees it. `pinned` and `id` may be NULL. */
char *pinned_find(const struct pinned_files *pinned, int64_t pid, const char *path,
		  const struct build_id *id);
/* Whether a later reader may well look for it in vain. */
bool pinned_is_gone(const struct pinned_file *file);
void pinned_free(struct pinned_files *pinned);
