/* cpustat: how each CPU spends its time, and the interrupts that it takes. */
#include "base/strings.h"
#include "monitor/monitor.h"
#include "report/cpus.h"

struct cpustat {
	struct monitor monitor;
	struct cpu_selection cpus, nodes;
	bool cpus_given, nodes_given;
	bool usage, by_node, irq_sum, irqs, softirqs, topology;
	bool everything;
	bool checked;
};

#define IRQ_CHOICES "SUM|CPU|SCPU|ALL"

enum {
	OPT_DEC = OPTION_IDS_TOOL,
};

static const struct option_spec options[] = {
	HEADING("Reports"),
	OPTION('u', NULL, NULL, "report how CPU time was spent; the default"),
	OPTION('I', "interrupts", IRQ_CHOICES,
	       "report interrupts: their sum, by source (CPU), or soft interrupts (SCPU)"),
	OPTION('n', NULL, NULL, "report CPU time by NUMA node"),
	OPTION('A', NULL, NULL, "print every report, for every CPU and node"),
	HEADING("Which CPUs"),
	OPTION('P', "cpus", "CPUS", "show a row for each of these CPUs: 0,3-5 or ALL"),
	OPTION('N', "nodes", "NODES", "show a row for each of these NUMA nodes, or ALL"),
	OPTION('T', "topology", NULL, "add each CPU's core, socket and NUMA node"),
	REFUSED('o', NULL, "FORMAT", "use --json or --csv"),
	REFUSED('H', NULL, NULL, "CPUs that are added are always shown"),
	REFUSED('U', NULL, NULL, "--csv and --json give times in UTC"),
	REFUSED(OPT_DEC, "dec", NULL, "figures always have two decimals"),
	{ 0 },
};

static bool take_irq_reports(struct cpustat *self, const char *list, struct error *error)
{
	enum {
		SUM = 1,
		CPU = 2,
		SCPU = 4,
		ALL = 8
	};
	unsigned chosen = 0;

	if (!cli_choose_several(list, "-I", IRQ_CHOICES, &chosen, error))
		return false;
	self->irq_sum |= chosen & (SUM | ALL);
	self->irqs |= chosen & (CPU | ALL);
	self->softirqs |= chosen & (SCPU | ALL);
	return true;
}

static bool take_option(void *context, int id, const char *value, struct error *error)
{
	struct cpustat *self = context;

	self->usage |= id == 'u';
	self->by_node |= id == 'n' || id == 'N';
	self->cpus_given |= id == 'P';
	self->nodes_given |= id == 'N';
	self->topology |= id == 'T';
	self->everything |= id == 'A';
	if (id == 'P')
		return cpu_selection_parse(&self->cpus, value, "CPU", error);
	if (id == 'N')
		return cpu_selection_parse(&self->nodes, value, "node", error);
	return id != 'I' || take_irq_reports(self, value, error);
}

static void choose_defaults(struct cpustat *self)
{
	if (self->everything)
		self->usage = self->by_node = self->irq_sum = self->irqs = self->softirqs = true;
	if (!self->irq_sum && !self->irqs && !self->softirqs &&
	    (!self->by_node || self->cpus_given))
		self->usage = true;
	if (!self->cpus_given)
		self->cpus = (struct cpu_selection){ .total = true,
						     .every = self->everything || self->topology };
	if (!self->nodes_given)
		self->nodes = (struct cpu_selection){ .total = true, .every = self->everything };
}

static bool show_sums(struct cpustat *self, const struct report *report, const char *columns,
		      struct error *error)
{
	struct cpu_selection *chosen = report == &node_report ? &self->nodes : &self->cpus;
	struct monitor_table *shown = monitor_show(&self->monitor, report, columns, chosen, error);

	if (!shown)
		return false;
	shown->one_row = cpu_selection_is_one(chosen);
	/* /proc/interrupts is costly, and the `all` row does without it. */
	if (table_column(&shown->table, "intr_per_s") &&
	    (self->cpus.every || cpu_selection_is_list(&self->cpus) || self->by_node))
		self->monitor.needs.sections |= NEED(SECTION_IRQ);
	return true;
}

static const char *usage_columns(const struct cpustat *self)
{
	if (!self->topology)
		return NULL;
	return self->monitor.text ? "time,cpu,core,socket,node," CPU_SHARE_COLUMNS
				  : "time,interval_s,cpu," CPU_SHARE_COLUMNS ",core,socket,node";
}

