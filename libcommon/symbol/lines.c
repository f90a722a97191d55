/* Source lines and inlined calls, from DWARF; or the lines alone from Go's own table. */
#include <dwarf.h>
#include <elfutils/libdw.h>
#include <stdlib.h>

#include "symbol/binary.h"

/* clang writes no index of addresses, so the units themselves are asked. */
static void index_units(struct binary *binary)
{
	Dwarf_Addr base, start, end;
	Dwarf_Die unit;

	for (Dwarf_CU *each = NULL;
	     dwarf_get_units(binary->dwarf, each, &each, NULL, NULL, &unit, NULL) == 0;)
		for (ptrdiff_t at = 0;
		     unit.addr && (at = dwarf_ranges(&unit, at, &base, &start, &end)) > 0;)
			if (start && end > start)
				ranges_set(&binary->units, start, end - start,
					   dwarf_dieoffset(&unit));
}

Dwarf *binary_dwarf(struct binary *binary)
{
	if (binary->dwarf_tried)
		return binary->dwarf;
	binary->dwarf_tried = true;
	if (binary->debug)
		binary->dwarf = dwarf_begin_elf(binary->debug, DWARF_C_READ, NULL);
	if (!binary->dwarf && binary->code)
		binary->dwarf = dwarf_begin_elf(binary->code, DWARF_C_READ, NULL);
	if (binary->dwarf)
		index_units(binary);
	return binary->dwarf;
}

static Dwarf_Word number_of(Dwarf_Die *entry, unsigned name)
{
	Dwarf_Attribute attribute;
	Dwarf_Word value;

	return dwarf_formudata(dwarf_attr(entry, name, &attribute), &value) == 0 ? value : 0;
}

static const char *name_of(Dwarf_Die *entry)
{
	Dwarf_Attribute attribute;
	const char *name =
		dwarf_formstring(dwarf_attr_integrate(entry, DW_AT_linkage_name, &attribute));

	if (!name)
		name = dwarf_formstring(dwarf_attr_integrate(entry, DW_AT_name, &attribute));
	return name ? name : "[inlined]";
}

size_t binary_places(struct binary *binary, uint64_t address, struct source_place *places,
		     size_t room)
{
	size_t offset = binary_dwarf(binary) ? ranges_find(&binary->units, address) : RANGES_NONE,
	       count = 1;
	Dwarf_Die unit, *innermost = NULL, *scopes = NULL;
	Dwarf_Files *files = NULL;

	places[0] = (struct source_place){ 0 };
	if (offset == RANGES_NONE || !dwarf_offdie(binary->dwarf, offset, &unit)) {
		go_place_at(binary, address, places);
		return count;
	}

	Dwarf_Line *line = dwarf_getsrc_die(&unit, address);

	if (line && dwarf_lineno(line, &places[0].line) == 0)
		places[0].file = dwarf_linesrc(line, NULL, NULL);
	places[0].folder =
		dwarf_formstring(dwarf_attr(&unit, DW_AT_comp_dir, &(Dwarf_Attribute){ 0 }));

	/* The first search goes on into the inlined function's own source; the second into its
	 * callers. */
	int depth = room > 1 && dwarf_getscopes(&unit, address, &innermost) > 0
			    ? dwarf_getscopes_die(innermost, &scopes)
			    : 0;

	dwarf_getsrcfiles(&unit, &files, NULL);
	for (int i = 0; i < depth && count < room && dwarf_tag(&scopes[i]) != DW_TAG_subprogram;
	     i++) {
		if (dwarf_tag(&scopes[i]) != DW_TAG_inlined_subroutine)
			continue;
		places[count - 1].inlined = name_of(&scopes[i]);
		places[count++] = (struct source_place){
			.inlined = NULL,
			.file = dwarf_filesrc(files, number_of(&scopes[i], DW_AT_call_file), NULL,
					      NULL),
			.line = (int)(number_of(&scopes[i], DW_AT_call_line) & INT32_MAX)
		};
	}
	free(innermost);
	free(scopes);
	return count;
}
