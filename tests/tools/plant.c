/* plant DIR START_S STEP_S COUNT PROCESSES [MARKS]: fills an archive as if sysrec --waits had run
 * on a server of eight CPUs, whose load rises and falls each day. Twelve incidents are spread over
 * the run, which needs 1000 samples or more, and each is printed as
 * START_S,END_S,RESOURCE,NAME,VERDICT,CULPRIT. If MARKS is 1, a note, a gap and a reboot come after
 * the last. Pids 10 and 20 are those that `shelve` has profiles of. */
#include <math.h>
#include <sys/param.h>

#include "archive/writer.h"
#include "base/clock.h"

#include "../workloads/work.h"

#define CPUS 8
#define GIB (INT64_C(1024) * 1024) /* in KiB */
#define VAR_DEVICE 0x801

/* Each names the rows of a section, in their order. */
enum process {
	WEB,
	DB,
	GZIP,
	JAVA,
	BACKUP,
	LOGGER,
	WORKER,
	NAMED
};
enum cgroup {
	ROOT,
	SLICE,
	OF_BATCH,
	OF_DB,
	OF_WEB,
	CGROUPS
};
enum disk {
	NVME,
	SDA
};
enum link {
	ETH0,
	LO
};
enum filesystem {
	TOP,
	VAR
};

static const char *const process_names[] = { "web",   "db",	"gzip",	 "java",
					     "rsync", "logger", "worker" };
static const char *const cgroup_names[] = { "/", "/system.slice", "/system.slice/batch.service",
					    "/system.slice/db.service",
					    "/system.slice/web.service" };

enum trouble {
	ALL_CPUS,
	ONE_CPU,
	STEAL,
	SWAPPING,
	KILL,
	SLOW_DISK,
	DISK_FAULT,
	FULL_LINK,
	OVERFLOWS,
	FULL_VAR,
	THROTTLING,
	CGROUP_KILL,
	CALM,
};

/* Its length is in 60,000ths of the run, or one interval if that is more. */
static const struct {
	long length;
	const char *truth;
} planted[CALM] = {
	[ALL_CPUS] = { 90, "cpu,all,saturated,db" },
	[ONE_CPU] = { 240, "cpu,3,busy,gzip" },
	[STEAL] = { 120, "cpu,all,saturated," },
	[SWAPPING] = { 180, "memory,all,saturated,java" },
	[KILL] = { 1, "memory,all,errors,java" },
	[SLOW_DISK] = { 720, "disk,sda,saturated,rsync" },
	[DISK_FAULT] = { 1, "disk,nvme0n1,errors," },
	[FULL_LINK] = { 1, "network,eth0,saturated,web" },
	[OVERFLOWS] = { 30, "network,tcp,saturated,web" },
	[FULL_VAR] = { 1080, "filesystem,/var,saturated,logger" },
	[THROTTLING] = { 150, "cgroup,/system.slice/batch.service,saturated,worker" },
	[CGROUP_KILL] = { 1, "cgroup,/system.slice/batch.service,errors,worker" },
};

struct machine {
	struct snapshot now;
	long processes;
	/* Of the interval in hand. */
	double seconds, load; /* which is from 0.15 to 0.55 */
	enum trouble trouble;
	double progress; /* of that, up to 1 */
};

static double around(double value)
{
	static uint64_t seed = 1;

	seed = seed * 6364136223846793005U + 1442695040888963407U;
	return value * (0.85 + 0.3 * (double)(seed >> 40) / (1 << 24));
}

static void set(struct machine *machine, enum section_id id, size_t row, int field, double value)
{
	struct section *section = &machine->now.sections[id];

	while (section->rows <= row)
		section_add_row(section);
	section->collected = true;
	section_set(section, row, field, llround(value));
}

static void name(struct machine *machine, enum section_id id, size_t row, int field,
		 const char *text)
{
	struct section *section = &machine->now.sections[id];

	while (section->rows <= row)
		section_add_row(section);
	section->collected = true;
	section_set_string(section, row, field, text);
}

/* Moves a counter on at so much a second. */
static void count(struct machine *machine, enum section_id id, size_t row, int field, double per_s)
{
	int64_t old = section_get(&machine->now.sections[id], row, field);

	set(machine, id, row, field, (old == GAP ? 0 : (double)old) + per_s * machine->seconds);
}

