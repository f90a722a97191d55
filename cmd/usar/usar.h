/* usar: sar's reports, with its command line and its layout. */
#pragma once

#include "base/intern.h"
#include "base/spool.h"
#include "monitor/monitor.h"
#include "report/cpus.h"

/* A sheet is what sar calls a report: one table, of some of a report's columns. They stand in the
 * order in which sar prints them. */
enum sheet_id {
	SHEET_CPU,
	SHEET_CPU_ALL,
	SHEET_SWITCHES,
	SHEET_IRQ,
	SHEET_SWAPPING,
	SHEET_PAGING,
	SHEET_IO,
	SHEET_MEMORY,
	SHEET_MEMORY_ALL,
	SHEET_SWAP,
	SHEET_HUGE,
	SHEET_TABLES,
	SHEET_LOAD,
	SHEET_DISK,
	SHEET_DEV,
	SHEET_EDEV,
	SHEET_NFS,
	SHEET_NFSD,
	SHEET_SOCK,
	SHEET_IP,
	SHEET_EIP,
	SHEET_ICMP,
	SHEET_EICMP,
	SHEET_TCP,
	SHEET_ETCP,
	SHEET_UDP,
	SHEET_SOCK6,
	SHEET_IP6,
	SHEET_EIP6,
	SHEET_ICMP6,
	SHEET_EICMP6,
	SHEET_UDP6,
	SHEET_SOFT,
	SHEET_MHZ,
	SHEET_FILESYSTEM,
	SHEET_MOUNT,
	SHEET_PSI_CPU,
	SHEET_PSI_IO,
	SHEET_PSI_MEMORY,
	SHEET_COUNT,
};

/* Its bit in a set of sheets; and those from one to another. */
#define SHEET(id) (UINT64_C(1) << (id))
#define SHEETS(first, last) (SHEET((last) + 1) - SHEET(first))

/* What each row of a sheet is about. */
enum sheet_rows {
	ROW_OF_MACHINE,
	ROW_FOR_EACH_CPU,
	ROW_FOR_EACH_IRQ,
	ROW_FOR_EACH_DISK,
	ROW_FOR_EACH_LINK,
	ROW_FOR_EACH_FILESYSTEM,
};

struct sheet_type {
	const char *option; /* that asks for it */
	const struct report *report;
	enum sheet_rows rows;
	char least_unit; /* of its sizes under --human: B or k; 0 if they stay as they are */
	const char *columns;
};

extern const struct sheet_type sheet_types[SHEET_COUNT];

/* What has been seen of one cell since the last averages. */
struct extreme {
	double least, most, last;
};

/* Those of a sheet, by its rows' keys and its columns' names. All zero is empty. */
struct extremes {
	struct intern keys;
	LIST(struct extreme) cells;
	struct buf key;
};

/* One that is shown. */
struct sheet {
	struct usar *self;
	const struct sheet_type *type;
	struct monitor_table *shown;
	const string_list *names; /* of the only rows to show, unless it is empty */
	struct item_filter filter;
	struct extremes extremes;
	bool has_figures;   /* in any row so far */
	bool begun;	    /* it has had a heading since the last averages */
	bool heading_due;   /* before the next row */
	int rows_on_screen; /* since that heading */
};

/* The text that is being written. */
struct page {
	bool average;	       /* the delta in hand is that of a whole block */
	struct buf start, end; /* the delta's times as they are written */
	struct buf lines;      /* of the sheet in hand */
	struct buf bounds;     /* its minima and maxima, which follow its averages */
	struct buf marks;      /* that wait for the banner, or for the next rows */
	struct buf scratch;
	/* History is read once, and shown sheet by sheet: all but the first wait here. */
	struct spool spool;
	size_t intervals; /* that have been written */
	bool in_block;	  /* there have been rows since the last averages */
	bool failed;
	struct error error;
};

struct usar {
	struct monitor monitor;

	uint64_t wanted; /* sheets */
	bool everything;
	struct cpu_selection cpus;
	bool cpus_given;
	struct irq_selection irqs;
	string_list disks, links, filesystems;
	bool skip_idle, pretty, human, comments, extremes, own_zone;
	int decimals;

	/* Which history, as typed. */
	bool from_file;
	const char *file, *start, *end;
	int64_t days_ago; /* GAP if it was not given */
	char *from, *to;  /* what the range is given */
	char *last_file;  /* of a folder of sysstat's, which the range is given too */
	bool is_one_day;  /* so times go without their dates */
	int64_t stop_ns;  /* of a live run; 0 for never */
	int64_t zone_s;	  /* that -t has set; GAP if it has not */

	bool records;
	char *record_path; /* NULL for the default archive, until that is found */
	struct archive_writer *writer;

	LIST(struct sheet) sheets;
	struct page page;
};

/* words.c: the list ends with NULL. */
string_list words_spell_out(char **argv);

/* sheets.c */
/* The catalogue of the first sheet that is wanted. */
const struct column *sheets_columns(const struct usar *self);
bool sheets_show(struct usar *self, struct error *error);
/* Tells of those that had nothing to show. It is a failure if all had. */
bool sheets_conclude(const struct usar *self, struct error *error);
void sheets_free(struct usar *self);

/* source.c */
/* Turns -f, -s, -e, -N and the operands into the monitor's range, if history is meant. */
bool source_choose(struct usar *self, struct error *error);
/* For -t: makes local time that of the machine that recorded this section. */
void source_follow_zone(struct usar *self, const struct section *system);

/* page.c */
extern const struct monitor_layout page_layout;
/* Makes the sheet's table hand its rows to the page. */
void page_adopt(struct sheet *sheet);
bool page_finish(struct usar *self, struct error *error);
void page_free(struct page *page);

/* cells.c */
/* Each appends a line. `stamp` stands in the column of the time. */
void cells_put_heading(const struct sheet *sheet, const char *stamp, struct buf *out);
void cells_put_row(const struct sheet *sheet, const char *stamp, const struct cell *cells,
		   struct buf *out);
/* As wide as the column of the time. */
void cells_put_stamp(const struct usar *self, const char *stamp, struct buf *out);

/* extremes.c */
/* Good until the next call. A new one has gaps. */
struct extreme *extremes_of(struct extremes *extremes, const char *row_key, const char *column);
void extremes_clear(struct extremes *extremes);
