/* Finding a function in an ELF file by its name. */
#pragma once

#include <stdint.h>

#include "base/error.h"

typedef LIST(uint64_t) offset_list;

/* Appends the offset in the file of each function of that name: static functions and versions of a
 * symbol may share one. It is a failure if there is none. */
bool function_offsets(const char *path, const char *name, offset_list *offsets,
		      struct error *error);
