/* How CPU time was shared out, for one CPU or for any set of them. */
#pragma once

#include "snapshot/delta.h"

/* They do not overlap: guest time is taken out of user and nice. */
enum cpu_share {
	SHARE_USER,
	SHARE_NICE,
	SHARE_SYSTEM,
	SHARE_IOWAIT,
	SHARE_IRQ,
	SHARE_SOFTIRQ,
	SHARE_STEAL,
	SHARE_GUEST,
	SHARE_GUEST_NICE,
	SHARE_IDLE,
	SHARE_COUNT,
};

#define SHARE(share) (1 << (share))
#define SHARES_USER (SHARE(SHARE_USER) | SHARE(SHARE_NICE))
#define SHARES_GUEST (SHARE(SHARE_GUEST) | SHARE(SHARE_GUEST_NICE))
#define SHARES_KERNEL (SHARE(SHARE_SYSTEM) | SHARE(SHARE_IRQ) | SHARE(SHARE_SOFTIRQ))
#define SHARES_BUSY (SHARES_USER | SHARES_GUEST | SHARES_KERNEL)

/* All zero is the time of no CPU. */
struct cpu_time {
	double ticks[SHARE_COUNT];
	double totals[SHARE_COUNT]; /* of the CPUs for which that share is known */
	double greatest_total;
	int known;   /* SHARE bits: old kernels lack the later fields */
	int doubted; /* those that some CPU's readings could not give */
};

/* Adds a row of the delta's CPU section. */
void cpu_time_add(struct cpu_time *time, const struct delta *delta, size_t row);
void cpu_time_join(struct cpu_time *time, const struct cpu_time *more);
struct cpu_time cpu_time_of(const struct delta *delta, size_t row);
struct cpu_time cpu_time_of_all(const struct delta *delta);

/* The percentage that these SHARE bits take together, or NaN if none is known or one is only
 * doubted. Time that did not tick at all is idle. */
double cpu_time_pct(const struct cpu_time *time, int shares);

/* The CPUs' worth of time that the observer's affinity, cpuset and quota allow. */
double cpu_usable(const struct delta *delta);
