#include "profile/shelver.h"

#include <stdlib.h>
#include <sys/param.h>

/* Names are most of the bytes, so chains are as long as the log allows by time. These bound them
 * for short intervals and for many CPUs. */
#define CHAIN_RECORDS 360
#define CHAIN_STACKS (STACKS_MAX_ENTRIES / 8)

struct task_key {
	uint32_t pid, tid, comm, cgroup;
};

struct sample_key {
	struct task_key task;
	uint32_t stack;
};

/* Entries that a record adds to one table. */
struct additions {
	struct buf bytes;
	uint64_t count;
};

enum run {
	RUN_TASKS,
	RUN_KNOWN,
	RUN_DEPTHS,
	RUN_CALLS,
	RUN_SKIPS,
	RUN_SAMPLES,
	RUN_COUNT,
};

struct record {
	struct shelver *shelver;
	struct additions objects, functions, tasks;
	struct buf runs[RUN_COUNT];
	number_list path; /* the stacks that are new to the file, innermost first */
};

void shelver_add(struct shelver *shelver, const struct sample *sample)
{
	struct sample_key key = { .task = { .pid = (uint32_t)MAX(sample->pid, 0),
					    .tid = (uint32_t)MAX(sample->tid, 0),
					    .comm = sample->comm,
					    .cgroup = sample->cgroup },
				  .stack = sample->stack };
	size_t number = intern_add(&shelver->keys, &key, sizeof(key));

	*number_list_at(&shelver->samples, number) += (uint32_t)sample->count;
}

static uint32_t store_object(struct record *record, uint32_t number)
{
	const struct profile *profile = record->shelver->profile;
	const struct object *object = &profile->objects.items[number];
	uint32_t *stored = number_list_at(&record->shelver->objects, number);

	if (!*stored) {
		*stored = ++record->shelver->object_count;
		record->objects.count++;
		buf_varint(&record->objects.bytes, object->kind);
		buf_counted_string(&record->objects.bytes, profile_text(profile, object->path));
		buf_counted_string(&record->objects.bytes, profile_text(profile, object->name));
	}
	return *stored - 1;
}

/* Returns the function's number in the file plus 1. `caller` is the same of the one below. */
static uint32_t put_call(struct record *record, uint32_t caller, uint32_t number)
{
	struct shelver *shelver = record->shelver;
	const struct function *function = &shelver->profile->functions.items[number];
	uint32_t *stored = number_list_at(&shelver->functions, number);
	bool is_new = !*stored;

	if (is_new) {
		*stored = (uint32_t)shelver->calls.count;
		(void)LIST_ADD(&shelver->calls);
		record->functions.count++;
		buf_varint(&record->functions.bytes, store_object(record, function->object));
		buf_counted_string(&record->functions.bytes,
				   profile_text(shelver->profile, function->name));
	}

	size_t place = recent_calls_use(&shelver->calls.items[caller], *stored - 1);

	buf_varint(&record->runs[RUN_CALLS], is_new		    ? 0
					     : place < RECENT_CALLS ? 1 + place
								    : RECENT_CALLS + *stored);
	return *stored;
}

/* As the deepest part that the file has, and the calls on top of that. */
static void put_stack(struct record *record, uint32_t stack)
{
	struct shelver *shelver = record->shelver;
	const struct profile *profile = shelver->profile;

	record->path.count = 0;
	for (; stack && !*number_list_at(&shelver->stacks, stack);
	     stack = profile->stacks.items[stack].caller)
		*LIST_ADD(&record->path) = stack;
	buf_varint(&record->runs[RUN_KNOWN], stack ? shelver->stacks.items[stack] - 1 : 0);
	buf_varint(&record->runs[RUN_DEPTHS], record->path.count);

	uint32_t caller =
		stack ? shelver->functions.items[profile_top(profile, stack)->function] : 0;

	while (record->path.count) {
		stack = record->path.items[--record->path.count];
		caller = put_call(record, caller, profile_top(profile, stack)->function);
		shelver->stacks.items[stack] = ++shelver->stack_count;
	}
}

static void put_task(struct record *record, const struct task_key *task)
{
	struct shelver *shelver = record->shelver;
	size_t known = shelver->tasks.keys.count;
	size_t number = intern_add(&shelver->tasks, task, sizeof(*task));

	buf_varint(&record->runs[RUN_TASKS], number);
	if (number < known)
		return;
	record->tasks.count++;
	buf_varint(&record->tasks.bytes, task->pid);
	buf_varint(&record->tasks.bytes, task->tid);
	buf_counted_string(&record->tasks.bytes, profile_text(shelver->profile, task->comm));
	buf_counted_string(&record->tasks.bytes, profile_text(shelver->profile, task->cgroup));
}

