/* Reading a probe that has started: its maps, rings and iterators. */
#include <bpf/bpf.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/param.h>
#include <time.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "bpf/internal.h"

#define READ_BYTES (1 << 16)
#define BATCH_ROWS 512
/* Far longer than a probe takes to finish with a row that it has found. */
#define FINISHING_NS 100000

size_t probe_possible_cpus(void)
{
	int count = libbpf_num_possible_cpus();

	/* The kernel refuses a map of no entries, so an unknown count fails the start. */
	return (size_t)MAX(count, 0);
}

bool probe_set(const struct probe *probe, const char *map, const void *key, const void *value)
{
	int fd = bpf_object__find_map_fd_by_name(probe->object, map);

	return (value ? bpf_map_update_elem(fd, key, value, BPF_ANY)
		      : bpf_map_delete_elem(fd, key)) == 0;
}

void probe_copy_map(const struct probe *probe, const struct probe *from, const char *map)
{
	const struct bpf_map *source = bpf_object__find_map_by_name(from->object, map);
	void *key = mem_alloc(1, bpf_map__key_size(source));
	void *value = mem_alloc(1, bpf_map__value_size(source));

	for (void *last = NULL; bpf_map_get_next_key(bpf_map__fd(source), last, key) == 0;
	     last = key)
		if (bpf_map_lookup_elem(bpf_map__fd(source), key, value) == 0)
			probe_set(probe, map, key, value);
	free(key);
	free(value);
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

void probe_empty_map(const struct probe *probe, const char *name, probe_row_taker *take,
		     void *context)
{
	const struct bpf_map *map = bpf_object__find_map_by_name(probe->object, name);
	size_t key_bytes = bpf_map__key_size(map), value_bytes = bpf_map__value_size(map);
	char *keys = mem_resize(NULL, BATCH_ROWS, key_bytes);
	char *values = mem_resize(NULL, BATCH_ROWS, value_bytes);
	uint64_t place;
	int result = 0;

	for (void *from = NULL; result == 0; from = &place) {
		__u32 count = BATCH_ROWS;

		result = bpf_map_lookup_and_delete_batch(bpf_map__fd(map), from, &place, keys,
							 values, &count, NULL);
		for (size_t i = 0; (result == 0 || result == -ENOENT) && i < count; i++)
			take(context, keys + i * key_bytes, values + i * value_bytes);
	}
	free(keys);
	free(values);
}

uint64_t probe_take_sums(const struct probe *probe, probe_row_taker *take, void *context)
{
	struct probe_turn *turn = probe_map_memory(probe, "turn");
	bool was_odd = __atomic_fetch_xor(&turn->is_odd, 1, __ATOMIC_SEQ_CST);

	clock_pause(FINISHING_NS);
	probe_empty_map(probe, was_odd ? "odd_rows" : "even_rows", take, context);
	return __atomic_exchange_n(&turn->lost, 0, __ATOMIC_SEQ_CST);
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
