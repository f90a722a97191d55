/* A walk over the symbols that a table of an ELF file defines. */
#pragma once

#include <gelf.h>

struct elf_table {
	Elf *elf;
	Elf_Data *data; /* NULL if there is no table */
	GElf_Word strings;
	int next;
};

/* `section` may be NULL. */
static inline struct elf_table elf_table_of(Elf *elf, Elf_Scn *section)
{
	GElf_Shdr header;

	if (!section || !gelf_getshdr(section, &header))
		return (struct elf_table){ 0 };
	return (struct elf_table){ .elf = elf,
				   .data = elf_getdata(section, NULL),
				   .strings = header.sh_link };
}

/* Returns its name, or NULL at the end. */
static inline const char *elf_table_next(struct elf_table *table, GElf_Sym *symbol)
{
	while (table->data && gelf_getsym(table->data, table->next++, symbol)) {
		const char *name = elf_strptr(table->elf, table->strings, symbol->st_name);

		if (name && symbol->st_shndx != SHN_UNDEF)
			return name;
	}
	return NULL;
}
