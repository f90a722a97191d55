#include <strings.h>

#include "base/strings.h"
#include "cpustat.h"

#define SHARES                                                                                     \
	"usr_pct,nice_pct,sys_pct,iowait_pct,irq_pct,soft_pct,steal_pct,guest_pct,gnice_pct,idle_pct"
#define IRQ_CHOICES "SUM|CPU|SCPU|ALL"

enum {
	OPT_DEC = OPTION_IDS_TOOL,
};

static const struct option_spec options[] = {
	{ 'P', "cpus", "CPUS", "these CPUs (0,3-5), or ALL" },
	{ 'u', NULL, NULL, "CPU time; the default report" },
	{ 'I', "interrupts", IRQ_CHOICES, "interrupts: in sum, by source, or soft ones" },
	{ 'n', NULL, NULL, "CPU time by NUMA node" },
	{ 'N', "nodes", "NODES", "these nodes, or ALL" },
	{ 'T', "topology", NULL, "add each CPU's core, socket and node" },
	{ 'A', NULL, NULL, "every report, for every CPU and node" },
	{ 'o', .value = "FORMAT", .help = "use --json or --csv", OPTION_REFUSED },
	{ 'H', .help = "CPUs that are added are always shown", OPTION_REFUSED },
	{ 'U', .help = "--csv and --json give times in UTC", OPTION_REFUSED },
	{ OPT_DEC, "dec", .help = "figures always have two decimals", OPTION_REFUSED },
	{ 0 },
};

/* ALL is the total and each one; `all` in a list is the total alone, as in mpstat. */
static bool take_selected(struct selection *selection, const char *word, const char *what,
			  struct error *error)
{
	const char *p = word;
	int64_t first = scan_number(&p);

	if (first != GAP && strcmp(p, "-") == 0) {
		if (!selection->onward || first < selection->first)
			selection->first = first;
		selection->onward = true;
		return true;
	}
	if (strcasecmp(word, "all") != 0 && strcmp(word, "ON") != 0)
		return idset_parse(&selection->ids, word, what, IDSET_MAX_CPU, error);
	selection->total = true;
	selection->every |= strcmp(word, "all") != 0;
	return true;
}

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

static bool take_selection(struct selection *selection, const char *list, const char *what,
			   struct error *error)
{
	string_list words = string_list_split(list, ",");
	bool ok = true;

	selection->given = true;
	LIST_EACH(word, &words)
		ok = ok && take_selected(selection, *word, what, error);
	string_list_free(&words);
	return ok;
}

static bool take_option(void *context, int id, const char *value, struct error *error)
{
	struct cpustat *self = context;

	self->usage |= id == 'u';
	self->by_node |= id == 'n' || id == 'N';
	self->topology |= id == 'T';
	self->everything |= id == 'A';
	if (id == 'P')
		return take_selection(&self->cpus, value, "CPU", error);
	if (id == 'N')
		return take_selection(&self->nodes, value, "node", error);
	return id != 'I' || take_irq_reports(self, value, error);
}

static void choose_defaults(struct cpustat *self)
{
	if (self->everything)
		self->usage = self->by_node = self->irq_sum = self->irqs = self->softirqs = true;
	if (!self->irq_sum && !self->irqs && !self->softirqs &&
	    (!self->by_node || self->cpus.given))
		self->usage = true;
	if (!self->cpus.given)
		self->cpus = (struct selection){ .total = true,
						 .every = self->everything || self->topology };
	if (!self->nodes.given)
		self->nodes = (struct selection){ .total = true, .every = self->everything };
}

static bool is_one_row(const struct selection *selection)
{
	return !selection->every && !selection->onward &&
	       selection->total + idset_count(&selection->ids) == 1;
}

static struct report *add_report(struct cpustat *self, const char *columns, report_writer *write,
				 struct error *error)
{
	char *names = mem_format("%s,%s", self->monitor.text ? "time" : "time,interval_s", columns);
	struct report *report = monitor_add_report(&self->monitor, names, write, error);

	free(names);
	return report;
}

static bool add_sums(struct cpustat *self, const char *columns, bool by_node, struct error *error)
{
	struct report *report =
		add_report(self, columns, by_node ? write_nodes : write_cpus, error);

	if (report)
		report->one_row = is_one_row(by_node ? &self->nodes : &self->cpus);
	return report;
}

static bool add_irqs(struct cpustat *self, enum section_id section, struct error *error)
{
	bool wide = self->monitor.text && !self->monitor.cli.style.columns;
	struct report *report =
		wide ? add_report(self, "cpu", write_irqs_wide, error)
		     : add_report(self, "cpu,irq,intr_per_s", write_irqs_long, error);

	if (report) {
		report->arg = (int)section;
		report->bare = wide;
		self->monitor.essential |= NEED(section);
	}
	return report;
}

static const char *usage_columns(const struct cpustat *self)
{
	if (!self->topology)
		return "cpu," SHARES;
	return self->monitor.text ? "cpu,core,socket,node," SHARES
				  : "cpu," SHARES ",core,socket,node";
}

static bool prepare(void *context, struct error *error)
{
	struct cpustat *self = context;
	struct monitor *monitor = &self->monitor;

	choose_defaults(self);
	monitor->essential = NEED(SECTION_CPU);
	if (self->by_node)
		monitor->needs.sections |= NEED(SECTION_TOPOLOGY);
	if ((self->usage && !add_sums(self, usage_columns(self), false, error)) ||
	    (self->by_node && !add_sums(self, "node," SHARES, true, error)) ||
	    (self->irq_sum && !add_sums(self, "cpu,intr_per_s", false, error)) ||
	    (self->irqs && !add_irqs(self, SECTION_IRQ, error)) ||
	    (self->softirqs && !add_irqs(self, SECTION_SOFTIRQ, error)))
		return false;
	/* -A shows what there is; a report that was asked for by name has to be there. */
	if (self->everything) {
		monitor->needs.sections |= monitor->essential;
		monitor->essential = NEED(SECTION_CPU);
	}
	/* /proc/interrupts is costly, and the `all` row does without it. */
	if (self->cpus.every || selection_is_list(&self->cpus) || self->by_node)
		LIST_EACH(report, &monitor->reports)
			if (!(*report)->arg && table_column(&(*report)->table, "intr_per_s"))
				monitor->needs.sections |= NEED(SECTION_IRQ);
	return true;
}

/* The least chosen id that no row has in this field, or -1; *any says whether some id is there. */
static int first_missing(const struct selection *chosen, const struct section *section, int field,
			 bool *any)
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
static bool check_selection(const struct cpustat *self, const struct selection *chosen,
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

	LIST_EACH(report, &self->monitor.reports)
		if ((*report)->table.rows)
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
		  .options = options,
		  .columns = cpustat_columns },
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
