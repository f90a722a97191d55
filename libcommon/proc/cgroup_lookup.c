/* From what a user typed to a cgroup. */
#include <stdlib.h>

#include "base/file.h"
#include "base/strings.h"
#include "proc/cgroup.h"
#include "proc/runtimes.h"

struct choice {
	const char *typed;
	string_list paths; /* the outermost of those that answer to it */
};

static void consider(void *context, int folder, const char *path, uint64_t id)
{
	struct choice *choice = context;

	(void)folder, (void)id;
	LIST_EACH(known, &choice->paths)
		if (file_is_within(path, *known))
			return;

	/* Podman's and CRI-O's monitor of a container stands beside it, under the same id. */
	char *name = strstr(path, "-conmon-") ? NULL : runtimes_short_name(path);

	if (cgroup_answers_to(path, name, choice->typed))
		*LIST_ADD(&choice->paths) = mem_string(path);
	free(name);
}

char *runtimes_find_cgroup(const char *typed, struct error *error)
{
	static const char *const hierarchies[] = { "", "cpu", "perf_event" };
	char *path = cgroup_name(typed);
	struct choice choice = { .typed = path + 1 };

	for (size_t i = 0; i < ARRAY_LEN(hierarchies); i++)
		if (cgroup_id(hierarchies[i], path))
			return path;
	for (size_t i = 0; !choice.paths.count && i < ARRAY_LEN(hierarchies); i++) {
		char *mount = cgroup_mount(hierarchies[i]);

		if (mount)
			cgroup_walk(AT_FDCWD, mount, consider, &choice);
		free(mount);
	}
	if (!choice.paths.count) {
		error_set(error, false, 0, "cannot find cgroup %s: there is no such cgroup", path);
	} else if (choice.paths.count > 1) {
		error_set(error, false, 0, "cannot find cgroup %s: %zu cgroups have that name",
			  choice.typed, choice.paths.count);
		error_set_remedy(error, "give its path, such as %s or %s", choice.paths.items[0],
				 choice.paths.items[1]);
	}
	free(path);
	path = choice.paths.count == 1 ? mem_string(choice.paths.items[0]) : NULL;
	string_list_free(&choice.paths);
	return path;
}
