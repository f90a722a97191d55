#include "base/clock.h"
#include "linkstat.h"
#include "proc/cgroup.h"
#include "report/devices.h"

#define REPORTS "DEV|EDEV|TCP|ETCP"

enum {
	OPT_TCP = OPTION_IDS_TOOL,
	OPT_IFACE,
	OPT_CONNECTIONS,
	OPT_LISTENERS,
	OPT_BY,
	OPT_WITH_CHILDREN,
	OPT_CGROUP,
};

static const struct option_spec options[] = {
	HEADING("Reports"),
	OPTION('n', NULL, REPORTS,
	       "choose reports, as in DEV,TCP: DEV is traffic, EDEV errors and drops"),
	OPTION(OPT_TCP, "tcp", NULL, "report TCP connections, retransmits and full listen queues"),
	OPTION(OPT_CONNECTIONS, "connections", NULL,
	       "report each TCP connection's process, traffic, delay and queues"),
	OPTION(OPT_BY, "by", SOCKET_GROUPINGS, "add connections up into one row for each of these"),
	OPTION(OPT_LISTENERS, "listeners", NULL, "report each listening socket's queue and drops"),
	HEADING("Which links and sockets"),
	OPTION(OPT_IFACE, "iface", "LINKS", "show only these links, as in eth0,lo"),
	OPTION('z', "skip-idle", NULL, "leave out those that did nothing"),
	OPTION('p', "pid", "PIDS", "show these processes' sockets, or their container's network"),
	OPTION(OPT_WITH_CHILDREN, "with-children", NULL, WITH_CHILDREN_HELP),
	OPTION(OPT_CGROUP, "cgroup", "CGROUP", "the same for a cgroup, container or unit"),
	REFUSED('f', NULL, "FILE", "use --archive"),
	REFUSED('s', NULL, "TIME", "use --from"),
	REFUSED('e', NULL, "TIME", "use --to"),
	REFUSED('o', NULL, "FILE", "sysrec records"),
	{ 0 },
};

static bool take_reports(struct linkstat *self, const char *list, struct error *error)
{
	enum {
		DEV = 1,
		EDEV = 2,
		TCP_OR_ETCP = 4 | 8
	};
	unsigned chosen = 0;

	if (!cli_choose_several(list, "-n", REPORTS, &chosen, error))
		return false;
	self->traffic |= chosen & DEV;
	self->errors |= chosen & EDEV;
	self->tcp |= chosen & TCP_OR_ETCP;
	return true;
}

static bool take_option(void *context, int id, const char *value, struct error *error)
{
	struct linkstat *self = context;
	int choice = 0;

	self->items.skip_idle |= id == 'z';
	self->tcp |= id == OPT_TCP;
	self->connections |= id == OPT_CONNECTIONS || id == OPT_BY;
	self->listeners |= id == OPT_LISTENERS;
	self->with_children |= id == OPT_WITH_CHILDREN;
	/* A socket's counters do not start at boot. */
	if (self->connections || self->listeners)
		self->items.monitor.unasked_interval_ns = NS_PER_S;
	switch (id) {
	case 'n':
		return take_reports(self, value, error);
	case 'p':
		return idset_parse(&self->pids, value, "pid", IDSET_MAX_PID, error);
	case OPT_IFACE:
		monitor_add_names(&self->items.monitor, value);
		return true;
	case OPT_CGROUP:
		return cgroup_take_name(&self->cgroup, value, error);
	case OPT_BY:
		if (!cli_choose(value, "--by", SOCKET_GROUPINGS, &choice, error))
			return false;
		self->view.by = choice;
		return true;
	default:
		return true;
	}
}

static bool is_meant(const void *self, const struct item *link, const char *name)
{
	const char *own = item_string(link, LINK_NAME);

	(void)self;
	return own && strcmp(own, name) == 0;
}

static bool shows_links(const struct linkstat *self)
{
	return self->traffic || self->errors || !self->tcp;
}

static const struct column *columns_of(const void *context)
{
	const struct linkstat *self = context;

	if (self->connections || self->listeners)
		return (self->connections ? &connection_report : &listener_report)->columns;
	return (shows_links(self) ? &link_report : &tcp_report)->columns;
}

/* Text has a table for traffic and one for errors. Any other format has both in one. */
static bool show_links(struct linkstat *self, struct error *error)
{
	struct monitor *monitor = &self->items.monitor;
	const char *chosen = monitor->cli.style.columns;
	bool both = self->traffic == self->errors;

	monitor->default_order = "link";
	if (!monitor->text || (chosen && chosen[0] != '+'))
		return items_show(&self->items, &link_report, error);
	return (!(both || self->traffic) || items_show(&self->items, &link_report, error)) &&
	       (!(both || self->errors) || items_show(&self->items, &link_error_report, error));
}

static bool prepare(void *context, struct error *error)
{
	struct linkstat *self = context;
	struct monitor *monitor = &self->items.monitor;

	if (self->connections + self->listeners +
		    (self->traffic || self->errors || self->tcp || monitor->names.count) >
	    1)
		return fail_usage(error, "cannot show %s with %s: ask for one at a time",
				  self->connections ? "connections" : "listeners",
				  self->connections && self->listeners ? "listeners"
								       : "links or TCP's totals");
	if (!sockets_choose(self, error))
		return false;
	if (self->connections || self->listeners)
		return sockets_show(self, error);
	if (!shows_links(self) && (self->items.skip_idle || monitor->names.count))
		return fail_usage(
			error,
			"cannot show links with TCP, whose figures are those of all links together");
	return (!shows_links(self) || show_links(self, error)) &&
	       (!self->tcp || monitor_show(monitor, &tcp_report, NULL, NULL, error));
}

static enum monitor_verdict inspect(void *self, const struct snapshot *snapshot,
				    struct error *error)
{
	sockets_inspect(self, snapshot);
	return items_inspect(self, snapshot, error);
}

static bool conclude(void *context, struct error *error)
{
	struct linkstat *self = context;

	if (self->view.pids && output_flush(&self->items.monitor.output))
		family_advise(&self->family);
	return items_conclude(self, error);
}

static const struct monitor_tool linkstat = {
	.tool = { .name = "linkstat",
		  .usage = "[options] [LINK...] [INTERVAL [COUNT]]",
		  .summary =
			  "Report the traffic and the trouble of network links, TCP and sockets.",
		  .examples = "  linkstat -z 1               the busy links, each second\n"
			      "  linkstat -n DEV eth0 1      the traffic of one\n"
			      "  linkstat --tcp 1            retransmits and full listen queues\n"
			      "  linkstat --connections --by process 1\n",
		  .options = options,
		  .columns_of = columns_of },
	.take_option = take_option,
	.prepare = prepare,
	.inspect = inspect,
	.conclude = conclude,
};

int main(int argc, char **argv)
{
	static const struct item_kind links = { .section = SECTION_LINK,
						.noun = "link",
						.is_meant = is_meant };
	struct linkstat self = { .items.kind = &links };
	int status = items_main(&self.items, &linkstat, argv);

	(void)argc;
	socket_reader_free(&self.sockets.reader);
	family_free(&self.family);
	idset_free(&self.pids);
	free(self.cgroup);
	return status;
}
