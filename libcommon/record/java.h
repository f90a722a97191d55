/* Names for a JVM's compiled code. From Java 17, HotSpot writes its perf map when asked through its
 * attach socket, as by `jcmd PID Compiler.perfmap`. A JVM may end at any time, so it is asked
 * whenever samples have fallen in code that its last map lacks. Nothing here waits but java_finish.
 */
#pragma once

#include "record/mapped.h"

/* The caller sets the first, and the rest to zero. */
struct java {
	struct mapped_files *mapped;
	LIST(struct jvm) jvms;
	int64_t without_frame_pointers; /* the pid of one, or 0 */
	int64_t unnamed;		/* likewise, of one that gave no map */
	const char *why_unnamed;
	bool never_asks; /* for the owner to set */
};

/* Sees each name that a thread gets, and so learns of a JVM that can be asked. */
void java_notice_thread(struct java *java, int64_t pid, const char *name);
/* A stack had this address, which is in no file. */
void java_notice_code(struct java *java, int64_t pid, uint64_t address);
void java_forget(struct java *java, int64_t pid);

/* Moves each conversation on, as far as it goes at once. */
void java_advance(struct java *java);
/* Waits a few seconds at most for the maps that are still wanted. */
void java_finish(struct java *java);
/* A line for a JVM that gave no map, and one for a JVM that lacks its flag. */
void java_advise(const struct java *java);
void java_free(struct java *java);