static int64_t pid_of(long process)
{
	return 10 * (process + 1);
}

static const char *cgroup_of(long process)
{
	return cgroup_names[process == WEB	? OF_WEB
			    : process == DB	? OF_DB
			    : process == WORKER ? OF_BATCH
						: SLICE];
}

static void run_cpus(struct machine *machine)
{
	enum trouble trouble = machine->trouble;

	for (size_t cpu = 0; cpu < CPUS; cpu++) {
		double busy = trouble == ALL_CPUS || (trouble == ONE_CPU && cpu == 3)
				      ? 100
				      : around(100 * machine->load);
		double stolen = trouble == STEAL ? 20 : 0;

		set(machine, SECTION_CPU, cpu, CPU_ID, (double)cpu);
		count(machine, SECTION_CPU, cpu, CPU_USER, busy * 0.8);
		count(machine, SECTION_CPU, cpu, CPU_SYSTEM, busy * 0.2);
		count(machine, SECTION_CPU, cpu, CPU_STEAL, stolen);
		count(machine, SECTION_CPU, cpu, CPU_IDLE, 100 - busy - stolen);
		count(machine, SECTION_CPU, cpu, CPU_IOWAIT, 0);
		for (size_t line = 0; line < 3; line++) {
			set(machine, SECTION_IRQ, 3 * cpu + line, IRQ_CPU, (double)cpu);
			name(machine, SECTION_IRQ, 3 * cpu + line, IRQ_NAME,
			     (const char *[]){ "LOC", "MCE", "RES" }[line]);
			count(machine, SECTION_IRQ, 3 * cpu + line, IRQ_COUNT,
			      line == 1 ? 0 : around(2.5 * busy));
		}
	}

	double runnable = trouble == ALL_CPUS ? around(24) : around(CPUS * machine->load);

	set(machine, SECTION_SYSTEM, 0, SYSTEM_CPUS, CPUS);
	count(machine, SECTION_SYSTEM, 0, SYSTEM_SWITCHES, around(40000 * machine->load));
	count(machine, SECTION_SYSTEM, 0, SYSTEM_FORKS, 1);
	set(machine, SECTION_LOAD, 0, LOAD_RUNNABLE, runnable);
	set(machine, SECTION_LOAD, 0, LOAD_TASKS, (double)machine->processes);
	for (int field = LOAD_1; field <= LOAD_15; field++)
		set(machine, SECTION_LOAD, 0, field, 100 * runnable);
	count(machine, SECTION_PRESSURE, 0, PRESSURE_CPU_SOME,
	      trouble == ALL_CPUS ? 7e5 : around(2e4));
}

static void kill_for_memory(struct machine *machine, long process, bool of_cgroup)
{
	struct section *victims = &machine->now.sections[SECTION_VICTIM];
	size_t row = victims->rows;

	count(machine, SECTION_PAGING, 0, PAGING_OOM_KILLS, 1 / machine->seconds);
	set(machine, SECTION_VICTIM, row, VICTIM_UPTIME_US,
	    (double)machine->now.at.uptime_ns / 1e3);
	set(machine, SECTION_VICTIM, row, VICTIM_PID, (double)pid_of(process));
	name(machine, SECTION_VICTIM, row, VICTIM_NAME, process_names[process]);
	name(machine, SECTION_VICTIM, row, VICTIM_CGROUP, cgroup_of(process));
	set(machine, SECTION_VICTIM, row, VICTIM_OF_CGROUP, of_cgroup);
}

