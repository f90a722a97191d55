/* uprobe:BINARY:FUNCTION counts the calls of a function. */
#include <dlfcn.h>
#include <glob.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/scan.h"
#include "base/strings.h"
#include "event/sources.h"
#include "symbol/function.h"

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
