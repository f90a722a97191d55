/* The tables of sockets, and the network namespace that is looked into. */
#include <unistd.h>

#include "linkstat.h"
#include "net/namespace.h"
#include "proc/proc.h"
#include "proc/runtimes.h"

static bool shows_sockets(const struct linkstat *self)
{
	return self->connections || self->listeners;
}

static bool find_members(struct linkstat *self, struct idset *members, struct error *error)
{
	char *path = runtimes_find_cgroup(self->cgroup, error);

	if (!path)
		return false;
	proc_list_members(path, members);
	free(self->cgroup);
	self->cgroup = path;
	return idset_count(members) ||
	       fail(error, "cannot look into cgroup %s: it has no process", path);
}

/* The namespaces of these processes. *is_shared is set if one is ours. */
static bool enter(struct linkstat *self, const struct idset *pids, bool *is_shared,
		  struct error *error)
{
	struct monitor *monitor = &self->items.monitor;
	uint64_t ours = namespace_of(0), first = 0;

	IDSET_EACH(pid, pids) {
		uint64_t space = namespace_of(pid);

		if (!space && !proc_is_alive(pid, true))
			continue;
		if (!space && shows_sockets(self)) {
			fail(error, "cannot show the sockets of process %d: it is another user's",
			     pid);
			return fail_remedy(error, "try sudo");
		}
		if (shows_sockets(self) && !socket_reader_add(&self->sockets.reader, pid, error))
			return false;
		if (first && space && space != first && !shows_sockets(self))
			return fail(
				error,
				"cannot show the links of those processes: they are in several network namespaces");
		if (!first)
			monitor->network_pid = space == ours ? 0 : pid;
		first = first ? first : space;
		*is_shared |= space == ours;
	}
	return true;
}

static bool choose_live(struct linkstat *self, bool *is_shared, struct error *error)
{
	struct idset members = { 0 };

	IDSET_EACH(pid, &self->pids)
		if (!proc_is_alive(pid, true))
			return fail(error, "cannot look into process %d: there is no such process",
				    pid);

	bool ok = family_begin(&self->family, &self->pids, self->with_children, error) &&
		  (!self->cgroup || find_members(self, &members, error)) &&
		  enter(self, self->cgroup ? &members : &self->pids, is_shared, error);

	idset_free(&members);
	return ok;
}

/* A container's first process is seldom the one that has its sockets, so a namespace of its own is
 * shown whole. */
bool sockets_choose(struct linkstat *self, struct error *error)
{
	struct monitor *monitor = &self->items.monitor;
	bool chosen = self->pids.word_count || self->cgroup, is_shared = !monitor->live;

	if (self->pids.word_count && self->cgroup)
		return fail_usage(error, "cannot use -p with --cgroup: give one");
	if (!monitor->live && (self->with_children || (chosen && !shows_sockets(self))))
		return fail_usage(error, "cannot %s but on the live system",
				  self->with_children ? "use --with-children"
						      : "look into another network namespace");
	if (monitor->live && !choose_live(self, &is_shared, error))
		return false;
	if (!is_shared || !shows_sockets(self))
		return true;
	if (chosen && !monitor->live)
		notice("an archive has only the sockets of its recorder's network namespace, and none of a container that has its own");
	self->view.pids = self->pids.word_count ? &self->pids : NULL;
	self->view.cgroup = self->cgroup;
	if (self->cgroup)
		needs_add(&monitor->needs,
			  (struct needs){ NEED(SECTION_PROCESS) | NEED(SECTION_CGROUP_NAME),
					  DETAIL_TASK_CGROUP });
	monitor_offer_cgroup_names(monitor);
	return true;
}

static bool show_connections(struct linkstat *self, struct error *error)
{
	static const char *const subjects[][2] = {
		[SOCKETS_BY_CONNECTION] = { "local,peer", ",pid,command" },
		[SOCKETS_BY_PROCESS] = { "connections", ",pid,command" },
		[SOCKETS_BY_PEER] = { "peer,connections", "" },
		[SOCKETS_BY_PORT] = { "port,connections", "" },
	};
	struct monitor *monitor = &self->items.monitor;
	char *columns = mem_format("time,%s,%s," CONNECTION_LEVELS "%s", subjects[self->view.by][0],
				   monitor->since_boot ? CONNECTION_TOTALS : CONNECTION_RATES,
				   subjects[self->view.by][1]);
	bool ok = monitor_show(monitor, &connection_report, monitor->text ? columns : NULL,
			       &self->view, error);

	free(columns);
	return ok;
}

bool sockets_show(struct linkstat *self, struct error *error)
{
	struct monitor *monitor = &self->items.monitor;

	if (monitor->roots.count)
		return fail_usage(
			error,
			"cannot show sockets with --sysroot: only a running kernel lists them");
	self->view.skip_idle = self->items.skip_idle;
	monitor->timeless = true;
	monitor->no_average = monitor->unasked && !monitor->summary;
	monitor->default_order = !self->connections    ? "port"
				 : monitor->since_boot ? "sent_kib"
						       : "kib_per_s";
	if (!(self->connections
		      ? show_connections(self, error)
		      : !!monitor_show(monitor, &listener_report, NULL, &self->view, error)))
		return false;
	self->sockets.reader.sections =
		NEED(self->connections ? SECTION_CONNECTION : SECTION_LISTENER);
	return !monitor->live ||
	       monitor_add_collector(monitor, sockets_collector(&self->sockets), error);
}

void sockets_inspect(struct linkstat *self, const struct snapshot *snapshot)
{
	const struct section *sockets =
		&snapshot->sections[self->connections ? SECTION_CONNECTION : SECTION_LISTENER];
	size_t hidden = 0;

	self->told_of_cut = self->told_of_cut || sockets_tell_of_cut(sockets);
	if (self->told_of_owners || !self->items.monitor.live || self->view.pids || geteuid() == 0)
		return;
	self->told_of_owners = true;
	for (size_t row = 0; row < sockets->rows; row++)
		hidden += section_get(sockets, row, SOCKET_INODE) > 0 &&
			  section_get(sockets, row, SOCKET_PID) == GAP;
	if (hidden)
		notice("only root may see which process has another user's socket; %zu have no pid here",
		       hidden);
}
