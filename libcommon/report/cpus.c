/* The columns, and the rows for CPUs and nodes. */
#include "figure/known.h"
#include "report/cpu_row.h"

static struct cell get_name(const void *row, int offset)
{
	const char *name = (const char *)row + offset;

	return cell_text(name[0] ? name : NULL);
}

static struct cell get_share(const void *row, int shares)
{
	return cell_number(cpu_time_pct(&((const struct cpu_row *)row)->time, shares));
}

enum figure {
	CORE,
	SOCKET,
	MHZ,
	WAIT,
	INTERRUPTS,
};

static struct cell get_figure(const void *any, int figure)
{
	const struct cpu_row *row = any;

	switch ((enum figure)figure) {
	case CORE:
		return cell_number(row->core);
	case SOCKET:
		return cell_number(row->socket);
	case MHZ:
		return cell_number(row->khz_sum / row->khz_count / 1e3);
	case WAIT:
		return cell_number(row->wait_ns_per_s / 1e7);
	case INTERRUPTS:
		break;
	}
	return cell_number(row->interrupts_per_s);
}

#define SHARES_COLUMN(name, heading, shares, help)                                                 \
	COLUMN(name, heading, 7, COLUMN_REAL, "%", help, .get = get_share, .arg = (shares))
#define SHARE_COLUMN(name, heading, share, help) SHARES_COLUMN(name, heading, SHARE(share), help)

const struct column cpu_columns[] = {
	COLUMNS_TIME_AND_INTERVAL,
	COLUMN("cpu", "CPU", 4, COLUMN_TEXT, "", "the CPU's number, or all", .get = get_name,
	       .arg = offsetof(struct cpu_row, cpu), .flags = COLUMN_IDENTITY),
	COLUMN("core", "CORE", 4, COLUMN_INTEGER, "", "its core within the socket",
	       .get = get_figure, .arg = CORE, .needs.sections = NEED(SECTION_TOPOLOGY),
	       .flags = COLUMN_IDENTITY),
	COLUMN("socket", "SOCK", 4, COLUMN_INTEGER, "", "its socket", .get = get_figure,
	       .arg = SOCKET, .needs.sections = NEED(SECTION_TOPOLOGY), .flags = COLUMN_IDENTITY),
	COLUMN("node", "NODE", 4, COLUMN_TEXT, "", "the NUMA node's number, or all",
	       .get = get_name, .arg = offsetof(struct cpu_row, node),
	       .needs.sections = NEED(SECTION_TOPOLOGY), .flags = COLUMN_IDENTITY),
	SHARE_COLUMN("usr_pct", "%usr", SHARE_USER, "running programs, without guests"),
	SHARE_COLUMN("nice_pct", "%nice", SHARE_NICE,
		     "running programs with a positive nice value"),
	SHARE_COLUMN("sys_pct", "%sys", SHARE_SYSTEM, "in the kernel, without interrupts"),
	SHARE_COLUMN("iowait_pct", "%iowait", SHARE_IOWAIT, "idle while a task waited for a disk"),
	SHARE_COLUMN("irq_pct", "%irq", SHARE_IRQ, "serving hardware interrupts"),
	SHARE_COLUMN("soft_pct", "%soft", SHARE_SOFTIRQ, "serving soft interrupts"),
	SHARE_COLUMN("steal_pct", "%steal", SHARE_STEAL, "held back by the hypervisor"),
	SHARE_COLUMN("guest_pct", "%guest", SHARE_GUEST, "running virtual machines"),
	SHARE_COLUMN("gnice_pct", "%gnice", SHARE_GUEST_NICE, "running niced virtual machines"),
	SHARE_COLUMN("idle_pct", "%idle", SHARE_IDLE, "idle, with no task waiting for a disk"),
	SHARES_COLUMN("user_pct", "%user", SHARE(SHARE_USER) | SHARE(SHARE_GUEST),
		      "usr_pct and guest_pct together"),
	SHARES_COLUMN("niced_pct", "%nice", SHARE(SHARE_NICE) | SHARE(SHARE_GUEST_NICE),
		      "nice_pct and gnice_pct together"),
	SHARES_COLUMN("system_pct", "%system", SHARES_KERNEL,
		      "sys_pct, irq_pct and soft_pct together"),
	COLUMN("mhz", "MHz", 8, COLUMN_REAL, "MHz",
	       "clock speed when sampled; the mean of several CPUs", .get = get_figure, .arg = MHZ,
	       .needs.sections = NEED(SECTION_FREQUENCY)),
	COLUMN("wait_pct", "%wait", 7, COLUMN_REAL, "%",
	       "time that tasks queued for it; 100 is one task always queued", .get = get_figure,
	       .arg = WAIT, .needs.sections = NEED(SECTION_RUNQUEUE)),
	COLUMN("irq", "IRQ", 9, COLUMN_TEXT, "", "the source, with -I CPU or -I SCPU",
	       COLUMN_STRING(struct cpu_row, irq), .flags = COLUMN_IDENTITY),
	COLUMN("intr_per_s", "intr/s", 9, COLUMN_REAL, "1/s", "interrupts", .get = get_figure,
	       .arg = INTERRUPTS),
	{ 0 },
};

static struct cpu_row cpu_row_empty(void)
{
	return (struct cpu_row){
		.core = NAN, .socket = NAN, .wait_ns_per_s = NAN, .interrupts_per_s = NAN
	};
}

