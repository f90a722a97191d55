/* What each process asks of each disk, as biotop shows it. */
#include "figure/disk.h"
#include "figure/storage.h"
#include "figure/task.h"
#include "report/devices.h"

struct row {
	const char *device, *command;
	char *marked; /* the command, where the row owns it */
	double pid;
	double reads_per_s, read_kib_per_s, read_await_ms;
	double writes_per_s, write_kib_per_s, write_await_ms;
	double buffered_kib_per_s, flushes_per_s, kib_per_s, max_ms;
};

typedef LIST(struct row) row_list;

#define FIGURE(member, heading, width, unit, help, ...)                                            \
	COLUMN(#member, heading, width, COLUMN_REAL, unit, help,                                   \
	       COLUMN_NUMBER(struct row, member), __VA_ARGS__)

static const struct column columns[] = {
	COLUMNS_TIME_AND_INTERVAL,
	COLUMN("device", "Device", 9, COLUMN_TEXT, "",
	       "the disk; a gap where an estimate cannot tell", COLUMN_STRING(struct row, device),
	       .flags = COLUMN_LEFT | COLUMN_IDENTITY),
	COLUMN("pid", "PID", 7, COLUMN_INTEGER, "", "the process", COLUMN_NUMBER(struct row, pid),
	       .flags = COLUMN_IDENTITY),
	FIGURE(reads_per_s, "r/s", 8, "1/s", "reads that completed; needs BPF"),
	FIGURE(read_kib_per_s, "rkB/s", 10, "KiB/s", "the data that it read"),
	FIGURE(read_await_ms, "r_await", 7, "ms",
	       "the mean time of a read, queueing included; needs BPF", .decimals = 3),
	FIGURE(writes_per_s, "w/s", 8, "1/s", "writes that completed; needs BPF"),
	FIGURE(write_kib_per_s, "wkB/s", 10, "KiB/s",
	       "the data that it wrote, or that the kernel wrote back for it"),
	FIGURE(write_await_ms, "w_await", 7, "ms",
	       "the mean time of a write, queueing included; needs BPF", .decimals = 3),
	FIGURE(buffered_kib_per_s, "bufkB/s", 10, "KiB/s",
	       "the part of its writes that went through the page cache; needs BPF"),
	FIGURE(flushes_per_s, "f/s", 7, "1/s",
	       "flushes of the disk's cache that it asked for; needs BPF"),
	FIGURE(max_ms, "max-ms", 8, "ms", "its longest read or write; needs BPF", .decimals = 3),
	FIGURE(kib_per_s, "kB/s", 10, "KiB/s", "the data that it read and wrote"),
	COLUMN("command", "Command", 15, COLUMN_TEXT, "",
	       "its name, or " DISK_USE_UNKNOWN_WRITER
	       " for pages that were dirtied before the start",
	       COLUMN_STRING(struct row, command),
	       .flags = COLUMN_LEFT | COLUMN_LAST | COLUMN_IDENTITY),
	{ 0 },
};

static struct row measured_row(const struct item *use, const char *device)
{
	bool others = section_is_others(use->section, use->row);

	return (struct row){
		.device = device,
		.pid = others ? NAN : item_value(use, DISK_USE_PID),
		.command = others ? "(others)" : item_string(use, DISK_USE_COMMAND),
		.reads_per_s = item_rate(use, DISK_USE_READS),
		.read_kib_per_s = item_rate(use, DISK_USE_READ_BYTES) / 1024,
		.read_await_ms =
			item_value(use, DISK_USE_READ_NS) / item_value(use, DISK_USE_READS) / 1e6,
		.writes_per_s = item_rate(use, DISK_USE_WRITES),
		.write_kib_per_s = item_rate(use, DISK_USE_WRITE_BYTES) / 1024,
		.write_await_ms =
			item_value(use, DISK_USE_WRITE_NS) / item_value(use, DISK_USE_WRITES) / 1e6,
		.buffered_kib_per_s = item_rate(use, DISK_USE_BUFFERED_BYTES) / 1024,
		.flushes_per_s = item_rate(use, DISK_USE_FLUSHES),
		.max_ms = item_value(use, DISK_USE_LONGEST_NS) / 1e6,
	};
}

