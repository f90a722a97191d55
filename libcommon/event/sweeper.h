/* A definition in tracefs outlives the process that made it. A sweeper is a child that waits for
 * our end, however that comes, and then removes ours. Private to this folder. */
#pragma once

#include <stdbool.h>

/* The files of tracefs that hold definitions. */
#define UPROBE_EVENTS "uprobe_events"
#define KPROBE_EVENTS "kprobe_events"

/* NULL if no process can be started. It borrows `tracefs`. */
struct sweeper *sweeper_start(const char *tracefs);
/* Removes our definitions now, and ends the sweeper, which may be NULL. */
void sweeper_finish(struct sweeper *sweeper);

/* Defines the probe "KIND:NAME WHERE" in one of the two files, under a new name. Returns that as
 * SYSTEM/NAME for the caller to free, or NULL if the kernel refuses. */
char *sweeper_define(struct sweeper *sweeper, const char *file, const char *kind,
		     const char *where);
