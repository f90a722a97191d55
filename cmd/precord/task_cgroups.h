/* The cgroups of sampled processes. One that has ended before its sample is read is taken to have
 * been in its parent's. Its memory is fixed: a pid may push another out. */
#pragma once

#include "base/cursor.h"
#include "profile/profile.h"

struct task_cgroups;

struct task_cgroups *task_cgroups_new(struct profile *profile);
void task_cgroups_free(struct task_cgroups *cgroups);

/* Notes the forks among a recorder's records, which are whole and in perf's format. */
void task_cgroups_follow(struct task_cgroups *cgroups, struct cursor records);
/* A string of the profile's. It is looked up once in a `round`, which counts from 1. */
uint32_t task_cgroups_find(struct task_cgroups *cgroups, int64_t pid, uint32_t round);
