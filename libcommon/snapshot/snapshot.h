/* The machine at one moment: raw counters, never rates. */
#pragma once

#include "base/clock.h"
#include "snapshot/schema.h"

/* Strings are empty where unknown. */
struct host {
	char name[65], release[65], machine[65];
	char boot_id[37];
	int64_t ticks_per_s, page_bytes;
};

static inline int64_t host_tick_ns(const struct host *host)
{
	return NS_PER_S / host->ticks_per_s;
}

static inline double host_page_kib(const struct host *host)
{
	return (double)host->page_bytes / 1024;
}

struct moment {
	int64_t wall_ns;
	int64_t steady_ns; /* never stepped: intervals are measured on it */
	int64_t uptime_ns;
};

struct snapshot {
	struct host host;
	struct moment at;
	struct section sections[SECTION_COUNT];
};

void snapshot_init(struct snapshot *snapshot);
void snapshot_free(struct snapshot *snapshot);
/* Leaves every section empty and not collected, keeping the memory. */
void snapshot_clear(struct snapshot *snapshot);

/* The NEED bits of its sections that were collected. */
uint64_t snapshot_collected(const struct snapshot *snapshot);
/* Nothing may be paired across a restart. */
bool snapshot_restarted(const struct snapshot *before, const struct snapshot *now);
