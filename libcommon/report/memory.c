/* Memory and paging, as sar -r, -S, -H, -B and -W show them. */
#include "figure/memory.h"

#include "figure/system.h"
#include "report/activity.h"

static double pct_of(double part, double whole)
{
	return whole == 0 && part >= 0 ? 0 : part / whole * 100;
}

/* Kernels before 3.14 do not say what is available, and sar then counts all that is not free. */
static double used_kib(const struct delta *delta)
{
	return isnan(memory_kib(delta, MEMORY_AVAILABLE))
		       ? memory_kib(delta, MEMORY_TOTAL) - memory_kib(delta, MEMORY_FREE)
		       : memory_kib(delta, MEMORY_USED);
}

static double huge_kib(const struct delta *delta, int field)
{
	return memory_kib(delta, field) * memory_kib(delta, MEMORY_HUGE_PAGE_SIZE);
}

static struct cell get_kib(const void *row, int figure)
{
	return cell_number(figure == MEMORY_USED ? used_kib(system_delta(row))
						 : memory_kib(system_delta(row), figure));
}

static struct cell get_huge_kib(const void *row, int field)
{
	const struct delta *delta = system_delta(row);

	return cell_number(huge_kib(delta, field) -
			   (field == MEMORY_HUGE_TOTAL ? huge_kib(delta, MEMORY_HUGE_FREE) : 0));
}

enum share {
	USED,
	COMMITTED,
	SWAP_USED,
	SWAP_CACHED,
	HUGE_USED,
};

static struct cell get_share(const void *row, int share)
{
	const struct delta *delta = system_delta(row);
	double total = memory_kib(delta, MEMORY_TOTAL), swap = memory_kib(delta, MEMORY_SWAP_TOTAL);

	switch ((enum share)share) {
	case USED:
		return cell_number(pct_of(used_kib(delta), total));
	case COMMITTED:
		return cell_number(pct_of(memory_kib(delta, MEMORY_COMMITTED), total + swap));
	case SWAP_USED:
		return cell_number(pct_of(memory_kib(delta, MEMORY_SWAP_USED), swap));
	case SWAP_CACHED:
		return cell_number(pct_of(memory_kib(delta, MEMORY_SWAP_CACHED),
					  memory_kib(delta, MEMORY_SWAP_USED)));
	case HUGE_USED:
		break;
	}
	return cell_number(pct_of(get_huge_kib(row, MEMORY_HUGE_TOTAL).number,
				  huge_kib(delta, MEMORY_HUGE_TOTAL)));
}