static void run_memory(struct machine *machine)
{
	bool swaps = machine->trouble == SWAPPING;
	double available = swaps ? 0.5 * GIB : (24 - 16 * machine->load) * GIB + around(9000);

	set(machine, SECTION_MEMORY, 0, MEMORY_TOTAL, 32 * GIB);
	set(machine, SECTION_MEMORY, 0, MEMORY_AVAILABLE, available);
	set(machine, SECTION_MEMORY, 0, MEMORY_FREE, available / 4);
	set(machine, SECTION_MEMORY, 0, MEMORY_CACHED, available * 0.7);
	set(machine, SECTION_MEMORY, 0, MEMORY_BUFFERS, available / 20);
	set(machine, SECTION_MEMORY, 0, MEMORY_SWAP_TOTAL, 8 * GIB);
	set(machine, SECTION_MEMORY, 0, MEMORY_SWAP_FREE,
	    (8 - 6 * swaps * machine->progress) * GIB);
	count(machine, SECTION_PAGING, 0, PAGING_SWAP_IN_PAGES, swaps * around(2000));
	count(machine, SECTION_PAGING, 0, PAGING_SWAP_OUT_PAGES, swaps * around(3000));
	count(machine, SECTION_PAGING, 0, PAGING_FAULTS, around(9000 * machine->load));
	count(machine, SECTION_PAGING, 0, PAGING_OOM_KILLS, 0);
	count(machine, SECTION_PRESSURE, 0, PRESSURE_MEMORY_SOME, swaps * around(3e5));
	machine->now.sections[SECTION_VICTIM].collected = true;
	if (machine->trouble == KILL || machine->trouble == CGROUP_KILL)
		kill_for_memory(machine, machine->trouble == KILL ? JAVA : WORKER,
				machine->trouble == CGROUP_KILL);
}

static void run_disks(struct machine *machine)
{
	bool is_slow = machine->trouble == SLOW_DISK;

	for (enum disk disk = NVME; disk <= SDA; disk++) {
		bool hit = is_slow && disk == SDA;
		double requests = hit ? around(200) : around(400 * machine->load);
		double busy_ms = hit ? 995 : around(400 * machine->load);

		name(machine, SECTION_DISK, disk, DISK_NAME, disk == SDA ? "sda" : "nvme0n1");
		set(machine, SECTION_DISK, disk, DISK_USED, 1);
		count(machine, SECTION_DISK, disk, DISK_READS, requests);
		count(machine, SECTION_DISK, disk, DISK_READ_SECTORS, requests * (hit ? 1024 : 16));
		count(machine, SECTION_DISK, disk, DISK_READ_MS, hit ? 9000 : busy_ms / 2);
		count(machine, SECTION_DISK, disk, DISK_WRITES, requests / 2);
		count(machine, SECTION_DISK, disk, DISK_WRITE_SECTORS, requests * 8);
		count(machine, SECTION_DISK, disk, DISK_WRITE_MS, busy_ms / 2);
		count(machine, SECTION_DISK, disk, DISK_BUSY_MS, busy_ms);
		count(machine, SECTION_DISK, disk, DISK_QUEUE_MS, hit ? 9500 : busy_ms);
		count(machine, SECTION_DISK, disk, DISK_ERRORS,
		      machine->trouble == DISK_FAULT && disk == NVME ? 3 / machine->seconds : 0);
	}
	count(machine, SECTION_PRESSURE, 0, PRESSURE_IO_SOME, around(is_slow ? 6e5 : 1e4));
}

/* The log fills the file system in the first half of that trouble. */
static void run_filesystems(struct machine *machine)
{
	double log_kib = machine->trouble == FULL_VAR
				 ? (41 + 9 * fmin(2 * machine->progress, 1)) * GIB
				 : GIB;

	for (enum filesystem row = TOP; row <= VAR; row++) {
		double used = 50 * GIB + (row == VAR ? log_kib : 0);

		name(machine, SECTION_FILESYSTEM, row, FILESYSTEM_PATH, row == VAR ? "/var" : "/");
		name(machine, SECTION_FILESYSTEM, row, FILESYSTEM_TYPE, "ext4");
		set(machine, SECTION_FILESYSTEM, row, FILESYSTEM_DEVICE, VAR_DEVICE + (row != VAR));
		set(machine, SECTION_FILESYSTEM, row, FILESYSTEM_SIZE_KIB, 100 * GIB);
		set(machine, SECTION_FILESYSTEM, row, FILESYSTEM_USED_KIB, used);
		set(machine, SECTION_FILESYSTEM, row, FILESYSTEM_AVAILABLE_KIB, 100 * GIB - used);
	}
	set(machine, SECTION_FILE_USE, 0, FILE_USE_PID, (double)pid_of(LOGGER));
	set(machine, SECTION_FILE_USE, 0, FILE_USE_DEVICE, VAR_DEVICE);
	name(machine, SECTION_FILE_USE, 0, FILE_USE_NAME, process_names[LOGGER]);
	name(machine, SECTION_FILE_USE, 0, FILE_USE_WRITTEN_PATH, "/var/log/private.log");
	set(machine, SECTION_FILE_USE, 0, FILE_USE_WRITTEN_KIB, log_kib);
	set(machine, SECTION_FILE_USE, 0, FILE_USE_WRITABLE_KIB, log_kib);
}

