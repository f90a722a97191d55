/* The columns of the report of tasks. */
#include "proc/short_names.h"
#include "report/task_row.h"

static bool is_thread(const struct task *task)
{
	return task->item.section == &task->item.delta->sections[SECTION_THREAD];
}

/* What threads did is forgotten as they end, so a process that ended with most of its CPU time in
 * threads that were never seen has no sums worth showing. */
static struct cell get_summed_rate(const void *row, int field)
{
	const struct task *task = row;
	double tick_ns = 1e9 / (double)task->item.delta->host.ticks_per_s;
	double ran_ns = (item_value(&task->item, TASK_USER_TICKS) +
			 item_value(&task->item, TASK_SYSTEM_TICKS) - 2) *
			tick_ns;

	if (section_get(task->item.section, task->item.row, TASK_STATE) == 'Z' &&
	    item_value(&task->item, TASK_RUN_NS) < ran_ns / 2)
		return CELL_GAP;
	return item_get_rate(row, field);
}

static struct cell get_process_value(const void *row, int field)
{
	const struct task *task = row;

	return cell_number(delta_value(task->processes, task->process_row, field));
}

static struct cell get_process_string(const void *row, int field)
{
	const struct task *task = row;

	return cell_text(section_string(task->processes, task->process_row, field));
}

/* In text, a thread under its process does not repeat the pid. */
static struct cell get_id(const void *row, int field)
{
	const struct task *task = row;
	int64_t id = section_get(task->item.section, task->item.row, field);

	if (id <= 0 || id == OTHERS_NUMBER ||
	    (field == TASK_PID && is_thread(task) && task->view->tree && !task->alone))
		return CELL_GAP;
	return cell_number((double)id);
}

enum figure {
	USER,
	SYSTEM,
	GUEST,
	WAIT,
	CPU,
	LAST_CPU,
	MEMORY,
	IO_DELAY,
};

static double cpu_pct(const struct task *task)
{
	double pct = task_cpu_pct(&task->item);

	if (task->view->per_cpu)
		pct /= delta_system_value(task->item.delta, SECTION_SYSTEM, SYSTEM_CPUS);
	return pct;
}

static struct cell get_figure(const void *row, int figure)
{
	const struct task *task = row;

	switch ((enum figure)figure) {
	case USER:
		return cell_number(task_user_pct(&task->item));
	case SYSTEM:
		return cell_number(task_system_pct(&task->item));
	case GUEST:
		return cell_number(task_guest_pct(&task->item));
	case WAIT:
		return cell_number(get_summed_rate(task, TASK_WAIT_NS).number / 1e7);
	case CPU:
		return cell_number(cpu_pct(task));
	case LAST_CPU:
		return task->average ? CELL_GAP : item_get_value(task, TASK_CPU);
	case MEMORY:
		return cell_number(
			item_value(&task->item, TASK_RSS_KIB) * 100 /
			delta_system_value(task->item.delta, SECTION_MEMORY, MEMORY_TOTAL));
	case IO_DELAY:
		break;
	}
	return cell_number(item_value(&task->item, TASK_IO_DELAY_TICKS) /
			   (double)task->item.delta->intervals);
}

static struct cell get_policy(const void *row, int field)
{
	static const char *const names[] = { "NORMAL", "FIFO", "RR",	   "BATCH",
					     NULL,     "IDLE", "DEADLINE", "EXT" };
	const struct task *task = row;
	int64_t policy = section_get(task->item.section, task->item.row, field);

	return cell_text(policy >= 0 && policy < (int64_t)ARRAY_LEN(names) ? names[policy] : NULL);
}

static struct cell get_state(const void *row, int field)
{
	static const char states[][2] = { "R", "S", "D", "T", "t", "X", "Z", "P", "I", "W", "K" };
	const struct task *task = row;

	for (size_t i = 0; i < ARRAY_LEN(states); i++)
		if (states[i][0] == section_get(task->item.section, task->item.row, field))
			return cell_text(states[i]);
	return CELL_GAP;
}

static struct cell get_described(const void *row, int item)
{
	const struct task *task = row;
	struct describer *describer = task->view->describer;
	int64_t tid = section_get(task->item.section, task->item.row, TASK_TID);

