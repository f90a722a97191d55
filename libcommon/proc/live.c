/* Small questions about this machine's tasks, which need no snapshot. */
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "base/scan.h"
#include "proc/proc.h"
#include "proc/task_cgroup.h"

static const char *read_status(int64_t id, struct buf *text)
{
	char *path = mem_format("/proc/%" PRId64 "/status", id);
	const char *status = file_read(AT_FDCWD, path, text);

	free(path);
	return status ? status : "";
}

/* NSpid lists our pid in each namespace from that of /proc down to our own. A kernel without PID
 * namespaces has no such line. */
bool proc_has_our_ids(void)
{
	struct buf text = { 0 };
	const char *status = file_read(AT_FDCWD, "/proc/self/status", &text);
	const char *pids = status ? scan_find_key(status, "NSpid:") : "";
	bool ours = *pids ? scan_number(&pids) == getpid() && scan_number(&pids) == GAP
			  : status && scan_keyed_number(status, "Pid:") == getpid();

	buf_free(&text);
	return ours;
}

/* A main thread that has ended is a zombie while the others live on. */
bool proc_is_alive(int64_t id, bool process)
{
	struct buf text = { 0 };
	const char *status = read_status(id, &text);
	bool alive = status[0] && (*scan_find_key(status, "State:") != 'Z' ||
				   (process && scan_keyed_number(status, "Threads:") > 1));

	buf_free(&text);
	return alive;
}

int proc_open_process(int64_t pid)
{
	char *path = mem_format("/proc/%" PRId64, pid);
	int dir = open(path, O_PATH | O_DIRECTORY | O_CLOEXEC);

	free(path);
	return dir;
}

struct text *proc_process_name(int dir)
{
	struct buf text = { 0 };
	struct text *name = file_read_record(dir, "comm", &text) && text.length
				    ? text_new(text.data, text.length - 1)
				    : NULL;

	buf_free(&text);
	return name;
}

static void add_id(void *ids, const char *name, uint64_t inode)
{
	int64_t id = scan_whole_number(name);

	(void)inode;
	if (id > 0 && id <= IDSET_MAX_PID)
		idset_add(ids, (int)id);
}

void proc_list_processes(struct idset *pids)
{
	file_list(AT_FDCWD, "/proc", add_id, pids);
}

void proc_list_threads(int pid, struct idset *tids)
{
	char *path = mem_format("/proc/%d/task", pid);

	file_list(AT_FDCWD, path, add_id, tids);
	free(path);
}

void proc_list_members(const char *cgroup, struct idset *pids)
{
	struct idset all = { 0 };
	struct buf text = { 0 };

	proc_list_processes(&all);
	IDSET_EACH(pid, &all)
		if (file_is_within(cgroup_of_process("", pid, &text), cgroup))
			idset_add(pids, pid);
	buf_free(&text);
	idset_free(&all);
}

void proc_list_owners(const struct idset *pids, const struct idset *tids, struct idset *owners)
{
	idset_add_all(owners, pids);
	IDSET_EACH(tid, tids) {
		int64_t pid = proc_process_of(NULL, tid);

		idset_add(owners, pid == GAP ? tid : (int)pid);
	}
}

bool proc_check_ids(const struct idset *pids, const struct idset *tids, const char *verb,
		    struct error *error)
{
	IDSET_EACH(pid, pids) {
		int64_t owner = proc_process_of(NULL, pid);

		if (owner == GAP)
			return fail(error, "cannot %s process %d: there is no such process", verb,
				    pid);
		if (owner != pid) {
			fail(error, "cannot %s process %d: that is a thread of process %d", verb,
			     pid, (int)owner);
			return fail_remedy(error, "use -t %d or -p %d", pid, (int)owner);
		}
	}
	IDSET_EACH(tid, tids)
		if (proc_process_of(NULL, tid) == GAP)
			return fail(error, "cannot %s thread %d: there is no such thread", verb,
				    tid);
	return true;
}
