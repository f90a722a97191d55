/* Which member of each activity is which of our fields. */
#include "sysstat/activity.h"

#define MAX_RUNS 16

/* So many members go to as many fields that follow each other. */
struct figure_run {
	enum member_type type;
	uint8_t first, count;
	enum section_id section;
	int field;
	int added;
	bool zero_is_unknown; /* sadf -c writes 0 for what an older format lacked */
};

#define RUN(type_, first_, count_, section_, field_, ...)                                          \
	{                                                                                          \
		.type = (type_), .first = (first_), .count = (count_),                             \
		.section = SECTION_##section_, .field = (field_), __VA_ARGS__                      \
	}
#define ONE(type, index, section, ...) RUN(type, index, 1, section, __VA_ARGS__)
#define KIB(index, field, ...) ONE(LONG_LONG, index, MEMORY, MEMORY_##field, __VA_ARGS__)
#define LATER_KIB(index, field) KIB(index, field, .zero_is_unknown = true)
#define PSI(resource)                                                                              \
	RUN(LONG_LONG, 0, 2, PRESSURE, PRESSURE_##resource##_SOME),                                \
		ONE(LONG, 0, PRESSURE, PRESSURE_##resource##_AVG10),                               \
		RUN(LONG, 1, 5, PRESSURE, PRESSURE_##resource##_AVG60)

#define KIND(magic_, take_, ...)                                                                   \
	{                                                                                          \
		.magic = (magic_), .take = (take_), .runs = { __VA_ARGS__ }                        \
	}

static const struct {
	uint32_t magic;
	item_taker *take; /* NULL if it has one item */
	struct figure_run runs[MAX_RUNS];
} kinds[ACTIVITY_IDS] = {
	[A_CPU] = KIND(0x8b, take_cpus, RUN(LONG_LONG, 0, 5, CPU, CPU_USER),
		       ONE(LONG_LONG, 5, CPU, CPU_STEAL), RUN(LONG_LONG, 6, 2, CPU, CPU_IRQ),
		       RUN(LONG_LONG, 8, 2, CPU, CPU_GUEST)),
	[A_SWITCHES] = KIND(0x8b, NULL, ONE(LONG_LONG, 0, SYSTEM, SYSTEM_SWITCHES),
			    ONE(LONG, 0, SYSTEM, SYSTEM_FORKS)),
	[A_IRQ] = KIND(0x8c, take_irqs, ONE(INT, 0, SYSTEM, SYSTEM_INTERRUPTS),
		       ONE(INT, 0, IRQ, IRQ_COUNT), ONE(INT, 0, IRQ_TOTAL, IRQ_COUNT)),
	[A_SWAP] = KIND(0x8a, NULL, RUN(LONG, 0, 2, PAGING, PAGING_SWAP_IN_PAGES)),
	[A_PAGING] =
		KIND(0x8a, NULL, RUN(LONG, 0, 2, PAGING, PAGING_IN_KIB),
		     RUN(LONG, 2, 2, PAGING, PAGING_FAULTS), ONE(LONG, 4, PAGING, PAGING_FREED),
		     RUN(LONG, 5, 2, PAGING, PAGING_BACKGROUND_SCANS),
		     RUN(LONG, 7, 3, PAGING, PAGING_RECLAIMED)),
	[A_IO] = KIND(0x8b, NULL, RUN(LONG_LONG, 0, 7, IO_TOTAL, IO_TOTAL_REQUESTS)),
	[A_MEMORY] = KIND(0x8b, NULL, KIB(0, FREE), RUN(LONG_LONG, 1, 2, MEMORY, MEMORY_BUFFERS),
			  KIB(3, TOTAL), KIB(4, SWAP_FREE), KIB(5, SWAP_TOTAL),
			  RUN(LONG_LONG, 6, 2, MEMORY, MEMORY_SWAP_CACHED), LATER_KIB(8, ACTIVE),
			  LATER_KIB(9, INACTIVE), KIB(10, DIRTY),
			  RUN(LONG_LONG, 11, 5, MEMORY, MEMORY_ANONYMOUS), LATER_KIB(16, AVAILABLE),
			  KIB(17, SHARED)),
	[A_HUGE_PAGES] = KIND(0x8b, NULL, RUN(LONG_LONG, 0, 4, MEMORY, MEMORY_HUGE_FREE)),
	[A_TABLES] = KIND(0x8b, NULL, ONE(LONG_LONG, 0, LIMITS, LIMITS_FILES),
			  RUN(LONG_LONG, 1, 3, LIMITS, LIMITS_INODES)),
	[A_QUEUE] = KIND(0x8c, NULL, ONE(LONG_LONG, 0, LOAD, LOAD_RUNNABLE),
			 ONE(LONG_LONG, 0, SYSTEM, SYSTEM_RUNNING, .added = 1), /* sadc itself */
			 ONE(LONG_LONG, 1, SYSTEM, SYSTEM_BLOCKED),
			 ONE(LONG_LONG, 2, LOAD, LOAD_TASKS), RUN(INT, 0, 3, LOAD, LOAD_1)),
	[A_DISK] =
		KIND(0x8c, take_disks, ONE(LONG_LONG, 0, DISK, DISK_REQUESTS),
		     ONE(LONG, 0, DISK, DISK_READ_SECTORS), ONE(LONG, 1, DISK, DISK_WRITE_SECTORS),
		     ONE(LONG, 2, DISK, DISK_DISCARD_SECTORS), ONE(INT, 0, DISK, DISK_READ_MS),
		     ONE(INT, 1, DISK, DISK_WRITE_MS), RUN(INT, 2, 2, DISK, DISK_BUSY_MS),
		     ONE(INT, 6, DISK, DISK_DISCARD_MS)),
	[A_LINK] = KIND(
		0x8d, take_links, ONE(LONG_LONG, 0, LINK, LINK_RX_PACKETS),
		ONE(LONG_LONG, 1, LINK, LINK_TX_PACKETS), ONE(LONG_LONG, 2, LINK, LINK_RX_BYTES),
		ONE(LONG_LONG, 3, LINK, LINK_TX_BYTES), ONE(LONG_LONG, 4, LINK, LINK_RX_COMPRESSED),
		ONE(LONG_LONG, 5, LINK, LINK_TX_COMPRESSED),
		ONE(LONG_LONG, 6, LINK, LINK_RX_MULTICAST)),
	[A_LINK_ERRORS] = KIND(
		0x8c, take_links, ONE(LONG_LONG, 0, LINK, LINK_COLLISIONS),
		ONE(LONG_LONG, 1, LINK, LINK_RX_ERRORS), ONE(LONG_LONG, 2, LINK, LINK_TX_ERRORS),
		ONE(LONG_LONG, 3, LINK, LINK_RX_DROPS), ONE(LONG_LONG, 4, LINK, LINK_TX_DROPS),
		ONE(LONG_LONG, 5, LINK, LINK_RX_FIFO), ONE(LONG_LONG, 6, LINK, LINK_TX_FIFO),
		ONE(LONG_LONG, 7, LINK, LINK_RX_FRAME), ONE(LONG_LONG, 8, LINK, LINK_TX_CARRIER)),
	[A_NFS] = KIND(0x8a, NULL, RUN(INT, 0, 6, NFS, NFS_Calls)),
	[A_NFSD] = KIND(0x8a, NULL, RUN(INT, 0, 11, NFSD, NFSD_Calls)),
	[A_SOCKETS] = KIND(0x8a, NULL, RUN(INT, 0, 2, SOCKETS, SOCKETS_ALL),
			   ONE(INT, 2, SOCKETS, SOCKETS_TCP_TIME_WAIT),
			   RUN(INT, 3, 3, SOCKETS, SOCKETS_UDP)),
	[A_SOCKETS6] = KIND(0x8a, NULL, RUN(INT, 0, 4, SOCKETS, SOCKETS_TCP6)),
	[A_IP] = KIND(0x8c, NULL, RUN(LONG_LONG, 0, 8, IP, IP_InReceives)),
	[A_IP_ERRORS] = KIND(0x8c, NULL, RUN(LONG_LONG, 0, 8, IP, IP_InHdrErrors)),
	[A_ICMP] = KIND(0x8a, NULL, RUN(LONG, 0, 14, ICMP, ICMP_InMsgs)),
	[A_ICMP_ERRORS] = KIND(0x8a, NULL, RUN(LONG, 0, 12, ICMP, ICMP_InErrors)),
	[A_TCP] = KIND(0x8a, NULL, RUN(LONG, 0, 2, TCP, TCPSTAT_ACTIVE_OPENS),
		       RUN(LONG, 2, 2, TCP, TCPSTAT_SEGMENTS_IN)),
	[A_TCP_ERRORS] = KIND(0x8a, NULL, RUN(LONG, 0, 2, TCP, TCPSTAT_FAILED_OPENS),
			      RUN(LONG, 2, 3, TCP, TCPSTAT_RETRANSMITS)),
	[A_UDP] = KIND(0x8a, NULL, RUN(LONG, 0, 4, UDP, UDP_InDatagrams)),
	[A_IP6] = KIND(0x8c, NULL, RUN(LONG_LONG, 0, 10, IP6, IP6_InReceives)),
	[A_IP6_ERRORS] = KIND(0x8c, NULL, RUN(LONG_LONG, 0, 11, IP6, IP6_InHdrErrors)),
	[A_ICMP6] = KIND(0x8a, NULL, RUN(LONG, 0, 17, ICMP6, ICMP6_InMsgs)),
	[A_ICMP6_ERRORS] = KIND(0x8a, NULL, RUN(LONG, 0, 11, ICMP6, ICMP6_InErrors)),
	[A_UDP6] = KIND(0x8a, NULL, RUN(LONG, 0, 4, UDP6, UDP_InDatagrams)),
	[A_CPU_MHZ] = KIND(0x8a, take_frequencies, ONE(LONG, 0, FREQUENCY, FREQUENCY_KHZ)),
	[A_FILESYSTEM] =
		KIND(0x8b, take_filesystems, RUN(LONG_LONG, 3, 2, FILESYSTEM, FILESYSTEM_INODES)),
	[A_SOFTNET] = KIND(0x8a, take_softnet, RUN(INT, 0, 6, SOFTNET, SOFTNET_PROCESSED)),
	[A_PSI_CPU] = KIND(0x8a, NULL, ONE(LONG_LONG, 0, PRESSURE, PRESSURE_CPU_SOME),
			   ONE(LONG, 0, PRESSURE, PRESSURE_CPU_AVG10),
			   RUN(LONG, 1, 2, PRESSURE, PRESSURE_CPU_AVG60)),
	[A_PSI_IO] = KIND(0x8a, NULL, PSI(IO)),
	[A_PSI_MEMORY] = KIND(0x8a, NULL, PSI(MEMORY)),
};

#define RUN_EACH(run, activity)                                                                    \
	for (const struct figure_run *(run) = kinds[(activity)->id].runs; (run)->count; (run)++)

bool activity_is_known(const struct activity *activity)
{
	return activity->id < ACTIVITY_IDS && activity->magic &&
	       (activity->magic == kinds[activity->id].magic ||
		(activity->id == A_IRQ && activity->magic == IRQ_TOTALS_MAGIC));
}

/* Which CPUs are online matters to every reader. */
bool activity_serves(const struct activity *activity, uint64_t sections)
{
	if (!activity_is_known(activity))
		return false;
	RUN_EACH(run, activity)
		if ((sections | NEED(SECTION_CPU)) & NEED(run->section))
			return true;
	return false;
}

static void set_run(const struct figure_run *run, const struct shape *shape, struct cursor item,
		    struct section *section, size_t row)
{
	for (int i = 0; i < run->count; i++) {
		int64_t value = shape_member(shape, item, run->type, run->first + i);

		if (value != GAP && (value || !run->zero_is_unknown))
			section_set(section, row, run->field + i, value + run->added);
	}
}

void activity_set_figures(const struct activity *activity, struct cursor item,
			  struct section *section, size_t row)
{
	RUN_EACH(run, activity)
		set_run(run, &activity->shape, item, section, row);
}

void activity_take(const struct activity *activity, struct cursor items,
		   const struct taking *taking)
{
	struct section *sections = taking->snapshot->sections;

	if (kinds[activity->id].take) {
		kinds[activity->id].take(activity, items, taking);
		return;
	}
	RUN_EACH(run, activity)
		if (taking->sections & NEED(run->section))
			set_run(run, &activity->shape, items, &sections[run->section],
				only_row(&sections[run->section]));
	/* Its huge pages are counted in KiB. */
	if (activity->id == A_HUGE_PAGES)
		section_set(&sections[SECTION_MEMORY], 0, MEMORY_HUGE_PAGE_SIZE, 1);
}
