/* What a cgroup's path says about it: which container or systemd unit it is, or is part of. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum runtime {
	RUNTIME_DOCKER,
	RUNTIME_PODMAN,
	RUNTIME_CONTAINERD,
	RUNTIME_CRIO,
	RUNTIME_KUBERNETES, /* a container of either of those two, or of Docker */
	RUNTIME_POD,	    /* of Kubernetes, as a whole */
};

struct container {
	enum runtime runtime;
	char id[65];
	int64_t uid; /* of a user who runs it without root, or GAP */
};

/* The innermost in the path. False if there is none. */
bool container_in_path(const char *path, struct container *container);

/* What a runtime calls it, or NULL. `root` is the folder that holds var/ and run/. The caller frees
 * it. */
typedef char *container_namer(int root, const struct container *container);

/* A name for people: the container's, or failing that docker:3f4a5b6c7d8e and the like, or the
 * unit's. NULL if it has none but its path. `namer` may be NULL. The caller frees it. */
char *cgroup_short_name(const char *path, container_namer *namer, int root);

/* Whether a user who types that means the cgroup of this path and short name, which may be NULL: by
 * the name, whole parts of it, a unit's without .service, or the start of a container's id. */
bool cgroup_answers_to(const char *path, const char *short_name, const char *typed);
