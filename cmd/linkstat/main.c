/* linkstat: network links and TCP, as sar -n shows them. */
#include "monitor/items.h"
#include "report/devices.h"

struct linkstat {
	struct item_tool items;
	bool traffic, errors, tcp;
};

#define REPORTS "DEV|EDEV|TCP|ETCP"

enum {
	OPT_TCP = OPTION_IDS_TOOL,
	OPT_IFACE,
};

static const struct option_spec options[] = {
	HEADING("Reports"),
	OPTION('n', NULL, REPORTS,
	       "choose reports, as in DEV,TCP: DEV is traffic, EDEV errors and drops"),
	OPTION(OPT_TCP, "tcp", NULL, "report TCP connections, retransmits and full listen queues"),
	HEADING("Which links"),
	OPTION(OPT_IFACE, "iface", "LINKS", "show only these links, as in eth0,lo"),
	OPTION('z', "skip-idle", NULL, "leave out links that did nothing"),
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
	bool ok = id != 'n' || take_reports(self, value, error);

	self->items.skip_idle |= id == 'z';
	self->tcp |= id == OPT_TCP;
	if (id == OPT_IFACE)
		monitor_add_names(&self->items.monitor, value);
	return ok;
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

static const struct column *columns_of(const void *self)
{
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

	if (!shows_links(self) && (self->items.skip_idle || monitor->names.count))
		return fail_usage(
			error,
			"cannot show links with TCP, whose figures are those of all links together");
	return (!shows_links(self) || show_links(self, error)) &&
	       (!self->tcp || monitor_show(monitor, &tcp_report, NULL, NULL, error));
}

static const struct monitor_tool linkstat = {
	.tool = { .name = "linkstat",
		  .usage = "[options] [LINK...] [INTERVAL [COUNT]]",
		  .summary = "Report the traffic, errors and drops of network links.",
		  .examples = "  linkstat -z 1               the busy links, each second\n"
			      "  linkstat -n DEV eth0 1      the traffic of one\n"
			      "  linkstat --tcp 1            retransmits and full listen queues\n",
		  .options = options,
		  .columns_of = columns_of },
	.take_option = take_option,
	.prepare = prepare,
	.inspect = items_inspect,
	.conclude = items_conclude,
};

int main(int argc, char **argv)
{
	static const struct item_kind links = { .section = SECTION_LINK,
						.noun = "link",
						.is_meant = is_meant };
	struct linkstat self = { .items.kind = &links };

	(void)argc;
	return items_main(&self.items, &linkstat, argv);
}
