#include "archive/folder.h"

#include <pwd.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"

char *archive_path(const char *folder, int64_t day, enum archive_part part)
{
	struct tm date = { 0 };

	gmtime_r(&(time_t){ (time_t)(day * S_PER_DAY) }, &date);
	return mem_format("%s/%04d-%02d-%02d.%s.usekit", folder, date.tm_year + 1900,
			  date.tm_mon + 1, date.tm_mday, archive_parts[part].name);
}

static bool is_named(const char *name, int64_t day, enum archive_part part)
{
	char *proper = archive_path("", day, part);
	bool same = strcmp(proper + 1, name) == 0;

	free(proper);
	return same;
}

bool archive_parse_name(const char *name, int64_t *day, enum archive_part *part)
{
	struct tm date = { 0 };

	if (!strptime(name, "%Y-%m-%d", &date))
		return false;
	*day = timegm(&date) / S_PER_DAY;
	for (*part = 0; *part < ARCHIVE_PARTS; ++*part)
		if (is_named(name, *day, *part))
			return *day >= 0 && *day <= CLOCK_MAX_NS / NS_PER_DAY;
	return false;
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
