#include "symbol/function.h"

#include <errno.h>
#include <gelf.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/parse.h"
#include "symbol/elf_table.h"

struct search {
	Elf *elf;
	const char *name;
	offset_list *offsets;
	struct nearest nearest;
	bool has_symtab, indirect;
};

static void add_address(struct search *search, uint64_t address)
{
	GElf_Phdr segment;

	for (int i = 0; gelf_getphdr(search->elf, i, &segment); i++) {
		if (segment.p_type != PT_LOAD || address - segment.p_vaddr >= segment.p_filesz)
			continue;

		uint64_t offset = address - segment.p_vaddr + segment.p_offset;

		LIST_EACH(known, search->offsets)
			if (*known == offset)
				return;
		*LIST_ADD(search->offsets) = offset;
	}
}

static void search_table(struct search *search, Elf_Scn *section)
{
	struct elf_table table = elf_table_of(search->elf, section);
	size_t length = strlen(search->name);
	GElf_Sym symbol;

	for (const char *name; (name = elf_table_next(&table, &symbol));) {
		int type = GELF_ST_TYPE(symbol.st_info);

		if (type != STT_FUNC && type != STT_GNU_IFUNC)
			continue;
		if (strncmp(name, search->name, length) != 0 ||
		    (name[length] && name[length] != '@'))
			nearest_offer(&search->nearest, name);
		else if (type == STT_GNU_IFUNC)
			search->indirect = true;
		else
			add_address(search, symbol.st_value);
	}
}

static bool search_file(struct search *search, const char *path, struct error *error)
{
	GElf_Shdr header;

	if (!search->elf || elf_kind(search->elf) != ELF_K_ELF)
		return fail(error, "cannot read %s: it is not an ELF file", path);
	for (Elf_Scn *section = NULL; (section = elf_nextscn(search->elf, section));) {
		if (!gelf_getshdr(section, &header))
			continue;
		search->has_symtab |= header.sh_type == SHT_SYMTAB;
		if (header.sh_type == SHT_SYMTAB || header.sh_type == SHT_DYNSYM)
			search_table(search, section);
	}
	if (search->indirect)
		return fail(error,
			    "cannot find %s in %s: its code is chosen at run time (an ifunc)",
			    search->name, path);
	if (search->offsets->count)
		return true;
	fail(error, "cannot find %s in %s: %s", search->name, path,
	     search->has_symtab ? "it defines no such function"
				: "it is stripped, and exports no such function");
	return search->nearest.best[0]
		       ? fail_remedy(error, "did you mean %s?", search->nearest.best)
		       : false;
}

bool function_offsets(const char *path, const char *name, offset_list *offsets, struct error *error)
{
	struct search search = {
		.elf = NULL, .name = name, .offsets = offsets, .nearest = { .word = name }
	};
	struct stat about;
	int fd = file_open(AT_FDCWD, path);

	if (fd < 0)
		return fail_errno(error, errno, "cannot read %s", path);
	elf_version(EV_CURRENT);
	if (fstat(fd, &about) == 0 && S_ISREG(about.st_mode))
		search.elf = elf_begin(fd, ELF_C_READ, NULL);

	bool found = search_file(&search, path, error);

	elf_end(search.elf);
	file_close(&fd);
	return found;
}
