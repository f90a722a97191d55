/* Probes that new threads and children inherit.
 *
 * The uprobe and kprobe PMUs need no set-up and leave nothing behind, but their events cannot be
 * inherited: at each fork the kernel would ask for privilege anew, and look for the path or the
 * name at our address in the other process's memory, and fail the fork. A probe that is defined in
 * tracefs has no such fault. */
#include <inttypes.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/scan.h"
#include "event/sources.h"
#include "event/sweeper.h"

/* With room for so many calls that have not returned yet. All tasks of the machine take from it,
 * and the kernel's default is as little as 10. */
#define RETURN_PROBE "r2048"

/* The binary is named by a descriptor, since tracefs cannot take a path with blanks. */
static char *define_uprobe(struct sweeper *sweeper, const struct event *event,
			   const struct perf_event_attr *attr)
{
	int fd = file_open(AT_FDCWD, event->probe_path);
	char *where = mem_format("/proc/self/fd/%d:%#" PRIx64, fd, (uint64_t)attr->probe_offset);
	char *name = sweeper_define(sweeper, UPROBE_EVENTS, "p", where);

	free(where);
	file_close(&fd);
	return name;
}

static char *define_kprobe(struct sweeper *sweeper, const struct event *event,
			   const struct perf_event_attr *attr)
{
	char *where = attr->kprobe_func ? mem_string(event->kernel_function)
					: mem_format("%#" PRIx64, (uint64_t)attr->kprobe_addr);
	char *name = sweeper_define(sweeper, KPROBE_EVENTS, event->on_return ? RETURN_PROBE : "p",
				    where);

	free(where);
	return name;
}

static bool turn_into_tracepoint(struct event_list *list, const struct event *event,
				 struct perf_event_attr *attr)
{
	char *name =
		(event->probe_path ? define_uprobe : define_kprobe)(list->sweeper, event, attr);
	int64_t id = name ? tracepoint_id(list, name) : GAP;

	if (id < 0) {
		free(name);
		return false;
	}
	*LIST_ADD(&list->probes) = name;
	attr->type = PERF_TYPE_TRACEPOINT;
	attr->config = (uint64_t)id;
	attr->config1 = attr->config2 = 0;
	return true;
}

void event_list_make_heritable(struct event_list *list)
{
	struct error ignored;

	LIST_EACH(event, &list->events) {
		if (!event->probe_path && !event->kernel_function)
			continue;
		if (!list->sweeper && event_list_has_tracepoints(list, &ignored))
			list->sweeper = sweeper_start(list->tracefs);
		event->heirless = !list->sweeper;
		LIST_EACH(part, &event->parts)
			event->heirless =
				event->heirless || !turn_into_tracepoint(list, event, &part->attr);
		if (!event->heirless)
			event->tracepoint = mem_string(list->probes.items[list->probes.count - 1]);
	}
}

void probes_undefine(struct event_list *list)
{
	sweeper_finish(list->sweeper);
	string_list_free(&list->probes);
}
