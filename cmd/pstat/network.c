/* Where each process's traffic comes from: a probe, or else the counters of its TCP connections. */
#include <unistd.h>

#include "collect/traffic.h"
#include "net/namespace.h"
#include "proc/proc.h"
#include "proc/runtimes.h"
#include "pstat.h"

#define ONLY_TCP                                                                                   \
	"counting only TCP connections that are open at a sample, and so no UDP and no short connections"

/* A container's processes have a network namespace of their own. One that may not be entered is
 * passed over, with a word. */
static void add_namespaces(struct pstat *self)
{
	struct idset members = { 0 };
	struct error error;
	char *cgroup = self->cgroup ? runtimes_find_cgroup(self->cgroup, &error) : NULL;
	bool ok = socket_reader_add(&self->sockets.reader, 0, &error);

	if (cgroup)
		proc_list_members(cgroup, &members);
	IDSET_EACH(pid, cgroup ? &members : &self->monitor.pids)
		ok = ok &&
		     (!namespace_of(pid) || socket_reader_add(&self->sockets.reader, pid, &error));
	if (!ok)
		error_print(&error);
	idset_free(&members);
	free(cgroup);
}

bool network_start(struct pstat *self, struct error *error)
{
	struct monitor *monitor = &self->monitor;

	if (!(monitor->needs.details & DETAIL_TASK_NETWORK))
		return true;
	if (monitor->history) {
		if (self->topics & TOPIC(TOPIC_NETWORK))
			notice(ONLY_TCP
			       ", nor those of a container with its own network: an archive has no more");
		monitor->needs.sections |= NEED(SECTION_CONNECTION);
	}
	if (!monitor->live || monitor->since_boot)
		return true;

	struct collector *probe = traffic_open(&monitor->pids, error);

	if (probe)
		return monitor_add_collector(monitor, probe, error);
	notice(ONLY_TCP "%s: %s", geteuid() ? ", nor other users'" : "", error_words(error).text);
	monitor->needs.sections |= NEED(SECTION_CONNECTION);
	self->sockets.reader.sections = NEED(SECTION_CONNECTION);
	add_namespaces(self);
	return monitor_add_collector(monitor, sockets_collector(&self->sockets), error);
}
