/* Reading a file that gzip, xz, bzip2 or zstd compressed. */
#pragma once

#include <stdio.h>

#include "base/error.h"

/* Takes over `fd`; `path` is for messages. The stream cannot seek, and damage is an error in
 * reading it. A file that is not compressed comes as it is. NULL on failure. */
FILE *unpack_open(int fd, const char *path, struct error *error);
