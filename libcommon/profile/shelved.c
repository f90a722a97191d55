/* The profiles that sysrec stored. Only what lies in the period is given a place in the profile. */
#include <inttypes.h>

#include "history/profiles.h"
#include "history/range.h"
#include "profile/import.h"
#include "profile/sums.h"

struct task {
	int64_t pid, tid, comm, cgroup, host;
};

/* What a site of the chain in hand stands for in the profile. */
struct site {
	uint32_t stack, task;
};

/* The filters and the tools take far longer over a count than adding does. So where their times do
 * not matter, counts are added up before they are passed on: by site within a chain, and then by
 * task and stack. */
struct reader {
	struct profile_import *import;
	const struct stack_decoder *record;
	uint64_t chain;
	/* For each of the chain's functions, stacks and tasks: ours plus 1, or 0. */
	number_list frames, stacks, tasks;
	number_list path;
	struct intern known_tasks;
	uint64_t lost;

	bool keeps_times;
	struct stored_interval last;
	LIST(struct site) sites;
	LIST(uint64_t) counts; /* by site */
	number_list counted;   /* the sites that have any */
	struct sums sums;
};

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

	reader->frames.items[number] = frame + 1;
	return frame;
}

static uint32_t push_call(void *context, uint32_t caller, uint32_t function)
{
	struct reader *reader = context;

	return profile_push(reader->import->profile, caller, frame_of(reader, function));
}

static uint32_t stack_of(struct reader *reader, uint32_t number)
{
	return stack_decoder_copy(reader->record, number, reader->stacks.items, &reader->path,
				  push_call, reader);
}

static uint32_t task_of(struct reader *reader, uint32_t number)
{
	if (reader->tasks.items[number])
		return reader->tasks.items[number] - 1;

	struct profile *profile = reader->import->profile;
	const struct stored_task *stored = &reader->record->tasks.items[number];
	struct task task = { .pid = stored->pid, .tid = stored->tid };

	task.comm = profile_string(profile, text_of(reader, stored->name));
	task.cgroup = profile_string(profile, text_of(reader, stored->cgroup));
	task.host = profile_string(profile, text_of(reader, reader->record->host));
	reader->tasks.items[number] =
		1 + (uint32_t)intern_add(&reader->known_tasks, &task, sizeof(task));
	return reader->tasks.items[number] - 1;
}

static void offer(struct reader *reader, struct site site, uint64_t count, uint64_t period)
{
	struct task task;

	memcpy(&task, intern_key(&reader->known_tasks, site.task), sizeof(task));
	import_offer(reader->import, &(struct sample){ .stack = site.stack,
						       .comm = (uint32_t)task.comm,
						       .cgroup = (uint32_t)task.cgroup,
						       .host = (uint32_t)task.host,
						       .pid = task.pid,
						       .tid = task.tid,
						       .cpu = GAP,
						       .time_ns = reader->last.end.wall_ns,
						       .count = count,
						       .period = period,
						       .has_chain = true });
}

static void empty_counts(struct reader *reader)
{
	struct sample sample = { 0 };

	LIST_EACH(number, &reader->counted) {
		struct site site = reader->sites.items[*number];

		sample.stack = site.stack;
		sample.count = reader->counts.items[*number];
		sample.period = sample.count * reader->last.period_ns;
		reader->counts.items[*number] = 0;
		if (reader->keeps_times)
			offer(reader, site, sample.count, sample.period);
		else
			sums_add(&reader->sums, &sample, site.task);
	}
	reader->counted.count = 0;
}

static void follow_tables(struct reader *reader, const struct stack_decoder *record)
{
	reader->record = record;
	if (reader->chain != record->chains) {
		reader->chain = record->chains;
		reader->frames.count = reader->stacks.count = reader->tasks.count = 0;
	}
	number_list_at(&reader->frames, record->functions.count);
	number_list_at(&reader->stacks, record->stacks.count);
	number_list_at(&reader->tasks, record->tasks.count);
	while (reader->counts.count < record->sites.count) {
		(void)LIST_ADD(&reader->counts);
		(void)LIST_ADD(&reader->sites);
	}
}

static bool take_interval(void *context, const struct stack_decoder *record)
{
	struct reader *reader = context;
	struct profile *profile = reader->import->profile;

	if (reader->chain != record->chains || reader->keeps_times ||
	    reader->last.period_ns != record->interval.period_ns)
		empty_counts(reader);
	follow_tables(reader, record);
	reader->last = record->interval;
	reader->lost += record->interval.lost;
	if (profile->first_ns == GAP && record->counts.count)
		profile->first_ns = record->interval.end.wall_ns;

	uint64_t *counts = reader->counts.items;

	LIST_EACH(count, &record->counts) {
		if (!counts[count->site]) {
			const struct stored_site *site = &record->sites.items[count->site];

			reader->sites.items[count->site] =
				(struct site){ .stack = stack_of(reader, site->stack),
					       .task = task_of(reader, site->task) };
			*LIST_ADD(&reader->counted) = count->site;
		}
		counts[count->site] += count->samples;
	}
	return !reader->import->stopped;
}

static void pass_on_the_rest(struct reader *reader)
{
	empty_counts(reader);
	LIST_EACH(sum, &reader->sums.list)
		offer(reader, (struct site){ .stack = sum->stack, .task = sum->context },
		      sum->samples, sum->period);
	sums_free(&reader->sums);
	reader->sums = (struct sums){ 0 };
}

/* Of several archives, one that has nothing is worth only a notice. */
bool read_shelved(struct profile_import *import, const struct period *period, struct error *error)
{
	const struct profile_history *history = &import->options->history;
	struct reader reader = { .import = import,
				 .keeps_times = import->options->streams ||
						!window_is_whole(&import->options->window) };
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
		pass_on_the_rest(&reader);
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
	free(reader.sites.items);
	free(reader.counts.items);
	free(reader.counted.items);
	intern_free(&reader.known_tasks);
	return ok;
}
