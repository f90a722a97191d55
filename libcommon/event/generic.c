/* The events that the kernel names alike on every machine, and raw codes. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "event/sources.h"

struct generic_event {
	const char *name, *alias;
	uint32_t type;
	uint64_t config;
	const char *help;
	enum event_clock clock;
};

#define HARDWARE(what) PERF_TYPE_HARDWARE, PERF_COUNT_HW_##what
#define SOFTWARE(what) PERF_TYPE_SOFTWARE, PERF_COUNT_SW_##what

static const struct generic_event plain_events[] = {
	{ "cycles", "cpu-cycles", HARDWARE(CPU_CYCLES), "clock cycles while not halted" },
	{ "instructions", NULL, HARDWARE(INSTRUCTIONS), "instructions completed" },
	{ "branches", "branch-instructions", HARDWARE(BRANCH_INSTRUCTIONS), "branches completed" },
	{ "branch-misses", NULL, HARDWARE(BRANCH_MISSES), "branches that were mispredicted" },
	{ "cache-references", NULL, HARDWARE(CACHE_REFERENCES),
	  "accesses, mostly of the last cache" },
	{ "cache-misses", NULL, HARDWARE(CACHE_MISSES), "those that missed it" },
	{ "bus-cycles", NULL, HARDWARE(BUS_CYCLES), "cycles of the bus clock" },
	{ "ref-cycles", NULL, HARDWARE(REF_CPU_CYCLES), "cycles at the nominal frequency" },
	{ "stalled-cycles-frontend", "idle-cycles-frontend", HARDWARE(STALLED_CYCLES_FRONTEND),
	  "cycles with no instruction to issue" },
	{ "stalled-cycles-backend", "idle-cycles-backend", HARDWARE(STALLED_CYCLES_BACKEND),
	  "cycles with no unit free to issue to" },
	{ "task-clock", NULL, SOFTWARE(TASK_CLOCK), "time on a CPU" },
	{ "cpu-clock", NULL, SOFTWARE(CPU_CLOCK), "time by each CPU's clock" },
	{ "context-switches", "cs", SOFTWARE(CONTEXT_SWITCHES), "times that a task left a CPU" },
	{ "cpu-migrations", "migrations", SOFTWARE(CPU_MIGRATIONS), "moves to another CPU" },
	{ "page-faults", "faults", SOFTWARE(PAGE_FAULTS), "page faults of any kind" },
	{ "minor-faults", NULL, SOFTWARE(PAGE_FAULTS_MIN), "page faults served from memory" },
	{ "major-faults", NULL, SOFTWARE(PAGE_FAULTS_MAJ), "page faults that waited for a disk" },
	{ "alignment-faults", NULL, SOFTWARE(ALIGNMENT_FAULTS), "unaligned accesses that trapped" },
	{ "emulation-faults", NULL, SOFTWARE(EMULATION_FAULTS),
	  "instructions that the kernel emulated" },
	{ "cgroup-switches", NULL, SOFTWARE(CGROUP_SWITCHES), "switches to another cgroup's task" },
	{ "dummy", NULL, SOFTWARE(DUMMY), "counts nothing" },
	{ "duration_time", NULL, PERF_TYPE_MAX, 0, "elapsed time", EVENT_DURATION },
	{ "user_time", NULL, PERF_TYPE_MAX, 0, "the command's time in its own code",
	  EVENT_USER_TIME },
	{ "system_time", NULL, PERF_TYPE_MAX, 0, "the command's time in the kernel",
	  EVENT_SYSTEM_TIME },
};

/* A cache event is CACHE-OPERATIONS or CACHE-OPERATION-misses. The first spelling is listed. */
#define SPELLINGS 4
typedef const char *const spellings[SPELLINGS];

static spellings caches[PERF_COUNT_HW_CACHE_MAX] = {
	[PERF_COUNT_HW_CACHE_L1D] = { "L1-dcache", "l1-data", "l1-d", "l1d" },
	[PERF_COUNT_HW_CACHE_L1I] = { "L1-icache", "l1-instruction", "l1-i", "l1i" },
	[PERF_COUNT_HW_CACHE_LL] = { "LLC", "L2" },
	[PERF_COUNT_HW_CACHE_DTLB] = { "dTLB", "d-tlb", "data-tlb" },
	[PERF_COUNT_HW_CACHE_ITLB] = { "iTLB", "i-tlb", "instruction-tlb" },
	[PERF_COUNT_HW_CACHE_BPU] = { "branch", "bpu", "btb" },
	[PERF_COUNT_HW_CACHE_NODE] = { "node" },
};

static spellings operations[PERF_COUNT_HW_CACHE_OP_MAX] = {
	[PERF_COUNT_HW_CACHE_OP_READ] = { "load", "loads", "read" },
	[PERF_COUNT_HW_CACHE_OP_WRITE] = { "store", "stores", "write" },
	[PERF_COUNT_HW_CACHE_OP_PREFETCH] = { "prefetch", "prefetches" },
};

static spellings outcomes[PERF_COUNT_HW_CACHE_RESULT_MAX] = {
	[PERF_COUNT_HW_CACHE_RESULT_ACCESS] = { "refs", "access" },
	[PERF_COUNT_HW_CACHE_RESULT_MISS] = { "misses", "miss" },
};

static bool cache_does(int cache, int operation)
{
	if (cache == PERF_COUNT_HW_CACHE_ITLB || cache == PERF_COUNT_HW_CACHE_BPU)
		return operation == PERF_COUNT_HW_CACHE_OP_READ;
	return cache != PERF_COUNT_HW_CACHE_L1I || operation != PERF_COUNT_HW_CACHE_OP_WRITE;
}

