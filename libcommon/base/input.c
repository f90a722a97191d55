#include "base/input.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/trust.h"

#define READ_BYTES (128 << 10)

struct input input_from(int fd, const char *name)
{
	struct stat about;
	bool plain =
		fstat(fd, &about) == 0 && S_ISREG(about.st_mode) && lseek(fd, 0, SEEK_CUR) == 0;

	return (struct input){ .fd = fd, .name = name, .size = plain ? about.st_size : -1 };
}

bool input_open(struct input *input, const char *path, struct error *error)
{
	bool standard = strcmp(path, "-") == 0;

	if (!standard && !trust_check(path, TRUST_LINKS, "read", error))
		return false;

	int fd = standard ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
			  : open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);

	if (fd < 0)
		return fail_errno(error, errno, "cannot read %s", path);
	*input = input_from(fd, standard ? "standard input" : path);
	return true;
}

struct input input_over(struct cursor bytes, const char *name)
{
	struct input input = { .fd = -1, .name = name, .size = -1 };

	input_append(&input, bytes);
	return input;
}

void input_append(struct input *input, struct cursor bytes)
{
	buf_add(&input->held, bytes.at, cursor_left(&bytes));
}

void input_close(struct input *input)
{
	file_close(&input->fd);
	buf_free(&input->held);
}

static size_t left_in(const struct input *input)
{
	return input->held.length - input->used;
}

static bool read_more(struct input *input)
{
	struct buf *held = &input->held;

	if (input->used) {
		held->length = left_in(input);
		memmove(held->data, held->data + input->used, held->length);
		input->used = 0;
	}
	if (input->failure || input->fd < 0)
		return false;

	ssize_t got =
		TEMP_FAILURE_RETRY(read(input->fd, buf_reserve(held, READ_BYTES), READ_BYTES));

	input->failure = got < 0 ? errno : 0;
	held->length += (size_t)MAX(got, 0);
	return got > 0;
}

struct cursor input_peek(struct input *input, size_t length)
{
	while (left_in(input) < length && read_more(input))
		continue;
	return left_in(input)
		       ? cursor_over(input->held.data + input->used, MIN(length, left_in(input)))
		       : cursor_over("", 0);
}

bool input_skip(struct input *input, uint64_t length)
{
	do {
		size_t step = (size_t)MIN(length, left_in(input));

		input->used += step;
		input->offset += (int64_t)step;
		length -= step;
	} while (length && read_more(input));
	return !length;
}

char *input_line(struct input *input, size_t max_length)
{
	size_t length = 0;

	do {
		const char *start = buf_string(&input->held) + input->used;
		const char *end = memchr(start + length, '\n', left_in(input) - length);

		length = end ? (size_t)(end - start) : left_in(input);
	} while (length == left_in(input) && length <= max_length && read_more(input));
	if (length > max_length)
		input->failure = EMSGSIZE;
	if (length > max_length || !left_in(input))
		return NULL;

	char *line = buf_string(&input->held) + input->used;

	input_skip(input, MIN(length + 1, left_in(input)));
	input->line_length = length - (length && line[length - 1] == '\r');
	line[input->line_length] = '\0';
	return line;
}

/* A nameless file with `start` and all that is left to read; or -1, and errno. */
static int copy_rest(int from, const struct buf *start)
{
	int fd = file_temporary();
	bool ok = fd >= 0 && file_write(fd, start->data, start->length);
	char *bytes = mem_resize(NULL, READ_BYTES, 1);

	for (ssize_t got; ok && (got = TEMP_FAILURE_RETRY(read(from, bytes, READ_BYTES)));)
		ok = got > 0 && file_write(fd, bytes, (size_t)got);
	if (!ok || lseek(fd, 0, SEEK_SET) != 0)
		file_close(&fd);
	free(bytes);
	return fd;
}

bool input_make_seekable(struct input *input, struct error *error)
{
	if (input->size >= 0)
		return true;

	int fd = copy_rest(input->fd, &input->held);

	if (fd < 0)
		return fail_errno(error, errno, "cannot copy %s to %s", input->name,
				  file_temporary_folder());
	input_close(input);
	*input = input_from(fd, input->name);
	return true;
}

void input_await_end(struct input *input)
{
	int fd = copy_rest(input->fd, &(struct buf){ 0 });

	input->failure = fd < 0 ? errno : input->failure;
	file_close(&input->fd);
	input->fd = fd;
}

void input_seek(struct input *input, int64_t offset)
{
	input->held.length = input->used = 0;
	input->offset = offset < 0 || offset > input->size ? input->size : offset;
	lseek(input->fd, input->offset, SEEK_SET);
}
