#include "wait/variables.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/scan.h"
#include "proc/mappings.h"
#include "symbol/binary.h"

#define MAX_FILES 64

/* Of a program or library, all that is kept. */
struct data_file {
	char *path;
	int64_t inode;
	uint64_t first_address; /* that of the start of the file */
	struct symtab symbols;
};

struct mapped_file {
	uint64_t start;
	int64_t inode;
	const char *path; /* it ends with its line */
};

static void forget_files(struct variables *variables)
{
	LIST_EACH(file, &variables->files) {
		free(file->path);
		symtab_free(&file->symbols);
	}
	variables->files.count = 0;
}

void variables_free(struct variables *variables)
{
	forget_files(variables);
	free(variables->files.items);
	buf_free(&variables->maps);
}

/* Variables that start as zero lie in a mapping without a file, right after those of theirs. */
static bool find_file(const char *maps, uint64_t address, struct mapped_file *file)
{
	struct maps_line line;
	uint64_t file_end = 0;

	for (const char *p = maps; mappings_scan_line(p, &line) && line.start <= address;
	     p = scan_next_line(p)) {
		int64_t inode = (int64_t)line.inode;

		if (inode && !line.offset && (inode != file->inode || line.start != file_end))
			*file = (struct mapped_file){ .start = line.start,
						      .inode = inode,
						      .path = line.path };
		if (address < line.end)
			return file->path &&
			       (inode ? inode == file->inode : line.start == file_end);
		if (inode == file->inode)
			file_end = line.end;
	}
	return false;
}

static const struct data_file *open_file(struct variables *variables,
					 const struct mapped_file *mapped)
{
	char *path = mem_substring(mapped->path, strcspn(mapped->path, "\n"));

	LIST_EACH(file, &variables->files) {
		if (file->inode == mapped->inode && strcmp(file->path, path) == 0) {
			free(path);
			return file;
		}
	}
	if (variables->files.count == MAX_FILES)
		forget_files(variables);

	struct data_file *file = LIST_ADD(&variables->files);
	struct binary *binary = binary_open(
		&(struct binary_request){ .path = path,
					  .symfs = variables->root[0] ? variables->root : NULL,
					  .pid = variables->pid,
					  .inode = (uint64_t)mapped->inode });

	*file = (struct data_file){ .path = path,
				    .inode = mapped->inode,
				    .first_address = binary_address(binary, 0) };
	binary_read_variables(binary, &file->symbols);
	binary_close(binary);
	return file;
}

static void read_maps(struct variables *variables, int64_t pid)
{
	char *path = mem_format("%s/proc/%" PRId64 "/maps", variables->root, pid);

	variables->pid = pid;
	if (!file_read(AT_FDCWD, path, &variables->maps))
		variables->maps.length = 0;
	free(path);
}

char *variables_name(struct variables *variables, int64_t pid, uint64_t address)
{
	struct mapped_file mapped = { 0 };

	if (pid != variables->pid)
		read_maps(variables, pid);
	if (!find_file(buf_string(&variables->maps), address, &mapped))
		return mem_format("0x%" PRIx64, address);

	const struct data_file *file = open_file(variables, &mapped);
	uint64_t in_file = address - mapped.start + file->first_address;
	const struct symbol *symbol = symtab_find(&file->symbols, in_file);

	if (!symbol)
		return mem_format("0x%" PRIx64, address);

	char *name = symbol_demangle(symtab_name(&file->symbols, symbol));
	char *whole = in_file == symbol->start
			      ? mem_string(name)
			      : mem_format("%s+0x%" PRIx64, name, in_file - symbol->start);

	free(name);
	return whole;
}
