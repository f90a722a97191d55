/* The space and inodes of file systems, as sar -F shows them. */
#include "figure/item.h"
#include "report/activity.h"

enum figure {
	FREE,
	USED,
	USED_PCT,
	UNAVAILABLE_PCT,
	USED_INODES,
	USED_INODES_PCT,
};

static struct cell get_figure(const void *filesystem, int figure)
{
	double size = item_value(filesystem, FILESYSTEM_SIZE_KIB);
	double used = item_value(filesystem, FILESYSTEM_USED_KIB);
	double inodes = item_value(filesystem, FILESYSTEM_INODES);
	double used_inodes = inodes - item_value(filesystem, FILESYSTEM_FREE_INODES);

	switch ((enum figure)figure) {
	case FREE:
		return cell_number((size - used) / 1024);
	case USED:
		return cell_number(used / 1024);
	case USED_PCT:
		return cell_number(used / size * 100);
	case UNAVAILABLE_PCT:
		return cell_number((size - item_value(filesystem, FILESYSTEM_AVAILABLE_KIB)) /
				   size * 100);
	case USED_INODES:
		return cell_number(used_inodes);
	case USED_INODES_PCT:
		break;
	}
	return cell_number(used_inodes / inodes * 100);
}

#define FIGURE(name, heading, type, unit, figure, help)                                            \
	COLUMN(name, heading, 9, type, unit, help, .get = get_figure, .arg = (figure))
#define NAME(name, heading, field, help)                                                           \
	COLUMN(name, heading, 10, COLUMN_TEXT, "", help, .get = item_get_string, .arg = (field),   \
	       .flags = COLUMN_LEFT | COLUMN_LAST | COLUMN_IDENTITY)

static const struct column columns[] = {
	COLUMNS_TIME_AND_INTERVAL,
	FIGURE("free_mib", "MBfsfree", COLUMN_LEVEL, "MiB", FREE,
	       "free space, with what is reserved for root"),
	FIGURE("used_mib", "MBfsused", COLUMN_LEVEL, "MiB", USED, "space in use"),
	FIGURE("used_pct", "%fsused", COLUMN_REAL, "%", USED_PCT, "the share of it that is in use"),
	FIGURE("unavailable_pct", "%ufsused", COLUMN_REAL, "%", UNAVAILABLE_PCT,
	       "the share that is in use or reserved for root"),
	COLUMN("free_inodes", "Ifree", 9, COLUMN_LEVEL, "", "how many more files it can hold",
	       .get = item_get_value, .arg = FILESYSTEM_FREE_INODES),
	FIGURE("used_inodes", "Iused", COLUMN_LEVEL, "", USED_INODES, "how many files it holds"),
	FIGURE("used_inodes_pct", "%Iused", COLUMN_REAL, "%", USED_INODES_PCT,
	       "the share of its inodes that are in use"),
	NAME("filesystem", "FILESYSTEM", FILESYSTEM_SOURCE, "its device"),
	NAME("mount", "MOUNTPOINT", FILESYSTEM_PATH, "where it is mounted"),
	{ 0 },
};

const struct report filesystem_report = {
	.name = "filesystems",
	.columns = columns,
	.rows = report_item_rows,
	.section = SECTION_FILESYSTEM,
};