static void add_measured(row_list *rows, const struct report_input *input)
{
	const struct section *disks = &input->delta->sections[SECTION_DISK];

	ITEM_EACH(use, input->delta, SECTION_DISK_USE) {
		struct item disk =
			item_at(input->delta, SECTION_DISK,
				section_find_string(disks, item_string(&use, DISK_USE_DISK)));

		if (section_is_others(use.section, use.row))
			*LIST_ADD(rows) = measured_row(&use, NULL);
		else if (disk.row != NO_ROW && item_filter_passes(input->options, &disk))
			*LIST_ADD(rows) = measured_row(&use, disk_name(&disk));
	}
}

static void add_estimate(row_list *rows, const struct item *process, const char *device,
			 struct storage_share share)
{
	if (share.read_bytes_per_s > 0 || share.write_bytes_per_s > 0)
		*LIST_ADD(rows) = (struct row){
			.device = device,
			.pid = section_is_others(process->section, process->row)
				       ? NAN
				       : item_value(process, TASK_PID),
			.command = item_string(process, TASK_NAME),
			.read_kib_per_s = share.read_bytes_per_s / 1024,
			.write_kib_per_s = share.write_bytes_per_s / 1024,
			.reads_per_s = NAN,
			.read_await_ms = NAN,
			.writes_per_s = NAN,
			.write_await_ms = NAN,
			.buffered_kib_per_s = NAN,
			.flushes_per_s = NAN,
			.max_ms = NAN,
		};
}

/* Their files are closed, and so tell of no disk. */
static void add_unseen(row_list *rows, const struct item *process)
{
	size_t count = rows->count;

	add_estimate(rows, process, NULL, storage_unseen_share(process));
	if (rows->count > count && rows->items[count].command)
		rows->items[count].command = rows->items[count].marked =
			mem_format("%s" TASK_UNSEEN_MARK, rows->items[count].command);
}

static void add_estimates(row_list *rows, const struct report_input *input)
{
	const struct delta *delta = input->delta;

	ITEM_EACH(process, delta, SECTION_PROCESS) {
		add_unseen(rows, &process);
		if (!(item_value(&process, TASK_READ_BYTES) > 0 ||
		      item_value(&process, TASK_WRITE_BYTES) > 0))
			continue;
		ITEM_EACH(disk, delta, SECTION_DISK)
			if (item_string(&disk, DISK_NAME) &&
			    item_filter_passes(input->options, &disk))
				add_estimate(rows, &process, disk_name(&disk),
					     storage_share_of(
						     (struct storage){ .disk = item_string(
									       &disk, DISK_NAME) },
						     &process, delta));
		add_estimate(rows, &process, NULL,
			     storage_share_of(STORAGE_UNKNOWN, &process, delta));
	}
}

static void put_users(struct table *table, const struct report_input *input)
{
	row_list rows = { 0 };

	(input->delta->sections[SECTION_DISK_USE].collected ? add_measured : add_estimates)(&rows,
											    input);
	LIST_EACH(row, &rows)
		row->kib_per_s = row->read_kib_per_s + row->write_kib_per_s;
	report_put_in_order(table, input, rows.items, rows.count, sizeof(struct row));
	LIST_EACH(row, &rows)
		free(row->marked);
	free(rows.items);
}

#define FIGURES                                                                                    \
	"reads_per_s,read_kib_per_s,read_await_ms,writes_per_s,write_kib_per_s,write_await_ms,buffered_kib_per_s,flushes_per_s"

const struct report disk_user_report = {
	.name = "disk users",
	.columns = columns,
	.text_defaults = "time,device,pid," FIGURES ",command",
	.machine_defaults = "time,interval_s,device,pid,command," FIGURES ",max_ms",
	.rows = put_users,
	.section = SECTION_DISK,
};
