/* The build tells the assembler where these files are. */
#include "pflame.h"

#define EMBED(name, file)                                                                          \
	__asm__(".section .rodata\n.global " #name "\n.hidden " #name "\n" #name                   \
		":\n.incbin \"" file "\"\n.byte 0\n.previous")

EMBED(picture_script, "picture.js");
EMBED(page_script, "page.js");
EMBED(page_style, "page.css");
EMBED(page_markup, "page.html");