static void name_socket(struct machine *machine, enum section_id id)
{
	set(machine, id, 0, SOCKET_COOKIE, id);
	set(machine, id, 0, SOCKET_INODE, id);
	set(machine, id, 0, SOCKET_PID, (double)pid_of(WEB));
	name(machine, id, 0, SOCKET_COMMAND, process_names[WEB]);
	name(machine, id, 0, SOCKET_ADDRESS, "192.0.2.1");
	set(machine, id, 0, SOCKET_PORT, 443);
	name(machine, id, 0, SOCKET_LINK, "eth0");
}

static void run_network(struct machine *machine)
{
	double sent = machine->trouble == FULL_LINK ? 120e6 : around(60e6 * machine->load);
	double overflows = machine->trouble == OVERFLOWS ? 40 : 0;

	for (enum link link = ETH0; link <= LO; link++) {
		double bytes = link == ETH0 ? sent : around(1e5);

		name(machine, SECTION_LINK, link, LINK_NAME, link == ETH0 ? "eth0" : "lo");
		for (int field = LINK_RX_BYTES; field <= LINK_TX_COMPRESSED; field++)
			count(machine, SECTION_LINK, link, field,
			      field == LINK_TX_BYTES				     ? bytes
			      : field == LINK_RX_BYTES				     ? bytes / 10
			      : field == LINK_TX_PACKETS || field == LINK_RX_PACKETS ? bytes / 1400
										     : 0);
		set(machine, SECTION_LINK, link, LINK_USED, 1);
	}
	set(machine, SECTION_LINK, ETH0, LINK_SPEED_MBIT, 1000);
	count(machine, SECTION_TCP, 0, TCPSTAT_SEGMENTS_OUT, sent / 1400);
	count(machine, SECTION_TCP, 0, TCPSTAT_RETRANSMITS, around(1));
	count(machine, SECTION_TCP, 0, TCPSTAT_PASSIVE_OPENS, around(200 * machine->load));
	count(machine, SECTION_TCP, 0, TCPSTAT_LISTEN_OVERFLOWS, overflows);
	name_socket(machine, SECTION_LISTENER);
	set(machine, SECTION_LISTENER, 0, LISTENER_UDP, 0);
	count(machine, SECTION_LISTENER, 0, LISTENER_DROPS, overflows);
	name_socket(machine, SECTION_CONNECTION);
	name(machine, SECTION_CONNECTION, 0, CONNECTION_PEER, "198.51.100.7");
	set(machine, SECTION_CONNECTION, 0, CONNECTION_PEER_PORT, 50123);
	set(machine, SECTION_CONNECTION, 0, CONNECTION_ACCEPTED, 1);
	count(machine, SECTION_CONNECTION, 0, CONNECTION_SENT_BYTES, sent);
	count(machine, SECTION_CONNECTION, 0, CONNECTION_RECEIVED_BYTES, sent / 10);
}

/* In % of a CPU. A twentieth of the unnamed ones do a little. */
static double cpu_pct_of(const struct machine *machine, long process)
{
	double usual = 100 * CPUS * machine->load;

	switch (process) {
	case WEB:
		return machine->trouble == ONE_CPU ? 30 : fmax(usual * 0.6, 110);
	case DB:
		return machine->trouble == ALL_CPUS ? 100 * CPUS - usual * 0.6
						    : fmin(usual * 0.3, 80);
	case GZIP:
		return machine->trouble == ONE_CPU ? 100 : 0;
	case WORKER:
		return machine->trouble == THROTTLING ? 50 : 5;
	default:
		return process % 20 ? 0 : around(0.5);
	}
}

