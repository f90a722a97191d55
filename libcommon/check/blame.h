/* Naming culprits by evidence beyond the processes' own counters. Each leaves a check alone if it
 * has culprits already, and is to be called only after a finding. Private to this folder. */
#pragma once

#include "check/checker.h"

/* blame_storage.c */
void blame_disk_users(const struct checker *checker, struct check *check, const struct item *disk);
void blame_flushers(const struct checker *checker, struct check *check, const struct item *disk);
void blame_writers(const struct checker *checker, struct check *check,
		   const struct item *filesystem);
/* Sets the check's `further` culprits, and returns the KiB that they hold. */
double blame_holders(const struct checker *checker, struct check *check,
		     const struct item *filesystem);

/* blame_network.c. `link` is NULL for all of them. */
void blame_traffic(const struct checker *checker, struct check *check, const struct item *link);
void blame_retransmits(const struct checker *checker, struct check *check);
void blame_listeners(const struct checker *checker, struct check *check, bool udp);
void blame_udp_senders(const struct checker *checker, struct check *check);
void blame_connections(const struct checker *checker, struct check *check);
void blame_queues(const struct checker *checker, struct check *check, bool udp);

/* blame_victim.c: the last one in that cgroup, or with NULL anywhere. */
void blame_victim(const struct checker *checker, struct check *check, const char *cgroup);
/* Whether a cgroup's kills were for a limit of its own or below it. It counts the others too. */
bool cgroup_met_limit(const struct item *cgroup);
