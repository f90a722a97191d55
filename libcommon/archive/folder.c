#include "archive/folder.h"

#include <pwd.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "snapshot/schema.h"

static const char *const suffixes[ARCHIVE_PARTS] = { ".system.usekit", ".tasks.usekit" };

uint64_t archive_sections(enum archive_part part)
{
	uint64_t sections = 0;

	for (int id = 0; id < SECTION_COUNT; id++)
		if (section_types[id].confidential == (part == ARCHIVE_TASKS))
			sections |= NEED(id);
	return sections;
}

char *archive_path(const char *folder, int64_t day, enum archive_part part)
{
	struct tm date = { 0 };

	gmtime_r(&(time_t){ (time_t)(day * S_PER_DAY) }, &date);
	return mem_format("%s/%04d-%02d-%02d%s", folder, date.tm_year + 1900, date.tm_mon + 1,
			  date.tm_mday, suffixes[part]);
}

bool archive_parse_name(const char *name, int64_t *day, enum archive_part *part)
{
	struct tm date = { 0 };
	const char *suffix = strptime(name, "%Y-%m-%d", &date);

	if (!suffix)
		return false;
	*part = strcmp(suffix, suffixes[ARCHIVE_TASKS]) == 0 ? ARCHIVE_TASKS : ARCHIVE_SYSTEM;
	*day = timegm(&date) / S_PER_DAY;

	char *proper = archive_path("", *day, *part);
	bool same = strcmp(proper + 1, name) == 0;

	free(proper);
	return same && *day >= 0 && *day <= CLOCK_MAX_NS / NS_PER_DAY;
}

static char *own_folder(void)
{
	const char *state = getenv("XDG_STATE_HOME"), *home = getenv("HOME");

	if (state && state[0] == '/')
		return mem_format("%s/usekit", state);
	if (!home || home[0] != '/') {
		const struct passwd *user = getpwuid(geteuid());

		home = user ? user->pw_dir : NULL;
	}
	return home ? mem_format("%s/.local/state/usekit", home) : NULL;
}

static void note_archive(void *found, const char *name, uint64_t inode)
{
	enum archive_part part;
	int64_t day;

	(void)inode;
	*(bool *)found |= archive_parse_name(name, &day, &part);
}

char *archive_default_folder(bool reading, struct error *error)
{
	const char *chosen = getenv("USEKIT_ARCHIVE");
	bool in_use = false;

	if (chosen && chosen[0])
		return mem_string(chosen);
	if (geteuid() == 0)
		return mem_string(ARCHIVE_SYSTEM_FOLDER);

	char *own = own_folder();

	if (own && reading)
		file_list(AT_FDCWD, own, note_archive, &in_use);
	if (reading && !in_use) {
		free(own);
		return mem_string(ARCHIVE_SYSTEM_FOLDER);
	}
	if (!own) {
		fail(error, "cannot choose an archive: you have no home folder");
		fail_remedy(error, "name one with --archive or USEKIT_ARCHIVE");
	}
	return own;
}