static void add_cpu(struct cpu_row *sum, const struct delta *delta, size_t row)
{
	const struct section *frequency = &delta->sections[SECTION_FREQUENCY];
	const struct section *runqueue = &delta->sections[SECTION_RUNQUEUE];
	const struct section *irqs = &delta->sections[SECTION_IRQ];
	int64_t cpu = section_get(&delta->sections[SECTION_CPU], row, CPU_ID);
	double khz = delta_value(frequency, section_find(frequency, cpu), FREQUENCY_KHZ);

	cpu_time_add(&sum->time, delta, row);
	if (!isnan(khz)) {
		sum->khz_sum += khz;
		sum->khz_count++;
	}
	sum->wait_ns_per_s = sum_known(
		sum->wait_ns_per_s,
		delta_rate(delta, runqueue, section_find(runqueue, cpu), RUNQUEUE_WAIT_NS));
	/* One source that wrapped makes the sum a gap. */
	for (size_t i = section_find(irqs, cpu); section_get(irqs, i, IRQ_CPU) == cpu; i++)
		sum->interrupts_per_s = (sum->irq_sources++ ? sum->interrupts_per_s : 0) +
					delta_rate(delta, irqs, i, IRQ_COUNT);
}

static size_t topology_row(const struct delta *delta, size_t row)
{
	return section_find(&delta->sections[SECTION_TOPOLOGY],
			    section_get(&delta->sections[SECTION_CPU], row, CPU_ID));
}

static int64_t node_of(const struct delta *delta, size_t row)
{
	return section_get(&delta->sections[SECTION_TOPOLOGY], topology_row(delta, row),
			   TOPOLOGY_NODE);
}

static void name_by_number(char name[static 12], int64_t number)
{
	struct buf text = { .data = name, .length = 0, .capacity = 12 };

	if (number >= 0 && number <= IDSET_MAX_CPU)
		buf_integer(&text, number);
	name[text.length] = '\0';
}

struct cpu_row cpu_row_of(const struct delta *delta, size_t row)
{
	const struct section *topology = &delta->sections[SECTION_TOPOLOGY];
	struct cpu_row one = cpu_row_empty();

	name_by_number(one.cpu, section_get(&delta->sections[SECTION_CPU], row, CPU_ID));
	name_by_number(one.node, node_of(delta, row));
	one.core = delta_value(topology, topology_row(delta, row), TOPOLOGY_CORE);
	one.socket = delta_value(topology, topology_row(delta, row), TOPOLOGY_SOCKET);
	add_cpu(&one, delta, row);
	return one;
}

static void put_total(struct table *table, const struct delta *delta, bool by_node)
{
	struct cpu_row all = cpu_row_empty();

	memcpy(by_node ? all.node : all.cpu, "all", sizeof("all"));
	for (size_t row = 0; row < delta->sections[SECTION_CPU].rows; row++)
		add_cpu(&all, delta, row);
	all.interrupts_per_s = delta_system_rate(delta, SECTION_SYSTEM, SYSTEM_INTERRUPTS);
	table_row(table, &all);
}

static void put_cpus(struct table *table, const struct report_input *input)
{
	const struct cpu_selection *chosen = input->options;
	const struct delta *delta = input->delta;
	const struct section *cpus = &delta->sections[SECTION_CPU];

	if (chosen->total)
		put_total(table, delta, false);
	for (size_t row = 0; row < cpus->rows; row++) {
		if (cpu_selection_has(chosen, section_get(cpus, row, CPU_ID))) {
			struct cpu_row one = cpu_row_of(delta, row);

			table_row(table, &one);
		}
	}
}

static void put_nodes(struct table *table, const struct report_input *input)
{
	const struct cpu_selection *chosen = input->options;
	const struct delta *delta = input->delta;
	LIST(struct cpu_row) nodes = { 0 };

	if (chosen->total)
		put_total(table, delta, true);
	for (size_t row = 0; row < delta->sections[SECTION_CPU].rows; row++) {
		int64_t node = node_of(delta, row);

		if (node < 0 || node > IDSET_MAX_CPU || !cpu_selection_has(chosen, node))
			continue;
		while (nodes.count <= (size_t)node)
			*LIST_ADD(&nodes) = cpu_row_empty();
		name_by_number(nodes.items[node].node, node);
		add_cpu(&nodes.items[node], delta, row);
	}
	LIST_EACH(node, &nodes)
		if (node->node[0])
			table_row(table, node);
	free(nodes.items);
}

const struct report cpu_report = {
	.name = "cpus",
	.columns = cpu_columns,
	.text_defaults = "time,cpu," CPU_SHARE_COLUMNS,
	.machine_defaults = "time,interval_s,cpu," CPU_SHARE_COLUMNS,
	.rows = put_cpus,
	.section = SECTION_CPU,
};

const struct report node_report = {
	.name = "nodes",
	.columns = cpu_columns,
	.text_defaults = "time,node," CPU_SHARE_COLUMNS,
	.machine_defaults = "time,interval_s,node," CPU_SHARE_COLUMNS,
	.rows = put_nodes,
	.section = SECTION_CPU,
	.needs.sections = NEED(SECTION_TOPOLOGY),
};

const struct report irq_sum_report = {
	.name = "irq_sums",
	.columns = cpu_columns,
	.text_defaults = "time,cpu,intr_per_s",
	.machine_defaults = "time,interval_s,cpu,intr_per_s",
	.rows = put_cpus,
	.section = SECTION_CPU,
};
