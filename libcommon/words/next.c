/* The command to run next, for each kind of finding. */
#include <inttypes.h>

#include "base/clock.h"
#include "base/escape.h"
#include "words/parts.h"

enum argument {
	ARGUMENT_NONE,
	ARGUMENT_NAME,	  /* the check's */
	ARGUMENT_CULPRIT, /* the first one's pid */
};

struct command {
	const char *words;
	enum argument argument;
	bool monitor; /* it takes the options that choose the same time */
	bool journal; /* it takes journalctl's */
};

struct advice {
	struct command command;
	struct command live; /* a better one, if any, for while the trouble lasts */
	bool overrides;	     /* that of the check's earlier findings */
};

#define MONITOR(text, ...)                                                                         \
	{                                                                                          \
		.words = (text), .monitor = true, __VA_ARGS__                                      \
	}
#define OTHER(text, ...)                                                                           \
	{                                                                                          \
		.words = (text), __VA_ARGS__                                                       \
	}
#define JOURNAL(options) OTHER("journalctl -k " options, .journal = true)
#define NAMED .argument = ARGUMENT_NAME

#define CPU_WAITS                                                                                  \
	.command = MONITOR("pstat --sort wait_pct --limit 10"), .live = OTHER("schedlat 5")
#define THREADS MONITOR("pstat -t -p ", .argument = ARGUMENT_CULPRIT)
#define LARGEST MONITOR("pstat -r -p ALL --sort rss_kib --limit 10")
#define LINK MONITOR("linkstat --iface=", NAMED)
#define TRAFFIC MONITOR("linkstat --connections --by process --limit 10")
#define LISTENERS MONITOR("linkstat --listeners")
#define DISK_USERS MONITOR("diskstat --by process --limit 10")
#define MOST_THREADS                                                                               \
	MONITOR("pstat -p ALL --by command --columns +threads --sort threads --limit 10")
#define WAITS(states) .live = OTHER("waitstat --state " states " 5 1")
#define STATES MONITOR("pstat -p ALL --columns pid,state,wchan,command --sort state --limit 10")
#define CGROUP MONITOR("cgstat ", NAMED)

static const struct advice advice[FINDING_COUNT] = {
	[FINDING_MACHINE_CHECKS] = { .command = JOURNAL("-g mce") },
	[FINDING_THERMAL_THROTTLES] = { .command = JOURNAL("-g thermal") },
	[FINDING_CPU_STEAL] = { .command = MONITOR("cpustat -P ALL") },
	[FINDING_CPU_SATURATED] = { CPU_WAITS },
	[FINDING_CPU_BUSY] = { .command = MONITOR("pstat --sort cpu_pct --limit 10") },
	[FINDING_HOT_CPU] = { .command = THREADS },
	[FINDING_QUEUE_BESIDE_IDLE] = { CPU_WAITS, .overrides = true },
	[FINDING_HOT_THREAD] = { .command = THREADS },
	[FINDING_CPU_UNSEEN] = { .command = MONITOR("pstat --by ppid --sort cpu_pct --limit 10") },

	[FINDING_OOM_KILLS] = { .command = MONITOR("cgstat --sort oom_kills --limit 5") },
	[FINDING_MEMORY_ERRORS] = { .command = JOURNAL("-g EDAC") },
	[FINDING_MEMORY_STALLS] = { .command = LARGEST, WAITS("memory,disk") },
	[FINDING_SWAPPING] = { .command = LARGEST, WAITS("memory,disk") },
	[FINDING_THRASHING] = { .command = LARGEST, WAITS("memory,disk") },
	[FINDING_DIRECT_RECLAIM] = { .command = LARGEST, WAITS("memory,disk") },
	[FINDING_MEMORY_FULL] = { .command = LARGEST },
	[FINDING_PROCESS_GROWS] = { .command = MONITOR(
					    "pstat -r --columns +rss_peak_kib,rss_growth_kib -p ",
					    NAMED) },
	[FINDING_SLABS_GROW] = { .command = OTHER("vstat -m") },

	[FINDING_DISK_ERRORS] = { .command = JOURNAL("-p warning") },
	[FINDING_DISK_STUCK] = { .command = JOURNAL("-p warning") },
	[FINDING_DISK_BUSY] = { .command = DISK_USERS },
	[FINDING_DISK_STALLS] = { .command = DISK_USERS },
	[FINDING_DISK_FLUSHES] = { .command = DISK_USERS },
	[FINDING_IO_STALLS] = { .command = MONITOR("cgstat --sort io_pressure_pct --limit 5"),
				WAITS("disk") },

	[FINDING_LINK_ERRORS] = { .command = LINK },
	[FINDING_LINK_DROPS] = { .command = LINK },
	[FINDING_LINK_BUSY] = { .command = TRAFFIC, .live = MONITOR("pstat --network") },
	[FINDING_LISTEN_OVERFLOWS] = { .command = LISTENERS },
	[FINDING_RETRANSMITS] = { .command = MONITOR(
					  "linkstat --connections --sort retransmits_per_s --limit 10") },
	[FINDING_UDP_DROPS] = { .command = LISTENERS },
	[FINDING_BACKLOG_DROPS] = { .command = MONITOR("cpustat -I SCPU") },
	[FINDING_CONNTRACK_FULL] = { .command = MONITOR(
					     "linkstat --connections --by peer --sort connections --limit 10") },
	[FINDING_PORTS_FULL] = { .command = MONITOR(
					 "linkstat --connections --by peer --sort connections --limit 10") },
	[FINDING_TCP_MEMORY_FULL] = { .command = MONITOR(
					      "linkstat --connections --by process --sort receive_queue_kib --limit 10") },
	[FINDING_UDP_MEMORY_FULL] = { .command = LISTENERS },

	[FINDING_FILESYSTEM_ERRORS] = { .command = JOURNAL("-p warning") },
	[FINDING_FILESYSTEM_READ_ONLY] = { .command = JOURNAL("-p warning") },
	[FINDING_FILESYSTEM_GROWS] = { .command = OTHER("du -xhd1 ", NAMED) },
	[FINDING_FILESYSTEM_HUNG] = { .command = STATES, WAITS("disk,other") },
	[FINDING_FILESYSTEM_FULL] = { .command = OTHER("du -xhd1 ", NAMED) },
	[FINDING_INODES_FULL] = { .command = OTHER("du --inodes -xd1 ", NAMED) },
	[FINDING_TASKS_STUCK] = { .command = STATES,
				  .live = OTHER("waitstat -t -p ", .argument = ARGUMENT_CULPRIT) },
	[FINDING_PIDS_FULL] = { .command = MOST_THREADS },
	[FINDING_THREADS_FULL] = { .command = MOST_THREADS },
	[FINDING_FILES_FULL] = { .command = MONITOR(
					 "pstat -p ALL --columns +descriptors --sort descriptors --limit 10") },
	[FINDING_DESCRIPTORS_FULL] = { .command = MONITOR(
					       "pstat --columns +descriptors,descriptor_limit -p ",
					       NAMED) },
	[FINDING_DESCRIPTORS_GROW] = { .command = MONITOR(
					       "pstat --columns +descriptors_peak,descriptors_growth,descriptor_limit -p ",
					       NAMED) },

	[FINDING_CGROUP_OOM_KILLS] = { .command = CGROUP },
	[FINDING_CGROUP_MEMORY_STALLS] = { .command = CGROUP,
					   .live = OTHER("waitstat 5 1 --cgroup ", NAMED) },
	[FINDING_CGROUP_THRASHING] = { .command = CGROUP,
				       .live = OTHER("waitstat 5 1 --cgroup ", NAMED) },
	[FINDING_CGROUP_GROWS] = { .command = MONITOR(
					   "cgstat --columns +memory_peak_kib,memory_growth_kib ",
					   NAMED) },
	[FINDING_CGROUP_THROTTLED] = { .command = CGROUP,
				       .live = OTHER("schedlat 5 --cgroup ", NAMED),
				       .overrides = true },
	[FINDING_CGROUP_TASKS_FULL] = { .command = CGROUP },
};

