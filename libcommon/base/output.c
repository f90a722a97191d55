#include "base/output.h"

#include <errno.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/file.h"
#include "base/trust.h"

struct output output_standard(int fd)
{
	return (struct output){ .fd = fd,
				.name = fd == STDOUT_FILENO ? "standard output"
							    : "standard error" };
}

static int open_to_append(const char *path)
{
	const int flags = O_WRONLY | O_APPEND | O_CLOEXEC | O_NOCTTY;
	int fd = open(path, flags | O_CREAT | O_EXCL, 0666);

	/* What was not there at the caller's check may have been planted since. */
	return fd < 0 && errno == EEXIST && trust_path(path, TRUST_ENTRY)
		       ? open(path, flags | O_CREAT, 0666)
		       : fd;
}

bool output_open(struct output *output, const char *path, enum output_mode mode,
		 struct error *error)
{
	if (strcmp(path, "-") == 0) {
		*output = output_standard(STDOUT_FILENO);
		return true;
	}
	if (!trust_check(path, TRUST_ENTRY, "write", error))
		return false;

	struct draft draft = { 0 };
	int fd = mode == OUTPUT_APPEND ? open_to_append(path) : draft_open(&draft, path);

	if (fd < 0) {
		draft_free(&draft);
		return fail_errno(error, errno, "cannot write %s", path);
	}
	*output = (struct output){ .fd = fd, .name = path, .mode = mode, .draft = draft };
	return true;
}

static bool identify(const char *path, int standard, struct stat *about)
{
	return (strcmp(path, "-") == 0 ? fstat(standard, about) : stat(path, about)) == 0 &&
	       S_ISREG(about->st_mode);
}

bool output_check_apart(const char *path, const char *input_path, struct error *error)
{
	struct stat out, in;

	if (!input_path || !identify(path, STDOUT_FILENO, &out) ||
	    !identify(input_path, STDIN_FILENO, &in) || !file_is_same(&out, &in))
		return true;
	return fail_usage(error, "cannot write %s: it is the input",
			  strcmp(path, "-") == 0 ? "standard output" : path);
}

bool output_flush(struct output *output)
{
	if (!output->failure && output->buf.length &&
	    !(draft_begin(&output->draft, output->fd) &&
	      file_write(output->fd, output->buf.data, output->buf.length) &&
	      (output->mode != OUTPUT_STREAM || draft_publish(&output->draft, output->fd))))
		output->failure = errno;
	output->buf.length = 0;
	return !output->failure;
}

void output_relieve(struct output *output)
{
	if (output->fd >= 0 && output->buf.length >= 64 << 10)
		output_flush(output);
}

bool output_close(struct output *output, bool ok, struct error *error)
{
	/* A network file system may tell of a failed write only when a descriptor is closed. */
	if (output_flush(output) && output->fd > STDERR_FILENO && close(dup(output->fd)) != 0 &&
	    errno != EBADF)
		output->failure = errno;
	if (ok && !output->failure && !draft_publish(&output->draft, output->fd))
		output->failure = errno;
	if (output->fd > STDERR_FILENO)
		close(output->fd);
	output->fd = -1;
	draft_free(&output->draft);
	buf_free(&output->buf);
	if (ok && output->failure && output->failure != EPIPE)
		return fail_errno(error, output->failure, "cannot write %s", output->name);
	return ok;
}

int output_terminal_rows(const struct output *output)
{
	struct winsize size;

	if (ioctl(output->fd, TIOCGWINSZ, &size) != 0)
		return 0;
	return size.ws_row ? size.ws_row : 24;
}
