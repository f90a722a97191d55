/* One line of the USE method's checklist: a resource's utilisation, saturation and errors over one
 * delta, with a verdict, the findings that led to it, and the culprits. It refers to nothing in the
 * delta, and so may outlive it. */
#pragma once

#include "check/culprits.h"
#include "check/finding.h"

enum resource {
	RESOURCE_CPU,
	RESOURCE_MEMORY,
	RESOURCE_DISK,
	RESOURCE_NETWORK,
	RESOURCE_FILESYSTEM,
	RESOURCE_TASKS,
	RESOURCE_DESCRIPTORS,
	RESOURCE_CGROUP,
	RESOURCE_COUNT,
};

/* The name of a check that is about the whole of its resource. */
#define CHECK_ALL "all"

struct check {
	/* The subject. Together they identify a check from one delta to the next. */
	enum resource resource;
	char *name; /* of a CPU, device, path or cgroup; a pid; a word such as "tcp"; or CHECK_ALL
		     */
	char *short_name; /* of a cgroup that has one */
	bool is_layer;	  /* of the network stack, and no link */
	bool own_cgroup;  /* the observer is in it */

	/* NaN where unknown, or where the resource has no such figure. */
	double utilization_pct, saturation, errors, pressure_pct;
	const char *saturation_unit; /* static, or NULL */

	enum verdict verdict; /* that of its worst finding; without one, ok or unknown */
	bool unrecorded; /* if unknown, it is only that a copied tree or an archive cannot tell */
	LIST(struct finding) findings;
	struct culprits culprits;
	/* Those of a further finding that has its own: deleted files, retransmits, UDP's memory. */
	struct culprits further;

	/* After an OOM kill: the limit that the last victim met. */
	struct met_limit {
		enum {
			LIMIT_UNKNOWN,
			LIMIT_OF_MACHINE,
			LIMIT_OF_CGROUP,
		} kind;
		char *cgroup; /* its short name or its path; NULL if that is not known */
		double kib;
	} met_limit;
};

typedef LIST(struct check) check_list;

struct check check_copy(const struct check *check);
void check_free(struct check *check);

/* The first of its worst findings, or NULL. */
const struct finding *check_cause(const struct check *check);

/* NULL if it names nobody. */
const struct culprit *check_first_culprit(const struct check *check);

/* The order in which checks deserve attention: by verdict, then our own cgroup, then the most used.
 * Below 0 if `a` comes first. */
int check_compare(const struct check *a, const struct check *b);
/* Puts checks of one array in that order. Equals keep that of the array. */
void check_rank(const struct check **checks, size_t count);

/* As the machine formats have them. */
const char *resource_name(enum resource resource);
const char *verdict_name(enum verdict verdict);
