/* A plan's events, open in every place and feeding one ring for each CPU. Beside them runs an event
 * that samples nothing and tracks names, mappings, forks and exits, even while they are off. */
#pragma once

#include "event/counters.h"
#include "perfdata/writer.h"
#include "record/plan.h"
#include "record/ring.h"

/* Events, and where they are open. */
struct event_set {
	struct event_list list;
	LIST(struct place) places;
	struct counters *counters;
};

/* All zero, until it is opened. */
struct perf_sampler {
	struct plan *plan;
	struct event_set sampled, tracking;
	struct target tracked;	 /* whole processes, where the plan has threads */
	LIST(struct ring) rings; /* by CPU */
	size_t ring_bytes;
	bool ring_shrunk;
	bool has_build_ids, counts_losses; /* what this kernel can do */
	bool at_exec;
};

/* `command` is the pid of a held command that is itself the target, or 0. All starts disabled.
 * Close it even if this fails. */
bool perf_sampler_open(struct perf_sampler *sampler, struct plan *plan, pid_t command,
		       struct error *error);
void perf_sampler_close(struct perf_sampler *sampler);

/* Adds the events, the tracking one last, and the formats of tracepoints. */
void perf_sampler_describe(const struct perf_sampler *sampler, struct description *description);
/* The records for which the kernel found no room; 0 if it is too old to say. */
uint64_t perf_sampler_lost(const struct perf_sampler *sampler);

/* For sampler.c and sampler_rings.c. The attribute is that of an event that counts nothing. */
extern const struct perf_event_attr perf_sampler_nothing;
void perf_sampler_open_owners(struct perf_sampler *sampler, size_t wake_bytes);
bool perf_sampler_map_rings(struct perf_sampler *sampler, struct error *error);

/* formats.c: perf's tracing data for the tracepoints in the list; nothing if there are none. */
void formats_put(struct buf *out, const struct event_list *list);
