/* The kernel's counters, one to a row, as vmstat -s has them. */
#include "figure/memory.h"
#include "report/system.h"

struct total {
	const char *name;
	const char *wording; /* vmstat's */
	enum section_id section;
	int field;
	const char *unit;
};

static const struct total totals[] = {
	{ .name = "total_kib",
	  .wording = "total memory",
	  .section = SECTION_MEMORY,
	  .field = MEMORY_TOTAL,
	  .unit = "KiB" },
	{ .name = "used_kib",
	  .wording = "used memory",
	  .section = SECTION_MEMORY,
	  .field = MEMORY_USED,
	  .unit = "KiB" },
	{ .name = "active_kib",
	  .wording = "active memory",
	  .section = SECTION_MEMORY,
	  .field = MEMORY_ACTIVE,
	  .unit = "KiB" },
	{ .name = "inactive_kib",
	  .wording = "inactive memory",
	  .section = SECTION_MEMORY,
	  .field = MEMORY_INACTIVE,
	  .unit = "KiB" },
	{ .name = "free_kib",
	  .wording = "free memory",
	  .section = SECTION_MEMORY,
	  .field = MEMORY_FREE,
	  .unit = "KiB" },
	{ .name = "buffers_kib",
	  .wording = "buffer memory",
	  .section = SECTION_MEMORY,
	  .field = MEMORY_BUFFERS,
	  .unit = "KiB" },
	{ .name = "cache_kib",
	  .wording = "swap cache",
	  .section = SECTION_MEMORY,
	  .field = MEMORY_CACHE,
	  .unit = "KiB" },
	{ .name = "swap_total_kib",
	  .wording = "total swap",
	  .section = SECTION_MEMORY,
	  .field = MEMORY_SWAP_TOTAL,
	  .unit = "KiB" },
	{ .name = "swap_used_kib",
	  .wording = "used swap",
	  .section = SECTION_MEMORY,
	  .field = MEMORY_SWAP_USED,
	  .unit = "KiB" },
	{ .name = "swap_free_kib",
	  .wording = "free swap",
	  .section = SECTION_MEMORY,
	  .field = MEMORY_SWAP_FREE,
	  .unit = "KiB" },
	{ .name = "usr_ticks",
	  .wording = "non-nice user cpu ticks",
	  .section = SECTION_CPU,
	  .field = CPU_USER,
	  .unit = "ticks" },
	{ .name = "nice_ticks",
	  .wording = "nice user cpu ticks",
	  .section = SECTION_CPU,
	  .field = CPU_NICE,
	  .unit = "ticks" },
	{ .name = "sys_ticks",
	  .wording = "system cpu ticks",
	  .section = SECTION_CPU,
	  .field = CPU_SYSTEM,
	  .unit = "ticks" },
	{ .name = "idle_ticks",
	  .wording = "idle cpu ticks",
	  .section = SECTION_CPU,
	  .field = CPU_IDLE,
	  .unit = "ticks" },
	{ .name = "iowait_ticks",
	  .wording = "IO-wait cpu ticks",
	  .section = SECTION_CPU,
	  .field = CPU_IOWAIT,
	  .unit = "ticks" },
	{ .name = "irq_ticks",
	  .wording = "IRQ cpu ticks",
	  .section = SECTION_CPU,
	  .field = CPU_IRQ,
	  .unit = "ticks" },
	{ .name = "soft_ticks",
	  .wording = "softirq cpu ticks",
	  .section = SECTION_CPU,
	  .field = CPU_SOFTIRQ,
	  .unit = "ticks" },
	{ .name = "steal_ticks",
	  .wording = "stolen cpu ticks",
	  .section = SECTION_CPU,
	  .field = CPU_STEAL,
	  .unit = "ticks" },
	{ .name = "guest_ticks",
	  .wording = "non-nice guest cpu ticks",
	  .section = SECTION_CPU,
	  .field = CPU_GUEST,
	  .unit = "ticks" },
	{ .name = "gnice_ticks",
	  .wording = "nice guest cpu ticks",
	  .section = SECTION_CPU,
	  .field = CPU_GUEST_NICE,
	  .unit = "ticks" },
	{ .name = "read_kib",
	  .wording = "K paged in",
	  .section = SECTION_PAGING,
	  .field = PAGING_IN_KIB,
	  .unit = "KiB" },
	{ .name = "write_kib",
	  .wording = "K paged out",
	  .section = SECTION_PAGING,
	  .field = PAGING_OUT_KIB,
	  .unit = "KiB" },
	{ .name = "swap_in_pages",
	  .wording = "pages swapped in",
	  .section = SECTION_PAGING,
	  .field = PAGING_SWAP_IN_PAGES,
	  .unit = "pages" },
	{ .name = "swap_out_pages",
	  .wording = "pages swapped out",
	  .section = SECTION_PAGING,
	  .field = PAGING_SWAP_OUT_PAGES,
	  .unit = "pages" },
	{ .name = "interrupts",
	  .wording = "interrupts",
	  .section = SECTION_SYSTEM,
	  .field = SYSTEM_INTERRUPTS },
	{ .name = "context_switches",
	  .wording = "CPU context switches",
	  .section = SECTION_SYSTEM,
	  .field = SYSTEM_SWITCHES },
	{ .name = "boot_time_s",
	  .wording = "boot time",
	  .section = SECTION_SYSTEM,
	  .field = SYSTEM_BOOT_TIME_S,
	  .unit = "s" },
	{ .name = "forks",
	  .wording = "forks",
	  .section = SECTION_SYSTEM,
	  .field = SYSTEM_FORKS }, /* last, for the report of it alone */
};

