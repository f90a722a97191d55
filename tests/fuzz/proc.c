/* The kernel's files. The input is parts that each start with a form feed and a line that names
 * one of the paths below; any other name takes a sample of the tree so far. At the end,
 * what process 5 waits for is looked at. */
#include "fuzz.h"

#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <sys/stat.h>

#include "base/strings.h"
#include "proc/container.h"
#include "proc/mappings.h"
#include "proc/proc.h"
#include "samples.h"
#include "wait/glance.h"

#define MAX_SAMPLES 4
/* Of the socket and the locked file in the seed. */
#define INODE 77

static const char paths[] =
	"proc/uptime proc/stat proc/loadavg proc/meminfo proc/vmstat proc/cpuinfo proc/diskstats proc/interrupts proc/softirqs proc/schedstat proc/version "
	"proc/net/dev proc/net/snmp proc/net/netstat proc/pressure/cpu proc/pressure/io proc/pressure/memory proc/sys/fs/file-nr "
	"proc/sys/kernel/hostname proc/sys/kernel/pid_max proc/sys/kernel/random/boot_id proc/sys/kernel/task_delayacct "
	"proc/5/stat proc/5/status proc/5/schedstat proc/5/io proc/5/cmdline proc/5/cgroup proc/5/limits "
	"proc/5/task/5/stat proc/5/task/5/status proc/5/task/5/schedstat proc/5/task/5/io proc/5/task/6/stat proc/5/task/6/status proc/5/task/6/schedstat "
	"proc/net/snmp6 proc/net/sockstat proc/net/softnet_stat proc/sys/net/ipv4/tcp_mem proc/sys/net/ipv4/ip_local_port_range "
	"proc/net/sockstat6 proc/net/rpc/nfs proc/net/rpc/nfsd proc/locks proc/5/task/5/syscall proc/5/task/5/wchan "
	"proc/5/net/tcp proc/5/net/tcp6 proc/5/net/udp proc/5/net/unix "
	"sys/block/sda/device/ioerr_cnt sys/fs/cgroup/app/memory.stat "
	"sys/block/dm-2/dm/name sys/class/net/eth0/speed sys/class/net/eth0/duplex sys/devices/system/node/node0/cpulist "
	"sys/fs/cgroup/cgroup.controllers sys/fs/cgroup/app/cpu.stat sys/fs/cgroup/app/cpu.max sys/fs/cgroup/app/cpu.pressure sys/fs/cgroup/app/io.stat "
	"sys/fs/cgroup/app/memory.current sys/fs/cgroup/app/memory.events sys/fs/cgroup/app/memory.max sys/fs/cgroup/app/pids.current";

/* The tree is made once, and emptied for each input. */
static struct {
	char *root;
	string_list names;
	LIST(int) fds;
} tree;

static int remove_entry(const char *path, const struct stat *about, int type, struct FTW *walk)
{
	(void)about, (void)type, (void)walk;
	return remove(path);
}

static void remove_tree(void)
{
	nftw(tree.root, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

static void make_tree(void)
{
	tree.root = mkdtemp(mem_format("%s/fuzz.XXXXXX", file_temporary_folder()));
	tree.names = string_list_split(paths, " ");
	if (!tree.root || atexit(remove_tree) != 0)
		abort();
	LIST_EACH(name, &tree.names) {
		char *path = mem_format("%s/%s", tree.root, *name);

		for (char *slash = path + strlen(tree.root); (slash = strchr(slash + 1, '/'));
		     *slash = '/') {
			*slash = '\0';
			mkdir(path, 0700);
		}
		*LIST_ADD(&tree.fds) = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
		free(path);
	}
}

static void fill(size_t file, struct cursor text)
{
	if (ftruncate(tree.fds.items[file], 0) != 0 ||
	    !file_write(tree.fds.items[file], text.at, cursor_left(&text)))
		abort();
}

static struct cursor take_until(struct cursor *in, int end)
{
	const unsigned char *found = memchr(in->at, end, cursor_left(in));
	struct cursor part = cursor_take(in, found ? (size_t)(found - in->at) : cursor_left(in));

	cursor_take(in, found != NULL);
	return part;
}

static void look_at_waits(void)
{
	char *path = mem_format("%s/proc/5", tree.root);
	int dir = file_open_folder(AT_FDCWD, path);
	struct described_socket socket;
	struct glance glance = { 0 };
	struct glancer glancer;

	glancer_init(&glancer, tree.root);
	glance_take(&glancer, dir, 5, &glance);
	holders_of_lock(&glancer.holders, INODE);

	enum object_type type = socket_table_find(&glancer.sockets, dir, INODE, &socket);

	if (type != OBJECT_NONE)
		free(socket_name(&socket, type));
	glance_free(&glance);
	glancer_free(&glancer);
	file_close(&dir);
	free(path);
}

/* As a cgroup's path, and as a process's mappings. */
static void scan_text(struct cursor part)
{
	char *text = cursor_string(part), *path = mem_format("/%s", text);
	char *name = cgroup_short_name(path, NULL, -1);
	struct file_mapping mapping;

	cgroup_answers_to(path, name, "abcdef");
	for (const char *p = text; mappings_next(&p, &mapping);)
		continue;
	free(name);
	free(path);
	free(text);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
	struct proc *proc = proc_new(&(struct proc_request){
		.needs = { .sections = ~NEED(SECTION_FILESYSTEM), .details = ~DETAIL_TASK_DELAYS },
		.recorded = true });
	struct cursor in = cursor_over(bytes, length);
	struct fuzz_samples samples;
	struct snapshot now;
	struct error error;

	if (!tree.root)
		make_tree();
	for (size_t file = 0; file < tree.fds.count; file++)
		fill(file, cursor_over("", 0));
	fuzz_samples_init(&samples);
	snapshot_init(&now);
	take_until(&in, '\f');
	for (int taken = 0; cursor_left(&in) && taken < MAX_SAMPLES;) {
		struct cursor part = take_until(&in, '\f'), name = take_until(&part, '\n');
		size_t file = 0;

		scan_text(part);
		while (file < tree.fds.count && !cursor_equals(name, tree.names.items[file]))
			file++;
		if (file < tree.fds.count)
			fill(file, part);
		else if (++taken &&
			 proc_sample(proc, tree.root, samples.has_before ? &samples.before : NULL,
				     &now, &error))
			fuzz_samples_add(&samples, &now);
	}
	look_at_waits();
	snapshot_free(&now);
	fuzz_samples_free(&samples);
	proc_free(proc);
	return 0;
}
