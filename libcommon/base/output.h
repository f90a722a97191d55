/* A buffered stream of results. Writers append to `buf`; the first write error sticks and is
 * reported once, at the end. */
#pragma once

#include "base/buf.h"
#include "base/error.h"

struct output {
	struct buf buf;
	int fd;		  /* -1 for one that only gathers */
	const char *name; /* for messages; borrowed */
	int failure;	  /* errno of the first failed write */
};

/* On standard output or standard error. */
struct output output_standard(int fd);
/* Creates, empties or appends to `path`; "-" is standard output. */
bool output_open(struct output *output, const char *path, bool append, struct error *error);

/* False once nothing more can be written. */
bool output_flush(struct output *output);
/* Flushes if much has gathered. Call it between rows. */
void output_relieve(struct output *output);
/* Flushes, closes and frees. A reader that has gone away is no error. */
bool output_close(struct output *output, struct error *error);

/* The height of the terminal, or 0 if the output goes elsewhere. */
int output_terminal_rows(const struct output *output);
