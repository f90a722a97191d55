#include "proc/short_names.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/intern.h"

#define RETRY_NS (10 * NS_PER_S)

struct naming {
	struct section *names;
	const struct section *known;
	struct intern paths;
	container_namer *namer;
	int root;
	bool retries; /* a runtime may write its files after it has made the cgroup */
};

static bool is_from_path_alone(const char *path, const char *name)
{
	char *plain = cgroup_short_name(path, NULL, -1);
	bool is_same = !name || (plain && strcmp(plain, name) == 0);

	free(plain);
	return is_same;
}

static void add_name(struct naming *naming, struct text *path)
{
	size_t count = naming->paths.keys.count;

	if (!path || intern_string(&naming->paths, path->string) < count)
		return;

	size_t old = naming->known ? section_find_string(naming->known, path->string) : NO_ROW;

	if (old != NO_ROW &&
	    !(naming->retries &&
	      is_from_path_alone(path->string,
				 section_string(naming->known, old, CGROUP_NAME_SHORT)))) {
		section_copy_row(naming->names, naming->known, old);
		return;
	}

	char *name = cgroup_short_name(path->string, naming->namer, naming->root);

	if (name) {
		size_t row = section_add_row(naming->names);

		section_set_text(naming->names, row, CGROUP_NAME_PATH, path);
		section_set_string(naming->names, row, CGROUP_NAME_SHORT, name);
	}
	free(name);
}

void short_names_fill(struct snapshot *now, const struct snapshot *before, container_namer *namer,
		      int root)
{
	const struct section *cgroups = &now->sections[SECTION_CGROUP];
	const struct section *processes = &now->sections[SECTION_PROCESS];
	struct naming naming = { .names = &now->sections[SECTION_CGROUP_NAME],
				 .known = before ? &before->sections[SECTION_CGROUP_NAME] : NULL,
				 .namer = namer,
				 .root = root,
				 .retries = namer && before &&
					    before->at.wall_ns / RETRY_NS !=
						    now->at.wall_ns / RETRY_NS };

	for (size_t row = 0; row < cgroups->rows; row++)
		add_name(&naming, section_text(cgroups, row, CGROUP_NAME));
	for (size_t row = 0; !cgroups->collected && row < processes->rows; row++)
		add_name(&naming, section_text(processes, row, TASK_CGROUP));
	naming.names->collected = true;
	section_sort(naming.names);
	intern_free(&naming.paths);
}

const char *short_names_find(const struct section *names, const char *path)
{
	return section_string(names, section_find_string(names, path), CGROUP_NAME_SHORT);
}

bool short_names_include(const struct section *names, const char *path, const char *chosen)
{
	return file_is_within(path, chosen) ||
	       (path && cgroup_answers_to(path, short_names_find(names, path), chosen + 1));
}