static void name_processes(struct machine *machine)
{
	for (long row = 0; row < machine->processes; row++) {
		char other[32];

		snprintf(other, sizeof(other), "daemon%ld", row);
		set(machine, SECTION_PROCESS, row, TASK_PID, (double)pid_of(row));
		set(machine, SECTION_PROCESS, row, TASK_TID, 0);
		set(machine, SECTION_PROCESS, row, TASK_START, 0);
		set(machine, SECTION_PROCESS, row, TASK_CPU, row == GZIP ? 3 : 0);
		set(machine, SECTION_PROCESS, row, TASK_THREADS, 1);
		set(machine, SECTION_PROCESS, row, TASK_STATE, 'S');
		set(machine, SECTION_PROCESS, row, TASK_UID, 0);
		set(machine, SECTION_PROCESS, row, TASK_RSS_KIB, row < NAMED ? GIB / 2 : 4000);
		name(machine, SECTION_PROCESS, row, TASK_NAME,
		     row < NAMED ? process_names[row] : other);
		name(machine, SECTION_PROCESS, row, TASK_USER_NAME, "root");
		name(machine, SECTION_PROCESS, row, TASK_CGROUP, cgroup_of(row));
	}
}

static void run_processes(struct machine *machine)
{
	for (long row = 0; row < machine->processes; row++) {
		double pct = cpu_pct_of(machine, row);

		count(machine, SECTION_PROCESS, row, TASK_USER_TICKS, pct * 0.8);
		count(machine, SECTION_PROCESS, row, TASK_SYSTEM_TICKS, pct * 0.2);
		count(machine, SECTION_PROCESS, row, TASK_WRITE_BYTES, 0);
		count(machine, SECTION_PROCESS, row, TASK_READ_BYTES,
		      row == BACKUP && machine->trouble == SLOW_DISK ? 100e6
		      : row == DB				     ? 1e6
								     : 0);
	}
	set(machine, SECTION_PROCESS, JAVA, TASK_RSS_KIB,
	    machine->trouble == SWAPPING ? 26 * GIB : 2 * GIB);
}

static void run_cgroups(struct machine *machine)
{
	double kills = machine->trouble == CGROUP_KILL ? 1 / machine->seconds : 0;
	double used[CGROUPS] = { [OF_BATCH] = cpu_pct_of(machine, WORKER),
				 [OF_DB] = cpu_pct_of(machine, DB),
				 [OF_WEB] = cpu_pct_of(machine, WEB) };

	used[ROOT] = used[SLICE] =
		used[OF_BATCH] + used[OF_DB] + used[OF_WEB] + cpu_pct_of(machine, GZIP);
	for (enum cgroup row = ROOT; row < CGROUPS; row++) {
		name(machine, SECTION_CGROUP, row, CGROUP_NAME, cgroup_names[row]);
		set(machine, SECTION_CGROUP, row, CGROUP_ID, row + 1);
		count(machine, SECTION_CGROUP, row, CGROUP_USAGE_US, used[row] * 1e4);
		set(machine, SECTION_CGROUP, row, CGROUP_MEMORY_KIB,
		    row <= SLICE ? 8 * GIB : GIB / 2);
	}
	set(machine, SECTION_CGROUP, OF_BATCH, CGROUP_QUOTA_MILLICPUS, 500);
	set(machine, SECTION_CGROUP, OF_BATCH, CGROUP_MEMORY_LIMIT_KIB, GIB);
	count(machine, SECTION_CGROUP, OF_BATCH, CGROUP_PERIODS, 10);
	count(machine, SECTION_CGROUP, OF_BATCH, CGROUP_THROTTLED_PERIODS,
	      machine->trouble == THROTTLING ? 9 : 0);
	count(machine, SECTION_CGROUP, OF_BATCH, CGROUP_OOM_KILLS, kills);
	count(machine, SECTION_CGROUP, OF_BATCH, CGROUP_LIMIT_OOMS, kills);
}

/* Unlike the other counters, these start from nothing in each interval. */
static void add_wait(struct machine *machine, long process, enum wait_state state, const char *call,
		     const char *object, double threads)
{
	size_t row = machine->now.sections[SECTION_WAIT].rows;

	set(machine, SECTION_WAIT, row, WAIT_PID, (double)pid_of(process));
	set(machine, SECTION_WAIT, row, WAIT_STATE, state);
	set(machine, SECTION_WAIT, row, WAIT_IDLE, 0);
	name(machine, SECTION_WAIT, row, WAIT_PROCESS_NAME, process_names[process]);
	name(machine, SECTION_WAIT, row, WAIT_CGROUP, cgroup_of(process));
	name(machine, SECTION_WAIT, row, WAIT_CALL, call);
	name(machine, SECTION_WAIT, row, WAIT_OBJECT, object);
	count(machine, SECTION_WAIT, row, WAIT_TIME_NS, threads * 1e9);
	count(machine, SECTION_WAIT, row, WAIT_ENDED_NS, threads * 1e9);
	count(machine, SECTION_WAIT, row, WAIT_COUNT, threads * 500);
}

