/* Where a monitor's snapshots come from: a sampler, of the live system or of captured trees, or the
 * replay of an archive. */
#include "collect/procfs.h"
#include "collect/sampler.h"
#include "history/replay.h"
#include "monitor/internal.h"

struct origin {
	const struct monitor *monitor;
	struct replay *replay; /* or else the rest */
	struct sampler *sampler;
	struct sampler_pace pace;
	struct procfs_collector procfs;
};

struct origin *origin_new(const struct monitor *monitor)
{
	struct origin *origin = mem_alloc(1, sizeof(*origin));
	struct error never;

	origin->monitor = monitor;
	origin->sampler = sampler_new(&origin->pace);
	sampler_add(origin->sampler, procfs_collector(&origin->procfs), &never);
	return origin;
}

void origin_free(struct origin *origin)
{
	if (!origin)
		return;
	replay_close(origin->replay);
	sampler_free(origin->sampler);
	free(origin);
}

static struct proc_request request_of(const struct monitor *monitor)
{
	return (struct proc_request){
		.needs = monitor->needs,
		.essential = monitor->essential,
		.pids = idset_count(&monitor->pids) ? &monitor->pids : NULL,
		.active_only = monitor->active_only && !monitor->since_boot,
		.network_pid = monitor->network_pid,
		.alone = monitor->since_boot,
		.recorded = monitor->recorded,
	};
}

void origin_open(struct origin *origin)
{
	const struct monitor *monitor = origin->monitor;
	struct proc_request request = request_of(monitor);

	if (monitor->history) {
		origin->replay = replay_open(&monitor->range, replay_sections(request.needs),
					     request.essential, request.pids);
		return;
	}
	origin->procfs.request = request;
	origin->procfs.roots = monitor->roots.items;
	origin->procfs.root_count = monitor->roots.count;
	origin->pace = (struct sampler_pace){
		.interval_ns = monitor->interval_ns,
		.first_interval_ns = monitor->first_interval_ns,
		.unpaced = monitor->recorded,
		.workload = &monitor->workload,
	};
}

struct step origin_next(struct origin *origin, struct error *error)
{
	if (!origin->replay)
		return sampler_next(origin->sampler, error);
	if (signals_take_stop().signal)
		return (struct step){ .kind = STEP_END };
	return replay_next(origin->replay, error);
}

bool origin_was_whole(const struct origin *origin, struct error *error)
{
	return !origin->replay || replay_was_whole(origin->replay, error);
}

bool monitor_add_collector(struct monitor *monitor, struct collector *collector,
			   struct error *error)
{
	return sampler_add(monitor->origin->sampler, collector, error);
}

void monitor_start_over(struct monitor *monitor)
{
	monitor->origin->procfs.request = request_of(monitor);
	sampler_restart(monitor->origin->sampler);
}
