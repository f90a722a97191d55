#include "proc/proc.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "base/clock.h"
#include "proc/reader.h"

/* Times beyond these are damage, and would overflow. */
#define MAX_UPTIME_NS (36500 * S_PER_DAY * NS_PER_S)
#define MAX_BOOT_TIME_S INT64_C(6000000000)

#define REFRESH_NS (5 * NS_PER_S)

/* In the order of reading. Threads come with their processes. */
static section_reader *const readers[SECTION_COUNT] = {
	[SECTION_SYSTEM] = read_system,
	[SECTION_CPU] = read_cpus,
	[SECTION_LOAD] = read_load,
	[SECTION_MEMORY] = read_memory,
	[SECTION_PAGING] = read_paging,
	[SECTION_PRESSURE] = read_pressure,
	[SECTION_CAPACITY] = read_capacity,
	[SECTION_TOPOLOGY] = read_topology,
	[SECTION_FREQUENCY] = read_frequency,
	[SECTION_RUNQUEUE] = read_runqueue,
	[SECTION_IRQ] = read_irqs,
	[SECTION_SOFTIRQ] = read_softirqs,
	[SECTION_HARDWARE] = read_hardware,
	[SECTION_DISK] = read_disks,
	[SECTION_LINK] = read_links,
	[SECTION_TCP] = read_tcp,
	[SECTION_UDP] = read_udp,
	[SECTION_IP] = read_ip,
	[SECTION_ICMP] = read_icmp,
	[SECTION_UDP6] = read_udp6,
	[SECTION_IP6] = read_ip6,
	[SECTION_ICMP6] = read_icmp6,
	[SECTION_NFS] = read_nfs,
	[SECTION_NFSD] = read_nfsd,
	[SECTION_SOFTNET] = read_softnet,
	[SECTION_SOCKETS] = read_sockets,
	[SECTION_CGROUP] = read_cgroups,
	[SECTION_FILESYSTEM] = read_filesystems,
	[SECTION_LIMITS] = read_limits,
	[SECTION_PROCESS] = read_tasks,
	[SECTION_VICTIM] = read_victims,
};

struct proc *proc_new(const struct proc_request *request)
{
	struct proc *proc = mem_alloc(1, sizeof(*proc));

	proc->request = *request;
	proc->request.needs.sections |= request->essential | NEED(SECTION_SYSTEM);
	if (request->needs.sections &
	    (NEED(SECTION_TOPOLOGY) | NEED(SECTION_FREQUENCY) | NEED(SECTION_CAPACITY) |
	     NEED(SECTION_HARDWARE) | NEED(SECTION_SOFTNET)))
		proc->request.needs.sections |= NEED(SECTION_CPU);
	proc->root = -1;
	snapshot_init(&proc->empty);
	return proc;
}

void proc_free(struct proc *proc)
{
	if (!proc)
		return;
	LIST_EACH(file, &proc->files) {
		file_close(&file->fd);
		buf_free(&file->text);
	}
	free(proc->files.items);
	free(proc->statfs_children.items);
	file_close(&proc->root);
	buf_free(&proc->scratch);
	buf_free(&proc->landing);
	task_scanner_free(proc->tasks);
	free(proc);
}

static bool refuse_last_file(const struct proc *proc, const char *root, struct error *error)
{
	if (!proc->last_errno)
		return fail(error, "cannot read %s/%s: it is not in the kernel's format",
			    root ? root : "", proc->last_path);
	fail_errno(error, proc->last_errno, "cannot read %s/%s", root ? root : "", proc->last_path);
	if (proc->last_errno != ENOENT)
		return false;
	if (root)
		return fail_remedy(error, "--sysroot takes the folder that holds proc/ and sys/");
	if (proc->last_path[0] == 's')
		return fail_remedy(error, "is it mounted? mount -t cgroup2 none /sys/fs/cgroup");
	return fail_remedy(error, "is /proc mounted in full? mount -t proc proc /proc");
}

/* Copies the first word after `key` in a file. */
static void read_word(struct proc *proc, const char *path, const char *key, char *word, size_t size)
{
	const char *text = file_read_record(proc->root, path, &proc->scratch);

	if (text && !word[0] && scan_prefix(&text, key)) {
		text = scan_blanks(text);
		snprintf(word, size, "%.*s", (int)strcspn(text, " \r\n"), text);
	}
}

