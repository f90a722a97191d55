/* A file or a pipe, read once through a buffer that stays small. */
#pragma once

#include "base/cursor.h"
#include "base/error.h"

struct input {
	int fd;
	const char *name; /* for messages; borrowed */
	int64_t size;	  /* -1 unless it is a plain file */
	int64_t offset;	  /* of the next byte */
	int failure;	  /* errno of a read that failed, which ends the input */
	struct buf held;
	size_t used;
	size_t line_length; /* of what input_line last gave, which may hold NULs */
};

/* "-" is standard input. */
bool input_open(struct input *input, const char *path, struct error *error);
/* Takes over `fd`. */
struct input input_from(int fd, const char *name);
/* Of a copy of these. */
struct input input_over(struct cursor bytes, const char *name);
/* Adds to the end of such an input. */
void input_append(struct input *input, struct cursor bytes);
void input_close(struct input *input);

/* The next so many bytes, or all that are left. They last until the next call. */
struct cursor input_peek(struct input *input, size_t length);
/* False if there were fewer. */
bool input_skip(struct input *input, uint64_t length);
/* The next line without its LF or CRLF, or NULL at the end. A line of more than `max_length` sets
 * the failure EMSGSIZE. The caller may change it; it lasts until the next call. */
char *input_line(struct input *input, size_t max_length);

/* Before anything has been passed: if it is a pipe, copies it to a nameless file. */
bool input_make_seekable(struct input *input, struct error *error);
void input_seek(struct input *input, int64_t offset);
/* Of a pipe: waits until its writer is done, keeping the rest in a nameless file. */
void input_await_end(struct input *input);
