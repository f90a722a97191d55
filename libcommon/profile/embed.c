/* A recording's annex: excerpts of all that its samples touched, each under a kind and a key. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "perfdata/writer.h"
#include "profile/machine.h"
#include "profile/reader.h"
#include "symbol/excerpt.h"

static size_t look_up(struct machine *machine, uint64_t kind, struct cursor key, bool add)
{
	struct buf whole = { 0 };

	buf_varint(&whole, kind);
	buf_add(&whole, key.at, cursor_left(&key));

	size_t number = add ? intern_add(&machine->excerpt_keys, whole.data, whole.length)
			    : intern_find(&machine->excerpt_keys, whole.data, whole.length);

	buf_free(&whole);
	return number;
}

struct cursor machine_excerpt(struct machine *machine, enum excerpt_kind kind, const char *key)
{
	struct cursor annex =
		cursor_over(machine->file.annex.data,
			    machine->excerpts_listed ? 0 : machine->file.annex.length);

	machine->excerpts_listed = true;
	while (cursor_left(&annex)) {
		uint64_t own_kind = cursor_varint(&annex);
		struct cursor own_key = cursor_counted(&annex), excerpt = cursor_counted(&annex);

		if (look_up(machine, own_kind, own_key, true) == machine->excerpts.count)
			*LIST_ADD(&machine->excerpts) = excerpt;
	}

	size_t number = look_up(machine, kind, cursor_over(key, strlen(key)), false);

	return number == INTERN_NONE ? cursor_over("", 0) : machine->excerpts.items[number];
}

/* Empties the excerpt. */
static void put_entry(struct buf *out, enum excerpt_kind kind, const char *key, struct buf *excerpt)
{
	if (!excerpt->length)
		return;
	buf_varint(out, kind);
	buf_counted(out, key, strlen(key));
	buf_counted(out, excerpt->data, excerpt->length);
	excerpt->length = 0;
}

void machine_put_excerpts(struct machine *machine, struct buf *out)
{
	struct buf excerpt = { 0 };
	bool dumps = false;

	LIST_EACH(event, &machine->file.events)
		dumps |= (event->attr.sample_type & PERF_SAMPLE_STACK_USER) != 0;
	excerpt_put_symbols(&excerpt, &machine->kernel, machine->kernel_shift);
	put_entry(out, EXCERPT_KERNEL, "", &excerpt);
	LIST_EACH(item, &machine->space.dsos.items) {
		const struct dso *dso = *item;

		if (!dso->binary || !dso->binary->code)
			continue;

		char *key = machine_binary_key(dso);

		excerpt_put_binary(&excerpt, dso->binary, dumps);
		put_entry(out, EXCERPT_BINARY, key, &excerpt);
		free(key);
	}
	LIST_EACH(process, &machine->space.processes.items)
		machine_forget_jit(machine, *process);
	LIST_EACH(compiled, &machine->retired) {
		excerpt_put_jit(&excerpt, &(*compiled)->jit, (*compiled)->clock_offset_ns);
		put_entry(out, EXCERPT_JIT, (*compiled)->key, &excerpt);
	}
	buf_free(&excerpt);
}

/* A tracepoint's text may name functions of the kernel that no stack has. */
static bool touch(void *text, const struct sample *sample)
{
	((struct buf *)text)->length = 0;
	if (sample->file)
		perfdata_put_trace(sample->file, sample->file_event, sample->raw, text);
	return true;
}

bool profile_embed(int fd, const char *name, const struct pinned_files *pinned, struct error *error)
{
	struct buf annex = { 0 }, text = { 0 };
	struct profile profile;
	bool damaged = false;

	lseek(fd, 0, SEEK_SET);

	struct input input = input_from(fcntl(fd, F_DUPFD_CLOEXEC, 0), name);
	struct profile_options options = { .callers = true,
					   .quiet = true,
					   .input = &input,
					   .pinned = pinned,
					   .excerpts = &annex };
	bool ok = profile_read(&options, name, &profile, touch, &text, &damaged, error) &&
		  (annex_append(fd, &annex) ||
		   fail_errno(error, errno, "cannot embed symbols in %s", name));

	profile_free(&profile);
	buf_free(&annex);
	buf_free(&text);
	return ok || fail_remedy(error, "the recording itself is whole");
}
