#include "sysstat/activities.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/param.h>

enum {
	A_CPU = 1,
	A_SWITCHES = 2,
	A_IRQ = 3,
	A_SWAP = 4,
	A_PAGING = 5,
	A_MEMORY = 7,
	A_QUEUE = 9,
	A_DISK = 11,
	A_LINK = 12,
	A_LINK_ERRORS = 13,
	A_TCP = 21,
	A_TCP_ERRORS = 22,
	A_CPU_MHZ = 30,
	A_PSI_CPU = 40,
	A_PSI_IO = 41,
	A_PSI_MEMORY = 42,
};

#define FIGURE(activity_, magic_, type_, index_, section_, field_, ...)                            \
	{                                                                                          \
		.activity = (activity_), .magic = (magic_), .type = (type_), .index = (index_),    \
		.section = (section_), .field = (field_), __VA_ARGS__                              \
	}

/* The figures of activities that have one item. */
static const struct {
	uint32_t activity, magic;
	enum member_type type;
	uint32_t index;
	enum section_id section;
	int field;
	int64_t added;
	bool zero_is_unknown; /* sadf -c writes 0 for what an older format lacked */
} figures[] = {
	FIGURE(A_SWITCHES, 0x8b, LONG_LONG, 0, SECTION_SYSTEM, SYSTEM_SWITCHES),
	FIGURE(A_SWITCHES, 0x8b, LONG, 0, SECTION_SYSTEM, SYSTEM_FORKS),
	FIGURE(A_IRQ, 0x8b, LONG_LONG, 0, SECTION_SYSTEM, SYSTEM_INTERRUPTS),
	FIGURE(A_IRQ, 0x8c, INT, 0, SECTION_SYSTEM, SYSTEM_INTERRUPTS),
	FIGURE(A_SWAP, 0x8a, LONG, 0, SECTION_PAGING, PAGING_SWAP_IN_PAGES),
	FIGURE(A_SWAP, 0x8a, LONG, 1, SECTION_PAGING, PAGING_SWAP_OUT_PAGES),
	FIGURE(A_PAGING, 0x8a, LONG, 0, SECTION_PAGING, PAGING_IN_KIB),
	FIGURE(A_PAGING, 0x8a, LONG, 1, SECTION_PAGING, PAGING_OUT_KIB),
	FIGURE(A_PAGING, 0x8a, LONG, 2, SECTION_PAGING, PAGING_FAULTS),
	FIGURE(A_PAGING, 0x8a, LONG, 3, SECTION_PAGING, PAGING_MAJOR_FAULTS),
	FIGURE(A_PAGING, 0x8a, LONG, 5, SECTION_PAGING, PAGING_BACKGROUND_SCANS),
	FIGURE(A_PAGING, 0x8a, LONG, 6, SECTION_PAGING, PAGING_DIRECT_SCANS),
	FIGURE(A_TCP, 0x8a, LONG, 0, SECTION_TCP, TCPSTAT_ACTIVE_OPENS),
	FIGURE(A_TCP, 0x8a, LONG, 1, SECTION_TCP, TCPSTAT_PASSIVE_OPENS),
	FIGURE(A_TCP, 0x8a, LONG, 2, SECTION_TCP, TCPSTAT_SEGMENTS_IN),
	FIGURE(A_TCP, 0x8a, LONG, 3, SECTION_TCP, TCPSTAT_SEGMENTS_OUT),
	FIGURE(A_TCP_ERRORS, 0x8a, LONG, 0, SECTION_TCP, TCPSTAT_FAILED_OPENS),
	FIGURE(A_TCP_ERRORS, 0x8a, LONG, 1, SECTION_TCP, TCPSTAT_RESETS_RECEIVED),
	FIGURE(A_TCP_ERRORS, 0x8a, LONG, 2, SECTION_TCP, TCPSTAT_RETRANSMITS),
	FIGURE(A_TCP_ERRORS, 0x8a, LONG, 3, SECTION_TCP, TCPSTAT_BAD_SEGMENTS),
	FIGURE(A_TCP_ERRORS, 0x8a, LONG, 4, SECTION_TCP, TCPSTAT_RESETS_SENT),
	FIGURE(A_MEMORY, 0x8b, LONG_LONG, 0, SECTION_MEMORY, MEMORY_FREE),
	FIGURE(A_MEMORY, 0x8b, LONG_LONG, 1, SECTION_MEMORY, MEMORY_BUFFERS),
	FIGURE(A_MEMORY, 0x8b, LONG_LONG, 2, SECTION_MEMORY, MEMORY_CACHED),
	FIGURE(A_MEMORY, 0x8b, LONG_LONG, 3, SECTION_MEMORY, MEMORY_TOTAL),
	FIGURE(A_MEMORY, 0x8b, LONG_LONG, 4, SECTION_MEMORY, MEMORY_SWAP_FREE),
	FIGURE(A_MEMORY, 0x8b, LONG_LONG, 5, SECTION_MEMORY, MEMORY_SWAP_TOTAL),
	FIGURE(A_MEMORY, 0x8b, LONG_LONG, 8, SECTION_MEMORY, MEMORY_ACTIVE,
	       .zero_is_unknown = true),
	FIGURE(A_MEMORY, 0x8b, LONG_LONG, 9, SECTION_MEMORY, MEMORY_INACTIVE,
	       .zero_is_unknown = true),
	FIGURE(A_MEMORY, 0x8b, LONG_LONG, 10, SECTION_MEMORY, MEMORY_DIRTY),
	FIGURE(A_MEMORY, 0x8b, LONG_LONG, 16, SECTION_MEMORY, MEMORY_AVAILABLE,
	       .zero_is_unknown = true),
	FIGURE(A_QUEUE, 0x8c, LONG_LONG, 0, SECTION_LOAD, LOAD_RUNNABLE),
	FIGURE(A_QUEUE, 0x8c, LONG_LONG, 0, SECTION_SYSTEM, SYSTEM_RUNNING,
	       .added = 1), /* sadc itself */
	FIGURE(A_QUEUE, 0x8c, LONG_LONG, 1, SECTION_SYSTEM, SYSTEM_BLOCKED),
	FIGURE(A_QUEUE, 0x8c, LONG_LONG, 2, SECTION_LOAD, LOAD_TASKS),
	FIGURE(A_QUEUE, 0x8c, INT, 0, SECTION_LOAD, LOAD_1),
	FIGURE(A_QUEUE, 0x8c, INT, 1, SECTION_LOAD, LOAD_5),
	FIGURE(A_QUEUE, 0x8c, INT, 2, SECTION_LOAD, LOAD_15),
	FIGURE(A_PSI_CPU, 0x8a, LONG_LONG, 0, SECTION_PRESSURE, PRESSURE_CPU_SOME),
	FIGURE(A_PSI_CPU, 0x8a, LONG, 0, SECTION_PRESSURE, PRESSURE_CPU_AVG10),
	FIGURE(A_PSI_IO, 0x8a, LONG_LONG, 0, SECTION_PRESSURE, PRESSURE_IO_SOME),
	FIGURE(A_PSI_IO, 0x8a, LONG_LONG, 1, SECTION_PRESSURE, PRESSURE_IO_FULL),
	FIGURE(A_PSI_IO, 0x8a, LONG, 0, SECTION_PRESSURE, PRESSURE_IO_AVG10),
	FIGURE(A_PSI_MEMORY, 0x8a, LONG_LONG, 0, SECTION_PRESSURE, PRESSURE_MEMORY_SOME),
	FIGURE(A_PSI_MEMORY, 0x8a, LONG_LONG, 1, SECTION_PRESSURE, PRESSURE_MEMORY_FULL),
	FIGURE(A_PSI_MEMORY, 0x8a, LONG, 0, SECTION_PRESSURE, PRESSURE_MEMORY_AVG10),
};

