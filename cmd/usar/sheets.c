/* From the options to the monitor's tables: which sheets, with which rows and headings. */
#include "figure/disk.h"
#include "figure/link.h"
#include "sysstat/safile.h"
#include "usar.h"

/* The sections whose gauges sar averages. */
#define LEVELS                                                                                     \
	(NEED(SECTION_SYSTEM) | NEED(SECTION_LOAD) | NEED(SECTION_MEMORY) | NEED(SECTION_LIMITS) | \
	 NEED(SECTION_PRESSURE) | NEED(SECTION_SOCKETS) | NEED(SECTION_SOFTNET) |                  \
	 NEED(SECTION_FREQUENCY))

/* Of each of these pairs, the second stands for both. */
static uint64_t wanted_sheets(const struct usar *self)
{
	uint64_t wanted = self->wanted ? self->wanted : SHEET(SHEET_CPU);
	uint64_t seconds = SHEET(SHEET_CPU_ALL) | SHEET(SHEET_MEMORY_ALL) | SHEET(SHEET_MOUNT);

	return wanted & ~((wanted & seconds) >> 1);
}

const struct column *sheets_columns(const struct usar *self)
{
	return sheet_types[__builtin_ctzll(wanted_sheets(self))].report->columns;
}

static bool is_listed(const string_list *names, const char *name)
{
	LIST_EACH(listed, names)
		if (name && strcmp(*listed, name) == 0)
			return true;
	return false;
}

/* A file of sysstat's has partitions only if it was asked to. */
static bool shows_disk(const struct usar *self, const struct item *disk)
{
	LIST_EACH(name, &self->disks)
		if (disk_is_called(disk, *name))
			return true;
	return !self->disks.count && item_value(disk, DISK_USED) > 0 &&
	       (self->everything || !item_string(disk, DISK_PARENT) ||
		!section_is_gap(disk->section, disk->row, DISK_DEVICE));
}

/* sar has those that are on a device. One whose device or type is not known may be. */
static bool shows_filesystem(const struct usar *self, const struct item *filesystem)
{
	const char *source = item_string(filesystem, FILESYSTEM_SOURCE);
	const char *type = item_string(filesystem, FILESYSTEM_TYPE);

	if (self->filesystems.count)
		return is_listed(&self->filesystems, source) ||
		       is_listed(&self->filesystems, item_string(filesystem, FILESYSTEM_PATH));
	return !source || !type || source[0] == '/' || strcmp(type, "zfs") == 0;
}

/* In text, the page leaves out what is idle. */
static bool shows_item(void *context, const struct item *item)
{
	const struct sheet *sheet = context;
	const struct usar *self = sheet->self;
	bool skips_idle = self->skip_idle && !self->monitor.text;

	if (sheet->type->rows == ROW_FOR_EACH_FILESYSTEM)
		return shows_filesystem(self, item) &&
		       (!skips_idle || delta_any_moved(item->section, item->row));
	if (skips_idle && !item_is_active(item))
		return false;
	if (sheet->type->rows == ROW_FOR_EACH_DISK)
		return shows_disk(self, item);
	return !self->links.count || is_listed(&self->links, item_string(item, LINK_NAME));
}

static const string_list *names_of(const struct usar *self, enum sheet_rows rows)
{
	static const string_list none;

	return rows == ROW_FOR_EACH_IRQ		 ? &self->irqs.names
	       : rows == ROW_FOR_EACH_DISK	 ? &self->disks
	       : rows == ROW_FOR_EACH_LINK	 ? &self->links
	       : rows == ROW_FOR_EACH_FILESYSTEM ? &self->filesystems
						 : &none;
}

static void *options_of(struct usar *self, struct sheet *sheet)
{
	static const int order_fields[] = { [ROW_FOR_EACH_DISK] = DISK_LINE,
					    [ROW_FOR_EACH_LINK] = LINK_LINE,
					    [ROW_FOR_EACH_FILESYSTEM] = FILESYSTEM_LINE };

	switch (sheet->type->rows) {
	case ROW_OF_MACHINE:
		return NULL;
	case ROW_FOR_EACH_CPU:
		return &self->cpus;
	case ROW_FOR_EACH_IRQ:
		return &self->irqs;
	default:
		sheet->filter =
			(struct item_filter){ .passes = shows_item,
					      .context = sheet,
					      .order_field = order_fields[sheet->type->rows] };
		return &sheet->filter;
	}
}

/* sar has 0 for a link whose speed is not known. */
static struct cell get_link_use(const void *link, int arg)
{
	(void)arg;
	return cell_number(isnan(item_value(link, LINK_SPEED_MBIT)) ? 0 : link_busy_pct(link));
}

