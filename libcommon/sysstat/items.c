/* The activities that have an item for each CPU, interrupt, disk, link or file system. */
#include <sys/sysmacros.h>

#include "sysstat/activity.h"

#define LINK_NAME_BYTES 16
#define FULL_DUPLEX 2

static struct section *section_of(const struct taking *taking, enum section_id id)
{
	taking->snapshot->sections[id].collected = true;
	return &taking->snapshot->sections[id];
}

static size_t add_row(struct section *section, int64_t first_key)
{
	size_t row = section_add_row(section);

	section_set(section, row, 0, first_key);
	return row;
}

static size_t length_of(struct cursor text)
{
	return cursor_text_length(text);
}

static void set_name(struct section *section, size_t row, int field, struct cursor text)
{
	section_set_substring(section, row, field, (const char *)text.at, length_of(text));
}

static bool is_online(const struct taking *taking, int64_t cpu)
{
	return section_find(&taking->snapshot->sections[SECTION_CPU], cpu) != NO_ROW;
}

/* The first item is all CPUs together, and one that is offline has zeros. */
void take_cpus(const struct activity *activity, struct cursor items, const struct taking *taking)
{
	struct section *cpus = section_of(taking, SECTION_CPU);
	struct section *system = section_of(taking, SECTION_SYSTEM);

	if (cursor_left(&items) > activity->shape.bytes)
		cursor_take(&items, activity->shape.bytes);
	for (int64_t cpu = 0; cursor_left(&items); cpu++) {
		size_t row = add_row(cpus, cpu);
		bool online = false;

		activity_set_figures(activity, cursor_take(&items, activity->shape.bytes), cpus,
				     row);
		for (int field = CPU_USER; field < CPU_FIELD_COUNT; field++)
			online |= section_get(cpus, row, field) > 0;
		section_truncate(cpus, row + online);
	}
	section_set(system, only_row(system), SYSTEM_CPUS, (int64_t)cpus->rows);
}

void take_frequencies(const struct activity *activity, struct cursor items,
		      const struct taking *taking)
{
	const struct shape *shape = &activity->shape;

	cursor_take(&items, shape->bytes);
	for (int64_t cpu = 0; cursor_left(&items); cpu++) {
		int64_t centi_mhz = shape_member(shape, cursor_take(&items, shape->bytes), LONG, 0);

		if (centi_mhz <= 0 || centi_mhz >= INT32_MAX)
			continue;

		struct section *section = section_of(taking, SECTION_FREQUENCY);

		section_set(section, add_row(section, cpu), FREQUENCY_KHZ, centi_mhz * 10);
	}
}

void take_softnet(const struct activity *activity, struct cursor items, const struct taking *taking)
{
	struct section *section = section_of(taking, SECTION_SOFTNET);

	cursor_take(&items, activity->shape.bytes);
	for (int64_t cpu = 0; cursor_left(&items); cpu++) {
		struct cursor item = cursor_take(&items, activity->shape.bytes);

		if (is_online(taking, cpu))
			activity_set_figures(activity, item, section, add_row(section, cpu));
	}
}

struct irq {
	struct text *name;
	uint32_t line;
};

typedef LIST(struct irq) irq_list;

static int by_name(const void *a, const void *b)
{
	return text_compare(((const struct irq *)a)->name, ((const struct irq *)b)->name);
}

/* In the order of their names, which is that of the rows. Before they had any, they had numbers. */
static irq_list irqs_of(const struct activity *activity, struct cursor totals)
{
	struct buf number = { 0 };
	irq_list irqs = { 0 };

	cursor_take(&totals, activity->shape.bytes);
	for (uint32_t line = 1; cursor_left(&totals); line++) {
		struct cursor name =
			shape_text(&activity->shape, cursor_take(&totals, activity->shape.bytes));

		if (activity->magic == IRQ_TOTALS_MAGIC) {
			number.length = 0;
			buf_integer(&number, line - 1);
			name = cursor_over(number.data, number.length);
		}
		if (length_of(name))
			*LIST_ADD(&irqs) = (struct irq){ .name = text_new((const char *)name.at,
									  length_of(name)),
							 .line = line };
	}
	if (irqs.count)
		qsort(irqs.items, irqs.count, sizeof(*irqs.items), by_name);
	buf_free(&number);
	return irqs;
}

static int64_t irq_count(const struct activity *activity, struct cursor counts, uint32_t line)
{
	cursor_take(&counts, (uint64_t)line * activity->shape.bytes);
	return shape_member(&activity->shape, counts,
			    activity->magic == IRQ_TOTALS_MAGIC ? LONG_LONG : INT, 0);
}

static void add_irqs(const struct activity *activity, struct cursor counts, const irq_list *irqs,
		     struct section *section, int64_t cpu)
{
	LIST_EACH(irq, irqs) {
		size_t row = add_row(section, cpu);

		section_set_text(section, row, IRQ_NAME, irq->name);
		section_set(section, row, IRQ_COUNT, irq_count(activity, counts, irq->line));
		section_set(section, row, IRQ_LINE, irq->line);
	}
}