static uint64_t offset_of(const struct shape *shape, enum member_type type, uint32_t index)
{
	uint64_t before = (type > LONG_LONG ? (uint64_t)shape->counts[LONG_LONG] : 0) +
			  (type > LONG ? shape->counts[LONG] : 0);

	return before * 8 + (uint64_t)index * (type == INT ? 4 : 8);
}

int64_t shape_member(const struct shape *shape, struct cursor item, enum member_type type,
		     uint32_t index)
{
	cursor_take(&item, offset_of(shape, type, index));

	uint64_t value = type == INT || (type == LONG && shape->short_longs) ? cursor_u32(&item)
									     : cursor_u64(&item);

	return index >= shape->counts[type] || item.failed || value >= INT64_MAX ? GAP
										 : (int64_t)value;
}

struct cursor shape_text(const struct shape *shape, struct cursor item)
{
	cursor_take(&item, offset_of(shape, INT, shape->counts[INT]));
	return item;
}

static void set_figure(struct section *section, int field, int64_t value)
{
	section->collected = true;
	section_set(section, section->rows ? 0 : section_add_row(section), field, value);
}

static size_t add_row(struct section *section, int64_t first_key)
{
	size_t row = section_add_row(section);

	section->collected = true;
	section_set(section, row, 0, first_key);
	return row;
}

