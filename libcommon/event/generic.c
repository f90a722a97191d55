/* The events that the kernel names alike on every machine, and raw codes. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/strings.h"
#include "event/sources.h"

struct generic_event {
	const char *name, *alias;
	uint32_t type;
	uint64_t config;
	const char *help;
	enum event_clock clock;
};

#define EVENT(name_, alias_, help_, ...)                                                           \
	{                                                                                          \
		.name = (name_), .alias = (alias_), .help = (help_), __VA_ARGS__                   \
	}
#define HARDWARE(what) .type = PERF_TYPE_HARDWARE, .config = PERF_COUNT_HW_##what
#define SOFTWARE(what) .type = PERF_TYPE_SOFTWARE, .config = PERF_COUNT_SW_##what
#define CLOCK(which) .type = PERF_TYPE_MAX, .clock = (which)

static const struct generic_event plain_events[] = {
	EVENT("cycles", "cpu-cycles", "clock cycles while not halted", HARDWARE(CPU_CYCLES)),
	EVENT("instructions", NULL, "instructions completed", HARDWARE(INSTRUCTIONS)),
	EVENT("branches", "branch-instructions", "branches completed",
	      HARDWARE(BRANCH_INSTRUCTIONS)),
	EVENT("branch-misses", NULL, "branches that were mispredicted", HARDWARE(BRANCH_MISSES)),
	EVENT("cache-references", NULL, "accesses, mostly of the last cache",
	      HARDWARE(CACHE_REFERENCES)),
	EVENT("cache-misses", NULL, "those that missed it", HARDWARE(CACHE_MISSES)),
	EVENT("bus-cycles", NULL, "cycles of the bus clock", HARDWARE(BUS_CYCLES)),
	EVENT("ref-cycles", NULL, "cycles at the nominal frequency", HARDWARE(REF_CPU_CYCLES)),
	EVENT("stalled-cycles-frontend", "idle-cycles-frontend",
	      "cycles with no instruction to issue", HARDWARE(STALLED_CYCLES_FRONTEND)),
	EVENT("stalled-cycles-backend", "idle-cycles-backend",
	      "cycles with no unit free to issue to", HARDWARE(STALLED_CYCLES_BACKEND)),
	EVENT("task-clock", NULL, "time on a CPU", SOFTWARE(TASK_CLOCK)),
	EVENT("cpu-clock", NULL, "time by each CPU's clock", SOFTWARE(CPU_CLOCK)),
	EVENT("context-switches", "cs", "times that a task left a CPU", SOFTWARE(CONTEXT_SWITCHES)),
	EVENT("cpu-migrations", "migrations", "moves to another CPU", SOFTWARE(CPU_MIGRATIONS)),
	EVENT("page-faults", "faults", "page faults of any kind", SOFTWARE(PAGE_FAULTS)),
	EVENT("minor-faults", NULL, "page faults served from memory", SOFTWARE(PAGE_FAULTS_MIN)),
	EVENT("major-faults", NULL, "page faults that waited for a disk",
	      SOFTWARE(PAGE_FAULTS_MAJ)),
	EVENT("alignment-faults", NULL, "unaligned accesses that trapped",
	      SOFTWARE(ALIGNMENT_FAULTS)),
	EVENT("emulation-faults", NULL, "instructions that the kernel emulated",
	      SOFTWARE(EMULATION_FAULTS)),
	EVENT("cgroup-switches", NULL, "switches to another cgroup's task",
	      SOFTWARE(CGROUP_SWITCHES)),
	EVENT("dummy", NULL, "counts nothing", SOFTWARE(DUMMY)),
	EVENT("duration_time", NULL, "elapsed time", CLOCK(EVENT_DURATION)),
	EVENT("user_time", NULL, "the command's time in its own code", CLOCK(EVENT_USER_TIME)),
	EVENT("system_time", NULL, "the command's time in the kernel", CLOCK(EVENT_SYSTEM_TIME)),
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
	return (struct generic_event){ .name = name,
				       .alias = NULL,
				       .type = PERF_TYPE_HW_CACHE,
				       .config = (uint64_t)(cache | operation << 8 | outcome << 16),
				       .help = outcome ? "misses of that cache"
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
		if (event_is_cpu_time(generic.type, generic.config)) {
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
	const char *digits = name + (string_starts_with(name, "r0x") ? 3 : 1);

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
