/* The functions of an ELF file: its symbols, those of its MiniDebugInfo, and the stubs of its
 * procedure linkage table. Also its variables. */
#include <gelf.h>
#include <lzma.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "base/strings.h"
#include "symbol/binary.h"
#include "symbol/elf_table.h"

/* Only the pages that are filled take memory. */
#define MAX_MINI_DEBUG_BYTES (256 << 20)

/* By name if that is not NULL, else by type. */
static Elf_Scn *find_section(Elf *elf, const char *name, GElf_Word type, GElf_Shdr *header)
{
	size_t names;

	if (!elf || elf_getshdrstrndx(elf, &names) != 0)
		return NULL;
	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
		const char *own = gelf_getshdr(section, header)
					  ? elf_strptr(elf, names, header->sh_name)
					  : NULL;

		if (own && (name ? strcmp(own, name) == 0 : header->sh_type == type))
			return section;
	}
	return NULL;
}

bool binary_has_section(const struct binary *binary, const char *name)
{
	GElf_Shdr header;

	return find_section(binary->debug, name, 0, &header) ||
	       find_section(binary->code, name, 0, &header);
}

struct cursor binary_section(const struct binary *binary, const char *name, uint64_t *address)
{
	GElf_Shdr header;

	if (!find_section(binary->code, name, 0, &header) || header.sh_type == SHT_NOBITS)
		return cursor_over("", 0);

	struct cursor file = binary_file(binary);

	*address = header.sh_addr;
	cursor_take(&file, header.sh_offset);
	return cursor_take(&file, header.sh_size);
}

static struct elf_table table_of(Elf *elf, GElf_Word type)
{
	GElf_Shdr header;

	return elf_table_of(elf, find_section(elf, NULL, type, &header));
}

void binary_find_exports(const struct binary *binary, const char *prefix, struct export *exports,
			 size_t count)
{
	struct elf_table table = table_of(binary->code, SHT_DYNSYM);
	GElf_Sym symbol;

	for (const char *name; (name = elf_table_next(&table, &symbol));) {
		if (!string_starts_with(name + (name[0] == '_'), prefix))
			continue;
		for (size_t j = 0; j < count; j++) {
			if (strcmp(name, exports[j].name) == 0) {
				exports[j].address = symbol.st_value;
				exports[j].bytes = symbol.st_size;
			}
		}
	}
}

/* Code in assembly language often has bare labels. Those with a dollar only mark its kind. */
static bool is_code(Elf *elf, const GElf_Sym *symbol, const char *name)
{
	int type = GELF_ST_TYPE(symbol->st_info);
	GElf_Shdr header;

	if (symbol->st_shndx >= SHN_LORESERVE)
		return false;
	return type == STT_FUNC || type == STT_GNU_IFUNC ||
	       (type == STT_NOTYPE && name[0] != '$' &&
		gelf_getshdr(elf_getscn(elf, symbol->st_shndx), &header) &&
		header.sh_flags & SHF_EXECINSTR);
}

static bool read_table(struct symtab *functions, Elf *elf, GElf_Word type, bool thumb)
{
	struct elf_table table = table_of(elf, type);
	GElf_Sym symbol;

	for (const char *name; (name = elf_table_next(&table, &symbol));) {
		int binding = GELF_ST_BIND(symbol.st_info);

		if (is_code(elf, &symbol, name))
			symtab_add(functions, symbol.st_value & ~(uint64_t)thumb, symbol.st_size,
				   binding == STB_WEAK	  ? SYMBOL_WEAK
				   : binding == STB_LOCAL ? SYMBOL_LOCAL
							  : SYMBOL_GLOBAL,
				   name, strlen(name));
	}
	return table.data;
}

