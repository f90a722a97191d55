/* The reports of sar that no other tool has. Each catalogue holds the columns of one or more of its
 * tables, so whoever shows one names the columns. */
#pragma once

#include "report/report.h"

/* These have one row and no options. */
extern const struct report kernel_report, paging_report, memory_report, pressure_report,
	io_total_report, socket_count_report;
extern const struct report ip_report, icmp_report, udp_report, ip6_report, icmp6_report,
	udp6_report, nfs_report, nfsd_report;

/* Its options are a struct cpu_selection. */
extern const struct report softnet_report;
/* Its options are a struct item_filter, or NULL for every row. */
extern const struct report filesystem_report;

/* Declares one of the first kind. */
#define SYSTEM_REPORT(name_, columns_, section_)                                                   \
	{                                                                                          \
		.name = (name_), .columns = (columns_), .rows = report_system_row,                 \
		.section = (section_), .one_row = true                                             \
	}
