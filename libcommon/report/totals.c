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

#define TOTAL(name_, wording_, section_, field_, ...)                                              \
	{                                                                                          \
		.name = (name_), .wording = (wording_), .section = (section_), .field = (field_),  \
		__VA_ARGS__                                                                        \
	}

static const struct total totals[] = {
	TOTAL("total_kib", "total memory", SECTION_MEMORY, MEMORY_TOTAL, .unit = "KiB"),
	TOTAL("used_kib", "used memory", SECTION_MEMORY, MEMORY_USED, .unit = "KiB"),
	TOTAL("active_kib", "active memory", SECTION_MEMORY, MEMORY_ACTIVE, .unit = "KiB"),
	TOTAL("inactive_kib", "inactive memory", SECTION_MEMORY, MEMORY_INACTIVE, .unit = "KiB"),
	TOTAL("free_kib", "free memory", SECTION_MEMORY, MEMORY_FREE, .unit = "KiB"),
	TOTAL("buffers_kib", "buffer memory", SECTION_MEMORY, MEMORY_BUFFERS, .unit = "KiB"),
	TOTAL("cache_kib", "swap cache", SECTION_MEMORY, MEMORY_CACHE, .unit = "KiB"),
	TOTAL("swap_total_kib", "total swap", SECTION_MEMORY, MEMORY_SWAP_TOTAL, .unit = "KiB"),
	TOTAL("swap_used_kib", "used swap", SECTION_MEMORY, MEMORY_SWAP_USED, .unit = "KiB"),
	TOTAL("swap_free_kib", "free swap", SECTION_MEMORY, MEMORY_SWAP_FREE, .unit = "KiB"),
	TOTAL("usr_ticks", "non-nice user cpu ticks", SECTION_CPU, CPU_USER, .unit = "ticks"),
	TOTAL("nice_ticks", "nice user cpu ticks", SECTION_CPU, CPU_NICE, .unit = "ticks"),
	TOTAL("sys_ticks", "system cpu ticks", SECTION_CPU, CPU_SYSTEM, .unit = "ticks"),
	TOTAL("idle_ticks", "idle cpu ticks", SECTION_CPU, CPU_IDLE, .unit = "ticks"),
	TOTAL("iowait_ticks", "IO-wait cpu ticks", SECTION_CPU, CPU_IOWAIT, .unit = "ticks"),
	TOTAL("irq_ticks", "IRQ cpu ticks", SECTION_CPU, CPU_IRQ, .unit = "ticks"),
	TOTAL("soft_ticks", "softirq cpu ticks", SECTION_CPU, CPU_SOFTIRQ, .unit = "ticks"),
	TOTAL("steal_ticks", "stolen cpu ticks", SECTION_CPU, CPU_STEAL, .unit = "ticks"),
	TOTAL("guest_ticks", "non-nice guest cpu ticks", SECTION_CPU, CPU_GUEST, .unit = "ticks"),
	TOTAL("gnice_ticks", "nice guest cpu ticks", SECTION_CPU, CPU_GUEST_NICE, .unit = "ticks"),
	TOTAL("read_kib", "K paged in", SECTION_PAGING, PAGING_IN_KIB, .unit = "KiB"),
	TOTAL("write_kib", "K paged out", SECTION_PAGING, PAGING_OUT_KIB, .unit = "KiB"),
	TOTAL("swap_in_pages", "pages swapped in", SECTION_PAGING, PAGING_SWAP_IN_PAGES,
	      .unit = "pages"),
	TOTAL("swap_out_pages", "pages swapped out", SECTION_PAGING, PAGING_SWAP_OUT_PAGES,
	      .unit = "pages"),
	TOTAL("interrupts", "interrupts", SECTION_SYSTEM, SYSTEM_INTERRUPTS),
	TOTAL("context_switches", "CPU context switches", SECTION_SYSTEM, SYSTEM_SWITCHES),
	TOTAL("boot_time_s", "boot time", SECTION_SYSTEM, SYSTEM_BOOT_TIME_S, .unit = "s"),
	TOTAL("forks", "forks", SECTION_SYSTEM,
	      SYSTEM_FORKS), /* last, for the report of it alone */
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
