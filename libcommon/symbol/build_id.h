/* The hash by which a linker marks one build of a binary. */
#pragma once

#include <libelf.h>

#include "base/cursor.h"

#define BUILD_ID_BYTES 20

struct build_id {
	char hex[2 * BUILD_ID_BYTES + 1]; /* empty if unknown */
};

struct build_id build_id_from(struct cursor bytes);
/* Old recordings pad a short one with zeros. */
bool build_id_matches(const struct build_id *recorded, const struct build_id *found);
/* Returns how many it filled. */
size_t build_id_bytes(const struct build_id *id, unsigned char bytes[BUILD_ID_BYTES]);
struct build_id build_id_of_elf(Elf *elf);
struct build_id build_id_of_file(int fd);
/* Of the running kernel. */
struct build_id build_id_of_kernel(void);
/* The path of a file of that id in perf's cache, such as "elf" or "kallsyms". The caller frees
 * it. */
char *build_id_cached(const struct build_id *id, const char *file);