/* The index of the word that *cursor starts with, or -1. */
static int take_word(const char **cursor, spellings *words, int count)
{
	for (int i = 0; i < count; i++) {
		for (int n = 0; n < SPELLINGS && words[i][n]; n++) {
			size_t length = strlen(words[i][n]);

			if (strncasecmp(*cursor, words[i][n], length) != 0)
				continue;

			const char *end = *cursor + length;

			if (!end[0] || (end[0] == '-' && end[1])) {
				*cursor = end + (*end == '-');
				return i;
			}
		}
	}
	return -1;
}

static struct generic_event cache_event(const char *name, int cache, int operation, int outcome)
{
	return (struct generic_event){ name, NULL, PERF_TYPE_HW_CACHE,
				       (uint64_t)(cache | operation << 8 | outcome << 16),
				       outcome ? "misses of that cache"
					       : "accesses of that cache" };
}

static bool find_cache_event(const char *name, struct generic_event *found)
{
	const char *p = name;
	int cache = take_word(&p, caches, ARRAY_LEN(caches));
	int operation = take_word(&p, operations, ARRAY_LEN(operations));
	int outcome = take_word(&p, outcomes, ARRAY_LEN(outcomes));

	if (*p || cache < 0 || (operation < 0 && outcome < 0))
		return false;
	if (operation < 0)
		operation = PERF_COUNT_HW_CACHE_OP_READ;
	*found = cache_event(name, cache, operation, outcome == PERF_COUNT_HW_CACHE_RESULT_MISS);
	return cache_does(cache, operation);
}

static bool find_event(const char *name, struct generic_event *found)
{
	for (size_t i = 0; i < ARRAY_LEN(plain_events); i++) {
		*found = plain_events[i];
		if (strcmp(name, found->name) == 0 ||
		    (found->alias && strcmp(name, found->alias) == 0))
			return true;
	}
	return find_cache_event(name, found);
}

enum lookup generic_find(struct event_list *list, const char *name, struct error *error)
{
	struct generic_event generic;

	(void)error;
	if (!find_event(name, &generic))
		return LOOKUP_UNKNOWN;

	struct event *event = event_add(list, name);

	event->clock = generic.clock;
	event->generic_type = generic.type;
	event->generic_config = generic.config;
	if (generic.clock) {
		event->unit = mem_string("ns");
	} else if (generic.type != PERF_TYPE_SOFTWARE) {
		pmu_add_core_parts(list, event, generic.type, generic.config);
	} else {
		event_add_part(event, generic.type, generic.config, NULL);
		if (generic.config == PERF_COUNT_SW_TASK_CLOCK ||
		    generic.config == PERF_COUNT_SW_CPU_CLOCK) {
			event->unit = mem_string("msec");
			event->scale = 1e-6;
		}
	}
	return LOOKUP_FOUND;
}

bool generic_identify(struct event *event, const char *alias)
{
	struct generic_event generic;

	/* Arm's names for the two that matter most. */
	if (strcmp(alias, "cpu_cycles") == 0)
		alias = "cycles";
	else if (strcmp(alias, "inst_retired") == 0)
		alias = "instructions";
	if (!find_event(alias, &generic) || generic.type == PERF_TYPE_SOFTWARE || generic.clock)
		return false;
	event->generic_type = generic.type;
	event->generic_config = generic.config;
	return true;
}

enum lookup raw_find(struct event_list *list, const char *name, struct error *error)
{
	const char *digits = name + (strncmp(name, "r0x", 3) == 0 ? 3 : 1);

	if (name[0] != 'r' || !digits[0] || digits[strspn(digits, "0123456789abcdefABCDEF")])
		return LOOKUP_UNKNOWN;
	if (strlen(digits) > 16) {
		fail_usage(error, "bad event '%s': a raw code has at most 16 digits", name);
		return LOOKUP_FAILED;
	}
	pmu_add_core_parts(list, event_add(list, name), PERF_TYPE_RAW, strtoull(digits, NULL, 16));
	return LOOKUP_FOUND;
}

static void offer(const struct generic_event *event, event_visitor *visit, void *context)
{
	static const char *const kinds[PERF_TYPE_MAX + 1] = {
		[PERF_TYPE_HARDWARE] = "hardware",
		[PERF_TYPE_SOFTWARE] = "software",
		[PERF_TYPE_HW_CACHE] = "cache",
		[PERF_TYPE_MAX] = "tool",
	};

	visit(context,
	      &(struct event_offer){ event->name, event->alias, kinds[event->type], event->help });
}

void generic_list(struct event_list *list, event_visitor *visit, void *context)
{
	char name[64];

	(void)list;
	for (size_t i = 0; i < ARRAY_LEN(plain_events); i++)
		offer(&plain_events[i], visit, context);
	for (int cache = 0; cache < PERF_COUNT_HW_CACHE_MAX; cache++) {
		for (int op = 0; op < PERF_COUNT_HW_CACHE_OP_MAX; op++) {
			for (int miss = 0; miss <= 1 && cache_does(cache, op); miss++) {
				struct generic_event event = cache_event(name, cache, op, miss);

				snprintf(name, sizeof(name), "%s-%s%s", caches[cache][0],
					 operations[op][!miss], miss ? "-misses" : "");
				offer(&event, visit, context);
			}
		}
	}
}
