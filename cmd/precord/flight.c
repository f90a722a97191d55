#include "flight.h"

#include <fcntl.h>
#include <inttypes.h>
#include <sys/ioctl.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "base/file.h"
#include "cli/capability.h"
#include "profile/reader.h"
#include "profile/shelver.h"
#include "task_cgroups.h"

#define NAME "the machine's samples"
/* Up to this rate, so much room holds more than a second of samples with their copies of the stack.
 */
#define SLOW_HZ 30
#define RING_BYTES (2 << 20)

/* Names and stacks pile up, and files that were mapped are held open. Starting anew lets go of
 * both. The hard limit is for a binary that would take any amount at once. */
#define LIFE_NS (3600 * NS_PER_S)
#define SHORTEST_LIFE_NS (60 * NS_PER_S)
#define MOST_OWN_BYTES (56 << 20)
#define HARD_LIMIT_BYTES (1 << 30)

/* Of all the CPUs' time, measured over at least so long. Above it the rate is halved. */
#define MOST_CPU_SHARE 0.01
#define JUDGING_NS (2 * NS_PER_S)

/* For the probe's maps, the kernel's symbols, and other users' memory and binaries. */
#define READING_CAPABILITIES                                                                       \
	(CAPABILITY(CAP_BPF) | CAPABILITY(CAP_PERFMON) | CAPABILITY(CAP_SYSLOG) |                  \
	 CAPABILITY(CAP_SYS_PTRACE) | CAPABILITY(CAP_DAC_READ_SEARCH) |                            \
	 CAPABILITY(CAP_CHECKPOINT_RESTORE))

struct flight {
	struct recorder *recorder;
	int64_t interval_ns;
	struct profile profile;
	struct profile_feed *feed;
	struct buf records;
	struct task_cgroups *cgroups;
	struct shelver shelver;

	uint32_t round; /* the interval in hand, from 1 */
	int64_t start_ns;
	uint64_t lost; /* before it */
	uint64_t period_ns, wanted_period_ns;
	int64_t judged_ns, judged_cpu_ns;
	uint64_t judged_lost;
	bool told_of_slowing;
};

static bool take_sample(void *context, const struct sample *sample)
{
	struct flight *flight = context;
	struct sample placed = *sample;

	placed.cgroup = task_cgroups_find(flight->cgroups, sample->pid, flight->round);
	shelver_add(&flight->shelver, &placed);
	return true;
}

static bool feed(struct flight *flight, struct error *error)
{
	task_cgroups_follow(flight->cgroups,
			    cursor_over(flight->records.data, flight->records.length));
	return profile_feed(flight->feed, &flight->records, error);
}

static void set_period(struct flight *flight, uint64_t period_ns)
{
	const struct event_set *set = &flight->recorder->sampler.sampled;

	for (size_t place = 0; place < set->places.count; place++)
		ioctl(counters_fd(set->counters, 0, place, 0), PERF_EVENT_IOC_PERIOD, &period_ns);
	flight->period_ns = period_ns;
}

/* The first stretch is not judged, since it reads the symbols of all that runs. */
static void pace(struct flight *flight, int64_t now_ns)
{
	bool lost_any = flight->lost > flight->judged_lost;
	int64_t cpu_ns = clock_now_ns(CLOCK_PROCESS_CPUTIME_ID);
	double share = (double)(cpu_ns - flight->judged_cpu_ns) /
		       (double)(now_ns - flight->judged_ns) /
		       (double)flight->recorder->sampler.sampled.places.count;
	bool first = !flight->judged_cpu_ns;

	if (now_ns - flight->judged_ns < JUDGING_NS)
		return;
	flight->judged_ns = now_ns;
	flight->judged_cpu_ns = cpu_ns;
	flight->judged_lost = flight->lost;
	if (!first && (share > MOST_CPU_SHARE || lost_any) && flight->period_ns <= NS_PER_S / 2) {
		set_period(flight, flight->period_ns * 2);
		if (!flight->told_of_slowing)
			notice("sampling less often while %s",
			       lost_any ? "records are being lost"
					: "that takes over 1% of the machine's CPU time");
		flight->told_of_slowing = true;
	} else if (share < MOST_CPU_SHARE / 4 && flight->period_ns > flight->wanted_period_ns) {
		set_period(flight, flight->period_ns / 2);
	}
}

