/* A page that is one file, with its style, script and data. The data is a description in JSON and
 * then varints, compressed, in base64; so no name is ever part of the markup. data.js unpacks it.
 */
#pragma once

#include "base/cursor.h"

/* EMBED makes a string of a file that the assembler can find, and ASSET declares such strings. */
#define EMBED(name, file)                                                                          \
	__asm__(".section .rodata\n.global " #name "\n.hidden " #name "\n" #name                   \
		":\n.incbin \"" file "\"\n.byte 0\n.previous")
#define ASSET extern const char __attribute__((visibility("hidden")))

/* All zero is empty. */
struct pack {
	struct buf description; /* the members of one object */
	struct buf numbers;	/* the owner appends them, in the order in which its script reads */
};

/* Each adds a member to the object that is open; or without a name, an item to the array. */
void pack_open(struct pack *pack, const char *name, char bracket);
void pack_close(struct pack *pack, char bracket);
void pack_integer(struct pack *pack, const char *name, int64_t value);
void pack_integers(struct pack *pack, const char *name, const number_list *values);
/* Escaped as text output is. NULL is empty. */
void pack_text(struct pack *pack, const char *name, const char *text);
/* The same with backslashes left alone: for commands, and for what is escaped already. */
void pack_verbatim(struct pack *pack, const char *name, const char *text);
/* A function's name for a narrow box, or nothing if it has no shorter one. */
void pack_brief(struct pack *pack, const char *function);

struct web_page {
	const char *title, *style, *markup, *script;
};

/* Appends the whole page to `out`, and frees the pack. */
void pack_finish(struct pack *pack, const struct web_page *page, struct buf *out);