	if (!describer || tid == GAP)
		return CELL_GAP;
	if (task->view->described != task)
		describer->read(describer,
				tid ? tid
				    : section_get(task->item.section, task->item.row, TASK_PID),
				section_get(task->item.section, task->item.row, TASK_START));
	task->view->described = task;
	if (item == DESCRIBE_PSS_KIB || item == DESCRIBE_USS_KIB)
		return cell_number(describer->numbers[item]);
	return cell_text(describer->texts[item]);
}

unsigned task_column_described(const struct column *column)
{
	return column && column->get == get_described ? 1U << column->arg : 0;
}

static struct cell get_command(const void *task, int arg)
{
	(void)arg;
	return cell_text(task_command(task));
}

static struct cell get_delay_pct(const void *task, int field)
{
	return cell_number(item_rate(task, field) / 1e7);
}

static struct cell get_unseen_pct(const void *task, int arg)
{
	(void)arg;
	return cell_number(task_unseen_pct(task));
}

static struct cell get_unseen_kib_rate(const void *task, int field)
{
	return cell_number(
		isnan(item_value(task, TASK_CHILD_MINOR_FAULTS) + item_value(task, TASK_READ_BYTES))
			? NAN
			: known_or_zero(item_spread_rate(task, field)) / 1024);
}

static struct cell get_traffic(const void *task, int field)
{
	return cell_number(item_spread_rate(task, field) / 1024);
}

/* As in pidstat, an average is that of one interval. A thread has no children. */
static double with_children(const struct task *task, int own, int childrens)
{
	double more = is_thread(task) ? 0 : item_value(&task->item, childrens);

	return (item_value(&task->item, own) + more) / (double)task->item.delta->intervals;
}

static struct cell get_family_ms(const void *row, int figure)
{
	const struct task *task = row;
	double guest = with_children(task, TASK_GUEST_TICKS, TASK_CHILD_GUEST_TICKS);
	double ticks = figure == GUEST ? guest
		       : figure == SYSTEM
			       ? with_children(task, TASK_SYSTEM_TICKS, TASK_CHILD_SYSTEM_TICKS)
			       : with_children(task, TASK_USER_TICKS, TASK_CHILD_USER_TICKS) -
					 known_or_zero(guest);

	return cell_number((ticks < 0 ? 0 : ticks) * 1000 /
			   (double)task->item.delta->host.ticks_per_s);
}

static struct cell get_family_faults(const void *task, int field)
{
	return cell_number(with_children(task, field,
					 field == TASK_MINOR_FAULTS ? TASK_CHILD_MINOR_FAULTS
								    : TASK_CHILD_MAJOR_FAULTS));
}

/* The peaks of a group's members need not have come at one time. */
static struct cell get_peak(const void *row, int field)
{
	const struct task *task = row;

	return task->view->by && task->item.delta->intervals > 1 ? CELL_GAP
								 : item_get_peak(task, field);
}

#define DELAY(name, heading, field, help)                                                          \
	COLUMN(name, heading, 8, COLUMN_REAL, "%", help, .get = get_delay_pct, .arg = (field),     \
	       .needs.details = DETAIL_TASK_DELAYS)

