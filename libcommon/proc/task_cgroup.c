#include "proc/task_cgroup.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/scan.h"

/* A line is hierarchy:controller,controller:path. */
const char *cgroup_path_of(const char *text, const char *controller)
{
	size_t wanted = strlen(controller);

	for (; *text; text = scan_next_line(text)) {
		const char *name = text + strcspn(text, ":\n");
		const char *path = *name == ':' ? name + 1 + strcspn(name + 1, ":\n") : name;

		for (size_t length; *path == ':' && name++ < path; name += length) {
			length = strcspn(name, ",:");
			if (length == wanted && strncmp(name, controller, length) == 0)
				return path + 1;
		}
	}
	return NULL;
}

const char *cgroup_line_of_task(const char *text)
{
	const char *unified = text ? cgroup_path_of(text, "") : NULL;
	const char *legacy = text ? cgroup_path_of(text, "cpu") : NULL;

	return legacy && (!unified || strcspn(unified, "\n") <= 1) ? legacy : unified;
}

const char *cgroup_of_process(const char *root, int64_t pid, struct buf *scratch)
{
	char *path = mem_format("%s/proc/%" PRId64 "/cgroup", root, pid);
	const char *line = cgroup_line_of_task(file_read_record(AT_FDCWD, path, scratch));

	if (line)
		scratch->data[line - scratch->data + strcspn(line, "\n")] = '\0';
	free(path);
	return line;
}
