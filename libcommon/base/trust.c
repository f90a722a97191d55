#include "base/trust.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/strings.h"

bool trust_owner(const struct stat *about)
{
	return about->st_uid == 0 || about->st_uid == geteuid();
}

static bool is_planted(const char *path, bool any_type)
{
	struct stat about, around;

	if (lstat(path, &about) != 0)
		return false;

	/* A second name for a file of ours may be anyone's doing. */
	bool second_name = S_ISREG(about.st_mode) && about.st_nlink > 1;

	if (!(any_type || S_ISLNK(about.st_mode)) || (trust_owner(&about) && !second_name))
		return false;

	char *folder = string_path_beside(path, ".");
	bool shared = stat(folder, &around) != 0 ||
		      (around.st_mode & S_IWOTH && (around.st_uid != about.st_uid || second_name));

	free(folder);
	return shared;
}

bool trust_path(const char *path, enum trust_scope scope)
{
	char *part = mem_string(path);
	bool planted = false;

	for (size_t length = strlen(part); length && !planted;) {
		while (length && part[length - 1] == '/')
			part[--length] = '\0';
		planted = length && is_planted(part, scope == TRUST_ENTRY);
		scope = TRUST_LINKS;
		while (length && part[length - 1] != '/')
			length--;
		part[length] = '\0';
	}
	free(part);
	return !planted;
}

bool trust_check(const char *path, enum trust_scope scope, const char *verb, struct error *error)
{
	if (trust_path(path, scope))
		return true;
	fail(error,
	     "cannot %s %s: it is, or leads through, what another user may have planted in a shared folder",
	     verb, path);
	return fail_remedy(error, "remove that, or use a folder of your own");
}