#define KIB(name, heading, figure, help)                                                           \
	COLUMN(name, heading, 9, COLUMN_LEVEL, "KiB", help, .get = get_kib, .arg = MEMORY_##figure)
#define HUGE_KIB(name, heading, field, help)                                                       \
	COLUMN(name, heading, 9, COLUMN_LEVEL, "KiB", help, .get = get_huge_kib,                   \
	       .arg = MEMORY_HUGE_##field)
#define SHARE(name, heading, share, help)                                                          \
	COLUMN(name, heading, 9, COLUMN_REAL, "%", help, .get = get_share, .arg = (share))

static const struct column memory_columns[] = {
	COLUMNS_TIME_AND_INTERVAL,
	KIB("free_kib", "kbmemfree", FREE, "memory that holds nothing"),
	KIB("available_kib", "kbavail", AVAILABLE, "what programs could get without swapping"),
	KIB("used_kib", "kbmemused", USED, "all memory less what is available"),
	SHARE("used_pct", "%memused", USED, "used_kib as a share of all memory"),
	KIB("buffers_kib", "kbbuffers", BUFFERS, "cached blocks of devices"),
	KIB("cached_kib", "kbcached", CACHED, "cached files"),
	KIB("committed_kib", "kbcommit", COMMITTED,
	    "promised to programs, whether used yet or not"),
	SHARE("committed_pct", "%commit", COMMITTED, "committed_kib as a share of memory and swap"),
	KIB("active_kib", "kbactive", ACTIVE, "memory that was used lately"),
	KIB("inactive_kib", "kbinact", INACTIVE, "memory that is first to be reclaimed"),
	KIB("dirty_kib", "kbdirty", DIRTY, "cached changes that are not yet written"),
	KIB("shared_kib", "kbshmem", SHARED, "shared memory and tmpfs"),
	KIB("anonymous_kib", "kbanonpg", ANONYMOUS, "programs' memory that no file backs"),
	KIB("slab_kib", "kbslab", SLAB, "the kernel's caches of its own objects"),
	KIB("kernel_stacks_kib", "kbkstack", KERNEL_STACKS, "threads' stacks in the kernel"),
	KIB("page_tables_kib", "kbpgtbl", PAGE_TABLES, "page tables"),
	KIB("vmalloc_kib", "kbvmused", VMALLOC, "the kernel's large allocations"),
	KIB("total_kib", "kbtotal", TOTAL, "all usable memory"),
	KIB("swap_free_kib", "kbswpfree", SWAP_FREE, "swap space that is free"),
	KIB("swap_used_kib", "kbswpused", SWAP_USED, "swap space in use"),
	SHARE("swap_used_pct", "%swpused", SWAP_USED, "swap_used_kib as a share of all swap space"),
	KIB("swap_cached_kib", "kbswpcad", SWAP_CACHED, "in swap, and in memory as well"),
	SHARE("swap_cached_pct", "%swpcad", SWAP_CACHED,
	      "swap_cached_kib as a share of swap in use"),
	HUGE_KIB("huge_free_kib", "kbhugfree", FREE, "huge pages of the pool that are not in use"),
	HUGE_KIB("huge_used_kib", "kbhugused", TOTAL, "huge pages in use"),
	SHARE("huge_used_pct", "%hugused", HUGE_USED, "huge_used_kib as a share of the pool"),
	HUGE_KIB("huge_reserved_kib", "kbhugrsvd", RESERVED,
		 "huge pages promised and not yet used"),
	HUGE_KIB("huge_surplus_kib", "kbhugsurp", SURPLUS, "huge pages beyond the pool's set size"),
	{ 0 },
};

const struct report memory_report = SYSTEM_REPORT("memory", memory_columns, SECTION_MEMORY);

static struct cell get_efficiency(const void *row, int arg)
{
	const struct delta *delta = system_delta(row);

	(void)arg;
	return cell_number(
		pct_of(delta_system_rate(delta, SECTION_PAGING, PAGING_RECLAIMED),
		       delta_system_rate(delta, SECTION_PAGING, PAGING_BACKGROUND_SCANS) +
			       delta_system_rate(delta, SECTION_PAGING, PAGING_DIRECT_SCANS)));
}

#define PAGES(name, heading, field, help)                                                          \
	COLUMN_RATE(name "_per_s", heading, SECTION_PAGING, PAGING_##field, help)

static const struct column paging_columns[] = {
	COLUMNS_TIME_AND_INTERVAL,
	PAGES("swap_in_pages", "pswpin/s", SWAP_IN_PAGES, "pages read from swap"),
	PAGES("swap_out_pages", "pswpout/s", SWAP_OUT_PAGES, "pages written to swap"),
	COLUMN("read_kib_per_s", "pgpgin/s", 9, COLUMN_REAL, "KiB/s", "read from block devices",
	       SYSTEM_FIELD(system_get_rate, SECTION_PAGING, PAGING_IN_KIB)),
	COLUMN("write_kib_per_s", "pgpgout/s", 9, COLUMN_REAL, "KiB/s", "written to block devices",
	       SYSTEM_FIELD(system_get_rate, SECTION_PAGING, PAGING_OUT_KIB)),
	PAGES("faults", "fault/s", FAULTS, "page faults of any kind"),
	PAGES("majflt", "majflt/s", MAJOR_FAULTS, "page faults that waited for a disk"),
	PAGES("freed_pages", "pgfree/s", FREED, "pages that became free"),
	PAGES("background_scans", "pgscank/s", BACKGROUND_SCANS,
	      "pages that kswapd looked at, to free some"),
	PAGES("direct_scans", "pgscand/s", DIRECT_SCANS,
	      "pages that a task looked at while it waited for memory"),
	PAGES("reclaimed_pages", "pgsteal/s", RECLAIMED, "pages that such scans freed"),
	PAGES("promoted_pages", "pgprom/s", PROMOTED, "pages moved to a faster tier of memory"),
	PAGES("demoted_pages", "pgdem/s", DEMOTED, "pages moved to a slower tier of memory"),
	COLUMN("reclaimed_pct", "%vmeff", 9, COLUMN_REAL, "%",
	       "the share of the scanned pages that were freed", .get = get_efficiency),
	{ 0 },
};

const struct report paging_report = SYSTEM_REPORT("paging", paging_columns, SECTION_PAGING);