static void read_host(struct proc *proc)
{
	struct host *host = &proc->host;
	struct utsname names;

	*host = (struct host){ .ticks_per_s = sysconf(_SC_CLK_TCK),
			       .page_bytes = sysconf(_SC_PAGESIZE) };
	read_word(proc, "proc/sys/kernel/random/boot_id", "", host->boot_id, sizeof(host->boot_id));
	if (proc->live && uname(&names) == 0) {
		snprintf(host->name, sizeof(host->name), "%s", names.nodename);
		snprintf(host->release, sizeof(host->release), "%s", names.release);
		snprintf(host->machine, sizeof(host->machine), "%s", names.machine);
		return;
	}
	read_word(proc, "proc/sys/kernel/hostname", "", host->name, sizeof(host->name));
	read_word(proc, "proc/sys/kernel/arch", "", host->machine, sizeof(host->machine));
	read_word(proc, "proc/sys/kernel/osrelease", "", host->release, sizeof(host->release));
	read_word(proc, "proc/version", "Linux version", host->release, sizeof(host->release));
}

/* Another root is opened anew each time, since it may be a link that has moved on. */
static bool enter_root(struct proc *proc, const char *root, struct error *error)
{
	if (proc->live)
		return true;
	file_close(&proc->root);
	proc->root = open(root ? root : "/", O_PATH | O_DIRECTORY | O_CLOEXEC);
	if (proc->root < 0)
		return fail_errno(error, errno, "cannot read %s", root ? root : "/");
	proc->live = !root;
	read_host(proc);
	return true;
}

static int64_t read_uptime_ns(struct proc *proc)
{
	const char *text = reader_record(proc, "proc/uptime");
	int64_t uptime_ns = text ? scan_fixed(&text, 9) : GAP;

	return uptime_ns <= MAX_UPTIME_NS ? uptime_ns : GAP;
}

/* False if the tree does not tell its uptime. */
static bool read_moment(struct proc *proc, struct moment *at)
{
	const struct moment *before = &proc->before->at;

	if (proc->request.recorded) {
		at->wall_ns = at->steady_ns = at->uptime_ns = read_uptime_ns(proc);
		return at->uptime_ns != GAP;
	}
	at->wall_ns = clock_now_ns(CLOCK_REALTIME);
	at->steady_ns = clock_now_ns(CLOCK_BOOTTIME);
	/* The file keeps step with that clock, though in a container it may start later. */
	if (proc->live && before->steady_ns)
		at->uptime_ns = before->uptime_ns + (at->steady_ns - before->steady_ns);
	else
		at->uptime_ns = read_uptime_ns(proc);
	if (proc->live && at->uptime_ns == GAP)
		at->uptime_ns = at->steady_ns;
	return at->uptime_ns != GAP;
}

bool proc_sample(struct proc *proc, const char *root, const struct snapshot *before,
		 struct snapshot *snapshot, struct error *error)
{
	if (!enter_root(proc, root, error))
		return false;
	snapshot_clear(snapshot);
	snapshot->host = proc->host;
	proc->sample++;
	proc->before = before ? before : &proc->empty;
	proc->now = snapshot;
	if (!read_moment(proc, &snapshot->at))
		return refuse_last_file(proc, root, error);
	proc->refreshing = !before || proc->request.recorded ||
			   snapshot->at.steady_ns - proc->refreshed_ns >= REFRESH_NS;
	if (proc->refreshing)
		proc->refreshed_ns = snapshot->at.steady_ns;
	for (int id = 0; id < SECTION_COUNT; id++) {
		struct section *section = &snapshot->sections[id];

		if (!(proc->request.needs.sections & NEED(id)) || !readers[id])
			continue;
		section->collected = readers[id](proc, section);
		if (!section->collected && proc->request.essential & NEED(id))
			return refuse_last_file(proc, root, error);
		section_sort(section);
	}

	int64_t boot_s = section_get(&snapshot->sections[SECTION_SYSTEM], 0, SYSTEM_BOOT_TIME_S);

	if (proc->request.recorded && boot_s > 0 && boot_s < MAX_BOOT_TIME_S)
		snapshot->at.wall_ns += boot_s * NS_PER_S;
	return true;
}

int64_t proc_process_of(const char *root, int64_t tid)
{
	char *folder = mem_format("%s/", root ? root : "");
	int64_t pid = task_process_of(AT_FDCWD, folder, tid);

	free(folder);
	return pid;
}
