/* The reports of disks, of the network and of cgroups. */
#pragma once

#include "report/report.h"

/* Their options are a struct item_filter, or NULL for every row. */
extern const struct report disk_report, link_report, link_error_report, cgroup_report;
/* The same options choose the disks of these. Without SECTION_DISK_USE, the first is an estimate
 * from the files that processes have open. */
extern const struct report disk_user_report, disk_latency_report;
/* It has no options. */
extern const struct report tcp_report;

/* Makes a table of the disk report show MiB/s in place of KiB/s. */
void disk_report_use_mebibytes(struct table *table);
