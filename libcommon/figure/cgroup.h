/* The figures of a cgroup. */
#pragma once

#include "figure/item.h"

/* How many CPUs its own quota is worth. */
double cgroup_quota_cpus(const struct item *cgroup);
/* 100 is one CPU for the first, and the whole of its limit for the next two. */
double cgroup_cpu_pct(const struct item *cgroup);
double cgroup_quota_used_pct(const struct item *cgroup);
double cgroup_memory_used_pct(const struct item *cgroup);
/* Its memory without the cached files, which it can give up; all of it if those are not known. */
double cgroup_held_kib(const struct item *cgroup);
/* Of the periods in which it ran under a quota. */
double cgroup_throttled_pct(const struct item *cgroup);
