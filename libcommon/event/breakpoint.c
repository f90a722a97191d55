/* mem:ADDRESS[/LENGTH][:ACCESS] counts the accesses to an address, with a debug register. */
#include <errno.h>
#include <linux/hw_breakpoint.h>
#include <stdlib.h>

#include "base/scan.h"
#include "event/sources.h"

static bool take_address(const char **cursor, __u64 *address)
{
	uint64_t value = 0;
	bool ok = scan_unsigned(cursor, &value);

	*address = value;
	return ok;
}

static uint32_t take_access(const char **cursor)
{
	for (uint32_t access = 0;;) {
		if (scan_prefix(cursor, "r"))
			access |= HW_BREAKPOINT_R;
		else if (scan_prefix(cursor, "w"))
			access |= HW_BREAKPOINT_W;
		else if (scan_prefix(cursor, "x"))
			access |= HW_BREAKPOINT_X;
		else
			return access;
	}
}

/* The defaults are perf's. For code, x86 takes no other length, and arm64 corrects it. */
static bool parse(const char *name, const char *p, struct perf_event_attr *attr,
		  struct error *error)
{
	bool has_address = take_address(&p, &attr->bp_addr), has_length = scan_prefix(&p, "/");
	int64_t length = has_length ? scan_number(&p) : HW_BREAKPOINT_LEN_4;

	attr->bp_type = scan_prefix(&p, ":") ? take_access(&p) : HW_BREAKPOINT_RW;
	if (!has_address || !attr->bp_type || *p) {
		fail_usage(error, "bad event '%s': expected mem:ADDRESS[/LENGTH][:rwx]", name);
		return fail_remedy(error,
				   "mem:0x601040/8:w, for one, counts the writes to 8 bytes");
	}
	if (length != 1 && length != 2 && length != 4 && length != 8)
		return fail_usage(error, "bad event '%s': the length has to be 1, 2, 4 or 8", name);
	if (attr->bp_type & HW_BREAKPOINT_X && attr->bp_type & HW_BREAKPOINT_RW)
		return fail_usage(error, "bad event '%s': x needs an event apart from r and w",
				  name);
	attr->bp_len =
		attr->bp_type == HW_BREAKPOINT_X && !has_length ? sizeof(long) : (uint64_t)length;
	return true;
}

enum lookup breakpoint_find(struct event_list *list, const char *name, struct error *error)
{
	struct perf_event_attr attr = { .type = PERF_TYPE_BREAKPOINT };
	const char *rest = name;

	if (!scan_prefix(&rest, "mem:"))
		return LOOKUP_UNKNOWN;
	if (!parse(name, rest, &attr, error))
		return LOOKUP_FAILED;

	struct event *event = event_add(list, name);

	LIST_ADD(&event->parts)->attr = attr;
	return LOOKUP_FOUND;
}
