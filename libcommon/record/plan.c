#include "record/plan.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/parse.h"
#include "base/scan.h"
#include "symbol/unwind.h"

#define DEFAULT_STACK_BYTES 8192
#define MAX_RING_BYTES (1 << 30)
#define CLOCKS "mono|raw|real|boot|tai"

const struct option_spec plan_options[] = {
	HEADING("Sampling"),
	OPTION('e', "event", "EVENTS",
	       "sample these events; by default cycles, or cpu-clock where the CPU has no counters"),
	OPTION('F', "freq", "HZ",
	       "take HZ samples a second, or max; 4000 by default, or 997 with -g"),
	OPTION('c', "count", "PERIOD", "take a sample after every PERIOD events, not at a rate"),
	OPTION('g', NULL, NULL,
	       "record each sample's callers, Python's included; the same as --call-graph auto"),
	OPTION(OPT_CALL_GRAPH, "call-graph", CALL_GRAPHS,
	       "find callers by unwinding while recording, by frame pointers, from stored copies of the stack, or from the CPU's branch records"),
	OPTION(OPT_OFF_CPU, "off-cpu", NULL, "also record where threads block, and for how long"),
	OPTION(OPT_WALL, "wall", NULL, WALL_HELP),
	OPTION(OPT_WAITS, "waits", NULL, WAITS_HELP),
	OPTION(OPT_SCHED, "sched", NULL, "record the scheduler's events, for schedlat -i"),
	OPTION('D', "delay", "LENGTH", "start sampling this many milliseconds late"),
	OPTION(OPT_DURATION, "duration", "LENGTH", "stop after this many seconds"),
	OPTION('k', "clockid", CLOCKS, "take timestamps from this clock; mono by default"),
	OPTION('m', "mmap-pages", "PAGES", "size each CPU's buffer, in pages or as in 4M"),
	{ 0 },
};

static bool take_frequency(struct plan *plan, const char *value, struct error *error)
{
	if (strcmp(value, "max") != 0)
		return parse_integer(value, "frequency", 1, NS_PER_S, &plan->frequency, error);
	plan->frequency = plan_max_frequency();
	return true;
}

static bool take_call_graph(struct plan *plan, const char *value, struct error *error)
{
	const char *comma = strchr(value, ',');
	char *name = mem_substring(value, strcspn(value, ","));
	int mode = 0;
	bool known = cli_choose(name, "--call-graph", CALL_GRAPHS, &mode, error);

	free(name);
	if (!known) {
		if (value[0] == '-')
			fail_usage(
				error,
				"bad option '--call-graph': its mode is missing before '%s'; expected " CALL_GRAPHS,
				value);
		return fail_remedy(error, "-g alone is --call-graph auto");
	}
	plan->call_graph = CALL_GRAPH_AUTO + mode;
	plan->stack_bytes = DEFAULT_STACK_BYTES;
	if (comma && (plan->call_graph != CALL_GRAPH_DWARF ||
		      !parse_size(comma + 1, "size", &plan->stack_bytes, error) ||
		      plan->stack_bytes < 8 || plan->stack_bytes > MAX_STACK_BYTES))
		return fail_usage(
			error, "bad --call-graph '%s': only dwarf takes a size, from 8 to %d bytes",
			value, MAX_STACK_BYTES);
	plan->stack_bytes = (plan->stack_bytes + 7) / 8 * 8;
	return true;
}

static bool take_clock(struct plan *plan, const char *value, struct error *error)
{
	const char *name = strncasecmp(value, "CLOCK_", 6) == 0 ? value + 6 : value;

	return cli_choose(name, "clock", "monotonic|monotonic_raw|realtime|boottime|tai",
			  &plan->clock, error) ||
	       cli_choose(value, "clock", "1|4|0|7|11", &plan->clock, error) ||
	       cli_choose(value, "clock", CLOCKS, &plan->clock, error);
}

clockid_t plan_clock(const struct plan *plan)
{
	static const clockid_t clocks[] = { CLOCK_MONOTONIC, CLOCK_MONOTONIC_RAW, CLOCK_REALTIME,
					    CLOCK_BOOTTIME, CLOCK_TAI };

	return clocks[plan->clock];
}

