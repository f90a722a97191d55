/* kprobe:FUNCTION and kretprobe:FUNCTION count the calls and the returns of a kernel function. */
#include <stdlib.h>

#include "base/file.h"
#include "base/parse.h"
#include "base/scan.h"
#include "event/sources.h"
#include "proc/kallsyms.h"

typedef LIST(uint64_t) address_list;

/* Empty if it cannot be read. The kernel is slow to write it, so it is kept. */
static const char *read_kallsyms(struct event_list *list)
{
	char *path = mem_format("%s/proc/kallsyms", list->root ? list->root : "");

	if (!list->kallsyms.length && !file_read(AT_FDCWD, path, &list->kallsyms))
		list->kallsyms.length = 0;
	free(path);
	return buf_string(&list->kallsyms);
}

static bool scan_function(const char *text, struct kallsyms_line *line)
{
	return kallsyms_scan(text, line) && strchr(KALLSYMS_FUNCTIONS, line->type);
}

static address_list find_addresses(const char *kallsyms, const char *function)
{
	address_list found = { 0 };
	struct kallsyms_line line;

	for (const char *p = kallsyms; *p; p = scan_next_line(p))
		if (scan_function(p, &line) && kallsyms_names(&line, function))
			*LIST_ADD(&found) = line.address;
	return found;
}

static bool refuse_function(const char *kallsyms, const struct event *event, struct error *error)
{
	struct nearest nearest = { .word = event->kernel_function };
	struct kallsyms_line line;

	for (const char *p = kallsyms; *p; p = scan_next_line(p)) {
		if (!scan_function(p, &line))
			continue;

		char *name = mem_substring(line.name, line.length);

		nearest_offer(&nearest, name);
		free(name);
	}
	fail_usage(error, "bad event '%s': the kernel has no such function, or has inlined it",
		   event->name);
	if (nearest.best[0])
		return fail_remedy(error, "did you mean %s? /proc/kallsyms lists all",
				   nearest.best);
	return fail_remedy(error, "/proc/kallsyms lists all");
}

/* Static functions may share a name, and only their addresses tell them apart. Where kallsyms hides
 * those, or is not there, the kernel is left to judge the name. */
static bool place_probes(struct event_list *list, struct event *event, struct error *error)
{
	const char *kallsyms = read_kallsyms(list);
	address_list addresses = find_addresses(kallsyms, event->kernel_function);

	if (!addresses.count && kallsyms[0])
		return refuse_function(kallsyms, event, error);
	if (addresses.count > 1 && addresses.items[0]) {
		struct event_part part = event->parts.items[--event->parts.count];

		LIST_EACH(address, &addresses) {
			part.attr.kprobe_addr = *address;
			*LIST_ADD(&event->parts) = part;
		}
	} else {
		event->parts.items[0].attr.kprobe_func = (uintptr_t)event->kernel_function;
	}
	free(addresses.items);
	return true;
}

static bool add_probe(struct event_list *list, const char *name, const char *function,
		      bool on_return, struct error *error)
{
	if (!function[0] || strpbrk(function, ":/+ \t\n"))
		return fail_usage(error, "bad event '%s': expected %s:FUNCTION", name,
				  on_return ? "kretprobe" : "kprobe");
	if (!pmu_named(list, "kprobe")) {
		fail(error, "cannot count %s: this kernel has no kprobes", name);
		return fail_remedy(error,
				   "use a tracepoint, or a kernel with CONFIG_KPROBE_EVENTS");
	}
	if (pmu_find_terms(list, on_return ? "kprobe/retprobe/" : "kprobe//", error) !=
	    LOOKUP_FOUND)
		return false;

	struct event *event = &list->events.items[list->events.count - 1];

	free(event->name);
	event->name = mem_string(name);
	event->kernel_function = mem_string(function);
	event->on_return = on_return;
	return place_probes(list, event, error);
}

enum lookup kprobe_find(struct event_list *list, const char *name, struct error *error)
{
	const char *function = name;
	bool on_return = scan_prefix(&function, "kretprobe:");

	if (!on_return && !scan_prefix(&function, "kprobe:"))
		return LOOKUP_UNKNOWN;
	return add_probe(list, name, function, on_return, error) ? LOOKUP_FOUND : LOOKUP_FAILED;
}
