/* A range of history as a page with a script: incidents, charts that zoom, and tables and a flame
 * graph that follow the zoom. Its size has a bound, however long the range. */
#pragma once

#include "walk.h"
#include "web/pack.h"

struct page_options {
	const char *title; /* NULL for the host's name */
	bool redact;
};

/* Appends it to `out`. It fails only if the machine's own figures cannot be had. */
bool page_put(struct buf *out, struct walk *walk, const struct page_options *options,
	      struct error *error);

/* assets.c: the files of web/, as strings. */
ASSET page_script[], page_style[], page_markup[];