/* Fedora and its kin keep the symbols that are not exported in a small ELF file, packed with xz. */
static void read_mini_debug_info(struct binary *binary, bool thumb)
{
	uint64_t address, memory = MAX_MINI_DEBUG_BYTES;
	struct cursor packed = binary_section(binary, ".gnu_debugdata", &address);
	size_t read = 0, length = 0;
	void *image = cursor_left(&packed)
			      ? mmap(NULL, MAX_MINI_DEBUG_BYTES, PROT_READ | PROT_WRITE,
				     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0)
			      : MAP_FAILED;

	if (image == MAP_FAILED)
		return;
	if (lzma_stream_buffer_decode(&memory, 0, NULL, packed.at, &read, cursor_left(&packed),
				      image, &length, MAX_MINI_DEBUG_BYTES) == LZMA_OK) {
		Elf *elf = elf_memory(image, length);

		binary->has_symtab = read_table(&binary->functions, elf, SHT_SYMTAB, thumb);
		elf_end(elf);
	}
	munmap(image, MAX_MINI_DEBUG_BYTES);
}

/* Entries follow the order of their relocations, after a first one that calls the linker. */
static void read_stubs(struct symtab *functions, Elf *elf, int machine)
{
	enum {
		STUB_BYTES = 16
	};
	GElf_Shdr stubs, relocations, symbols, slots;
	Elf_Scn *table = find_section(elf, NULL, SHT_DYNSYM, &symbols),
		*list = find_section(elf, ".rela.plt", 0, &relocations);
	bool apart = find_section(elf, ".plt.sec", 0, &stubs);
	bool has_slots = find_section(elf, ".got.plt", 0, &slots);
	GElf_Rela relocation;
	GElf_Sym symbol;

	if ((machine != EM_X86_64 && machine != EM_AARCH64) || !table || !list ||
	    (!apart && !find_section(elf, ".plt", 0, &stubs)))
		return;

	uint64_t first = apart ? 0 : machine == EM_X86_64 ? 16 : 32;

	for (int i = 0; gelf_getrela(elf_getdata(list, NULL), i, &relocation); i++) {
		uint64_t slot = (uint64_t)i;

		/* Relocations for indirect functions may be out of that order, but their slots are
		 * not. */
		if (has_slots && relocation.r_offset - slots.sh_addr < slots.sh_size)
			slot = (relocation.r_offset - slots.sh_addr) / 8 - 3;
		if (slot >= stubs.sh_size / STUB_BYTES ||
		    !gelf_getsym(elf_getdata(table, NULL), (int)GELF_R_SYM(relocation.r_info),
				 &symbol))
			continue;

		const char *target = elf_strptr(elf, symbols.sh_link, symbol.st_name);
		char *name = mem_format("%s@plt", target ? target : "");

		symtab_add(functions, stubs.sh_addr + first + slot * STUB_BYTES, STUB_BYTES,
			   SYMBOL_GLOBAL, name, strlen(name));
		free(name);
	}
}

void binary_read_functions(struct binary *binary)
{
	GElf_Ehdr header;
	int machine = gelf_getehdr(binary->code, &header) ? header.e_machine : EM_NONE;
	bool thumb = machine == EM_ARM;

	binary->has_symtab = read_table(&binary->functions, binary->debug, SHT_SYMTAB, thumb) ||
			     read_table(&binary->functions, binary->code, SHT_SYMTAB, thumb);
	if (!binary->has_symtab) {
		read_table(&binary->functions, binary->code, SHT_DYNSYM, thumb);
		read_mini_debug_info(binary, thumb);
		go_add_functions(binary);
	}
	read_stubs(&binary->functions, binary->code, machine);
	symtab_finish(&binary->functions);
}

static bool read_variables(struct symtab *variables, Elf *elf, GElf_Word type)
{
	struct elf_table table = table_of(elf, type);
	GElf_Sym symbol;

	for (const char *name; (name = elf_table_next(&table, &symbol));) {
		if (GELF_ST_TYPE(symbol.st_info) == STT_OBJECT && symbol.st_size)
			symtab_add(variables, symbol.st_value, symbol.st_size, SYMBOL_GLOBAL, name,
				   strlen(name));
	}
	return table.data;
}

void binary_read_variables(const struct binary *binary, struct symtab *variables)
{
	if (!read_variables(variables, binary->debug, SHT_SYMTAB) &&
	    !read_variables(variables, binary->code, SHT_SYMTAB))
		read_variables(variables, binary->code, SHT_DYNSYM);
	symtab_finish(variables);
}
