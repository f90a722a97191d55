/* The collector of what the kernel's taskstats interface adds to /proc's tasks, whose collector it
 * follows. It needs CAP_NET_ADMIN, and fails to start without it. Live only. */
#pragma once

#include "base/idset.h"
#include "collect/collector.h"

struct taskstats_collector {
	bool exits;		  /* add a last row for each process that ended between samples */
	const struct idset *pids; /* only for these, unless it is NULL or empty; borrowed */
	bool process_delays, thread_delays;

	/* Its own. */
	struct collector collector;
	struct accounting *accounting;
};

/* What to give to sampler_add. */
struct collector *taskstats_collector(struct taskstats_collector *taskstats);
