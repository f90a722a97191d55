#include "collect/names.h"

#include "base/file.h"
#include "proc/runtimes.h"
#include "proc/short_names.h"

static bool fill(void *self, const struct sample_in_hand *sample, struct error *error)
{
	const struct names_collector *names = self;

	(void)error;
	if (!(names->needs->sections & NEED(SECTION_CGROUP_NAME)))
		return true;

	int root = file_open_folder(AT_FDCWD, names->root ? names->root : "/");

	short_names_fill(sample->now, sample->known, runtimes_name, root);
	file_close(&root);
	return true;
}

struct collector *names_collector(struct names_collector *names)
{
	names->collector = (struct collector){ .self = names, .fill = fill };
	return &names->collector;
}
