/* Errors as values. A function that can fail returns false and fills a struct error; main prints
 * it as `tool: what failed: why`, with the remedy on a second line. */
#pragma once

#include <stdbool.h>

#include "base/notice.h"

struct error {
	bool usage; /* the command line was at fault */
	char message[512];
	char remedy[512]; /* empty if there is none */
};

/* Each of these is false, so that `return fail(...)` reads well. They are macros so that static
 * analysis sees the constant. */
#define fail(error, ...) (error_set(error, false, 0, __VA_ARGS__), error_false())
#define fail_usage(error, ...) (error_set(error, true, 0, __VA_ARGS__), error_false())
/* Appends the meaning of the errno value `code`. */
#define fail_errno(error, code, ...) (error_set(error, false, code, __VA_ARGS__), error_false())
/* Adds the remedy to an error that is already set. */
#define fail_remedy(error, ...) (error_set_remedy(error, __VA_ARGS__), error_false())

static inline bool error_false(void)
{
	return false;
}

void error_set(struct error *error, bool usage, int code, const char *format, ...)
	PRINTF_LIKE(4, 5);
void error_set_remedy(struct error *error, const char *format, ...) PRINTF_LIKE(2, 3);
/* As notices. */
void error_print(const struct error *error);

struct error_words {
	char text[1026];
};

/* The message and the remedy, on one line. */
struct error_words error_words(const struct error *error);
