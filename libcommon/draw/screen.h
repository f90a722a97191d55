/* The whole terminal, redrawn in place through ncurses, with single keys as input. It is put back
 * as it was on leaving, on being suspended, and on any signal that can be caught and would end the
 * program. */
#pragma once

#include <poll.h>

#include "base/buf.h"
#include "base/error.h"

/* What is not a byte of text. */
enum screen_key {
	SCREEN_NOTHING = -1,
	SCREEN_REDRAW = -2, /* it was resized, we were suspended, or the key means nothing */
	SCREEN_CLOSED = -3,
	SCREEN_LEFT = -4,
	SCREEN_RIGHT = -5,
	SCREEN_UP = -6,
	SCREEN_DOWN = -7,
	SCREEN_PAGE_UP = -8,
	SCREEN_PAGE_DOWN = -9,
	SCREEN_HOME = -10,
	SCREEN_END = -11,
	SCREEN_BACK_TAB = -12,
	/* Each of these stands for all the ways in which terminals send it. */
	SCREEN_ENTER = '\n',
	SCREEN_ERASE = '\b',
	SCREEN_ESCAPE = '\033',
};

struct screen {
	int rows, columns;
	/* The latest, which the screen has taken from standard error; NULL after the next key. */
	char *notice;

	/* Its own. */
	bool entered, is_unicode;
	void *window;
	int signals; /* a descriptor */
	struct notice_sink usual_sink;
};

/* Standard input and output have to be the terminal. `screen` starts as all zero. */
bool screen_enter(struct screen *screen, struct error *error);
void screen_leave(struct screen *screen);
/* Fills in the two descriptors on which input comes. */
void screen_descriptors(const struct screen *screen, struct pollfd fds[2]);
/* The next byte that was typed, or one of the above. It does not wait. */
int screen_input(struct screen *screen);

/* Lines may have these, and colours from "\033[31m" to "\033[37m", but no other control codes.
 * None lasts beyond its line, and the last one fills it. */
#define SCREEN_PLAIN "\033[m"
#define SCREEN_BOLD "\033[1m"
#define SCREEN_DIM "\033[2m"
#define SCREEN_REVERSE "\033[7m"

/* Shows these lines of UTF-8, cut to fit. In any other locale, what is not ASCII is a question mark
 * for each of its cells. */
void screen_show(const struct screen *screen, const char *lines);