/* The first item is all CPUs together, and one that is offline has zeros. */
static void take_cpus(const struct shape *shape, struct cursor items, struct snapshot *snapshot)
{
	static const enum cpu_field fields[] = { CPU_USER,   CPU_NICE,	    CPU_SYSTEM, CPU_IDLE,
						 CPU_IOWAIT, CPU_STEAL,	    CPU_IRQ,	CPU_SOFTIRQ,
						 CPU_GUEST,  CPU_GUEST_NICE };
	struct section *cpus = &snapshot->sections[SECTION_CPU];

	if (cursor_left(&items) > shape->bytes)
		cursor_take(&items, shape->bytes);
	for (int64_t cpu = 0; cursor_left(&items); cpu++) {
		struct cursor item = cursor_take(&items, shape->bytes);
		size_t row = add_row(cpus, cpu);
		bool online = false;

		for (uint32_t i = 0; i < ARRAY_LEN(fields); i++) {
			section_set(cpus, row, (int)fields[i],
				    shape_member(shape, item, LONG_LONG, i));
			online |= section_get(cpus, row, (int)fields[i]) > 0;
		}
		section_truncate(cpus, row + online);
	}
	set_figure(&snapshot->sections[SECTION_SYSTEM], SYSTEM_CPUS, (int64_t)cpus->rows);
}

static void take_frequencies(const struct shape *shape, struct cursor items,
			     struct section *section)
{
	cursor_take(&items, shape->bytes);
	for (int64_t cpu = 0; cursor_left(&items); cpu++) {
		int64_t centi_mhz = shape_member(shape, cursor_take(&items, shape->bytes), LONG, 0);

		if (centi_mhz > 0 && centi_mhz < INT32_MAX)
			section_set(section, add_row(section, cpu), FREQUENCY_KHZ, centi_mhz * 10);
	}
}

/* A matrix: its first row is all CPUs together and has the names, and its first column is sums. */
static void take_irqs(const struct activity *activity, struct cursor items,
		      struct snapshot *snapshot)
{
	const struct shape *shape = &activity->shape;
	struct section *section = &snapshot->sections[SECTION_IRQ];
	struct cursor heading = cursor_take(&items, (uint64_t)shape->bytes * activity->subitems);

	for (int64_t cpu = 0; cursor_left(&items); cpu++) {
		struct cursor names = heading;
		bool online = section_find(&snapshot->sections[SECTION_CPU], cpu) != NO_ROW;

		for (uint32_t line = 0; line < activity->subitems; line++) {
			int64_t count =
				shape_member(shape, cursor_take(&items, shape->bytes), INT, 0);
			char name[16];

			cursor_copy_string(shape_text(shape, cursor_take(&names, shape->bytes)),
					   name, sizeof(name));
			if (!line || !online || !name[0])
				continue;

			size_t row = add_row(section, cpu);

			section_set_string(section, row, IRQ_NAME, name, strlen(name));
			section_set(section, row, IRQ_COUNT, count);
			section_set(section, row, IRQ_LINE, line);
		}
	}
}

