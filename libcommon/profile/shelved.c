/* The profiles that sysrec stored. Only what lies in the period is given a place in the profile. */
#include <inttypes.h>

#include "history/profiles.h"
#include "history/range.h"
#include "profile/import.h"

typedef LIST(uint32_t) number_list;

struct reader {
	struct profile_import *import;
	const struct stack_decoder *record;
	uint64_t chain;
	/* For each of the chain's functions and stacks: the profile's frame or stack plus 1, or 0.
	 * For each task likewise: its name, and then its cgroup. */
	number_list frames, stacks, tasks;
	number_list path;
	uint32_t host;
	uint64_t lost;
};

static void extend(number_list *list, size_t count)
{
	while (list->count < count)
		*LIST_ADD(list) = 0;
}

static const char *text_of(const struct reader *reader, size_t text)
{
	return stack_decoder_text(reader->record, text);
}

static uint32_t frame_of(struct reader *reader, uint32_t number)
{
	if (reader->frames.items[number])
		return reader->frames.items[number] - 1;

	struct profile *profile = reader->import->profile;
	const struct stored_function *function = &reader->record->functions.items[number];
	const struct stored_object *stored = &reader->record->objects.items[function->object];
	uint32_t object = profile_object(
		profile, text_of(reader, stored->path), text_of(reader, stored->name),
		stored->kind <= OBJECT_JIT ? stored->kind : OBJECT_NATIVE, NULL);
	uint32_t own = profile_function(profile, object, text_of(reader, function->name));
	uint32_t frame = profile_frame(profile, &(struct profile_frame){ .function = own });

	profile->has_python |= profile->functions.items[own].role == ROLE_PYTHON;
	reader->frames.items[number] = frame + 1;
	return frame;
}

static uint32_t stack_of(struct reader *reader, uint32_t number)
{
	const struct stored_stack *stored = reader->record->stacks.items;

	reader->path.count = 0;
	for (; number && !reader->stacks.items[number]; number = stored[number].caller)
		*LIST_ADD(&reader->path) = number;

	uint32_t stack = number ? reader->stacks.items[number] - 1 : PROFILE_NONE;

	while (reader->path.count) {
		number = reader->path.items[--reader->path.count];
		stack = profile_push(reader->import->profile, stack,
				     frame_of(reader, stored[number].function));
		reader->stacks.items[number] = stack + 1;
	}
	return stack;
}

static uint32_t string_of(struct reader *reader, uint32_t *known, size_t text)
{
	if (!*known)
		*known = profile_string(reader->import->profile, text_of(reader, text)) + 1;
	return *known - 1;
}

static bool take_interval(void *context, const struct stack_decoder *record)
{
	struct reader *reader = context;

	reader->record = record;
	if (reader->chain != record->chains) {
		reader->chain = record->chains;
		reader->frames.count = reader->stacks.count = reader->tasks.count = reader->host =
			0;
	}
	extend(&reader->frames, record->functions.count);
	extend(&reader->stacks, record->stacks.count);
	extend(&reader->tasks, 2 * record->tasks.count);
	reader->lost += record->interval.lost;
	LIST_EACH(count, &record->counts) {
		const struct stored_task *task = &record->tasks.items[count->task];
		uint32_t *strings = &reader->tasks.items[2 * (size_t)count->task];
		struct sample sample = { .stack = stack_of(reader, count->stack),
					 .comm = string_of(reader, &strings[0], task->name),
					 .cgroup = string_of(reader, &strings[1], task->cgroup),
					 .host = string_of(reader, &reader->host, record->host),
					 .pid = task->pid,
					 .tid = task->tid,
					 .cpu = GAP,
					 .time_ns = record->interval.end.wall_ns,
					 .count = count->samples,
					 .period = count->samples * record->interval.period_ns,
					 .has_chain = true };

		if (!import_offer(reader->import, &sample))
			return false;
	}
	return true;
}

/* Of several archives, one that has nothing is worth only a notice. */
bool read_shelved(struct profile_import *import, const struct period *period, struct error *error)
{
	const struct profile_history *history = &import->options->history;
	struct reader reader = { .import = import };
	size_t empty = 0;
	bool ok = true;

	import->profile->format = FORMAT_ARCHIVE;
	profile_event(import->profile, "cpu-clock");
	LIST_EACH(archive, &history->archives) {
		struct profile_walk walk = { .files = &archive->files,
					     .from_ns = period->from_ns,
					     .to_ns = period->to_ns,
					     .visit = take_interval,
					     .context = &reader };

		reader.chain = 0;
		if (!ok || import->stopped || !(ok = profiles_walk(&walk, error)))
			continue;
		import->damaged |= walk.damaged;
		if (walk.intervals)
			continue;
		ok = profiles_refuse_empty(&walk, error) || ++empty < history->archives.count;
		if (ok)
			error_print(error);
	}
	if (reader.lost)
		import_warn(import,
			    "the recorder lost %" PRIu64 " records, so the shares may be skewed",
			    reader.lost);
	free(reader.frames.items);
	free(reader.stacks.items);
	free(reader.tasks.items);
	free(reader.path.items);
	return ok;
}