/* A matrix: its first row is all CPUs together and has the names, and its first column is sums. */
void take_irqs(const struct activity *activity, struct cursor items, const struct taking *taking)
{
	uint64_t row_bytes = activity->magic == IRQ_TOTALS_MAGIC
				     ? cursor_left(&items)
				     : (uint64_t)activity->shape.bytes * activity->subitems;
	struct section *system = section_of(taking, SECTION_SYSTEM);
	struct cursor totals = cursor_take(&items, row_bytes);

	section_set(system, only_row(system), SYSTEM_INTERRUPTS, irq_count(activity, totals, 0));
	if (!(taking->sections & (NEED(SECTION_IRQ) | NEED(SECTION_IRQ_TOTAL))))
		return;

	irq_list irqs = irqs_of(activity, totals);

	if (taking->sections & NEED(SECTION_IRQ_TOTAL))
		add_irqs(activity, totals, &irqs, section_of(taking, SECTION_IRQ_TOTAL), 0);
	for (int64_t cpu = 0; taking->sections & NEED(SECTION_IRQ) && cursor_left(&items); cpu++) {
		struct cursor counts = cursor_take(&items, row_bytes);

		if (is_online(taking, cpu))
			add_irqs(activity, counts, &irqs, section_of(taking, SECTION_IRQ), cpu);
	}
	LIST_EACH(irq, &irqs)
		text_release(irq->name);
	free(irqs.items);
}

/* Old files have spare items, all zero. */
void take_disks(const struct activity *activity, struct cursor items, const struct taking *taking)
{
	struct section *section = section_of(taking, SECTION_DISK);

	while (cursor_left(&items)) {
		struct cursor item = cursor_take(&items, activity->shape.bytes);
		dev_t device = makedev(shape_int(&activity->shape, item, 4),
				       shape_int(&activity->shape, item, 5));

		if (!device)
			continue;

		struct disk_name named = disk_names_find(taking->disk_names, device);
		size_t row = section_add_row(section);

		section_set_text(section, row, DISK_NAME, named.name);
		section_set_text(section, row, DISK_ALIAS, named.alias);
		section_set_text(section, row, DISK_PARENT, named.parent);
		section_set(section, row, DISK_DEVICE, (int64_t)(device & INT64_MAX));
		section_set(section, row, DISK_LINE, (int64_t)row);
		section_set(section, row, DISK_USED, 1);
		activity_set_figures(activity, item, section, row);
	}
}

/* Traffic and errors are two lists of the same links, in the same order. */
void take_links(const struct activity *activity, struct cursor items, const struct taking *taking)
{
	struct section *section = section_of(taking, SECTION_LINK);

	for (size_t place = 0; cursor_left(&items);) {
		struct cursor item = cursor_take(&items, activity->shape.bytes);
		struct cursor text = shape_text(&activity->shape, item);
		const char *known = section_string(section, place, LINK_NAME);
		uint32_t mbit = shape_int(&activity->shape, item, 0);
		char name[LINK_NAME_BYTES + 1];

		cursor_copy_string(cursor_take(&text, LINK_NAME_BYTES), name, sizeof(name));
		if (!name[0] || strcmp(name, "?") == 0) /* a spare item */
			continue;

		size_t row = known && strcmp(known, name) == 0 ? place : section_add_row(section);

		if (row != place || !known)
			section_set_string(section, row, LINK_NAME, name);
		section_set(section, row, LINK_LINE, (int64_t)place++);
		section_set(section, row, LINK_USED, 1);
		activity_set_figures(activity, item, section, row);
		if (mbit > 0 && mbit < INT32_MAX) {
			section_set(section, row, LINK_SPEED_MBIT, mbit);
			section_set(section, row, LINK_HALF_DUPLEX,
				    cursor_u8(&text) != FULL_DUPLEX);
		}
	}
}

/* An item ends with the device's name, and from sysstat 11.1 on with the mount point as well. */
void take_filesystems(const struct activity *activity, struct cursor items,
		      const struct taking *taking)
{
	const struct shape *shape = &activity->shape;
	struct section *section = section_of(taking, SECTION_FILESYSTEM);

	while (cursor_left(&items)) {
		struct cursor item = cursor_take(&items, shape->bytes),
			      path = shape_text(shape, item);
		struct cursor source = cursor_left(&path) > 128
					       ? cursor_take(&path, cursor_left(&path) / 2)
					       : path;
		int64_t size = shape_member(shape, item, LONG_LONG, 0);
		int64_t unused = shape_member(shape, item, LONG_LONG, 1);
		int64_t available = shape_member(shape, item, LONG_LONG, 2);

		if (size <= 0 || unused == GAP || unused > size || available == GAP)
			continue;

		size_t row = section_add_row(section);

		set_name(section, row, FILESYSTEM_PATH, length_of(path) ? path : source);
		set_name(section, row, FILESYSTEM_SOURCE, source);
		section_set(section, row, FILESYSTEM_LINE, (int64_t)row);
		section_set(section, row, FILESYSTEM_SIZE_KIB, size / 1024);
		section_set(section, row, FILESYSTEM_USED_KIB, (size - unused) / 1024);
		section_set(section, row, FILESYSTEM_AVAILABLE_KIB, available / 1024);
		if (shape_member(shape, item, LONG_LONG, 3) > 0)
			activity_set_figures(activity, item, section, row);
	}
}
