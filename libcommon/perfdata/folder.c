/* perf record --threads writes a folder: the description in `data`, and the records of each of its
 * buffers in a file data.N. */
#include <dirent.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/strings.h"
#include "perfdata/internal.h"

static bool is_folder(const char *path)
{
	struct stat about;

	return stat(path, &about) == 0 && S_ISDIR(about.st_mode);
}

bool perfdata_open_input(struct input *input, const char *path, struct error *error)
{
	struct stat about;
	char *inner = mem_format("%s/data", path);
	bool ok = input_open(input, is_folder(path) && stat(inner, &about) == 0 ? inner : path,
			     error);

	if (ok && input->name == inner)
		input->name = path;
	free(inner);
	return ok;
}

static int is_part(const struct dirent *entry)
{
	const char *p = entry->d_name;

	return scan_prefix(&p, "data.") && scan_number(&p) != GAP && !*p;
}

string_list folder_list_parts(struct perfdata *file)
{
	const char *name = file->input->name;
	char *folder = is_folder(name) ? mem_string(name) : string_path_beside(name, ".");
	struct dirent **entries = NULL;
	int count = is_folder(name) || strcmp(basename(name), "data") == 0
			    ? scandir(folder, &entries, is_part, versionsort)
			    : 0;
	string_list paths = { 0 };

	for (int i = 0; i < count; i++) {
		*LIST_ADD(&paths) = mem_format("%s/%s", folder, entries[i]->d_name);
		free(entries[i]);
	}
	if (!paths.count)
		perfdata_damage(
			file,
			"its samples are in files data.0 and so on, which are not beside it; name the folder that perf record --threads made");
	free(entries);
	free(folder);
	return paths;
}
