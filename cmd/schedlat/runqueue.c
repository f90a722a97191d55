/* The back end that times each wait: it harvests the slots that the program in the kernel fills. */
#include "kernel/runqueue.h"

#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/clock.h"
#include "bpf/probe.h"
#include "cli/capability.h"
#include "schedlat.h"

PROBE_EMBED(runqueue);

#define LONG_WAITS_BYTES (1 << 20)
#define BEAT_NS (100 * NS_PER_MS)
/* Of the samples between reports, every so many empty all buckets, which have 32 bits. */
#define HARVEST_ALL_EVERY 600

/* What the groups have had of one slot, and what was pending on top of it. */
struct account {
	uint64_t run_ns, wait_ns, ended_ns;
	uint64_t run_so_far_ns, wait_so_far_ns, waiting_ns;
};

struct harvester {
	struct collector collector;
	struct schedlat *self;
	struct probe *probe;
	struct runqueue_slot *slots;
	size_t slot_count;
	const struct runqueue_counts *counts;
	struct account *accounts;
	struct runqueue_counts told;
	size_t calls;
	int64_t wall_offset_ns; /* from the monotonic clock */
	struct buf pending;
};

static double id_or_gap(__u32 id)
{
	return id ? (double)id : NAN;
}

static void pass_on(struct harvester *harvester, struct runqueue_wait wait, const char *state)
{
	wait.task.name[PROBE_NAME_BYTES - 1] = wait.holder.name[PROBE_NAME_BYTES - 1] = '\0';
	report_long_wait(
		harvester->self,
		&(struct long_wait){ .at_ns = (int64_t)wait.at_ns + harvester->wall_offset_ns,
				     .pid = id_or_gap(wait.task.pid),
				     .tid = id_or_gap(wait.task.tid),
				     .cpu = wait.cpu,
				     .wait_ms = (double)wait.wait_ns / 1e6,
				     .holder_pid = id_or_gap(wait.holder.pid),
				     .holder_tid = id_or_gap(wait.holder.tid),
				     .name = wait.task.name,
				     .holder_name = wait.holder.name,
				     .state = state });
}

static void take_long_wait(void *harvester, const void *wait, size_t bytes)
{
	(void)bytes;
	pass_on(harvester, *(const struct runqueue_wait *)wait, "ended");
}

static void take_pending(struct harvester *harvester, const struct runqueue_pending *pending)
{
	const struct schedlat *self = harvester->self;
	struct account *account = &harvester->accounts[pending->slot];

	account->run_so_far_ns =
		MAX(account->run_so_far_ns, pending->slot_run_ns) + pending->run_ns;
	/* It may yet end on another CPU. */
	if (self->by != BY_CPU)
		account->wait_so_far_ns =
			MAX(account->wait_so_far_ns, pending->slot_wait_ns) + pending->wait.wait_ns;
	account->waiting_ns = MAX(account->waiting_ns, pending->wait.wait_ns);
	if (self->ending && self->slower_ns && pending->wait.wait_ns >= (uint64_t)self->slower_ns)
		pass_on(harvester, pending->wait, "waiting");
}

/* Finds the tasks that are running or waiting at this moment. */
static bool find_pending(struct harvester *harvester, struct error *error)
{
	struct buf *bytes = &harvester->pending;

	if (!probe_iterate(harvester->probe, "list_pending", bytes, error))
		return false;
	for (size_t i = 0; i < bytes->length / sizeof(struct runqueue_pending); i++)
		take_pending(harvester,
			     (const struct runqueue_pending *)(const void *)bytes->data + i);
	return true;
}

/* Moves a sum up to `now`, if that is higher, and returns by how much. */
static int64_t advance(uint64_t *sum, uint64_t now)
{
	uint64_t step = now > *sum ? now - *sum : 0;

	*sum += step;
	return (int64_t)step;
}

static struct figures take_figures(const struct harvester *harvester, struct runqueue_slot *slot,
				   struct account *account)
{
	uint64_t wait_ns = __atomic_load_n(&slot->wait_ns, __ATOMIC_RELAXED);
	struct figures figures = {
		.run_ns = advance(&account->run_ns, MAX(slot->run_ns, account->run_so_far_ns)),
		.wait_ns = advance(&account->wait_ns, MAX(wait_ns, account->wait_so_far_ns)),
		.ended_ns = advance(&account->ended_ns, wait_ns),
		.waiting_ns = (int64_t)account->waiting_ns,
	};

	figures.max_ns = (int64_t)__atomic_exchange_n(&slot->max_ns, 0, __ATOMIC_ACQUIRE);
	figures.max_at_ns = (int64_t)slot->max_at_ns;
	if (figures.max_at_ns)
		figures.max_at_ns += harvester->wall_offset_ns;
	/* Unless a wait has ended just now, the next one is to note its time even if it takes
	 * none. */
	if (!__atomic_load_n(&slot->max_ns, __ATOMIC_ACQUIRE))
		slot->max_at_ns = 0;
	if (figures.waiting_ns > figures.max_ns) {
		figures.max_ns = figures.waiting_ns;
		figures.max_at_ns = clock_now_ns(CLOCK_REALTIME);
	}
	for (unsigned bucket = 0; figures.run_ns + figures.wait_ns > 0 && bucket < BUCKET_COUNT;
	     bucket++) {
		if (!slot->buckets[bucket])
			continue;

		uint32_t count = __atomic_exchange_n(&slot->buckets[bucket], 0, __ATOMIC_RELAXED);

		histogram_record(&figures.waits, bucket, count);
		figures.switches += count;
	}
	account->run_so_far_ns = account->wait_so_far_ns = account->waiting_ns = 0;
	return figures;
}