static bool end_interval(struct flight *flight, struct error *error)
{
	int64_t now_ns = clock_monotonic_ns();
	struct stored_interval interval = { .end = { .wall_ns = clock_now_ns(CLOCK_REALTIME),
						     .steady_ns = clock_now_ns(CLOCK_BOOTTIME) },
					    .length_ns = now_ns - flight->start_ns,
					    .period_ns = flight->period_ns,
					    .lost = flight->recorder->counts.lost - flight->lost };

	flight->round++;
	flight->start_ns = now_ns;
	flight->lost = flight->recorder->counts.lost;
	pace(flight, now_ns);
	return shelver_end_interval(&flight->shelver, interval, error);
}

/* What no file backs. */
static int64_t own_bytes(void)
{
	struct buf text = { 0 };
	const char *status = file_read_record(AT_FDCWD, "/proc/self/status", &text);
	int64_t kib = status ? scan_keyed_number(status, "RssAnon:") : GAP;

	buf_free(&text);
	return kib == GAP ? 0 : kib * 1024;
}

static bool is_spent(const struct flight *flight)
{
	int64_t age_ns = flight->start_ns - flight->recorder->start_ns;

	return age_ns >= LIFE_NS || (age_ns >= SHORTEST_LIFE_NS && own_bytes() > MOST_OWN_BYTES);
}

static bool follow(struct flight *flight, struct error *error)
{
	struct recorder *recorder = flight->recorder;

	if (!recorder_start(recorder, NAME, error) ||
	    !profile_feed(flight->feed, &flight->records, error))
		return false;
	flight->start_ns = flight->judged_ns = recorder->start_ns;

	int64_t due_ns = flight->start_ns + flight->interval_ns;
	bool is_heard = file_write(STDOUT_FILENO, "\n", 1);

	while (is_heard && recorder_step(recorder, due_ns, NULL, 0)) {
		if (!feed(flight, error))
			return false;
		if (clock_monotonic_ns() < due_ns)
			continue;
		if (!end_interval(flight, error))
			return false;
		due_ns = signals_next_deadline(due_ns, flight->interval_ns);
		is_heard = file_write(STDOUT_FILENO, "\n", 1);
		if (is_spent(flight))
			break;
	}
	return recorder_finish(recorder, NAME, error) && feed(flight, error);
}

/* AddressSanitizer reserves far more than the limit. */
static void limit_memory(void)
{
#ifndef __SANITIZE_ADDRESS__
	setrlimit(RLIMIT_DATA,
		  &(struct rlimit){ .rlim_cur = HARD_LIMIT_BYTES, .rlim_max = HARD_LIMIT_BYTES });
#endif
}

static bool open_recorder(struct recorder *recorder, struct plan *plan, struct error *error)
{
	*LIST_ADD(&plan->event_options) = "cpu-clock";
	plan->target.all_cpus = plan->quiet = plan->skips_idle = true;
	plan->ring_bytes = plan->frequency <= SLOW_HZ ? RING_BYTES : 0;
	plan_want_callers(plan);
	if (!plan_settle(plan, error) || !recorder_open(recorder, plan, error))
		return false;
	/* Asking a JVM for its names stops it for a moment, which nobody has agreed to. */
	recorder->stacks.java.never_asks = true;
	recorder->mapped.without_ranges = true;
	limit_memory();
	return capabilities_keep(READING_CAPABILITIES, error);
}

bool flight_record(struct recorder *recorder, struct plan *plan, const char *folder,
		   int64_t interval_ns, struct error *error)
{
	struct flight flight = { .recorder = recorder, .interval_ns = interval_ns, .round = 1 };
	struct profile_options options = {
		.callers = true, .streams = true, .quiet = true, .pinned = &recorder->mapped.pinned
	};
	struct utsname machine = { .nodename = "" };
	struct error later;
	bool damaged = false;

	recorder->writer = (struct writer){ .memory = &flight.records, .piped = true };
	if (!open_recorder(recorder, plan, error))
		return false;
	uname(&machine);
	flight.period_ns = flight.wanted_period_ns = (uint64_t)(NS_PER_S / plan->frequency);
	flight.feed = profile_feed_open(&options, NAME, &flight.profile, take_sample, &flight);
	flight.cgroups = task_cgroups_new(&flight.profile);
	flight.shelver = (struct shelver){ .folder = folder,
					   .host = machine.nodename,
					   .profile = &flight.profile };

	bool ok = follow(&flight, error);

	ok &= profile_feed_finish(flight.feed, &damaged, ok ? error : &later);
	ok = ok && end_interval(&flight, error);
	ok &= shelver_close(&flight.shelver, ok ? error : &later);
	task_cgroups_free(flight.cgroups);
	profile_free(&flight.profile);
	buf_free(&flight.records);
	return ok;
}
