/* uprobe:BINARY:FUNCTION counts the calls of a function.
 *
 * The uprobe PMU needs no set-up and leaves nothing behind, but its events cannot be inherited: at
 * each fork the kernel would look for the binary's path at our address in the other process's
 * memory, and fail the fork. A probe that is defined in tracefs has no such fault. */
#include <dlfcn.h>
#include <errno.h>
#include <glob.h>
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/scan.h"
#include "base/strings.h"
#include "event/sources.h"
#include "symbol/function.h"

#define GROUP_PREFIX "usekit_"

static char *find_in(const char *folder, const char *name, const char *suffix)
{
	char *pattern = mem_format("%s/%s%s", folder, name, suffix), *path = NULL;
	glob_t found;

	if (glob(pattern, 0, NULL, &found) == 0)
		path = mem_string(found.gl_pathv[0]);
	globfree(&found);
	free(pattern);
	return path;
}

/* A bare name is looked for here, on PATH, and beside the C library, where `libc` is libc.so.6. */
static char *find_binary(const char *name)
{
	const char *search = getenv("PATH");
	char *path = NULL;
	Dl_info libc;

	if (strchr(name, '/') || access(name, F_OK) == 0)
		return mem_string(name);

	string_list folders = string_list_split(search ? search : "/usr/bin:/bin", ":");

	LIST_EACH(folder, &folders)
		path = path ? path : find_in(*folder, name, "");
	string_list_free(&folders);
	if (!path && dladdr(dlsym(RTLD_DEFAULT, "getpid"), &libc) && strchr(libc.dli_fname, '/')) {
		char *folder = mem_string(libc.dli_fname);

		*strrchr(folder, '/') = '\0';
		path = find_in(folder, name, strstr(name, ".so") ? "" : ".so.[0-9]*");
		free(folder);
	}
	return path ? path : mem_string(name);
}

static bool add_probe(struct event_list *list, const char *name, const char *binary,
		      const char *function, struct error *error)
{
	const struct pmu *pmu = pmu_named(list, "uprobe");
	struct event *event = event_add(list, name);
	offset_list offsets = { 0 };

	if (!pmu)
		return fail(error, "cannot count %s: this kernel has no uprobes", name);
	event->probe_path = find_binary(binary);

	bool ok = function_offsets(event->probe_path, function, &offsets, error);

	LIST_EACH(offset, &offsets)
		LIST_ADD(&event->parts)->attr = (struct perf_event_attr){
			.type = pmu->type,
			.uprobe_path = (uintptr_t)event->probe_path,
			.probe_offset = *offset,
		};
	free(offsets.items);
	return ok;
}

enum lookup uprobe_find(struct event_list *list, const char *name, struct error *error)
{
	const char *rest = name;

	if (!scan_prefix(&rest, "uprobe:"))
		return LOOKUP_UNKNOWN;

	string_list pieces = string_list_split(rest, ":");
	bool ok = pieces.count == 2 && pieces.items[0][0] && pieces.items[1][0]
			  ? add_probe(list, name, pieces.items[0], pieces.items[1], error)
			  : fail_usage(error, "bad event '%s': expected uprobe:BINARY:FUNCTION",
				       name);

	string_list_free(&pieces);
	return ok ? LOOKUP_FOUND : LOOKUP_FAILED;
}

/* Frees the command. */
static bool tell_tracefs(const struct event_list *list, char *command)
{
	char *path = mem_format("%s/uprobe_events", list->tracefs);
	int fd = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
	bool told = fd >= 0 && file_write(fd, command, strlen(command));

	file_close(&fd);
	free(path);
	free(command);
	return told;
}

/* Those of a run that was killed. The kernel keeps any that is in use. */
static void remove_stale_probes(const struct event_list *list)
{
	char *path = mem_format("%s/uprobe_events", list->tracefs);
	struct buf text = { 0 };

	for (const char *p = file_read(AT_FDCWD, path, &text); p && *p; p = scan_next_line(p)) {
		const char *name = p + 2;
		int64_t pid = scan_prefix(&p, "p:" GROUP_PREFIX) ? scan_number(&p) : GAP;

		if (pid > 0 && pid <= IDSET_MAX_PID && kill((pid_t)pid, 0) != 0 && errno == ESRCH)
			tell_tracefs(list, mem_format("-:%.*s\n", (int)strcspn(name, " \n"), name));
	}
	buf_free(&text);
	free(path);
}

/* The binary is named by a descriptor, since tracefs cannot take a path with blanks. */
static bool define_probe(struct event_list *list, const char *binary, struct perf_event_attr *attr)
{
	char *name = mem_format(GROUP_PREFIX "%d/p%" PRId64 "_%zu", getpid(),
				clock_now_ns(CLOCK_MONOTONIC), list->probes.count);
	int fd = file_open(AT_FDCWD, binary);
	bool defined = tell_tracefs(list, mem_format("p:%s /proc/self/fd/%d:%#" PRIx64 "\n", name,
						     fd, (uint64_t)attr->probe_offset));
	int64_t id = defined ? tracepoint_id(list, name) : GAP;

	file_close(&fd);
	if (defined)
		*LIST_ADD(&list->probes) = name;
	else
		free(name);
	if (id < 0)
		return false;
	attr->type = PERF_TYPE_TRACEPOINT;
	attr->config = (uint64_t)id;
	attr->config1 = attr->config2 = 0;
	return true;
}

void event_list_make_heritable(struct event_list *list)
{
	struct error ignored;

	LIST_EACH(event, &list->events) {
		if (!event->probe_path)
			continue;
		event->heirless = !event_list_has_tracepoints(list, &ignored);
		if (!event->heirless && !list->probes.count)
			remove_stale_probes(list);
		LIST_EACH(part, &event->parts)
			event->heirless = event->heirless ||
					  !define_probe(list, event->probe_path, &part->attr);
		if (!event->heirless)
			event->tracepoint = mem_string(list->probes.items[list->probes.count - 1]);
	}
}

void uprobes_undefine(struct event_list *list)
{
	LIST_EACH(name, &list->probes)
		tell_tracefs(list, mem_format("-:%s\n", *name));
	string_list_free(&list->probes);
}
