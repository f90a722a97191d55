/* The back end that times each wait: it harvests the slots that the program in the kernel fills. */
#include <bpf/bpf.h>
#include <bpf/libbpf.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/scan.h"
#include "loader.h"
#include "proc/cgroup.h"

/* Of the calls between reports, every so many empty all buckets, which have 32 bits. */
#define HARVEST_ALL_EVERY 600

/* What the tally has had of one slot, and what a survey found on top of it. */
struct account {
	uint64_t run_ns, wait_ns, ended_ns;
	uint64_t run_so_far_ns, wait_so_far_ns, waiting_ns;
};

struct harvester {
	struct schedlat *self;
	struct probe probe;
	struct ring_buffer *long_waits;
	struct account *accounts;
	struct probe_counts told;
	size_t calls;
	int64_t wall_offset_ns; /* from the monotonic clock */
	struct cgroup_names unified_names, legacy_names;
	char nameless[40];
	int64_t namespace_offset_ns; /* of our monotonic clock from the kernel's */
	struct buf pending;
};

static double id_or_gap(__u32 id)
{
	return id ? (double)id : NAN;
}

static void pass_on(struct harvester *harvester, struct probe_wait wait, const char *state)
{
	wait.task.name[PROBE_NAME_BYTES - 1] = wait.holder.name[PROBE_NAME_BYTES - 1] = '\0';
	report_long_wait(harvester->self,
			 &(struct long_wait){ (int64_t)wait.at_ns + harvester->wall_offset_ns,
					      id_or_gap(wait.task.pid), id_or_gap(wait.task.tid),
					      wait.cpu, (double)wait.wait_ns / 1e6,
					      id_or_gap(wait.holder.pid),
					      id_or_gap(wait.holder.tid), wait.task.name,
					      wait.holder.name, state });
}

static int take_long_wait(void *harvester, void *wait, size_t size)
{
	(void)size;
	pass_on(harvester, *(const struct probe_wait *)wait, "ended");
	return 0;
}

static void take_pending(struct harvester *harvester, const struct probe_pending *pending)
{
	const struct schedlat *self = harvester->self;
	struct account *account = &harvester->accounts[pending->slot];

	account->run_so_far_ns =
		MAX(account->run_so_far_ns, pending->slot_run_ns) + pending->run_ns;
	/* It may yet end on another CPU. */
	if (self->tally.by != BY_CPU)
		account->wait_so_far_ns =
			MAX(account->wait_so_far_ns, pending->slot_wait_ns) + pending->wait.wait_ns;
	account->waiting_ns = MAX(account->waiting_ns, pending->wait.wait_ns);
	if (self->ending && self->slower_ns && pending->wait.wait_ns >= (uint64_t)self->slower_ns)
		pass_on(harvester, pending->wait, "waiting");
}

/* Finds the tasks that are running or waiting at this moment. */
static bool survey(struct harvester *harvester, struct error *error)
{
	enum {
		ROOM = 1 << 16
	};
	struct buf *bytes = &harvester->pending;
	int fd = bpf_iter_create(bpf_link__fd(harvester->probe.survey));
	ssize_t got = -1;

	for (bytes->length = 0; fd >= 0 && (got = read(fd, buf_reserve(bytes, ROOM), ROOM)) != 0;) {
		if (got < 0 && errno != EAGAIN && errno != EINTR)
			break;
		bytes->length += (size_t)MAX(got, 0);
	}
	file_close(&fd);
	if (got < 0)
		return fail_errno(error, errno, "cannot survey the tasks");
	for (size_t i = 0; i < bytes->length / sizeof(struct probe_pending); i++)
		take_pending(harvester,
			     (const struct probe_pending *)(const void *)bytes->data + i);
	return true;
}

/* Moves a sum up to `now`, if that is higher, and returns by how much. */
static double advance(uint64_t *sum, uint64_t now)
{
	uint64_t step = now > *sum ? now - *sum : 0;

	*sum += step;
	return (double)step;
}

static struct figures take_figures(const struct harvester *harvester, struct probe_slot *slot,
				   struct account *account)
{
	uint64_t wait_ns = __atomic_load_n(&slot->wait_ns, __ATOMIC_RELAXED);
	struct figures figures = {
		.run_ns = advance(&account->run_ns, MAX(slot->run_ns, account->run_so_far_ns)),
		.wait_ns = advance(&account->wait_ns, MAX(wait_ns, account->wait_so_far_ns)),
		.ended_ns = advance(&account->ended_ns, wait_ns),
		.waiting_ns = (double)account->waiting_ns,
	};

	figures.max_ns = (double)__atomic_exchange_n(&slot->max_ns, 0, __ATOMIC_ACQUIRE);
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