static void put_additions(struct buf *out, struct additions *additions)
{
	buf_varint(out, additions->count);
	buf_add(out, additions->bytes.data, additions->bytes.length);
	buf_free(&additions->bytes);
}

static uint32_t store_site(struct record *record, const struct sample_key *key)
{
	struct intern *sites = &record->shelver->sites;
	size_t known = sites->keys.count, number = intern_add(sites, key, sizeof(*key));

	if (number == known) {
		put_task(record, &key->task);
		put_stack(record, key->stack);
	}
	return (uint32_t)number;
}

static int by_site(const void *a, const void *b)
{
	return COMPARE(((const struct stored_count *)a)->site,
		       ((const struct stored_count *)b)->site);
}

static void put_counts(struct record *record)
{
	const struct shelver *shelver = record->shelver;
	size_t count = shelver->samples.count;
	struct stored_count *counts = mem_alloc(count, sizeof(*counts));

	for (size_t i = 0; i < count; i++) {
		struct sample_key key;

		memcpy(&key, intern_key(&shelver->keys, i), sizeof(key));
		counts[i] = (struct stored_count){ .site = store_site(record, &key),
						   .samples = shelver->samples.items[i] };
	}
	qsort(counts, count, sizeof(*counts), by_site);
	for (size_t i = 0; i < count; i++) {
		uint32_t skipped = counts[i].site - (i ? counts[i - 1].site + 1 : 0);

		buf_varint(&record->runs[RUN_SKIPS], 2 * skipped + (counts[i].samples > 1));
		if (counts[i].samples > 1)
			buf_varint(&record->runs[RUN_SAMPLES], counts[i].samples - 2);
	}
	free(counts);
}

static void put_samples(struct shelver *shelver, struct buf *out)
{
	struct record record = { .shelver = shelver };

	put_counts(&record);
	put_additions(out, &record.objects);
	put_additions(out, &record.functions);
	put_additions(out, &record.tasks);
	for (int run = 0; run < RUN_COUNT; run++) {
		buf_counted(out, record.runs[run].data, record.runs[run].length);
		buf_free(&record.runs[run]);
	}
	free(record.path.items);
}

static bool needs_key(const struct shelver *shelver, struct log_time end)
{
	const struct log_chain *chain = &shelver->appender.log.chain;

	return !chain->records || chain->last.steady_ns != shelver->steady_ns ||
	       chain->records >= CHAIN_RECORDS || shelver->stack_count >= CHAIN_STACKS ||
	       shelver->sites.keys.count >= CHAIN_STACKS ||
	       end.steady_ns - chain->first.steady_ns >= LOG_KEY_NS ||
	       end.wall_ns < chain->last.wall_ns;
}

static bool append(struct shelver *shelver, struct stored_interval interval, struct error *error)
{
	bool key = needs_key(shelver, interval.end);
	struct buf content = { 0 };

	buf_varint(&content, (uint64_t)interval.end.wall_ns);
	buf_varint(&content, (uint64_t)interval.end.steady_ns);
	buf_varint(&content, (uint64_t)interval.length_ns);
	buf_varint(&content, interval.period_ns);
	buf_varint(&content, interval.lost);
	if (key) {
		shelver->objects.count = shelver->functions.count = shelver->stacks.count = 0;
		shelver->object_count = 0;
		shelver->stack_count = 1;
		shelver->calls.count = 0;
		(void)LIST_ADD(&shelver->calls);
		intern_free(&shelver->sites);
		intern_free(&shelver->tasks);
		buf_counted_string(&content, shelver->host);
	}
	put_samples(shelver, &content);

	bool ok = appender_add(&shelver->appender, key, interval.end, &content, error);

	buf_free(&content);
	return ok;
}

bool shelver_end_interval(struct shelver *shelver, struct stored_interval interval,
			  struct error *error)
{
	shelver->appender.folder = shelver->folder;
	shelver->appender.part = ARCHIVE_PROFILE;
	shelver->appender.payload = stack_times_payload();

	bool ok = appender_enter(&shelver->appender, interval.end.wall_ns, true, error) &&
		  append(shelver, interval, error);

	shelver->steady_ns = ok ? interval.end.steady_ns : 0;
	shelver->samples.count = 0;
	intern_free(&shelver->keys);
	return ok;
}

bool shelver_close(struct shelver *shelver, struct error *error)
{
	intern_free(&shelver->keys);
	intern_free(&shelver->tasks);
	intern_free(&shelver->sites);
	free(shelver->calls.items);
	free(shelver->samples.items);
	free(shelver->objects.items);
	free(shelver->functions.items);
	free(shelver->stacks.items);
	return appender_close(&shelver->appender, error);
}
