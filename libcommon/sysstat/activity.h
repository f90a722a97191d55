/* What sysstat calls activities: the kinds of figures that its samples are made of. Private to this
 * folder. */
#pragma once

#include "snapshot/snapshot.h"
#include "sysstat/disk_names.h"
#include "sysstat/shape.h"

/* The numbers are stored. */
enum activity_id {
	A_CPU = 1,
	A_SWITCHES,
	A_IRQ,
	A_SWAP,
	A_PAGING,
	A_IO,
	A_MEMORY,
	A_TABLES,
	A_QUEUE,
	A_SERIAL,
	A_DISK,
	A_LINK,
	A_LINK_ERRORS,
	A_NFS,
	A_NFSD,
	A_SOCKETS,
	A_IP,
	A_IP_ERRORS,
	A_ICMP,
	A_ICMP_ERRORS,
	A_TCP,
	A_TCP_ERRORS,
	A_UDP,
	A_SOCKETS6,
	A_IP6,
	A_IP6_ERRORS,
	A_ICMP6,
	A_ICMP6_ERRORS,
	A_UDP6,
	A_CPU_MHZ,
	A_FANS,
	A_TEMPERATURES,
	A_VOLTAGES,
	A_HUGE_PAGES,
	A_WEIGHTED_MHZ,
	A_USB,
	A_FILESYSTEM,
	A_FIBRE_CHANNEL,
	A_SOFTNET,
	A_PSI_CPU,
	A_PSI_IO,
	A_PSI_MEMORY,
	A_BATTERIES,
	ACTIVITY_IDS,
};

/* Until sysstat 12.5.6, A_IRQ had this magic and did not count by CPU. */
#define IRQ_TOTALS_MAGIC 0x8b

struct activity {
	uint32_t id, magic; /* the magic changes with the meaning of the members */
	uint32_t items, subitems;
	bool counted; /* each record says how many items it has */
	struct shape shape;
	bool wanted;
};

/* A sample that is being read. */
struct taking {
	struct snapshot *snapshot;
	uint64_t sections; /* the NEED bits of those that are wanted */
	struct disk_names *disk_names;
};

/* Of a section that has one row, which it makes if need be. */
static inline size_t only_row(struct section *section)
{
	section->collected = true;
	return section->rows ? 0 : section_add_row(section);
}

/* activities.c */
/* Whether we can read it, and whether it has anything for those sections. */
bool activity_is_known(const struct activity *activity);
bool activity_serves(const struct activity *activity, uint64_t sections);
/* Adds the items of one that serves the wanted sections. */
void activity_take(const struct activity *activity, struct cursor items,
		   const struct taking *taking);
/* Sets the figures that the table has for one item. */
void activity_set_figures(const struct activity *activity, struct cursor item,
			  struct section *section, size_t row);

/* items.c: for the activities that are more than one item of plain figures. */
typedef void item_taker(const struct activity *activity, struct cursor items,
			const struct taking *taking);

item_taker take_cpus, take_irqs, take_disks, take_links, take_frequencies, take_filesystems,
	take_softnet;

/* old_shapes.c */
/* Gives an activity of sysstat 9.1.6 to 11.6, whose shape has only its size, its members and the
 * magic of its successor. One that we cannot read gets a magic of 0. */
void activity_upgrade(struct activity *activity, bool short_longs);
