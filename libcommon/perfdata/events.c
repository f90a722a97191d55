/* The events of a recording, and the ids by which its records name them. */
#include <inttypes.h>
#include <stdlib.h>

#include "perfdata/internal.h"

/* For recordings that have no names of their own. */
static char *name_from(const struct perf_event_attr *attr)
{
	static const char *const hardware[] = { "cycles",
						"instructions",
						"cache-references",
						"cache-misses",
						"branches",
						"branch-misses",
						"bus-cycles",
						"stalled-cycles-frontend",
						"stalled-cycles-backend",
						"ref-cycles" };
	static const char *const software[] = { "cpu-clock",	    "task-clock",
						"page-faults",	    "context-switches",
						"cpu-migrations",   "minor-faults",
						"major-faults",	    "alignment-faults",
						"emulation-faults", "dummy" };
	const char *level = attr->exclude_kernel == attr->exclude_user ? ""
			    : attr->exclude_kernel		       ? ":u"
								       : ":k";

	if (attr->type == PERF_TYPE_HARDWARE && attr->config < ARRAY_LEN(hardware))
		return mem_format("%s%s", hardware[attr->config], level);
	if (attr->type == PERF_TYPE_SOFTWARE && attr->config < ARRAY_LEN(software))
		return mem_format("%s%s", software[attr->config], level);
	return mem_format("type=%" PRIu32 ",config=0x%" PRIx64 "%s", attr->type,
			  (uint64_t)attr->config, level);
}

/* The other byte order also fills each byte of a bit field from its other end. */
static void take_flags(struct perf_event_attr *attr, struct cursor *in)
{
	unsigned char *flags = (unsigned char *)&attr->read_format + sizeof(attr->read_format);

	for (int i = 0; i < 8; i++) {
		unsigned byte = cursor_u8(in), mirrored = 0;

		for (int bit = 0; bit < 8; bit++)
			mirrored |= (byte >> bit & 1) << (7 - bit);
		flags[i] = (unsigned char)(in->swapped ? mirrored : byte);
	}
}

bool events_add(struct perfdata *file, struct cursor in)
{
	struct perf_event_attr attr = { .type = cursor_u32(&in) };

	if (file->events.count == PERFDATA_MAX_EVENTS)
		return false;
	attr.size = cursor_u32(&in);
	attr.config = cursor_u64(&in);
	attr.sample_period = cursor_u64(&in);
	attr.sample_type = cursor_u64(&in);
	attr.read_format = cursor_u64(&in);
	take_flags(&attr, &in);
	cursor_take(&in, 16);
	attr.config2 = cursor_u64(&in);
	attr.branch_sample_type = cursor_u64(&in);
	attr.sample_regs_user = cursor_u64(&in);
	attr.sample_stack_user = cursor_u32(&in);
	attr.clockid = (int32_t)cursor_u32(&in);
	*LIST_ADD(&file->events) =
		(struct recorded_event){ .attr = attr, .name = name_from(&attr) };
	return true;
}

void events_add_id(struct perfdata *file, uint64_t id, size_t event)
{
	if (intern_add(&file->ids, &id, sizeof(id)) == file->by_id.count)
		LIST_ADD(&file->by_id)->event = event;
}

struct event_id *events_find_id(const struct perfdata *file, uint64_t id)
{
	size_t number = intern_find(&file->ids, &id, sizeof(id));

	return number == INTERN_NONE ? NULL : &file->by_id.items[number];
}

void events_rename(struct perfdata *file, size_t event, struct cursor name)
{
	if (event >= file->events.count || !cursor_left(&name) || !name.at[0])
		return;
	free(file->events.items[event].name);
	file->events.items[event].name = cursor_string(name);
	file->events.items[event].named = true;
}

void perfdata_declare_event(struct perfdata *file, const struct perf_event_attr *attr)
{
	LIST_ADD(&file->events)->attr = *attr;
}

void perfdata_declare_id(struct perfdata *file, uint64_t id)
{
	events_add_id(file, id, file->events.count - 1);
}