static bool prepare(void *context, struct error *error)
{
	struct cpustat *self = context;
	struct monitor *monitor = &self->monitor;
	bool wide = monitor->text && !monitor->cli.style.columns;
	const struct report *irqs = wide ? &wide_irq_report : &irq_report;
	const struct report *softirqs = wide ? &wide_softirq_report : &softirq_report;

	choose_defaults(self);
	monitor->essential = NEED(SECTION_CPU);
	if ((self->usage && !show_sums(self, &cpu_report, usage_columns(self), error)) ||
	    (self->by_node && !show_sums(self, &node_report, NULL, error)) ||
	    (self->irq_sum && !show_sums(self, &irq_sum_report, NULL, error)) ||
	    (self->irqs && !monitor_show(monitor, irqs, NULL, &self->cpus, error)) ||
	    (self->softirqs && !monitor_show(monitor, softirqs, NULL, &self->cpus, error)))
		return false;
	/* -A shows what there is; a report that was asked for by name has to be there. */
	if (self->everything) {
		monitor->needs.sections |= monitor->essential;
		monitor->essential = NEED(SECTION_CPU);
	}
	return true;
}

/* The least chosen id that no row has in this field, or -1; *any says whether some id is there. */
static int first_missing(const struct cpu_selection *chosen, const struct section *section,
			 int field, bool *any)
{
	struct idset present = { 0 };
	int missing = -1;

	for (size_t row = 0; row < section->rows; row++)
		if (idset_has(&chosen->ids, section_get(section, row, field)))
			idset_add(&present, (int)section_get(section, row, field));
	IDSET_EACH(id, &chosen->ids)
		if (missing < 0 && !idset_has(&present, id))
			missing = id;
	*any = chosen->total || chosen->onward || idset_count(&present);
	idset_free(&present);
	return missing;
}

/* One that is missing may yet come online, so it is a failure only when nothing else is left. */
static bool check_selection(const struct cpustat *self, const struct cpu_selection *chosen,
			    const struct section *section, int field, const char *what,
			    struct error *error)
{
	bool any;
	int missing = first_missing(chosen, section, field, &any);

	if (missing < 0)
		return true;
	fail(error, "cannot show %s %d: it is offline or does not exist", what, missing);
	if (!any)
		return self->monitor.recorded;
	error_print(error);
	return true;
}

static enum monitor_verdict inspect(void *context, const struct snapshot *snapshot,
				    struct error *error)
{
	struct cpustat *self = context;
	const struct section *sections = snapshot->sections;

	if (self->checked)
		return MONITOR_GO_ON;
	self->checked = true;
	if (check_selection(self, &self->cpus, &sections[SECTION_CPU], CPU_ID, "CPU", error) &&
	    check_selection(self, &self->nodes, &sections[SECTION_TOPOLOGY], TOPOLOGY_NODE, "node",
			    error))
		return MONITOR_GO_ON;
	return MONITOR_FAILED;
}

static bool conclude(void *context, struct error *error)
{
	const struct cpustat *self = context;

	LIST_EACH(shown, &self->monitor.tables)
		if ((*shown)->table.rows)
			return true;
	return !self->monitor.recorded ||
	       fail(error, "nothing to show: no chosen CPU was online for a whole interval");
}

static const struct monitor_tool cpustat = {
	.tool = { .name = "cpustat",
		  .usage = MONITOR_USAGE,
		  .summary = "Report how CPUs spend their time, and the interrupts they take.",
		  .examples = "  cpustat -P ALL 1                   every CPU, each second\n"
			      "  cpustat -I SCPU 5 3                soft interrupts, three times\n"
			      "  cpustat --columns +mhz --csv 1     with the clock speed, as CSV\n",
		  .options = options },
	.report = &cpu_report,
	.take_option = take_option,
	.prepare = prepare,
	.inspect = inspect,
	.conclude = conclude,
};

int main(int argc, char **argv)
{
	struct cpustat self = { 0 };
	int status = monitor_main(&self.monitor, &cpustat, &self, argv);

	(void)argc;
	idset_free(&self.cpus.ids);
	idset_free(&self.nodes.ids);
	return status;
}
