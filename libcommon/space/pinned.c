#include "space/pinned.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/scan.h"
#include "symbol/jit.h"

#define MAX_FILES 1024

int pinned_open_mapped(int64_t pid, uint64_t start, uint64_t end, const char *path)
{
	const char *suffix = strrchr(path, ' ');
	/* The first is exact, and takes privilege. */
	char *ways[] = { mem_format("/proc/%" PRId64 "/map_files/%" PRIx64 "-%" PRIx64, pid, start,
				    end),
			 mem_format("/proc/%" PRId64 "/root%s", pid, path), mem_string(path) };
	int fd = -1;

	for (size_t i = 0; i < ARRAY_LEN(ways); i++) {
		if (fd < 0 && (!i || !suffix || strcmp(suffix, " (deleted)") != 0))
			fd = file_open_plain(ways[i]);
		free(ways[i]);
	}
	return fd;
}

/* Takes over `fd`. */
static bool is_same(const struct pinned_file *file, int fd)
{
	struct stat ours, other;
	bool same = fstat(file->fd, &ours) == 0 && fstat(fd, &other) == 0 &&
		    file_is_same(&ours, &other);

	file_close(&fd);
	return same;
}

bool pinned_offer(struct pinned_files *pinned, int64_t pid, const char *path,
		  const struct build_id *id, int fd)
{
	struct pinned_file file = { .pid = pid,
				    .path = NULL,
				    .id = id ? *id : (struct build_id){ .hex = "" },
				    .fd = fd,
				    .compiled = !id };

	if (fd < 0 || pinned->files.count == MAX_FILES ||
	    ((!(pinned->everything || (pinned->all_binaries && id)) ||
	      pinned->files.count >= MAX_FILES / 2) &&
	     is_same(&file, id ? file_open_plain(path) : jit_open(path, GAP)))) {
		file_close(&fd);
		return false;
	}
	file.path = mem_string(path);
	*LIST_ADD(&pinned->files) = file;
	return true;
}

char *pinned_find(const struct pinned_files *pinned, int64_t pid, const char *path,
		  const struct build_id *id)
{
	for (size_t i = 0; pinned && i < pinned->files.count; i++) {
		const struct pinned_file *file = &pinned->files.items[i];

		if (strcmp(file->path, path) == 0 &&
		    (id && id->hex[0] ? build_id_matches(id, &file->id) : pid == file->pid))
			return mem_format("/proc/self/fd/%d", file->fd);
	}
	return NULL;
}

bool pinned_is_gone(const struct pinned_file *file)
{
	if (file->compiled)
		return true;

	char *inside = mem_format("/proc/%" PRId64 "/root%s", file->pid, file->path);
	int fd = file_open_plain(file->path);
	struct build_id ours = fd < 0 ? (struct build_id){ .hex = "" } : build_id_of_file(fd);
	bool gone = !is_same(file, fd) && !build_id_matches(&file->id, &ours) &&
		    !is_same(file, file_open_plain(inside));

	free(inside);
	return gone;
}

void pinned_free(struct pinned_files *pinned)
{
	LIST_EACH(file, &pinned->files) {
		free(file->path);
		file_close(&file->fd);
	}
	free(pinned->files.items);
}
