/* The build tells the assembler where these files are. */
#include "pflame.h"

EMBED(picture_script, "picture.js");
EMBED(page_script, "pflame.js");
EMBED(page_style, "pflame.css");
EMBED(page_markup, "page.html");
