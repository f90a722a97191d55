/* A buffered stream of results. Writers append to `buf`; the first write error sticks and is
 * reported once, at the end. */
#pragma once

#include "base/buf.h"
#include "base/draft.h"
#include "base/error.h"

/* When a file's old contents give way. Until then, a failure leaves them as they were. */
enum output_mode {
	OUTPUT_WHOLE,  /* when it is closed after a run that went well */
	OUTPUT_STREAM, /* when the first results have been written, so that they can be followed */
	OUTPUT_APPEND, /* never */
};

struct output {
	struct buf buf;
	int fd;		  /* -1 for one that only gathers */
	const char *name; /* for messages; borrowed */
	int failure;	  /* errno of the first failed write */
	enum output_mode mode;
	struct draft draft;
};

/* On standard output or standard error. */
struct output output_standard(int fd);
/* "-" is standard output. */
bool output_open(struct output *output, const char *path, enum output_mode mode,
		 struct error *error);
/* A usage error if the two lead to one file. "-" is standard output for the first, and standard
 * input for the second, which may be NULL. */
bool output_check_apart(const char *path, const char *input_path, struct error *error);

/* False once nothing more can be written. */
bool output_flush(struct output *output);
/* Flushes if much has gathered. Call it between rows. */
void output_relieve(struct output *output);
/* Flushes, closes and frees. `ok` is how the run went, and the result is that unless writing
 * failed; an earlier error is not overwritten. A reader that has gone away is no error. */
bool output_close(struct output *output, bool ok, struct error *error);

/* The height of the terminal, or 0 if the output goes elsewhere. */
int output_terminal_rows(const struct output *output);
