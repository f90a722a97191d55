/* Libraries that few runs need are loaded by those that do, since each costs a tenth of a short
 * run. Their functions are then members of a struct, named without the library's prefix. */
#pragma once

#include <dlfcn.h>

/* Declares such a member. */
#define LIBRARY_FUNCTION(prefix, name)                                                             \
	__typeof__(prefix##name) *name /* NOLINT(bugprone-macro-parentheses) */

/* LIBRARY_OPEN gives a library or NULL, and it is never closed. LIBRARY_FIND sets a member, and is
 * false if the library lacks it. A static build has all that it can use linked in. */
#ifdef USEKIT_STATIC
#define LIBRARY_OPEN(soname) ((void *)1)
#define LIBRARY_FIND(functions, library, prefix, name) ((functions)->name = prefix##name, true)
#else
#define LIBRARY_OPEN(soname) dlopen(soname, RTLD_NOW | RTLD_NODELETE)
#define LIBRARY_FIND(functions, library, prefix, name)                                             \
	((functions)->name = dlsym(library, #prefix #name))
#endif
