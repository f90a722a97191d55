/* The whole terminal, redrawn in place, with single keys as input. It is put back as it was on
 * leaving, on being suspended, and on any signal that can be caught and would end the program. */
#pragma once

#include <poll.h>

#include "base/buf.h"
#include "base/error.h"

enum {
	SCREEN_NOTHING = -1,
	SCREEN_REDRAW = -2, /* it was resized, or we were suspended */
	SCREEN_CLOSED = -3,
	SCREEN_LEFT = -4,
	SCREEN_RIGHT = -5,
};

struct screen {
	int rows, columns;
	int signals; /* a descriptor */
	bool entered;
};

/* Standard input and output have to be the terminal. */
bool screen_enter(struct screen *screen, struct error *error);
void screen_leave(struct screen *screen);
/* Fills in the two descriptors on which input comes. */
void screen_descriptors(const struct screen *screen, struct pollfd fds[2]);
/* The next byte that was typed, or one of the above. It does not wait. */
int screen_input(struct screen *screen);
/* Appends what shows these lines, cut to fit. They may have colours, and no other control codes. */
void screen_put(const struct screen *screen, struct buf *out, const char *lines);
