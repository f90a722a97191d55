/* Small questions about this machine's tasks, which need no snapshot. */
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "base/scan.h"
#include "proc/proc.h"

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
