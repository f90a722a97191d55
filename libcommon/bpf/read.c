/* Reading a probe that has started: its maps, rings and iterators. */
#include <bpf/bpf.h>
#include <errno.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/file.h"
#include "bpf/internal.h"

#define READ_BYTES (1 << 16)

size_t probe_possible_cpus(void)
{
	int count = libbpf_num_possible_cpus();

	/* The kernel refuses a map of no entries, so an unknown count fails the start. */
	return (size_t)MAX(count, 0);
}

int probe_map_fd(const struct probe *probe, const char *map)
{
	return bpf_object__find_map_fd_by_name(probe->object, map);
}

int probe_program_fd(const struct probe *probe, const char *program)
{
	return bpf_program__fd(bpf_object__find_program_by_name(probe->object, program));
}

void *probe_map_memory(const struct probe *probe, const char *map)
{
	LIST_EACH(array, &probe->arrays)
		if (strcmp(array->map, map) == 0)
			return array->memory;
	return NULL;
}

void probe_drain(struct probe *probe)
{
	if (probe->rings)
		ring_buffer__consume(probe->rings);
}

static int open_iterator(const struct probe *probe, const char *program)
{
	LIST_EACH(attachment, &probe->attachments)
		if (strcmp(attachment->program, program) == 0)
			return bpf_iter_create(bpf_link__fd(attachment->link));
	errno = ENOENT;
	return -1;
}

/* An iterator says EAGAIN after a long run of objects for which it wrote nothing. */
static bool read_all(int fd, struct buf *out)
{
	for (ssize_t got; (got = read(fd, buf_reserve(out, READ_BYTES), READ_BYTES)) != 0;) {
		if (got < 0 && errno != EAGAIN && errno != EINTR)
			return false;
		out->length += (size_t)MAX(got, 0);
	}
	return true;
}

bool probe_iterate(const struct probe *probe, const char *program, struct buf *out,
		   struct error *error)
{
	int fd = open_iterator(probe, program);

	out->length = 0;

	bool ok = (fd >= 0 && read_all(fd, out)) ||
		  fail_errno(error, errno, "cannot run the BPF iterator %s", program);

	file_close(&fd);
	return ok;
}
