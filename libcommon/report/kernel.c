/* The kernel's own work and tables, as sar -w, -v and -q PSI show them. */
#include "figure/system.h"
#include "report/activity.h"

#define TABLE(name, heading, field, help)                                                          \
	COLUMN(name, heading, 9, COLUMN_LEVEL, "", help,                                           \
	       SYSTEM_FIELD(system_get_value, SECTION_LIMITS, field),                              \
	       .needs.details = DETAIL_KERNEL_TABLES)

static const struct column kernel_columns[] = {
	COLUMNS_TIME_AND_INTERVAL,
	COLUMN_RATE("forks_per_s", "proc/s", SECTION_SYSTEM, SYSTEM_FORKS,
		    "processes and threads created"),
	COLUMN_RATE("cswch_per_s", "cswch/s", SECTION_SYSTEM, SYSTEM_SWITCHES, "context switches"),
	TABLE("unused_dentries", "dentunusd", LIMITS_UNUSED_DENTRIES,
	      "cached names of files that nothing uses"),
	TABLE("open_files", "file-nr", LIMITS_FILES, "files that are open"),
	TABLE("inodes", "inode-nr", LIMITS_INODES, "inodes in use in the kernel's memory"),
	TABLE("terminals", "pty-nr", LIMITS_TERMINALS, "pseudo-terminals in use"),
	{ 0 },
};

const struct report kernel_report = SYSTEM_REPORT("kernel", kernel_columns, SECTION_SYSTEM);

#define AVERAGE(name, heading, field, seconds)                                                     \
	COLUMN(name "_" #seconds "s_pct", heading "-" #seconds, 9, COLUMN_REAL, "%",               \
	       "the kernel's average of " name "_pct over " #seconds " seconds",                   \
	       SYSTEM_FIELD(system_get_hundredths, SECTION_PRESSURE, field##_AVG##seconds))
#define AVERAGES(name, heading, field)                                                             \
	AVERAGE(name, heading, field, 10), AVERAGE(name, heading, field, 60),                      \
		AVERAGE(name, heading, field, 300)

static const struct column pressure_columns[] = {
	COLUMNS_TIME_AND_INTERVAL,
	COLUMNS_PRESSURE,
	AVERAGES("cpu_pressure", "%scpu", PRESSURE_CPU),
	AVERAGES("io_pressure", "%sio", PRESSURE_IO),
	AVERAGES("io_full", "%fio", PRESSURE_IO_FULL),
	AVERAGES("memory_pressure", "%smem", PRESSURE_MEMORY),
	AVERAGES("memory_full", "%fmem", PRESSURE_MEMORY_FULL),
	{ 0 },
};

const struct report pressure_report = SYSTEM_REPORT("pressure", pressure_columns, SECTION_PRESSURE);
