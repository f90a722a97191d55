/* Each file of this folder is named for a library, and is built only where that is missing. It has
 * the functions of the files that need the library. */
#pragma once

#include <stdlib.h>

#include "base/error.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"

static inline bool absent_refuse(const char *what, const char *library, struct error *error)
{
	fail(error, "cannot %s: this build has no %s", what, library);
	return fail_remedy(error, "use a build that has it; make names what each lacks");
}

/* Defines a function that only the result of a refused one could be given to. */
#define NEVER(declaration)                                                                         \
	declaration                                                                                \
	{                                                                                          \
		abort();                                                                           \
	}
