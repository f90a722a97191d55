/* Libraries that few runs need are loaded by those that do, since each costs a tenth of a short
 * run. Their functions are then members of a struct, named without the library's prefix. */
#pragma once

#include <dlfcn.h>

/* Declares such a member. */
#define LIBRARY_FUNCTION(prefix, name)                                                             \
	__typeof__(prefix##name) *name /* NOLINT(bugprone-macro-parentheses) */
/* Sets it, from what dlopen gave. False if the library lacks it. */
#define LIBRARY_FIND(functions, library, prefix, name)                                             \
	((functions)->name = dlsym(library, #prefix #name))