/* It has a disk's numbers but not its name, and no counts of reads and writes apart. */
static void take_disks(const struct shape *shape, struct cursor items, struct section *section)
{
	section->collected = true;
	while (cursor_left(&items)) {
		struct cursor item = cursor_take(&items, shape->bytes);
		size_t row = section_add_row(section);
		char name[48];

		snprintf(name, sizeof(name), "dev%" PRId64 "-%" PRId64,
			 shape_member(shape, item, INT, 4), shape_member(shape, item, INT, 5));
		section_set_string(section, row, DISK_NAME, name, strlen(name));
		section_set(section, row, DISK_USED, 1);
		section_set(section, row, DISK_READ_SECTORS, shape_member(shape, item, LONG, 0));
		section_set(section, row, DISK_WRITE_SECTORS, shape_member(shape, item, LONG, 1));
		section_set(section, row, DISK_DISCARD_SECTORS, shape_member(shape, item, LONG, 2));
		section_set(section, row, DISK_BUSY_MS, shape_member(shape, item, INT, 2));
		section_set(section, row, DISK_QUEUE_MS, shape_member(shape, item, INT, 3));
	}
}

/* Traffic and errors are two lists of the same links, in the same order. */
static void take_links(const struct shape *shape, struct cursor items, struct section *section,
		       bool errors)
{
	static const int fields[2][10] = {
		{ LINK_RX_PACKETS, LINK_TX_PACKETS, LINK_RX_BYTES, LINK_TX_BYTES,
		  LINK_RX_COMPRESSED, LINK_TX_COMPRESSED, LINK_RX_MULTICAST },
		{ LINK_COLLISIONS, LINK_RX_ERRORS, LINK_TX_ERRORS, LINK_RX_DROPS, LINK_TX_DROPS,
		  LINK_RX_FIFO, LINK_TX_FIFO, LINK_RX_FRAME, LINK_TX_CARRIER },
	};

	section->collected = true;
	for (size_t place = 0; cursor_left(&items); place++) {
		struct cursor item = cursor_take(&items, shape->bytes),
			      text = shape_text(shape, item);
		const char *known = section_string(section, place, LINK_NAME);
		int64_t mbit = errors ? GAP : shape_member(shape, item, INT, 0);
		char name[17];

		cursor_copy_string(cursor_take(&text, 16), name, sizeof(name));

		size_t row = known && strcmp(known, name) == 0 ? place : section_add_row(section);

		section_set_string(section, row, LINK_NAME, name, strlen(name));
		section_set(section, row, LINK_USED, 1);
		for (uint32_t i = 0; fields[errors][i]; i++)
			section_set(section, row, fields[errors][i],
				    shape_member(shape, item, LONG_LONG, i));
		if (mbit > 0) {
			section_set(section, row, LINK_SPEED_MBIT, mbit);
			section_set(section, row, LINK_HALF_DUPLEX, cursor_u8(&text) != 2);
		}
	}
}

static bool is(const struct activity *activity, uint32_t id, uint32_t magic)
{
	return activity->id == id && activity->magic == magic;
}

void activity_take(const struct activity *activity, struct cursor items, uint64_t sections,
		   struct snapshot *snapshot)
{
	const struct shape *shape = &activity->shape;

	for (size_t i = 0; i < ARRAY_LEN(figures); i++) {
		if (!is(activity, figures[i].activity, figures[i].magic) ||
		    !(sections & NEED(figures[i].section)))
			continue;

		int64_t value = shape_member(shape, items, figures[i].type, figures[i].index);

		if (!value && figures[i].zero_is_unknown)
			value = GAP;
		set_figure(&snapshot->sections[figures[i].section], figures[i].field,
			   value == GAP ? GAP : value + figures[i].added);
	}
	if (is(activity, A_CPU, 0x8b))
		take_cpus(shape, items, snapshot);
	else if (is(activity, A_IRQ, 0x8c) && sections & NEED(SECTION_IRQ))
		take_irqs(activity, items, snapshot);
	else if (is(activity, A_DISK, 0x8c) && sections & NEED(SECTION_DISK))
		take_disks(shape, items, &snapshot->sections[SECTION_DISK]);
	else if ((is(activity, A_LINK, 0x8d) || is(activity, A_LINK_ERRORS, 0x8c)) &&
		 sections & NEED(SECTION_LINK))
		take_links(shape, items, &snapshot->sections[SECTION_LINK],
			   activity->id == A_LINK_ERRORS);
	else if (is(activity, A_CPU_MHZ, 0x8a) && sections & NEED(SECTION_FREQUENCY))
		take_frequencies(shape, items, &snapshot->sections[SECTION_FREQUENCY]);
}
