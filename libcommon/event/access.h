/* Opening events, and saying why the kernel would not. */
#pragma once

#include <sys/types.h>

#include "event/event.h"

/* Where to count: a task on any CPU, or all tasks on one CPU, or a cgroup's on one. */
struct place {
	pid_t tid;     /* -1 for all tasks */
	int cpu;       /* -1 for any */
	int cgroup_fd; /* -1 for none */
};

/* What decides whether this process may count. */
struct access {
	int64_t paranoid; /* GAP if the kernel has no perf events */
	bool privileged;
	bool filtered; /* by seccomp */
	bool has_pmu;
	bool virtual;
	int64_t kprobe_type; /* of that PMU, or GAP */
};

struct refusal {
	bool unsupported; /* no setting or privilege would help */
	char reason[160];
	char remedy[200]; /* may be empty */
};

/* perf_event_open, close-on-exec. */
int access_open(const struct perf_event_attr *attr, struct place place, int group_fd);

/* Looks at the settings. Call it with capabilities raised. */
struct access access_inspect(const struct event_list *list);

/* `code` is the errno with which opening failed. */
struct refusal access_explain(const struct access *access, const struct perf_event_attr *attr,
			      struct place place, int code);
/* Why an event had to leave out the kernel. */
struct refusal access_explain_user_only(const struct access *access);
/* Whether the kernel takes the event there, outside any group. */
bool access_opens(const struct perf_event_attr *attr, struct place place);
