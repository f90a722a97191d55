#include "symbol/build_id.h"

#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/file.h"

struct build_id build_id_from(struct cursor bytes)
{
	struct build_id id = { .hex = "" };

	for (size_t at = 0; cursor_left(&bytes) && at + 2 < sizeof(id.hex); at += 2) {
		unsigned byte = cursor_u8(&bytes);

		id.hex[at] = "0123456789abcdef"[byte >> 4];
		id.hex[at + 1] = "0123456789abcdef"[byte & 15];
	}
	return id.hex[strspn(id.hex, "0")] ? id : (struct build_id){ .hex = "" };
}

bool build_id_matches(const struct build_id *recorded, const struct build_id *found)
{
	size_t length = strlen(found->hex);

	return length && strncmp(recorded->hex, found->hex, length) == 0 &&
	       !recorded->hex[length + strspn(recorded->hex + length, "0")];
}

size_t build_id_bytes(const struct build_id *id, unsigned char bytes[BUILD_ID_BYTES])
{
	size_t count = 0;

	for (const char *p = id->hex; p[0] && p[1]; p += 2)
		bytes[count++] = (unsigned char)strtoul((char[]){ p[0], p[1], '\0' }, NULL, 16);
	return count;
}

struct build_id build_id_of_kernel(void)
{
	struct build_id id = { .hex = "" };
	struct buf bytes = { 0 };

	file_read(AT_FDCWD, "/sys/kernel/notes", &bytes);
	for (struct cursor notes = cursor_over(bytes.data, bytes.length); cursor_left(&notes);) {
		uint64_t name_bytes = cursor_u32(&notes), length = cursor_u32(&notes),
			 type = cursor_u32(&notes);
		struct cursor name = cursor_take(&notes, (name_bytes + 3) / 4 * 4),
			      value = cursor_take(&notes, (length + 3) / 4 * 4);

		if (type == NT_GNU_BUILD_ID && cursor_equals(cursor_take(&name, 3), "GNU"))
			id = build_id_from(cursor_take(&value, length));
	}
	buf_free(&bytes);
	return id;
}

char *build_id_cached(const struct build_id *id, const char *file)
{
	const char *cache = getenv("PERF_BUILDID_DIR"), *home = getenv("HOME");

	return mem_format("%s%s/.build-id/%.2s/%s/%s",
			  cache	 ? cache
			  : home ? home
				 : "",
			  cache ? "" : "/.debug", id->hex, id->hex + (id->hex[0] ? 2 : 0), file);
}

struct build_id build_id_of_elf(Elf *elf)
{
	const void *bytes = NULL;
	ssize_t length = dwelf_elf_gnu_build_id(elf, &bytes);

	return build_id_from(cursor_over(bytes, length > 0 ? (size_t)length : 0));
}

struct build_id build_id_of_file(int fd)
{
	elf_version(EV_CURRENT);

	Elf *elf = elf_begin(fd, ELF_C_READ, NULL);
	struct build_id id = build_id_of_elf(elf);

	elf_end(elf);
	return id;
}
