#include "profile/code.h"

#include <fcntl.h>
#include <gelf.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "profile/compiled.h"

#define MAX_BODY_BYTES (4 << 20)
/* Wherever a binary is mapped, these bits of an address stay. */
#define PAGE_MASK 0xfff

void code_free(struct code *code)
{
	LIST_EACH(binary, &code->binaries)
		binary_close(*binary);
	LIST_EACH(compiled, &code->jits)
		compiled_free(*compiled);
	free(code->bodies.items);
	free(code->binaries.items);
	free(code->jits.items);
	free(code->named.items);
	free(code->machine);
	intern_free(&code->keys);
	intern_free(&code->names);
	symtab_free(&code->kernel);
}

uint32_t code_add_body(struct code *code, const void *key, const struct body *body)
{
	size_t number = intern_add(&code->keys, &key, sizeof(key));

	if (number == code->bodies.count)
		*LIST_ADD(&code->bodies) = *body;
	return (uint32_t)number + 1;
}

static size_t name_number(struct code *code, uint32_t object, const char *name, bool add)
{
	char *key = mem_format("%" PRIu32 " %s", object, name);
	size_t number = add ? intern_string(&code->names, key)
			    : intern_find(&code->names, key, strlen(key));

	free(key);
	return number;
}

static struct binary *binary_of(struct code *code, const struct profile *profile, const char *symfs,
				uint32_t number)
{
	const struct object *object = &profile->objects.items[number];

	while (code->binaries.count <= number)
		*LIST_ADD(&code->binaries) = NULL;
	if (code->binaries.items[number])
		return code->binaries.items[number];

	struct binary *binary = code->binaries.items[number] =
		binary_open(&(struct binary_request){ .path = profile_text(profile, object->path),
						      .id = object->id,
						      .symfs = symfs,
						      .pid = GAP });

	for (size_t i = 0; profile->format == FORMAT_SCRIPT && i < binary->functions.symbols.count;
	     i++) {
		char *name = symbol_demangle(
			symtab_name(&binary->functions, &binary->functions.symbols.items[i]));

		if (name_number(code, number, name, true) == code->named.count)
			*LIST_ADD(&code->named) = &binary->functions.symbols.items[i];
		free(name);
	}
	return binary;
}

/* pprof has the mapping of an address, and perf script its function and offset. */
static uint32_t find_body(struct code *code, struct profile *profile, const char *symfs,
			  const struct profile_frame *frame, uint64_t *offset)
{
	const struct function *function = &profile->functions.items[frame->function];
	const struct symbol *symbol = NULL;

	if (!function->object || profile->objects.items[function->object].kind != OBJECT_NATIVE)
		return 0;

	struct binary *binary = binary_of(code, profile, symfs, function->object);
	size_t named =
		name_number(code, function->object, profile_text(profile, function->name), false);

	if (frame->mapping) {
		const struct mapping *mapping = &profile->mappings.items[frame->mapping - 1];
		uint64_t address =
			binary_address(binary, frame->address - mapping->start + mapping->offset);

		symbol = binary_function_at(binary, address);
		*offset = symbol ? address - symbol->start : 0;
	} else if (named != INTERN_NONE &&
		   !((code->named.items[named]->start + *offset - frame->address) & PAGE_MASK)) {
		symbol = code->named.items[named];
	}
	if (!symbol || *offset >= symtab_extent(&binary->functions, symbol))
		return 0;

	char *name = binary_function_name(binary, symbol);
	struct body body = { .function = profile_function(profile, function->object, name),
			     .start = symbol->start,
			     .bytes = symtab_extent(&binary->functions, symbol),
			     .binary = binary };

	free(name);
	return code_add_body(code, symbol, &body);
}

static const struct body *body_of_script(struct code *code, const struct profile_frame *frame)
{
	size_t number = intern_add(&code->keys, &frame->function, sizeof(frame->function));

	if (number == code->bodies.count)
		*LIST_ADD(&code->bodies) =
			(struct body){ .function = frame->function, .script = frame->file };
	return &code->bodies.items[number];
}

const struct body *code_locate(struct code *code, struct profile *profile, const char *symfs,
			       const struct profile_frame *frame, uint64_t *offset)
{
	*offset = frame->offset;
	if (profile->functions.items[frame->function].role == ROLE_PYTHON && frame->file) {
		*offset = frame->line;
		return body_of_script(code, frame);
	}

	uint32_t number = profile->format == FORMAT_PERF_DATA
				  ? frame->body
				  : find_body(code, profile, symfs, frame, offset);

	return number ? &code->bodies.items[number - 1] : NULL;
}

