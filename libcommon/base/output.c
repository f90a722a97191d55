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

bool output_open(struct output *output, const char *path, bool append, struct error *error)
{
	if (strcmp(path, "-") == 0) {
		*output = output_standard(STDOUT_FILENO);
		return true;
	}

	/* What is not there before the check must not be there after it. */
	int fresh = lstat(path, &(struct stat){ 0 }) == 0 ? 0 : O_EXCL;

	if (!trust_check(path, TRUST_ENTRY, "write", error))
		return false;

	int flags = O_WRONLY | O_CREAT | O_CLOEXEC | O_NOCTTY | (append ? O_APPEND : O_TRUNC),
	    fd = open(path, flags | fresh, 0666);

	/* Another run of ours was quicker. */
	if (fd < 0 && errno == EEXIST && trust_path(path, TRUST_ENTRY))
		fd = open(path, flags, 0666);
	if (fd < 0)
		return fail_errno(error, errno, "cannot write %s", path);
	*output = (struct output){ .fd = fd, .name = path };
	return true;
}

bool output_flush(struct output *output)
{
	if (!output->failure && !file_write(output->fd, output->buf.data, output->buf.length))
		output->failure = errno;
	output->buf.length = 0;
	return !output->failure;
}

void output_relieve(struct output *output)
{
	if (output->fd >= 0 && output->buf.length >= 64 << 10)
		output_flush(output);
}

bool output_close(struct output *output, struct error *error)
{
	output_flush(output);
	buf_free(&output->buf);
	if (output->fd > STDERR_FILENO && close(output->fd) != 0 && !output->failure)
		output->failure = errno;
	output->fd = -1;
	if (output->failure && output->failure != EPIPE)
		return fail_errno(error, output->failure, "cannot write %s", output->name);
	return true;
}

int output_terminal_rows(const struct output *output)
{
	struct winsize size;

	if (ioctl(output->fd, TIOCGWINSZ, &size) != 0)
		return 0;
	return size.ws_row ? size.ws_row : 24;
}