		histogram_add(&figures.waits, bucket, count);
		figures.switches += count;
	}
	account->run_so_far_ns = account->wait_so_far_ns = account->waiting_ns = 0;
	return figures;
}

static const char *cgroup_of(struct harvester *harvester, uint64_t id)
{
	uint64_t number = id & ~PROBE_LEGACY_CGROUP;

	if (!id)
		return NULL;

	const char *name = id == number
				   ? cgroup_names_find(&harvester->unified_names, "", number)
				   : cgroup_names_find(&harvester->legacy_names, "cpu", number);

	if (name)
		return name;
	snprintf(harvester->nameless, sizeof(harvester->nameless), "(gone, id %" PRIu64 ")",
		 number);
	return harvester->nameless;
}

static void harvest(struct harvester *harvester, uint32_t index, bool even_if_alive)
{
	struct probe_slot *slot = &harvester->probe.slots[index];
	bool ended = __atomic_load_n(&slot->ended, __ATOMIC_ACQUIRE);
	char name[PROBE_NAME_BYTES] = "";

	/* A cgroup's name has to be found while it exists. */
	const char *cgroup = cgroup_of(harvester, slot->cgroup);

	if (!ended && !even_if_alive)
		return;

	struct figures figures = take_figures(harvester, slot, &harvester->accounts[index]);

	memcpy(name, slot->task.name, sizeof(name) - 1);
	tally_add(&harvester->self->tally,
		  &(struct owner){ slot->task.pid, slot->task.tid, (int64_t)slot->start_ns, index,
				   name, cgroup },
		  &figures);
	free(figures.waits.items);
	if (ended) {
		*slot = (struct probe_slot){ 0 };
		harvester->accounts[index] = (struct account){ 0 };
		bpf_map_update_elem(harvester->probe.free_slots, NULL, &index, BPF_ANY);
	}
}

static bool collect(void *state, bool for_report, struct error *error)
{
	struct harvester *harvester = state;
	struct schedlat *self = harvester->self;
	bool all = for_report || ++harvester->calls % HARVEST_ALL_EVERY == 0;

	harvester->wall_offset_ns = clock_now_ns(CLOCK_REALTIME) - clock_now_ns(CLOCK_MONOTONIC) +
				    harvester->namespace_offset_ns;
	ring_buffer__consume(harvester->long_waits);
	if (for_report && !survey(harvester, error))
		return false;

	struct probe_counts counts = *harvester->probe.counts;
	size_t used = self->tally.by == BY_CPU ? SIZE_MAX : counts.slots_taken;

	if (all || self->tally.by == BY_CGROUP || counts.slots_ended != harvester->told.slots_ended)
		for (uint32_t index = 0; index < MIN(used, harvester->probe.slot_count); index++)
			harvest(harvester, index, all);
	self->missed_switches += counts.missed_switches - harvester->told.missed_switches;
	self->dropped_waits += counts.dropped_events - harvester->told.dropped_events;
	harvester->told = counts;
	return true;
}

static void stop(void *state)
{
	struct harvester *harvester = state;

	ring_buffer__free(harvester->long_waits);
	probe_unload(&harvester->probe);
	cgroup_names_free(&harvester->unified_names);
	cgroup_names_free(&harvester->legacy_names);
	buf_free(&harvester->pending);
	free(harvester->accounts);
	free(harvester);
}

static int64_t namespace_offset_ns(struct buf *text)
{
	const char *offsets = file_read(AT_FDCWD, "/proc/self/timens_offsets", text);
	const char *p = scan_find_key(offsets ? offsets : "", "monotonic");
	int64_t seconds = scan_signed(&p), ns = scan_signed(&p);

	return ns == GAP ? 0 : seconds * NS_PER_S + ns;
}

/* What was under way before the start is harvested, and thrown away. */
static void *start(struct schedlat *self, struct error *error)
{
	struct harvester *harvester = mem_alloc(1, sizeof(*harvester));
	bool ok = probe_load(&harvester->probe, self, error);

	harvester->self = self;
	harvester->namespace_offset_ns = namespace_offset_ns(&harvester->pending);
	if (ok) {
		harvester->accounts =
			mem_alloc(harvester->probe.slot_count, sizeof(struct account));
		harvester->long_waits = ring_buffer__new(harvester->probe.long_waits,
							 take_long_wait, harvester, NULL);
		ok = (harvester->long_waits ||
		      fail_errno(error, errno, "cannot use BPF's ring buffer")) &&
		     collect(harvester, true, error);
		tally_clear(&self->tally);
	}
	if (ok)
		return harvester;
	stop(harvester);
	return NULL;
}

const struct backend bpf_backend = { "bpf", true, start, collect, stop };