/* Where sar's text differs from that of the tool whose report this is. */
static void follow_sar(const struct sheet *sheet)
{
	struct table *table = &sheet->shown->table;
	struct column *disk = table_column(table, "device"), *link = table_column(table, "link");
	struct column *name = disk ? disk : link ? link : table_column(table, "irq");
	struct column *retransmits = table_column(table, "retransmits_per_s");
	struct column *use = table_column(table, "util_pct");

	if (retransmits)
		retransmits->heading = "retrseg/s";
	if (use && sheet->type->rows == ROW_FOR_EACH_LINK)
		use->get = get_link_use;
	if (disk)
		disk->heading = "DEV";
	if (disk && !sheet->self->pretty) {
		disk->get = item_get_string;
		disk->arg = DISK_NAME;
	}
	if (sheet->self->pretty && name)
		name->flags |= COLUMN_LAST;
}

static bool show(struct usar *self, struct sheet *sheet, const char *columns, struct error *error)
{
	struct monitor *monitor = &self->monitor;
	char *all = mem_format("time,%s%s", monitor->text ? "" : "interval_s,",
			       sheet->type->rows == ROW_FOR_EACH_IRQ && self->irqs.wide ? "irq"
											: columns);

	sheet->shown =
		monitor_show(monitor, sheet->type->report, all, options_of(self, sheet), error);
	free(all);
	if (!sheet->shown)
		return false;
	needs_add(&monitor->needs, table_needs(&sheet->shown->table));
	if (monitor->text) {
		follow_sar(sheet);
		page_adopt(sheet);
	}
	return true;
}

/* A stream has one table, which can hold all the sheets of one report. */
static void join_sheets(struct usar *self, struct buf *columns)
{
	const struct sheet_type *first = self->sheets.items[0].type;

	LIST_EACH(sheet, &self->sheets)
		if (sheet->type->report != first->report)
			return;
	LIST_EACH(sheet, &self->sheets) {
		const char *own = sheet->type->columns;
		bool repeats_name = columns->length && first->rows != ROW_OF_MACHINE;

		buf_printf(columns, "%s%s", columns->length ? "," : "",
			   repeats_name ? strchr(own, ',') + 1 : own);
	}
	self->sheets.count = 1;
}

bool sheets_show(struct usar *self, struct error *error)
{
	struct monitor *monitor = &self->monitor;
	struct buf joined = { 0 };
	bool ok = true;

	self->cpus.total |= !self->cpus_given;
	self->cpus.every |= !self->cpus_given && self->everything;
	self->irqs.cpus = &self->cpus;
	self->irqs.skip_idle = self->skip_idle;
	self->irqs.wide = monitor->text && !monitor->cli.style.columns;
	if (!self->irqs.names.count && !self->irqs.sum)
		self->irqs.sum = self->irqs.every = true;
	for (enum sheet_id id = 0; id < SHEET_COUNT; id++)
		if (wanted_sheets(self) & SHEET(id))
			*LIST_ADD(&self->sheets) =
				(struct sheet){ .self = self,
						.type = &sheet_types[id],
						.names = names_of(self, sheet_types[id].rows) };
	if (!monitor->text)
		join_sheets(self, &joined);
	LIST_EACH(sheet, &self->sheets)
		ok = ok && show(self, sheet,
				joined.length ? buf_string(&joined) : sheet->type->columns, error);
	buf_free(&joined);
	monitor->layout = monitor->text ? &page_layout : NULL;
	monitor->needs.sections |= monitor->essential;
	monitor->by_sample = monitor->needs.sections & LEVELS;
	if (monitor->text || monitor->range.files.has_ours)
		monitor->essential = 0;
	return ok;
}

static const char *why_empty(const struct usar *self, const struct sheet *sheet)
{
	if (sheet->names->count ||
	    (sheet->type->rows == ROW_FOR_EACH_CPU && cpu_selection_is_list(&self->cpus)))
		return "none that has figures is among those named";
	if (self->monitor.range.files.has_ours)
		return "it was not recorded at that time";
	return self->monitor.history ? "it was not recorded; sadc -S XALL records everything"
				     : "the kernel has no such figures";
}

bool sheets_conclude(const struct usar *self, struct error *error)
{
	const struct history_files *files = &self->monitor.range.files;
	bool any = false;

	if (self->everything && files->left_out) {
		struct buf words = { 0 };

		safile_describe(files->left_out, &words);
		notice("%s also holds what usar does not show: %s", files->path, words.data);
		buf_free(&words);
	}
	LIST_EACH(sheet, &self->sheets)
		any |= sheet->has_figures ||
		       (sheet->shown->table.rows && (files->has_ours || !self->monitor.text));
	LIST_EACH(sheet, &self->sheets) {
		if (self->everything || sheet->has_figures ||
		    (self->skip_idle &&
		     (!self->monitor.text || sheet->type->rows == ROW_FOR_EACH_IRQ)) ||
		    (!self->monitor.text && sheet->shown->table.rows))
			continue;
		fail(error, "nothing to show for %s: %s", sheet->type->option,
		     why_empty(self, sheet));
		if (!any && sheet == &self->sheets.items[self->sheets.count - 1])
			return false;
		error_print(error);
	}
	return true;
}

void sheets_free(struct usar *self)
{
	LIST_EACH(sheet, &self->sheets)
		extremes_clear(&sheet->extremes);
	free(self->sheets.items);
}
