/* The text of source files, each read once. */
#include <stdlib.h>
#include <sys/stat.h>

#include "base/file.h"
#include "pannotate.h"

#define MAX_FILE_BYTES (64 << 20)
/* Minified code is all one line. */
#define MAX_SHOWN_BYTES 200
#define TAB_CELLS 4

/* Under --source-dir, ever shorter ends of the path are tried. */
static int open_source(const struct pannotate *self, const char *path)
{
	const char *root = self->options.symfs ? self->options.symfs : "";
	int fd = -1;

	for (const char *rest = path; self->source_folder && fd < 0 && rest;
	     rest = strchr(rest + 1, '/')) {
		char *moved = mem_format("%s/%s", self->source_folder, rest);

		fd = file_open_plain(moved);
		free(moved);
	}

	char *rooted = mem_format("%s%s", root, path);

	fd = fd < 0 ? file_open_plain(rooted) : fd;
	free(rooted);
	return fd < 0 && root[0] ? file_open_plain(path) : fd;
}

static char *tidy(const char *line)
{
	struct buf text = { 0 };

	for (; *line && (text.length < MAX_SHOWN_BYTES ||
			 (text.length < MAX_SHOWN_BYTES + 4 && (*line & 0xc0) == 0x80));
	     line++)
		buf_repeat(&text, (char)(*line == '\t' ? ' ' : *line),
			   *line == '\t' ? TAB_CELLS - (long)text.length % TAB_CELLS : 1);
	buf_puts(&text, *line ? "..." : "");
	return buf_string(&text);
}

static void read_source(const struct pannotate *self, const char *path, struct source_file *file)
{
	struct input input = input_from(open_source(self, path), path);
	struct stat own, recording;

	bool missing = input.fd < 0 || input.size > MAX_FILE_BYTES;

	if (!missing && fstat(input.fd, &own) == 0 && stat(self->options.path, &recording) == 0 &&
	    own.st_mtime > recording.st_mtime)
		notice("%s is newer than the recording, so its lines may have moved", path);
	for (const char *line; !missing && (line = input_line(&input, MAX_FILE_BYTES));)
		*LIST_ADD(&file->lines) = tidy(line);
	input_close(&input);
}

const char *source_line(struct pannotate *self, const struct source_place *place)
{
	const char *name = place->file;

	if (!name)
		return NULL;
	scan_prefix(&name, "file://");

	char *path = name[0] == '/' || !place->folder ? mem_string(name)
						      : mem_format("%s/%s", place->folder, name);
	size_t number = intern_string(&self->paths, path);

	if (number == self->files.count)
		read_source(self, path, LIST_ADD(&self->files));
	free(path);

	const string_list *lines = &self->files.items[number].lines;

	return place->line > 0 && (size_t)place->line <= lines->count
		       ? lines->items[place->line - 1]
		       : NULL;
}

void sources_free(struct pannotate *self)
{
	LIST_EACH(file, &self->files)
		string_list_free(&file->lines);
	free(self->files.items);
	intern_free(&self->paths);
}