/* A bare number is pages. The kernel takes only a power of two. */
static bool take_ring_size(struct plan *plan, const char *value, struct error *error)
{
	int64_t page = sysconf(_SC_PAGESIZE), size,
		unit = scan_whole_number(value) != GAP ? page : 1;

	if (!parse_size(value, "buffer size", &size, error))
		return false;
	if (!size || size > MAX_RING_BYTES / unit)
		return fail_usage(error, "bad buffer size '%s': it has to be from one page to 1G",
				  value);
	for (plan->ring_bytes = page; plan->ring_bytes < size * unit;)
		plan->ring_bytes *= 2;
	return true;
}

void plan_want_callers(struct plan *plan)
{
	if (!plan->call_graph)
		plan->call_graph = UNWIND_OWN_REGISTERS ? CALL_GRAPH_AUTO : CALL_GRAPH_FP;
}

bool plan_copies_stacks(const struct plan *plan)
{
	return plan->call_graph == CALL_GRAPH_AUTO || plan->call_graph == CALL_GRAPH_DWARF;
}

bool plan_take_option(void *context, int id, const char *value, struct error *error)
{
	struct plan *plan = context;

	plan->first_option = plan->first_option ? plan->first_option : id;
	plan->wall |= id == OPT_WALL;
	plan->all_sleepers |= id == OPT_WALL;
	plan->names_waits |= id == OPT_WAITS;
	plan->off_cpu |= id == OPT_OFF_CPU || id == OPT_WALL || id == OPT_WAITS;
	plan->sched |= id == OPT_SCHED;
	if (id == 'g' || plan->off_cpu)
		plan_want_callers(plan);
	switch (id) {
	case 'e':
		*LIST_ADD(&plan->event_options) = value;
		return true;
	case 'F':
		return take_frequency(plan, value, error);
	case 'c':
		return parse_integer(value, "period", 1, INT64_MAX / 2, &plan->period, error);
	case OPT_CALL_GRAPH:
		return take_call_graph(plan, value, error);
	case 'D':
		return parse_duration(value, "delay", NS_PER_MS, &plan->delay_ns, error);
	case OPT_DURATION:
		return parse_duration(value, "--duration", NS_PER_S, &plan->duration_ns, error) &&
		       (plan->duration_ns ||
			fail_usage(error, "bad --duration '%s': it cannot be 0", value));
	case 'k':
		return take_clock(plan, value, error);
	case 'm':
		return take_ring_size(plan, value, error);
	default:
		return target_take_option(&plan->target, id, value, error);
	}
}

void plan_free(struct plan *plan)
{
	target_free(&plan->target);
	free(plan->event_options.items);
}

bool plan_settle(struct plan *plan, struct error *error)
{
	struct target *target = &plan->target;
	int64_t most = plan_max_frequency();

	if (plan->frequency && plan->period)
		return fail_usage(error, "cannot use -F with -c: each sets how often to sample");
	if (plan->wall && plan->event_options.count)
		return fail_usage(error, "cannot use -e with --wall, which samples the clock");
	if (plan->names_waits && plan->call_graph != CALL_GRAPH_AUTO)
		return fail_usage(error, "cannot use --waits with a --call-graph other than auto");
	if (plan->sched && (target_has_tasks(target) || target->cgroups.count)) {
		fail_usage(
			error,
			"cannot use --sched with -p, -t or -G: a wait is seen from the task that ends it");
		return fail_remedy(
			error, "record the whole machine, and choose with schedlat -i FILE -p PID");
	}
	if ((plan->sched || plan->off_cpu) && target->cpus.word_count) {
		fail_usage(error,
			   "cannot use -C with --%s: a task that runs elsewhere would seem to wait",
			   plan->sched ? "sched" : "off-cpu");
		return fail_remedy(error, "record with -a, and choose with -C when reading");
	}
	if (plan_copies_stacks(plan) && !UNWIND_OWN_REGISTERS) {
		fail(error, "cannot unwind stacks: that needs an x86-64 or arm64 machine");
		return fail_remedy(error, "use --call-graph fp");
	}
	if (plan->command && !plan->command[0])
		return fail_usage(error, "bad argument '--': a command has to follow it");
	target->all_cpus |= plan->sched;
	if (!plan->command && target_is_empty(target))
		return fail_usage(error, "nothing to record: give a command, -p, -t, -a, -C or -G");
	if (plan->frequency > most) {
		notice("sampling at %" PRId64 " Hz, which is kernel.perf_event_max_sample_rate",
		       most);
		plan->frequency = most;
	}
	return target_resolve(target, error);
}
