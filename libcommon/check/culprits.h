/* Which processes are behind a figure. A delta without processes has no culprits, and looking for
 * them in it costs nothing. */
#pragma once

#include "base/intern.h"
#include "figure/item.h"

#define MAX_CULPRITS 3

/* On what grounds culprits are named. */
enum blame {
	BLAME_NOBODY,
	/* They use most of it. The comment gives the unit of their weights. */
	BLAME_CPU,	  /* % of a CPU, with that of the children that ended unseen */
	BLAME_OWN_CPU,	  /* the same without them */
	BLAME_UNSEEN_CPU, /* and theirs alone */
	BLAME_FORKS,   /* of one that ignores its children: the page faults that follow each fork */
	BLAME_MEMORY,  /* KiB resident */
	BLAME_GROWTH,  /* KiB by which that grew */
	BLAME_READS,   /* bytes a second, on any disk */
	BLAME_WRITES,  /* likewise */
	BLAME_THREADS, /* threads */
	BLAME_DESCRIPTORS, /* descriptors */
	BLAME_STUCK,	   /* processes */
	/* These take evidence from other sections, and so cannot be `suspects`. */
	BLAME_DISK,	       /* bytes a second, on that disk */
	BLAME_ANY_DISK,	       /* bytes a second, some of which may have gone to another */
	BLAME_FLUSHES,	       /* times that it was found waiting for one */
	BLAME_FILES,	       /* bytes a second written to that file system */
	BLAME_LARGE_FILES,     /* KiB of those there that changed lately */
	BLAME_DELETED,	       /* KiB */
	BLAME_TRAFFIC,	       /* bytes a second */
	BLAME_RETRANSMITS,     /* segments a second */
	BLAME_UDP_QUEUES,      /* bytes */
	BLAME_SOCKETS,	       /* connections, or the bytes in their queues */
	BLAME_LISTENER,	       /* drops */
	BLAME_LIKELY_LISTENER, /* a few drops, older ones, or its queue */
	/* These have no weights. */
	BLAME_SUBJECT,	     /* the check is about this one process */
	BLAME_SOME_PORTS,    /* it has the most of any command, but not most of them */
	BLAME_OOM_VICTIM,    /* the last process that was killed */
	BLAME_LIKELY_VICTIM, /* the largest that vanished as one was killed */
	BLAME_INTERRUPTS,    /* and so no process */
};

/* Processes that have a name in common. */
struct culprit {
	struct text *name;   /* NULL for one that we may not see */
	int64_t pid;	     /* of the heaviest */
	struct text *detail; /* its file, port or peer, where that is known */
	size_t processes;
	double weight, heaviest;
	bool by_children; /* most of the heaviest's weight is theirs */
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
/* Evidence that is added up by process, and then by name. All zero is empty. */
struct charges {
	struct intern pids;
	LIST(struct culprit) list;
};

/* It takes its own holds on the name and the detail. One without any weight is passed over. */
void charges_add(struct charges *charges, struct culprit charge);
double charges_total(const struct charges *charges);
/* Names culprits as culprits_find does, and leaves the charges empty. */
struct culprits charges_judge(struct charges *charges, enum blame blame);

/* A single process. It takes its own hold on the name. */
struct culprits culprits_one(enum blame blame, struct text *name, int64_t pid);
struct culprits culprits_copy(const struct culprits *culprits);
void culprits_free(struct culprits *culprits);
