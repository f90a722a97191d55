/* The figures of a delta that take more than one row or field to tell. */
#include "snapshot/delta.h"
#include "snapshot/heirs.h"
#include "snapshot/slots.h"
#include "snapshot/victims.h"

/* `slot` is a field's, or that of its retractions. */
static void sum_parts(struct section *whole, const struct section *parts, int slot)
{
	size_t part = 0;

	for (size_t row = 0; section_has_slot(parts, slot) && row < whole->rows; row++) {
		/* One that has no parts may have a sum of its own. */
		int64_t key = section_get(whole, row, 0), sum = section_get(whole, row, slot);

		for (; part < parts->rows && section_get(parts, part, 0) <= key; part++)
			if (section_get(parts, part, 0) == key)
				sum = add_known(sum, section_get(parts, part, slot));
		section_set(whole, row, slot, delta_unpaired(whole, row) ? GAP : sum);
	}
}

static void add_up_parts(struct delta *delta, struct section *whole)
{
	const struct section_type *type = whole->type;
	const struct section *parts = &delta->sections[type->parts - section_types];

	for (int field = 0; parts->rows && field < type->field_count; field++) {
		if (type->fields[field].summed) {
			sum_parts(whole, parts, field);
			sum_parts(whole, parts, slot_retracted(whole, field));
		}
	}
}

/* Where no probe has counted a process's traffic, it is that of its connections. */
static void add_up_connections(struct section *processes, const struct section *connections)
{
	for (size_t row = 0; processes->rows && row < connections->rows; row++) {
		size_t owner = section_find(processes, section_get(connections, row, SOCKET_PID));

		if (owner == NO_ROW)
			continue;
		slot_add(processes, owner, TASK_SENT_BYTES,
			 section_get(connections, row, CONNECTION_SENT_BYTES));
		slot_add(processes, owner, TASK_RECEIVED_BYTES,
			 section_get(connections, row, CONNECTION_RECEIVED_BYTES));
	}
}

static void set_share(struct section *filesystems, size_t row, int field, double used, double all)
{
	if (used >= 0 && all > 0)
		section_slot(filesystems, field)[row].real = used * FILESYSTEM_WHOLE / all;
}

/* As df has it: what is reserved for root counts neither as used nor as free. */
static void work_out_fullness(struct section *filesystems)
{
	for (size_t row = 0; row < filesystems->rows; row++) {
		double kib = delta_value(filesystems, row, FILESYSTEM_USED_KIB);
		double inodes = delta_value(filesystems, row, FILESYSTEM_INODES);

		set_share(filesystems, row, FILESYSTEM_SPACE_SHARE, kib,
			  kib + delta_value(filesystems, row, FILESYSTEM_AVAILABLE_KIB));
		set_share(filesystems, row, FILESYSTEM_INODES_SHARE,
			  inodes - delta_value(filesystems, row, FILESYSTEM_FREE_INODES), inodes);
	}
}

void delta_relate(struct delta *delta, const struct snapshot *before, const struct snapshot *now)
{
	struct section *changes = delta->sections;

	for (int id = 0; id < SECTION_COUNT; id++)
		if (section_types[id].parts)
			add_up_parts(delta, &changes[id]);
	add_up_connections(&changes[SECTION_PROCESS], &changes[SECTION_CONNECTION]);
	heirs_settle(&changes[SECTION_PROCESS], before ? &before->sections[SECTION_PROCESS] : NULL,
		     &now->sections[SECTION_PROCESS], now->host.ticks_per_s);
	work_out_fullness(&changes[SECTION_FILESYSTEM]);
	victims_settle(changes, before, now);
}
