#include "symbol/symtab.h"

/* Its header declares basename in a way that clashes with the C library's. */
#define HAVE_DECL_BASENAME 1
#if __has_include(<libiberty/demangle.h>)
#include <libiberty/demangle.h>
#else
#include <demangle.h>
#endif
#include <stdlib.h>

/* Demangling a longer name can take all the stack, or exponential time. */
#define MAX_MANGLED_BYTES 2048

char *symbol_demangle(const char *name)
{
	size_t length = strcspn(name, "@");

	if (name[0] != '_' || (name[1] != 'Z' && name[1] != 'R') || length > MAX_MANGLED_BYTES)
		return mem_string(name);

	char *bare = mem_substring(name, length), *plain = cplus_demangle(bare, DMGL_AUTO);
	char *whole = plain ? mem_format("%s%s", plain, name + length) : mem_string(name);

	free(bare);
	free(plain);
	return whole;
}
