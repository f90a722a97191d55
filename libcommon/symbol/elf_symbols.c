/* The functions of an ELF file: its symbols, and the stubs of its procedure linkage table. */
#include <gelf.h>
#include <stdlib.h>

#include "symbol/binary.h"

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

/* Code in assembly language often has bare labels. Those with a dollar only mark its kind. */
static bool is_code(Elf *elf, const GElf_Sym *symbol, const char *name)
{
	int type = GELF_ST_TYPE(symbol->st_info);
	GElf_Shdr header;

	if (symbol->st_shndx == SHN_UNDEF || symbol->st_shndx >= SHN_LORESERVE)
		return false;
	return type == STT_FUNC || type == STT_GNU_IFUNC ||
	       (type == STT_NOTYPE && name[0] != '$' &&
		gelf_getshdr(elf_getscn(elf, symbol->st_shndx), &header) &&
		header.sh_flags & SHF_EXECINSTR);
}

static bool read_table(struct symtab *functions, Elf *elf, GElf_Word type, bool thumb)
{
	GElf_Shdr header;
	GElf_Sym symbol;
	Elf_Scn *section = find_section(elf, NULL, type, &header);
	Elf_Data *data = section ? elf_getdata(section, NULL) : NULL;

	for (int i = 0; data && gelf_getsym(data, i, &symbol); i++) {
		const char *name = elf_strptr(elf, header.sh_link, symbol.st_name);
		int binding = GELF_ST_BIND(symbol.st_info);

		if (name && is_code(elf, &symbol, name))
			symtab_add(functions, symbol.st_value & ~(uint64_t)thumb, symbol.st_size,
				   binding == STB_WEAK	  ? SYMBOL_WEAK
				   : binding == STB_LOCAL ? SYMBOL_LOCAL
							  : SYMBOL_GLOBAL,
				   name, strlen(name));
	}
	return data;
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
	if (!binary->has_symtab)
		read_table(&binary->functions, binary->code, SHT_DYNSYM, thumb);
	read_stubs(&binary->functions, binary->code, machine);
	symtab_finish(&binary->functions);
}
