/* Between the files of this folder. */
#pragma once

#include <bpf/libbpf.h>

#include "bpf/probe.h"
#include "proc/cgroup.h"

struct attachment {
	const char *program;
	struct bpf_link *link;
};

struct mapped_array {
	const char *map;
	void *memory;
	size_t bytes;
};

struct probe {
	struct bpf_object *object;
	LIST(struct attachment) attachments;
	LIST(struct mapped_array) arrays;
	struct ring_buffer *rings;
	void (*take_event)(void *context, const void *event, size_t bytes);
	void *context;

	int64_t namespace_offset_ns; /* of our monotonic clock from the kernel's */
	struct cgroup_names unified_names, legacy_names;
	char gone_cgroup[40];
};

/* scope.c. The first comes before the object is loaded and the second after. Like libbpf's own
 * calls, they leave the cause of a failure in errno. */
bool scope_prepare(struct bpf_object *object, const struct task_filter *filter,
		   uint32_t pid_namespace);
bool scope_choose_tasks(const struct bpf_object *object, const struct task_filter *filter);
bool scope_find_pid_namespace(uint32_t *inode, struct error *error);
int64_t scope_time_namespace_offset_ns(void);

/* access.c */
bool access_check_bpf(struct error *error);
/* Fails with the reason behind the errno value that loading or attaching gave. */
bool access_explain_bpf(const struct probe_spec *spec, int cause, struct error *error);
