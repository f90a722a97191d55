/* A line that is typed at the foot of a screen. All zero is empty, and not being typed. */
#pragma once

#include "draw/screen.h"

struct prompt {
	struct buf text;
	bool typing;
};

/* Starts the typing, with an empty text. */
void prompt_begin(struct prompt *prompt);
/* Takes a key while it is being typed. Enter ends that, and Escape empties it too. */
void prompt_take(struct prompt *prompt, int key);
/* NULL if it is empty. */
const char *prompt_text(const struct prompt *prompt);
/* Appends the label and the text; and while it is being typed, a cursor and the hint. */
void prompt_put(struct buf *out, const struct prompt *prompt, const char *label, const char *hint);