/* NULL if the check's findings suggest none. */
static const struct command *choose(const struct check *check, bool live)
{
	static const struct command interrupts = MONITOR("cpustat -I ALL -P ", NAMED);
	static const struct command busiest = MONITOR("pstat -t --sort cpu_pct --limit 10");
	const struct command *command = NULL;

	if (check->culprits.blame == BLAME_INTERRUPTS)
		return &interrupts;
	LIST_EACH(finding, &check->findings) {
		const struct advice *each = &advice[finding->kind];

		if (each->command.words && (!command || each->overrides))
			command = live && each->live.words ? &each->live : &each->command;
	}
	if (command && command->argument == ARGUMENT_CULPRIT && !check->culprits.list.count)
		return &busiest;
	return command;
}

/* NULL if that one will do without processes. */
static const struct command *for_the_machine(const struct check *check,
					     const struct command *command)
{
	static const struct command general[RESOURCE_COUNT] = {
		[RESOURCE_CPU] = MONITOR("cpustat -P ALL"),
		[RESOURCE_MEMORY] = MONITOR("vstat"),
		[RESOURCE_DISK] = MONITOR("diskstat -d"),
		[RESOURCE_NETWORK] = MONITOR("linkstat"),
		[RESOURCE_TASKS] = MONITOR("loadavg"),
		[RESOURCE_DESCRIPTORS] = MONITOR("usar -v"),
	};
	static const struct command tcp = MONITOR("linkstat --tcp");

	if (!command || !command->monitor || !general[check->resource].words)
		return NULL;
	return check->is_layer ? &tcp : &general[check->resource];
}

void words_put_next(struct buf *out, const struct check *check, const struct same_time *when)
{
	const struct command *command = choose(check, when->live);

	if (when->without_processes && for_the_machine(check, command))
		command = for_the_machine(check, command);
	if (!command)
		return;
	buf_puts(out, command->words);
	if (command->argument == ARGUMENT_NAME)
		escape_shell(out, check->name);
	else if (command->argument == ARGUMENT_CULPRIT)
		buf_printf(out, "%" PRId64, check->culprits.list.items[0].pid);
	if (command->monitor)
		buf_puts(out, when->options);
	if (command->journal && when->files)
		buf_printf(out, " -b all --since @%" PRId64 " --until @%" PRId64,
			   when->from_ns / NS_PER_S, when->to_ns / NS_PER_S + 1);
}