/* The kernel patches its code as it runs, so only its memory has what ran. */
static bool read_kernel(uint64_t address, uint64_t bytes, struct buf *out)
{
	int fd = file_open(AT_FDCWD, "/proc/kcore");
	Elf *elf = fd >= 0 && elf_version(EV_CURRENT) ? elf_begin(fd, ELF_C_READ, NULL) : NULL;
	GElf_Phdr segment;
	bool done = false;

	for (int i = 0; elf && !done && gelf_getphdr(elf, i, &segment); i++)
		done = segment.p_type == PT_LOAD && address - segment.p_vaddr < segment.p_filesz &&
		       pread(fd, buf_reserve(out, bytes), bytes,
			     (off_t)(address - segment.p_vaddr + segment.p_offset)) ==
			       (ssize_t)bytes;
	out->length += done ? bytes : 0;
	elf_end(elf);
	file_close(&fd);
	return done;
}

bool code_fetch(const struct code *code, const struct profile *profile, const struct body *body,
		struct buf *out, struct error *error)
{
	const char *name = profile_function_name(profile, body->function);

	if (body->bytes > MAX_BODY_BYTES)
		return fail(error, "cannot annotate %s: it has more than 4 MiB of code", name);
	if (body->binary) {
		struct cursor bytes = binary_bytes(body->binary, body->start, body->bytes);

		buf_add(out, bytes.at, cursor_left(&bytes));
		return cursor_left(&bytes) ||
		       fail(error, "cannot annotate %s: its file holds no code for it", name);
	}
	if (body->jit) {
		if (jit_put_instructions(body->jit, body->compiled, out))
			return true;
		fail(error, "cannot annotate %s: a perf map has its name, but not its code", name);
		return fail_remedy(error, "record a jitdump: start node with --perf-prof");
	}
	if (code->kernel_is_ours && read_kernel(body->start, body->bytes, out))
		return true;
	return fail(
		error, "cannot annotate %s: %s", name,
		!code->kernel_is_ours ? "it is in a kernel that is not running here"
		: access("/proc/kcore", F_OK) != 0
			? "it is in the kernel, which has no /proc/kcore to read it from"
			: "it is in the kernel, and reading /proc/kcore takes root, without lockdown");
}

const char *code_machine(const struct code *code, const struct body *body)
{
	GElf_Ehdr header;

	if (!body->binary || !gelf_getehdr(body->binary->code, &header))
		return code->machine ? code->machine : "an unknown machine";
	return header.e_machine == EM_X86_64	? "x86_64"
	       : header.e_machine == EM_AARCH64 ? "aarch64"
	       : header.e_machine == EM_386	? "i686"
						: "another machine";
}

struct source_place code_place(const struct body *body, uint64_t offset)
{
	struct source_place place = { 0 };

	if (body->binary)
		binary_places(body->binary, body->start + offset, &place, 1);
	else if (body->jit)
		place.line = (int)(jit_line_at(body->jit, body->compiled, body->start + offset,
					       &place.file) &
				   INT32_MAX);
	return place.line > 0 ? place : (struct source_place){ 0 };
}

/* What was there when the caller was compiled; or else what came first. */
static const struct jit_code *compiled_target(const struct body *body, uint64_t address)
{
	const struct jit_code *found = NULL;

	LIST_EACH(other, &body->jit->codes)
		if (address - other->start < other->bytes &&
		    (!found || other->time_ns <= body->compiled->time_ns))
			found = other;
	return found;
}

/* The runtime's own functions. It moves the address into that binary. */
static const struct symtab *mapped_target(const struct code *code, const struct profile *profile,
					  const struct body *body, uint64_t *address)
{
	size_t number = ranges_find(&((const struct compiled *)body->jit)->mappings, *address);
	const struct mapping *mapping =
		number == RANGES_NONE ? NULL : &profile->mappings.items[number];
	const struct binary *binary = mapping && mapping->object < code->binaries.count
					      ? code->binaries.items[mapping->object]
					      : NULL;

	if (!binary)
		return NULL;
	*address = binary_address(binary, *address - mapping->start + mapping->offset);
	return &binary->functions;
}

void code_put_name(const struct code *code, const struct profile *profile, const struct body *body,
		   uint64_t address, struct buf *out)
{
	const struct jit_code *compiled = body->jit ? compiled_target(body, address) : NULL;
	const struct symtab *table = body->binary ? &body->binary->functions
				     : !body->jit ? &code->kernel
				     : compiled	  ? NULL
						  : mapped_target(code, profile, body, &address);
	const struct symbol *symbol = table ? symtab_find(table, address) : NULL;

	if (!compiled && !symbol)
		return;

	char *name = symbol_demangle(symbol ? symtab_name(table, symbol)
					    : body->jit->names.data + compiled->name);
	uint64_t offset = address - (symbol ? symbol->start : compiled->start);

	buf_puts(out, name);
	if (offset)
		buf_printf(out, "+0x%" PRIx64, offset);
	free(name);
}