static void harvest(struct harvester *harvester, uint32_t index, bool even_if_alive)
{
	struct runqueue_slot *slot = &harvester->slots[index];
	bool ended = __atomic_load_n(&slot->ended, __ATOMIC_ACQUIRE);
	char name[PROBE_NAME_BYTES] = "";

	/* A cgroup's name has to be found while it exists. */
	const char *cgroup = probe_cgroup_name(harvester->probe, slot->cgroup);

	if (!ended && !even_if_alive)
		return;

	struct figures figures = take_figures(harvester, slot, &harvester->accounts[index]);

	memcpy(name, slot->task.name, sizeof(name) - 1);
	groups_add(&harvester->self->groups,
		   &(struct owner){ .pid = slot->task.pid,
				    .tid = slot->task.tid,
				    .start = (int64_t)slot->start_ns,
				    .cpu = index,
				    .name = name,
				    .cgroup = cgroup },
		   &figures);
	histogram_release(figures.waits);
	if (ended) {
		*slot = (struct runqueue_slot){ 0 };
		harvester->accounts[index] = (struct account){ 0 };
		probe_set(harvester->probe, "free_slots", NULL, &index);
	}
}

static bool fill(void *state, const struct sample_in_hand *sample, struct error *error)
{
	struct harvester *harvester = state;
	struct schedlat *self = harvester->self;
	bool all = self->report_due || ++harvester->calls % HARVEST_ALL_EVERY == 0;

	(void)sample;
	harvester->wall_offset_ns = probe_wall_offset_ns(harvester->probe);
	probe_drain(harvester->probe);
	if (self->report_due && !find_pending(harvester, error))
		return false;

	struct runqueue_counts counts = *harvester->counts;
	size_t used = self->by == BY_CPU ? SIZE_MAX : counts.slots_taken;

	if (all || self->by == BY_CGROUP || counts.slots_ended != harvester->told.slots_ended)
		for (uint32_t index = 0; index < MIN(used, harvester->slot_count); index++)
			harvest(harvester, index, all);
	self->missed_switches += counts.missed_switches - harvester->told.missed_switches;
	self->dropped_waits += counts.dropped_events - harvester->told.dropped_events;
	harvester->told = counts;
	return true;
}

static void stop(void *state)
{
	struct harvester *harvester = state;

	probe_stop(harvester->probe);
	buf_free(&harvester->pending);
	free(harvester->accounts);
	free(harvester);
}

static struct probe *start_probe(struct harvester *harvester, struct error *error)
{
	const struct schedlat *self = harvester->self;
	enum grouping by = self->by;
	const struct runqueue_settings settings = {
		.slower_ns = (__u64)self->slower_ns,
		.slot_count = (__u32)harvester->slot_count,
		.by_cpu = by == BY_CPU,
		.by_cgroup = by == BY_CGROUP,
		.by_process = by == BY_PROCESS || by == BY_COMMAND,
	};
	const struct probe_map_size sizes[] = {
		{ .name = "task_overflow", .entries = (size_t)self->max_threads },
		{ .name = "slots", .entries = harvester->slot_count },
		{ .name = "free_slots", .entries = harvester->slot_count },
		{ .name = "turns", .entries = probe_possible_cpus() },
		{ .name = "long_waits",
		  .entries = self->slower_ns ? LONG_WAITS_BYTES : (size_t)getpagesize() },
		{ 0 },
	};
	const struct probe_spec spec = {
		.code = &runqueue_code,
		.settings = &settings,
		.settings_bytes = sizeof(settings),
		.sizes = sizes,
		.unused_programs = task_filter_follows_forks(&self->filter)
					   ? NULL
					   : (const char *[]){ "on_fork", NULL },
		.filter = &self->filter,
		.take_event = take_long_wait,
		.context = harvester,
		.kernel_remedy = "it takes Linux 5.14 with SCHED_INFO and FAIR_GROUP_SCHED; "
				 "-v shows what the kernel said",
		.memory_remedy = "lower --max-threads",
		.verbose = self->verbose,
	};

	return probe_start(&spec, error);
}

static int64_t add(struct schedlat *self, struct sampler *sampler, struct error *error)
{
	struct harvester *harvester = mem_alloc(1, sizeof(*harvester));

	harvester->collector = (struct collector){ .self = harvester, .fill = fill, .stop = stop };
	harvester->self = self;
	harvester->slot_count =
		self->by == BY_CPU ? probe_possible_cpus() : (size_t)self->max_threads;
	harvester->probe = start_probe(harvester, error);
	if (!harvester->probe || !probes_drop_capabilities(0, error)) {
		capabilities_drop();
		stop(harvester);
		return 0;
	}
	harvester->slots = probe_map_memory(harvester->probe, "slots");
	harvester->counts = probe_map_memory(harvester->probe, "counts");
	harvester->accounts = mem_alloc(harvester->slot_count, sizeof(struct account));
	return sampler_add(sampler, &harvester->collector, error) ? BEAT_NS : 0;
}

const struct backend bpf_backend = { .name = "bpf", .times_each_wait = true, .add = add };
