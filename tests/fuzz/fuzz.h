/* What libFuzzer's targets share. */
#pragma once

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/file.h"
#include "base/input.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

static inline struct input fuzz_input(const uint8_t *bytes, size_t length)
{
	int fd = memfd_create("input", MFD_CLOEXEC);

	if (fd < 0 || !file_write(fd, bytes, length) || lseek(fd, 0, SEEK_SET) != 0)
		abort();
	return input_from(fd, "input");
}
