#include "symbol/excerpt.h"

#include <gelf.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/param.h>

#include "base/strings.h"

/* Only the pages that an excerpt fills take memory. */
#define MAX_IMAGE_BYTES (UINT64_C(16) << 30)
#define MAX_SCATTERED_BYTES (512 << 20)
#define PAGE_BYTES 4096
#define MAX_FUNCTION_BYTES (1 << 20)

void excerpt_put_symbols(struct buf *out, const struct symtab *table, uint64_t shift)
{
	LIST_EACH(symbol, &table->symbols) {
		if (!symbol->note)
			continue;
		buf_varint(out, symbol->start - shift);
		buf_varint(out, symtab_extent(table, symbol));
		buf_counted_string(out, symtab_name(table, symbol));
	}
}

bool excerpt_take_symbols(struct symtab *table, struct cursor excerpt)
{
	size_t before = table->symbols.count;

	while (cursor_left(&excerpt)) {
		uint64_t start = cursor_varint(&excerpt), size = cursor_varint(&excerpt);
		struct cursor name = cursor_counted(&excerpt);

		symtab_add(table, start, size, SYMBOL_GLOBAL, (const char *)name.at,
			   cursor_left(&name));
	}
	if (table->symbols.count == before)
		return false;
	symtab_finish(table);
	return true;
}

static void put_piece(struct buf *out, struct cursor file, uint64_t offset, uint64_t length)
{
	cursor_take(&file, offset);
	file = cursor_take(&file, length);
	if (!cursor_left(&file))
		return;
	buf_varint(out, offset);
	buf_counted(out, file.at, cursor_left(&file));
}

static void put_structure(struct buf *out, Elf *elf, struct cursor file, bool frames)
{
	GElf_Ehdr header;
	GElf_Phdr segment;
	GElf_Shdr about;

	if (!gelf_getehdr(elf, &header))
		return;
	put_piece(out, file, 0, header.e_ehsize);
	put_piece(out, file, header.e_phoff, (uint64_t)header.e_phnum * header.e_phentsize);
	put_piece(out, file, header.e_shoff, (uint64_t)header.e_shnum * header.e_shentsize);
	for (int i = 0; gelf_getphdr(elf, i, &segment); i++)
		if (segment.p_type == PT_NOTE)
			put_piece(out, file, segment.p_offset, segment.p_filesz);
	for (Elf_Scn *section = NULL;
	     (section = elf_nextscn(elf, section)) && gelf_getshdr(section, &about);) {
		const char *name = elf_strptr(elf, header.e_shstrndx, about.sh_name);

		if (elf_ndxscn(section) == header.e_shstrndx || about.sh_type == SHT_NOTE ||
		    (frames && name && string_starts_with(name, ".eh_frame")))
			put_piece(out, file, about.sh_offset, about.sh_size);
	}
}

static void put_nameless(struct buf *out, const struct binary *binary)
{
	LIST_EACH(symbol, &binary->nameless.symbols) {
		if (!symbol->note)
			continue;

		char *name = binary_function_name(binary, symbol);

		buf_varint(out, symbol->start);
		buf_varint(out, symbol->size);
		buf_counted_string(out, name);
		free(name);
	}
}

static void put_code(struct buf *out, const struct binary *binary, const struct symtab *table,
		     struct cursor file)
{
	LIST_EACH(symbol, &table->symbols) {
		if (!symbol->note)
			continue;

		struct cursor code =
			binary_bytes(binary, symbol->start,
				     MIN(symtab_extent(table, symbol), MAX_FUNCTION_BYTES));

		if (cursor_left(&code))
			put_piece(out, file, (uint64_t)(code.at - file.at), cursor_left(&code));
	}
}

/* The file is kept with holes, so that libelf and libdw read it as they would the whole. */
void excerpt_put_binary(struct buf *out, const struct binary *binary, bool frames)
{
	struct buf symbols = { 0 };
	struct cursor file = binary_file(binary);

	excerpt_put_symbols(&symbols, &binary->functions, 0);
	put_nameless(&symbols, binary);
	buf_counted(out, symbols.data, symbols.length);
	buf_free(&symbols);
	buf_varint(out, cursor_left(&file));
	put_structure(out, binary->code, file, frames);
	put_code(out, binary, &binary->functions, file);
	put_code(out, binary, &binary->nameless, file);
}

