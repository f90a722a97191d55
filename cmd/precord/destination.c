#include "destination.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/output.h"
#include "base/strings.h"
#include "base/trust.h"

static bool open_stream(struct destination *destination, struct error *error)
{
	struct output output;

	if (!output_open(&output, destination->path, OUTPUT_WHOLE, error))
		return false;
	*destination = (struct destination){
		.path = destination->path, .name = output.name, .fd = output.fd, .piped = true
	};
	if (!isatty(output.fd))
		return true;
	fail_usage(error, "cannot write a recording to a terminal");
	return fail_remedy(error,
			   "name a file with -o, or pipe it: precord -o - COMMAND | preport -i -");
}

bool destination_open(struct destination *destination, const char *path, struct error *error)
{
	struct stat link, about;
	bool exists = lstat(path, &link) == 0;

	*destination = (struct destination){ .path = path, .name = path, .fd = -1 };
	if (strcmp(path, "-") == 0 ||
	    (stat(path, &about) == 0 && (S_ISFIFO(about.st_mode) || S_ISCHR(about.st_mode))))
		return open_stream(destination, error);
	if (!trust_check(path, TRUST_LINKS, "write", error))
		return false;
	if (exists && !S_ISREG(link.st_mode))
		return fail(error, "cannot write %s: it is %s", path,
			    S_ISLNK(link.st_mode)   ? "a symbolic link"
			    : S_ISDIR(link.st_mode) ? "a folder"
						    : "no plain file");
	if (!*basename(path))
		return fail_usage(error, "bad output '%s': it names no file", path);

	char *draft = string_path_beside(path, ".precord.XXXXXX");

	destination->fd = mkostemp(draft, O_CLOEXEC);
	if (destination->fd >= 0) {
		destination->draft = draft;
		return true;
	}
	fail_errno(error, errno, "cannot write %s", path);
	free(draft);
	return false;
}

bool destination_commit(struct destination *destination, struct error *error)
{
	if (!destination->draft)
		return true;

	char *old = mem_format("%s.old", destination->path);
	bool ok = (rename(destination->path, old) == 0 || errno == ENOENT ||
		   fail_errno(error, errno, "cannot keep the previous recording as %s", old)) &&
		  (rename(destination->draft, destination->path) == 0 ||
		   fail_errno(error, errno, "cannot write %s", destination->path));

	/* The command is running by now, so its recording is not thrown away. */
	if (!ok)
		fail_remedy(error, "this recording is in %s", destination->draft);
	free(destination->draft);
	destination->draft = NULL;
	free(old);
	return ok;
}

void destination_close(struct destination *destination)
{
	if (destination->draft)
		unlink(destination->draft);
	if (destination->fd > STDERR_FILENO)
		close(destination->fd);
	free(destination->draft);
}
