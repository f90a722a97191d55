#include <unistd.h>

#include "base/unpack.h"

FILE *unpack_open(int fd, const char *path, struct error *error)
{
	close(fd);
	fail(error, "cannot read %s: if it is compressed, this build has no libarchive for that",
	     path);
	fail_remedy(error, "unpack the file");
	return NULL;
}