static void run_interval(struct machine *machine, int64_t step_s)
{
	struct moment *at = &machine->now.at;

	at->wall_ns += step_s * NS_PER_S;
	at->steady_ns = at->uptime_ns += step_s * NS_PER_S;
	machine->seconds = (double)step_s;
	machine->load =
		0.35 - 0.2 * cos(2 * M_PI * (double)(at->wall_ns % NS_PER_DAY) / NS_PER_DAY);
	run_cpus(machine);
	run_memory(machine);
	run_disks(machine);
	run_filesystems(machine);
	run_network(machine);
	run_processes(machine);
	run_cgroups(machine);
	section_clear(&machine->now.sections[SECTION_WAIT]);
	add_wait(machine, WEB, STATE_NETWORK, "recvfrom", "198.51.100.7:5432", machine->load);
	add_wait(machine, DB, STATE_DISK, "fdatasync", "/var/db/private.wal", machine->load / 4);
	if (machine->trouble == SLOW_DISK)
		add_wait(machine, BACKUP, STATE_DISK, "read", "/srv/private.tar", 0.95);
}

/* The slow disk gets over it for one interval in 50, which must not split its episode. */
static void choose_trouble(struct machine *machine, long sample, long samples, long step_s)
{
	long slot = samples / (CALM + 1), into = sample % slot - slot / 3;
	enum trouble trouble = sample / slot < CALM ? (enum trouble)(sample / slot) : CALM;
	long length = trouble == CALM ? 0 : MAX(planted[trouble].length * samples / 60000, 1);
	long now_s = (long)(machine->now.at.wall_ns / NS_PER_S);
	bool is_dip = trouble == SLOW_DISK && into % 50 == 5 && step_s < 300;

	machine->trouble = into >= 0 && into < length && !is_dip ? trouble : CALM;
	machine->progress = length ? (double)(into + 1) / (double)length : 0;
	if (!into && length)
		printf("%ld,%ld,%s\n", now_s, now_s + length * step_s, planted[trouble].truth);
}

static void reboot(struct machine *machine)
{
	machine->now.host.boot_id[0]++;
	machine->now.at.wall_ns += 120 * NS_PER_S;
	machine->now.at.uptime_ns = 30 * NS_PER_S;
}

int main(int argc, char **argv)
{
	long step_s = argument(argc, argv, 3), samples = argument(argc, argv, 4);
	bool marks = argument(argc, argv, 6);
	struct machine machine = { .processes = argument(argc, argv, 5) };
	struct error error;

	must(step_s > 0 && samples >= 1000 && machine.processes >= NAMED);

	struct archive_writer *writer = archive_writer_open(argv[1], &error);
	bool ok = writer && archive_lock(writer, &error);

	snapshot_init(&machine.now);
	machine.now.host = (struct host){ .name = "made-up",
					  .release = "6.1.0",
					  .machine = "x86_64",
					  .boot_id = "a",
					  .ticks_per_s = 100,
					  .page_bytes = 4096 };
	machine.now.at = (struct moment){ .wall_ns = (argument(argc, argv, 2) - step_s) * NS_PER_S,
					  .uptime_ns = NS_PER_DAY };
	name_processes(&machine);
	for (long sample = 0; ok && sample < samples; sample++) {
		long left = marks ? samples - sample : 0;

		choose_trouble(&machine, sample, samples, step_s);
		if (left == 50)
			ok = archive_note(writer, machine.now.at.wall_ns + 1, "deployed 2.4",
					  &error);
		if (left == 15)
			reboot(&machine);
		run_interval(&machine, step_s);
		if (left > 40 || left <= 30)
			ok = ok && archive_append(writer, &machine.now, &error);
	}
	if (writer)
		ok &= archive_writer_close(writer, &error);
	if (!ok)
		error_print(&error);
	snapshot_free(&machine.now);
	return !ok;
}
