/* The mounts of one namespace, from the text of a process's file "mountinfo". */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

#include "base/mem.h"

struct mount {
	int64_t id;
	dev_t device;
	char *path, *type, *source;
	char *upper;   /* of an overlay: the folder that takes its writes; otherwise NULL */
	bool writable; /* as it was mounted */
	bool frozen;   /* the file system itself takes no writes, whatever the mount says */
	bool covered;  /* by a later one on the same path */
};

typedef LIST(struct mount) mount_list;

mount_list mounts_parse(const char *text);
void mounts_free(mount_list *mounts);