struct row {
	double value;
	const char *name, *unit, *meaning;
};

static const struct column columns[] = {
	COLUMNS_TIME_AND_INTERVAL,
	COLUMN("name", "name", 16, COLUMN_TEXT, "", "which figure", COLUMN_STRING(struct row, name),
	       .flags = COLUMN_IDENTITY),
	COLUMN("value", "value", 13, COLUMN_INTEGER, "",
	       "a level, or a count since boot or in the interval",
	       COLUMN_NUMBER(struct row, value)),
	COLUMN("unit", "unit", 5, COLUMN_TEXT, "", "the unit of the value",
	       COLUMN_STRING(struct row, unit)),
	COLUMN("meaning", "meaning", 0, COLUMN_TEXT, "", "the figure in vmstat's words",
	       COLUMN_STRING(struct row, meaning), .flags = COLUMN_LAST),
	{ 0 },
};

static double value_of(struct memory_unit unit, const struct total *total,
		       const struct delta *delta)
{
	const struct section *section = &delta->sections[total->section];
	double sum = section->rows ? 0 : NAN;

	if (total->section == SECTION_MEMORY)
		return memory_in_units(memory_kib(delta, total->field), 1024 / unit.bytes);
	for (size_t row = 0; row < section->rows; row++)
		sum += delta_value(section, row, total->field);
	return sum;
}

static void put_total(struct table *table, const struct report_input *input,
		      const struct total *total)
{
	struct memory_unit unit = memory_unit_of(input);
	const char prefix[] = { unit.letter, ' ', '\0' };
	bool scaled = total->section == SECTION_MEMORY;
	char *meaning = mem_format("%s%s", scaled ? prefix : "", total->wording);

	table_row(table, &(struct row){ .value = value_of(unit, total, input->delta),
					.name = total->name,
					.unit = scaled && unit.letter != 'K' ? prefix : total->unit,
					.meaning = meaning });
	free(meaning);
}

static void put_totals(struct table *table, const struct report_input *input)
{
	for (size_t i = 0; i < ARRAY_LEN(totals); i++)
		put_total(table, input, &totals[i]);
}

static void put_forks(struct table *table, const struct report_input *input)
{
	put_total(table, input, &totals[ARRAY_LEN(totals) - 1]);
}

const struct report totals_report = {
	.name = "totals",
	.columns = columns,
	.text_defaults = "value,meaning",
	.machine_defaults = "time,interval_s,name,value,unit",
	.rows = put_totals,
	.section = SECTION_SYSTEM,
	.needs.sections = NEED(SECTION_CPU) | NEED(SECTION_MEMORY) | NEED(SECTION_PAGING),
};

const struct report forks_report = {
	.name = "forks",
	.columns = columns,
	.text_defaults = "value,meaning",
	.machine_defaults = "time,interval_s,name,value,unit",
	.rows = put_forks,
	.section = SECTION_SYSTEM,
};
