/* The files that a sample reads, each read once and kept open for the next. */
#include "proc/reader.h"

#include <errno.h>
#include <inttypes.h>

static struct sampled_file *find_file(struct proc *proc, const char *path)
{
	LIST_EACH(file, &proc->files)
		if (strcmp(file->path, path) == 0)
			return file;

	struct sampled_file *file = LIST_ADD(&proc->files);

	*file = (struct sampled_file){ .path = path, .fd = -1 };
	return file;
}

static int open_sampled(const struct proc *proc, const char *path)
{
	if (!proc->request.network_pid || !scan_prefix(&path, "proc/net/"))
		return file_open(proc->root, path);

	char *own = mem_format("proc/%" PRId64 "/net/%s", proc->request.network_pid, path);
	int fd = file_open(proc->root, own);

	free(own);
	return fd;
}

/* Most files are far shorter than the room that reading takes, and in a run of one sample each page
 * that is touched counts. So they are all read in one place, and kept at their own size. */
static void read_file(struct proc *proc, struct sampled_file *file, bool whole)
{
	struct buf *text = &proc->landing;
	bool ok;

	if (proc->live) {
		if (file->fd < 0)
			file->fd = open_sampled(proc, file->path);
		ok = file->fd >= 0 && file_reread(file->fd, text, !whole);
	} else {
		ok = file_read(proc->root, file->path, text);
	}
	file->failure = ok ? 0 : errno;
	file->text.length = 0;
	buf_add(&file->text, text->data, ok ? text->length : 0);
	buf_string(&file->text);
	file->sample = proc->sample;
	file->whole = whole || !proc->live;
}

static const char *text_of(struct proc *proc, const char *path, bool whole)
{
	struct sampled_file *file = find_file(proc, path);

	if (file->sample != proc->sample || (whole && !file->whole))
		read_file(proc, file, whole);
	proc->last_path = path;
	proc->last_errno = file->failure;
	return file->failure ? NULL : file->text.data;
}

const char *reader_text(struct proc *proc, const char *path)
{
	return text_of(proc, path, true);
}

const char *reader_record(struct proc *proc, const char *path)
{
	return text_of(proc, path, false);
}

int64_t reader_number(struct proc *proc, const char *path)
{
	const char *text = reader_record(proc, path);

	return text ? scan_number(&text) : GAP;
}
