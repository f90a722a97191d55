/* Which processes are behind a figure. A delta without processes has no culprits, and looking for
 * them in it costs nothing. */
#pragma once

#include "figure/item.h"

#define MAX_CULPRITS 3

/* On what grounds culprits are named. */
enum blame {
	BLAME_NOBODY,
	/* They use most of it. The comment gives the unit of their weights. */
	BLAME_CPU,	   /* % of a CPU */
	BLAME_MEMORY,	   /* KiB resident */
	BLAME_IO,	   /* bytes a second, on any disk */
	BLAME_WRITES,	   /* likewise */
	BLAME_THREADS,	   /* threads */
	BLAME_DESCRIPTORS, /* descriptors */
	BLAME_STUCK,	   /* processes */
	/* These have no weights. */
	BLAME_SUBJECT,	  /* the check is about this one process */
	BLAME_OOM_VICTIM, /* the last process that was killed */
	BLAME_INTERRUPTS, /* and so no process */
};

/* Processes that have a name in common. */
struct culprit {
	struct text *name;
	int64_t pid; /* of the heaviest */
	size_t processes;
	double weight, heaviest;
};

/* Heaviest first. It holds its names, so it may outlive the delta. All zero is nobody. */
struct culprits {
	enum blame blame;
	LIST(struct culprit) list;
};

typedef bool process_filter(const struct item *process, const void *context);

/* The processes to weigh, and by what. */
struct suspects {
	enum blame blame;
	process_filter *filter; /* NULL for all */
	const void *context;
};

/* The context is the name of a cgroup, and those below it count. */
process_filter process_in_cgroup;

/* Every suspect with any weight, added up by a text field such as TASK_USER_NAME. */
struct culprits culprits_rank(const struct delta *delta, int field, struct suspects suspects);
/* The commands worth naming: the heaviest, and up to MAX_CULPRITS that have a tenth of it all. */
struct culprits culprits_find(const struct delta *delta, struct suspects suspects);
/* A single process. It takes its own hold on the name. */
struct culprits culprits_one(enum blame blame, struct text *name, int64_t pid);
void culprits_free(struct culprits *culprits);
