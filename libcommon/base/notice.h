/* What the user should know and is no result. The library prints nothing else, and this only
 * through a sink: standard error, unless something such as a full screen has taken its place. */
#pragma once

#include "base/mem.h"

/* One line. It may quote any text: all is escaped. */
void notice(const char *format, ...) PRINTF_LIKE(1, 2);

/* Says how far long work has come, in a line that the next call or notice overwrites. It is shown
 * only while the sink is standard error and that is a terminal. */
void notice_progress(const char *format, ...) PRINTF_LIKE(1, 2);
void notice_progress_clear(void);

struct notice_sink {
	/* `line` is escaped, and has neither the tool's name nor a newline. NULL stands for
	 * standard error. */
	void (*write)(void *context, const char *line);
	void *context;
};

/* Returns the sink that it replaces, to be put back later. */
struct notice_sink notice_set_sink(struct notice_sink sink);
