/* The rings of a sampler: whose they are, and how large. */
#include <errno.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/file.h"
#include "base/strings.h"
#include "cli/capability.h"
#include "proc/topology.h"
#include "record/sampler.h"

/* What kernel.perf_event_mlock_kb lets anyone have, by default. */
#define LEAST_RING_BYTES (512 << 10)
#define MOST_RING_BYTES (8 << 20)
#define ALL_RINGS_BYTES (128 << 20)
/* A guess, for events that are sampled by their count. */
#define BUSY_EVENTS_PER_S 50000
/* To be unwound, a sample takes the room of its whole copy of the stack, whatever was filled. A
 * ring holds at least so many; and the reader is woken for so many, while they are still in the
 * cache. */
#define LEAST_COPIES 16
#define LEAST_COPY_BYTES 4096
#define COPIES_TO_WAKE 16
#define USUAL_UNWINDING_RING_BYTES (4 << 20)
/* Switches and tracepoints come in bursts, which need more room. */
#define MOST_UNWINDING_RING_BYTES (32 << 20)
#define ALL_UNWINDING_RINGS_BYTES (256 << 20)

/* A ring belongs to an event of our own thread, and so outlasts any of the target's. If that cannot
 * be opened, the events that were asked for will say why. The reader is woken each time that
 * `wake_bytes` have come, or with 0 half a ring. */
void perf_sampler_open_owners(struct perf_sampler *sampler, size_t wake_bytes)
{
	struct perf_event_attr owner = plan_common_attr(sampler->plan, perf_sampler_nothing);
	struct idset present = { 0 };

	owner.watermark = wake_bytes > 0;
	owner.wakeup_watermark = (uint32_t)wake_bytes;
	topology_read_cpus("/sys/devices/system/cpu/present", &present);
	IDSET_EACH(cpu, &present) {
		while (sampler->rings.count <= (size_t)cpu)
			LIST_ADD(&sampler->rings)->fd = -1;
		file_close(&sampler->rings.items[cpu].fd);
		sampler->rings.items[cpu].fd = access_open(
			&owner, (struct place){ .tid = 0, .cpu = cpu, .cgroup_fd = -1 }, -1);
	}
	idset_free(&present);
}

/* Room for a quarter of a second. */
static size_t wanted_ring_bytes(const struct perf_sampler *sampler)
{
	size_t bytes = LEAST_RING_BYTES;
	double per_s = 0;

	LIST_EACH(event, &sampler->sampled.list.events) {
		const struct perf_event_attr *attr = &event->parts.items[0].attr;
		bool clock = event_is_cpu_time(attr->type, attr->config);
		double rate = attr->freq ? (double)attr->sample_freq
			      : clock	 ? 1e9 / (double)attr->sample_period
					 : BUSY_EVENTS_PER_S;

		per_s += rate * (100 + (attr->sample_type & PERF_SAMPLE_CALLCHAIN ? 300 : 0) +
				 attr->sample_stack_user);
	}
	while ((double)bytes < per_s / 4 && bytes < MOST_RING_BYTES &&
	       bytes * sampler->rings.count < ALL_RINGS_BYTES)
		bytes *= 2;
	return sampler->plan->ring_bytes ? (size_t)sampler->plan->ring_bytes : bytes;
}

/* These rings come before the events, whose copies of the stack have to fit them. */
static size_t wanted_unwinding_ring_bytes(const struct perf_sampler *sampler)
{
	const struct plan *plan = sampler->plan;
	bool is_usual = !plan->off_cpu && !plan->sched && plan->event_options.count <= 1 &&
			!plan->period && plan->frequency <= 1000;

	LIST_EACH(option, &plan->event_options)
		is_usual &= string_starts_with(*option, "cpu-clock") ||
			    string_starts_with(*option, "cycles");

	size_t bytes = is_usual ? USUAL_UNWINDING_RING_BYTES : MOST_UNWINDING_RING_BYTES;

	while (bytes * sampler->rings.count > ALL_UNWINDING_RINGS_BYTES && bytes > LEAST_RING_BYTES)
		bytes /= 2;
	return plan->ring_bytes ? (size_t)plan->ring_bytes : bytes;
}

static size_t least_ring_bytes(const struct plan *plan)
{
	size_t bytes = plan->call_graph == CALL_GRAPH_DWARF  ? 2 * (size_t)plan->stack_bytes
		       : plan->call_graph == CALL_GRAPH_AUTO ? 4 * (size_t)LEAST_COPY_BYTES
							     : 0;

	return MAX((size_t)sysconf(_SC_PAGESIZE), bytes);
}

bool perf_sampler_map_rings(struct perf_sampler *sampler, struct error *error)
{
	bool unwinds = sampler->plan->call_graph == CALL_GRAPH_AUTO;
	size_t least = least_ring_bytes(sampler->plan);
	size_t bytes = (unwinds ? wanted_unwinding_ring_bytes : wanted_ring_bytes)(sampler);
	int cause;

	while (bytes < least)
		bytes *= 2;
	capabilities_raise();
	for (;; bytes /= 2, sampler->ring_shrunk = true) {
		cause = 0;
		LIST_EACH(ring, &sampler->rings)
			ring_unmap(ring);
		if (unwinds)
			perf_sampler_open_owners(
				sampler, MIN(bytes / 4, (size_t)COPIES_TO_WAKE * MAX_STACK_BYTES));
		LIST_EACH(ring, &sampler->rings)
			if (!cause && ring->fd >= 0 && !ring_map(ring, bytes))
				cause = errno;
		if ((cause != EPERM && cause != ENOMEM) || bytes / 2 < least)
			break;
	}
	capabilities_lower();
	sampler->ring_bytes = bytes;
	if (unwinds)
		sampler->plan->stack_bytes =
			(int64_t)MIN(MAX(bytes / LEAST_COPIES, LEAST_COPY_BYTES), MAX_STACK_BYTES);
	if (cause == EPERM) {
		fail(error, "cannot map a buffer: this user may lock no more memory");
		return fail_remedy(
			error,
			"raise ulimit -l or kernel.perf_event_mlock_kb, or end another recording");
	}
	if (!cause && sampler->ring_shrunk && sampler->plan->ring_bytes)
		notice("buffers have %zu KiB, since no more may be locked; see ulimit -l",
		       bytes >> 10);
	return !cause || fail_errno(error, cause, "cannot map a buffer");
}
