/* A program or library that a recording names: finding the very file that ran, and its functions.
 * Only plain files are read, and nothing is run. */
#pragma once

#include <libelf.h>

#include "base/intern.h"
#include "symbol/build_id.h"
#include "symbol/ranges.h"
#include "symbol/symtab.h"

struct binary_request {
	const char *path;
	struct build_id id;
	const char *symfs;   /* NULL for this machine's root */
	int64_t pid;	     /* a process that had it, and may live on in another mount namespace */
	uint64_t inode;	     /* 0 if unknown */
	const char *pinned;  /* a path to the very file, or NULL */
	bool same_kernel;    /* so that its vDSO is ours */
	bool unwinding_only; /* no names are read, and no debug file is sought */
	bool wants_lines;
	struct fetcher *fetcher; /* for what this machine lacks; or NULL */
};

enum binary_state {
	BINARY_FOUND,
	BINARY_MISSING,
	BINARY_REBUILT, /* a file is there, with another build id */
};

struct segment {
	uint64_t offset, bytes, address;
};

struct binary {
	enum binary_state state;
	char *name;	   /* of its file */
	Elf *code, *debug; /* either may be NULL */
	struct build_id id;
	bool has_symtab;
	struct symtab functions;
	struct go_table *go; /* NULL unless it was written in Go */
	LIST(struct segment) segments;
	void *image; /* of an excerpt, mapped */
	size_t image_bytes;
	struct buf vdso; /* its bytes, if it is that */

	/* Made when first needed. */
	bool dwarf_tried;
	struct Dwarf *dwarf;
	range_list units;
	struct frames *frames;
	struct symtab nameless;
};

/* Never NULL; see its state. */
struct binary *binary_open(const struct binary_request *request);
void binary_close(struct binary *binary);
/* From an offset in the file to the address that its symbols use. */
uint64_t binary_address(const struct binary *binary, uint64_t offset);

/* The reverse; UINT64_MAX if the file does not hold that address. */
uint64_t binary_offset(const struct binary *binary, uint64_t address);

/* All the bytes of its file. */
struct cursor binary_file(const struct binary *binary);
/* The bytes at an address; fewer or none if it does not have them. */
struct cursor binary_bytes(const struct binary *binary, uint64_t address, uint64_t length);
/* Makes `code` the binary's own. */
void binary_adopt(struct binary *binary, Elf *code);

/* lines.c. The strings last as long as the binary. */
struct source_place {
	const char *inlined; /* the function's name, perhaps mangled; NULL for the outermost */
	const char *file;    /* NULL if unknown */
	int line;
	const char *folder; /* that it was compiled in, for the innermost; or NULL */
};

/* Fills in the innermost place first, and returns how many there are: at least 1. */
size_t binary_places(struct binary *binary, uint64_t address, struct source_place *places,
		     size_t room);
/* NULL if it has none. */
struct Dwarf *binary_dwarf(struct binary *binary);

/* nameless.c: the function at an address, or NULL. One that no symbol covers is called
 * FILE+0xSTART. The name is demangled, and the caller frees it. */
struct symbol *binary_function_at(struct binary *binary, uint64_t address);
char *binary_function_name(const struct binary *binary, const struct symbol *symbol);
/* The same by .eh_frame alone. */
struct symbol *binary_bounds_at(struct binary *binary, uint64_t address);

/* elf_symbols.c */
void binary_read_functions(struct binary *binary);
/* Fills and finishes an empty table. */
void binary_read_variables(const struct binary *binary, struct symtab *variables);
/* In the binary or its debug file. */
bool binary_has_section(const struct binary *binary, const char *name);
/* The bytes of one of the binary's own, and its address; empty if there is none. */
struct cursor binary_section(const struct binary *binary, const char *name, uint64_t *address);

struct export
{
	const char *name;
	uint64_t address, bytes; /* left alone if the binary does not export it */
};

/* All the names start with `prefix`, or with an underscore and that. */
void binary_find_exports(const struct binary *binary, const char *prefix, struct export *exports,
			 size_t count);

/* golang.c: the table that a Go program keeps for its own tracebacks, .gopclntab, which stripping
 * leaves in place: the name, the lines and the size of the frame of each function. Go 1.18 and
 * later. */
struct go_frame {
	int32_t bytes; /* how far the function has moved the stack pointer */
	bool outermost, switches_stack;
};

/* NULL if the binary has none that is understood. free() ends it. */
struct go_table *go_open(const struct binary *binary);

/* Each does nothing, or is false, for a binary without a table or an address that is not Go's. */
void go_add_functions(struct binary *binary);
bool go_frame_at(const struct binary *binary, uint64_t address, struct go_frame *frame);
bool go_place_at(const struct binary *binary, uint64_t address, struct source_place *place);

/* frames.c. It takes NULL too. */
void frames_free(struct frames *frames);