const struct column task_columns[] = {
	COLUMNS_TIME_AND_INTERVAL,
	COLUMN("uid", "UID", 5, COLUMN_INTEGER, "", "the real user id", .get = get_process_value,
	       .arg = TASK_UID, .needs.details = DETAIL_TASK_USER, .flags = COLUMN_IDENTITY),
	COLUMN("user", "USER", 8, COLUMN_TEXT, "", "the real user's name",
	       .get = get_process_string, .arg = TASK_USER_NAME,
	       .needs.details = DETAIL_TASK_USER_NAME, .flags = COLUMN_IDENTITY),
	COLUMN("pid", "PID", 9, COLUMN_INTEGER, "", "the process id", .get = get_id,
	       .arg = TASK_PID, .flags = COLUMN_IDENTITY),
	COLUMN("tid", "TID", 9, COLUMN_INTEGER, "", "the thread id; none in a process's row",
	       .get = get_id, .arg = TASK_TID, .flags = COLUMN_IDENTITY),
	COLUMN("usr_pct", "%usr", 7, COLUMN_REAL, "%", "running its own code; 100 is one CPU",
	       .get = get_figure, .arg = USER),
	COLUMN("sys_pct", "%system", 7, COLUMN_REAL, "%", "running in the kernel",
	       .get = get_figure, .arg = SYSTEM),
	COLUMN("guest_pct", "%guest", 7, COLUMN_REAL, "%", "running a virtual machine",
	       .get = get_figure, .arg = GUEST),
	COLUMN("wait_pct", "%wait", 7, COLUMN_REAL, "%", "queued for a CPU, summed over threads",
	       .get = get_figure, .arg = WAIT, .needs.details = DETAIL_TASK_WAIT),
	COLUMN("cpu_pct", "%CPU", 7, COLUMN_REAL, "%",
	       "all its CPU time; 100 is one CPU, or with -I every CPU", .get = get_figure,
	       .arg = CPU),
	COLUMN("cpu", "CPU", 5, COLUMN_INTEGER, "", "the CPU that it last ran on",
	       .get = get_figure, .arg = LAST_CPU),
	COLUMN("minflt_per_s", "minflt/s", 9, COLUMN_REAL, "1/s", "page faults served from memory",
	       .get = item_get_rate, .arg = TASK_MINOR_FAULTS, .needs.details = DETAIL_TASK_MEMORY),
	COLUMN("majflt_per_s", "majflt/s", 9, COLUMN_REAL, "1/s",
	       "page faults that waited for a disk", .get = item_get_rate, .arg = TASK_MAJOR_FAULTS,
	       .needs.details = DETAIL_TASK_MEMORY),
	COLUMN("vsz_kib", "VSZ", 7, COLUMN_INTEGER, "KiB", "the size of its address space",
	       .get = item_get_value, .arg = TASK_VSZ_KIB, .needs.details = DETAIL_TASK_MEMORY),
	COLUMN("rss_kib", "RSS", 7, COLUMN_INTEGER, "KiB",
	       "the part of its address space that is in memory", .get = item_get_value,
	       .arg = TASK_RSS_KIB, .needs.details = DETAIL_TASK_MEMORY),
	COLUMN("mem_pct", "%MEM", 6, COLUMN_REAL, "%", "its resident size as a share of all memory",
	       .get = get_figure, .arg = MEMORY, .needs.sections = NEED(SECTION_MEMORY),
	       .needs.details = DETAIL_TASK_MEMORY),
	COLUMN("read_kib_per_s", "kB_rd/s", 9, COLUMN_REAL, "KiB/s", "read from disks",
	       .get = item_get_kib_rate, .arg = TASK_READ_BYTES, .needs.details = DETAIL_TASK_IO),
	COLUMN("write_kib_per_s", "kB_wr/s", 9, COLUMN_REAL, "KiB/s",
	       "written, or to be written, to disks", .get = item_get_kib_rate,
	       .arg = TASK_WRITE_BYTES, .needs.details = DETAIL_TASK_IO),
	COLUMN("cancelled_kib_per_s", "kB_ccwr/s", 9, COLUMN_REAL, "KiB/s",
	       "writes that truncation made needless", .get = item_get_kib_rate,
	       .arg = TASK_CANCELLED_BYTES, .needs.details = DETAIL_TASK_IO),
	COLUMN("iodelay_ticks", "iodelay", 7, COLUMN_LEVEL, "ticks",
	       "waiting for disks in one interval, summed over threads", .get = get_figure,
	       .arg = IO_DELAY, .needs.details = DETAIL_TASK_IO_DELAY),
	COLUMN("cswch_per_s", "cswch/s", 9, COLUMN_REAL, "1/s",
	       "times it gave up a CPU, summed over threads", .get = get_summed_rate,
	       .arg = TASK_VOLUNTARY, .needs.details = DETAIL_TASK_SWITCHES),
	COLUMN("nvcswch_per_s", "nvcswch/s", 9, COLUMN_REAL, "1/s",
	       "times it was preempted, summed over threads", .get = get_summed_rate,
	       .arg = TASK_INVOLUNTARY, .needs.details = DETAIL_TASK_SWITCHES),
	COLUMN("unseen_pct", "%unseen", 7, COLUMN_REAL, "%",
	       "CPU time of its children that no row shows, since they ended before the sample",
	       .get = get_unseen_pct),
	COLUMN("unseen_read_kib_per_s", "kB_chrd/s", 9, COLUMN_REAL, "KiB/s",
	       "read by its children that ended before the sample", .get = get_unseen_kib_rate,
	       .arg = TASK_UNSEEN_READ_BYTES, .needs.details = DETAIL_TASK_IO),
	COLUMN("unseen_write_kib_per_s", "kB_chwr/s", 9, COLUMN_REAL, "KiB/s",
	       "written by its children that ended before the sample", .get = get_unseen_kib_rate,
	       .arg = TASK_UNSEEN_WRITE_BYTES, .needs.details = DETAIL_TASK_IO),
	COLUMN("family_usr_ms", "usr-ms", 9, COLUMN_INTEGER, "ms",
	       "running their own code in one interval: it, and the children that it waited for",
	       .get = get_family_ms, .arg = USER),
	COLUMN("family_sys_ms", "system-ms", 9, COLUMN_INTEGER, "ms",
	       "the same for running in the kernel", .get = get_family_ms, .arg = SYSTEM),
	COLUMN("family_guest_ms", "guest-ms", 9, COLUMN_INTEGER, "ms",
	       "the same for running a virtual machine", .get = get_family_ms, .arg = GUEST),
	COLUMN("family_minflt", "minflt-nr", 9, COLUMN_INTEGER, "",
	       "page faults served from memory in one interval, with its children's",
	       .get = get_family_faults, .arg = TASK_MINOR_FAULTS,
	       .needs.details = DETAIL_TASK_MEMORY),
	COLUMN("family_majflt", "majflt-nr", 9, COLUMN_INTEGER, "",
	       "the same for those that waited for a disk", .get = get_family_faults,
	       .arg = TASK_MAJOR_FAULTS, .needs.details = DETAIL_TASK_MEMORY),
	COLUMN("received_kib_per_s", "rxkB/s", 10, COLUMN_REAL, "KiB/s",
	       "received through TCP and UDP, without headers", .get = get_traffic,
	       .arg = TASK_RECEIVED_BYTES, .needs.details = DETAIL_TASK_NETWORK),
	COLUMN("sent_kib_per_s", "txkB/s", 10, COLUMN_REAL, "KiB/s",
	       "sent through TCP and UDP, without headers", .get = get_traffic,
	       .arg = TASK_SENT_BYTES, .needs.details = DETAIL_TASK_NETWORK),
	COLUMN("rss_peak_kib", "RSS-peak", 8, COLUMN_INTEGER, "KiB",
	       "its greatest resident size at any sample", .get = get_peak, .arg = TASK_RSS_KIB,
	       .needs.details = DETAIL_TASK_MEMORY, .flags = COLUMN_VARIANT),
	COLUMN("rss_growth_kib", "RSS-grew", 8, COLUMN_INTEGER, "KiB",
	       "by how much its resident size grew; below 0 if it shrank", .get = item_get_growth,
	       .arg = TASK_RSS_KIB, .needs.details = DETAIL_TASK_MEMORY, .flags = COLUMN_VARIANT),
	COLUMN("anonymous_kib", "anon", 7, COLUMN_INTEGER, "KiB",
	       "memory of its own that no file backs, swapped or not", .get = item_get_value,
	       .arg = TASK_ANONYMOUS_KIB, .needs.details = DETAIL_TASK_ANONYMOUS),
	COLUMN("prio", "prio", 4, COLUMN_INTEGER, "", "the real-time priority",
	       .get = item_get_value, .arg = TASK_PRIORITY,
	       .needs.details = DETAIL_TASK_SCHEDULING),
	COLUMN("policy", "policy", 6, COLUMN_TEXT, "", "the scheduling policy", .get = get_policy,
	       .arg = TASK_POLICY, .needs.details = DETAIL_TASK_SCHEDULING),
	DELAY("cpu_delay_pct", "%dcpu", TASK_CPU_DELAY_NS,
	      "queued for a CPU, with threads that have ended; live only"),
	DELAY("io_delay_pct", "%dblkio", TASK_BLOCK_DELAY_NS,
	      "waiting for block I/O, with threads that have ended; live only"),
	DELAY("swap_delay_pct", "%dswapin", TASK_SWAP_DELAY_NS,
	      "waiting for swap-in, with threads that have ended; live only"),
	DELAY("reclaim_delay_pct", "%dreclm", TASK_RECLAIM_DELAY_NS,
	      "reclaiming memory, with threads that have ended; live only"),
	COLUMN("processes", "procs", 6, COLUMN_INTEGER, "", "with --by, how many the row adds up",
	       COLUMN_NUMBER(struct task, members)),
	COLUMN("ended", "ended", 5, COLUMN_INTEGER, "",
	       "with --by, how many of the row's processes have ended",
	       COLUMN_NUMBER(struct task, ended)),
	COLUMN("descriptors", "fd-nr", 7, COLUMN_INTEGER, "", "the process's open descriptors",
	       .get = get_process_value, .arg = TASK_DESCRIPTORS,
	       .needs.details = DETAIL_TASK_DESCRIPTORS),
	COLUMN("descriptors_peak", "fd-peak", 7, COLUMN_INTEGER, "",
	       "the most descriptors that it had open at any sample", .get = get_peak,
	       .arg = TASK_DESCRIPTORS, .needs.details = DETAIL_TASK_DESCRIPTORS),
	COLUMN("descriptors_growth", "fd-grew", 7, COLUMN_INTEGER, "",
	       "by how many its open descriptors grew", .get = item_get_growth,
	       .arg = TASK_DESCRIPTORS, .needs.details = DETAIL_TASK_DESCRIPTORS),
	COLUMN("descriptor_limit", "fd-max", 8, COLUMN_INTEGER, "",
	       "its limit on descriptors, if it has a dozen or more open", .get = get_process_value,
	       .arg = TASK_DESCRIPTOR_LIMIT,
	       .needs.details = DETAIL_TASK_DESCRIPTORS | DETAIL_TASK_IDLE),
	COLUMN("state", "S", 1, COLUMN_TEXT, "",
	       "R running, S sleeping, D blocked, T stopped, Z ended", .get = get_state,
	       .arg = TASK_STATE, .needs.details = DETAIL_TASK_SCHEDULING),
	COLUMN("nice", "NI", 3, COLUMN_INTEGER, "", "the nice value", .get = item_get_value,
	       .arg = TASK_NICE, .needs.details = DETAIL_TASK_SCHEDULING),
	COLUMN("affinity", "affinity", 8, COLUMN_TEXT, "", "the CPUs that it may run on",
	       .get = item_get_string, .arg = TASK_AFFINITY, .needs.details = DETAIL_TASK_AFFINITY),
	COLUMN("threads", "threads", 7, COLUMN_INTEGER, "", "how many threads the process has",
	       .get = get_process_value, .arg = TASK_THREADS),
	COLUMN("ppid", "PPID", 9, COLUMN_INTEGER, "", "the parent's process id",
	       .get = get_process_value, .arg = TASK_PARENT, .needs.details = DETAIL_TASK_IDLE),
	COLUMN("cgroup", "cgroup", 24, COLUMN_TEXT, "", "its control group", .get = item_get_string,
	       .arg = TASK_CGROUP, .needs.details = DETAIL_TASK_CGROUP, .flags = COLUMN_LEFT),
	COLUMN("cgroup_name", "name", 20, COLUMN_TEXT, "",
	       "the name of its container, or else of its systemd unit",
	       .get = item_get_cgroup_name, .arg = TASK_CGROUP,
	       .needs = { NEED(SECTION_CGROUP_NAME), DETAIL_TASK_CGROUP }, .flags = COLUMN_LEFT),
	COLUMN("wchan", "wchan", 20, COLUMN_TEXT, "",
	       "the kernel function that it sleeps in; live only", .get = get_described,
	       .arg = DESCRIBE_WCHAN, .flags = COLUMN_LEFT),
	COLUMN("tty", "TTY", 6, COLUMN_TEXT, "", "its terminal; live only", .get = get_described,
	       .arg = DESCRIBE_TTY),
	COLUMN("unit", "unit", 20, COLUMN_TEXT, "", "its systemd unit; live only",
	       .get = get_described, .arg = DESCRIBE_UNIT, .flags = COLUMN_LEFT),
	COLUMN("exe", "exe", 24, COLUMN_TEXT, "", "the path of its program; live only",
	       .get = get_described, .arg = DESCRIBE_EXE, .flags = COLUMN_LEFT),
	COLUMN("pss_kib", "PSS", 7, COLUMN_INTEGER, "KiB",
	       "RSS with shared pages divided up; live only", .get = get_described,
	       .arg = DESCRIBE_PSS_KIB),
	COLUMN("uss_kib", "USS", 7, COLUMN_INTEGER, "KiB", "RSS that is its alone; live only",
	       .get = get_described, .arg = DESCRIBE_USS_KIB),
	COLUMN("command", "Command", 15, COLUMN_TEXT, "",
	       "its name; with -l, a process's command line", .get = get_command,
	       .flags = COLUMN_LEFT | COLUMN_LAST | COLUMN_IDENTITY),
	{ 0 },
};