bool excerpt_is_of(const struct binary *binary, struct cursor excerpt)
{
	struct cursor file = binary_file(binary);

	cursor_counted(&excerpt);

	bool same = cursor_varint(&excerpt) == cursor_left(&file);

	while (same && cursor_left(&excerpt)) {
		struct cursor rest = file;

		cursor_take(&rest, cursor_varint(&excerpt));

		struct cursor piece = cursor_counted(&excerpt);

		same = cursor_left(&piece) <= cursor_left(&rest) &&
		       memcmp(piece.at, rest.at, cursor_left(&piece)) == 0;
	}
	return same;
}

static Elf *take_image(struct binary *binary, struct cursor excerpt)
{
	uint64_t size = cursor_varint(&excerpt), touched = 0;
	char *image = size && size <= MAX_IMAGE_BYTES && size == (size_t)size
			      ? mmap(NULL, size, PROT_READ | PROT_WRITE,
				     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0)
			      : MAP_FAILED;

	if (image == MAP_FAILED)
		return NULL;
	binary->image = image;
	binary->image_bytes = size;
	madvise(image, size, MADV_NOHUGEPAGE);
	while (cursor_left(&excerpt) && touched < MAX_SCATTERED_BYTES) {
		uint64_t offset = cursor_varint(&excerpt);
		struct cursor piece = cursor_counted(&excerpt);

		if (offset <= size && cursor_left(&piece) <= size - offset)
			memcpy(image + offset, piece.at, cursor_left(&piece));
		touched += cursor_left(&piece) + PAGE_BYTES;
	}
	return elf_memory(image, size);
}

bool excerpt_take_binary(struct binary *binary, struct cursor excerpt)
{
	struct cursor symbols = cursor_counted(&excerpt);
	Elf *elf = binary->code ? NULL : take_image(binary, excerpt);

	if (elf && elf_kind(elf) == ELF_K_ELF) {
		binary_adopt(binary, elf);
		binary->dwarf_tried = true;
	} else {
		elf_end(elf);
	}
	if (!binary->code || binary->has_symtab)
		return false;
	return excerpt_take_symbols(&binary->functions, symbols);
}

void excerpt_put_jit(struct buf *out, const struct jit *jit, int64_t offset_ns)
{
	struct buf instructions = { 0 };

	LIST_EACH(code, &jit->codes) {
		if (!code->note)
			continue;
		buf_varint(out,
			   code->time_ns > offset_ns ? (uint64_t)(code->time_ns - offset_ns) : 0);
		buf_varint(out, code->start);
		buf_varint(out, code->bytes);
		buf_counted_string(out, jit->names.data + code->name);
		buf_counted_string(out, jit->names.data + code->file);
		buf_varint(out, code->line_count);
		for (size_t i = 0; i < code->line_count; i++) {
			buf_varint(out, jit->lines.items[code->first_line + i].offset);
			buf_varint(out, jit->lines.items[code->first_line + i].line);
			buf_counted_string(
				out, jit->names.data + jit->lines.items[code->first_line + i].file);
		}
		instructions.length = 0;
		jit_put_instructions(jit, code, &instructions);
		buf_counted(out, instructions.data, instructions.length);
	}
	buf_free(&instructions);
}

static size_t take_string(struct jit *jit, struct cursor *excerpt)
{
	struct cursor string = cursor_counted(excerpt);

	return jit_add_name(jit, string.at, cursor_left(&string));
}

bool excerpt_take_jit(struct jit *jit, struct cursor excerpt)
{
	const unsigned char *start = excerpt.at;

	if (!cursor_left(&excerpt))
		return false;
	jit->store = input_over(excerpt, "");
	while (cursor_left(&excerpt)) {
		struct jit_code code = { .time_ns = (int64_t)(cursor_varint(&excerpt) & INT64_MAX),
					 .first_line = jit->lines.count };

		code.start = cursor_varint(&excerpt);
		code.bytes = cursor_varint(&excerpt);
		code.name = take_string(jit, &excerpt);
		code.file = take_string(jit, &excerpt);
		for (uint64_t count = cursor_varint(&excerpt); count && !excerpt.failed;
		     count--, code.line_count++) {
			struct jit_line line = { .offset = (uint32_t)cursor_varint(&excerpt) };

			line.line = (uint32_t)cursor_varint(&excerpt);
			line.file = take_string(jit, &excerpt);
			*LIST_ADD(&jit->lines) = line;
		}

		struct cursor instructions = cursor_counted(&excerpt);

		code.code_at =
			cursor_left(&instructions) == code.bytes ? instructions.at - start : 0;
		if (!excerpt.failed)
			*LIST_ADD(&jit->codes) = code;
	}
	return true;
}
