/* The build tells the assembler where these files are. */
#include "page.h"

EMBED(page_script, "sysplot.js");
EMBED(page_style, "sysplot.css");
EMBED(page_markup, "page.html");
