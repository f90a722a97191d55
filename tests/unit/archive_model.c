/* Every operation on an archive, mixed at random, against a plain list of what should be in it:
 * samples with and without processes, notes, restarts, two writers, torn writes, midnight, pruning
 * and seeks. */
#include "unit.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "archive/folder.h"
#include "archive/log.h"
#include "archive/prune.h"
#include "archive/writer.h"
#include "base/file.h"
#include "history/replay.h"

#define SEEDS 12
#define OPERATIONS (12 * LOG_KEY_RECORDS)
#define START_NS (20454 * NS_PER_DAY)
#define BEAT_NS (30 * NS_PER_S)
#define PROCESSES 20

/* A sample or a note. All that a sample holds follows from its serial number. */
struct stored {
	int64_t wall_ns, serial, boot;
	bool is_note, has_tasks;
};

struct world {
	uint64_t seed;
	char folder[64];
	struct archive_writer *writers[2];
	int64_t wall_ns, boot_ns, serial, boot;
	LIST(struct stored) model;
	size_t tears, notices;
};

static void put_note_text(struct buf *text, int64_t serial)
{
	buf_printf(text, "note %lld ", (long long)serial);
	buf_repeat(text, 'x', serial % 7 * 150);
}

static int64_t ticks_of(int64_t serial, int64_t pid)
{
	return serial / pid * 3;
}

static void make_sample(const struct world *world, bool with_tasks, struct snapshot *sample)
{
	struct section *system = &sample->sections[SECTION_SYSTEM];
	struct section *tasks = &sample->sections[SECTION_PROCESS];
	int64_t uptime_ns = world->wall_ns - world->boot_ns;

	snapshot_init(sample);
	sample->host = (struct host){ .name = "box", .ticks_per_s = 100, .page_bytes = 4096 };
	snprintf(sample->host.boot_id, sizeof(sample->host.boot_id), "%lld",
		 (long long)world->boot);
	sample->at = (struct moment){ .wall_ns = world->wall_ns,
				      .steady_ns = uptime_ns,
				      .uptime_ns = uptime_ns };
	system->collected = true;
	section_set(system, section_add_row(system), SYSTEM_FORKS, world->serial);
	tasks->collected = with_tasks;
	for (int pid = 1; with_tasks && pid <= PROCESSES; pid++) {
		size_t row = section_add_row(tasks);

		section_set(tasks, row, TASK_PID, pid);
		section_set(tasks, row, TASK_USER_TICKS, ticks_of(world->serial, pid));
	}
}

static void reopen(struct world *world, struct archive_writer **writer)
{
	struct error error;

	assert_true(!*writer || archive_writer_close(*writer, &error));
	assert_non_null(*writer = archive_writer_open(world->folder, &error));
}

static struct stored write_entry(struct world *world, struct archive_writer *writer, bool is_note)
{
	struct stored entry = { .wall_ns = world->wall_ns += BEAT_NS,
				.serial = ++world->serial,
				.boot = world->boot,
				.is_note = is_note,
				.has_tasks = !is_note && draw(&world->seed, 5) };
	struct snapshot sample;
	struct buf text = { 0 };
	struct error error;

	put_note_text(&text, entry.serial);
	make_sample(world, entry.has_tasks, &sample);
	assert_true(is_note ? archive_note(writer, entry.wall_ns, buf_string(&text), &error)
			    : archive_append(writer, &sample, &error));
	snapshot_free(&sample);
	buf_free(&text);
	return entry;
}

static int64_t size_of(const char *path)
{
	struct stat about;

	return stat(path, &about) == 0 ? about.st_size : 0;
}

/* The writer dies within one part's frame, and never reaches the later parts. */
static void tear_write(struct world *world, struct archive_writer **writer)
{
	int64_t day = (world->wall_ns + BEAT_NS) / NS_PER_DAY;
	char *system = archive_path(world->folder, day, ARCHIVE_SYSTEM);
	char *tasks = archive_path(world->folder, day, ARCHIVE_TASKS);
	int64_t system_bytes = size_of(system), tasks_bytes = size_of(tasks);
	struct stored entry = write_entry(world, *writer, !draw(&world->seed, 4));

	reopen(world, writer);
	if (entry.has_tasks && draw(&world->seed, 2)) {
		tasks_bytes += draw(&world->seed, size_of(tasks) - tasks_bytes);
		entry.has_tasks = false;
		*LIST_ADD(&world->model) = entry;
	} else {
		system_bytes += draw(&world->seed, size_of(system) - system_bytes);
		assert_int_equal(truncate(system, system_bytes), 0);
	}
	assert_true(!size_of(tasks) || truncate(tasks, tasks_bytes) == 0);
	world->tears++;
	free(system);
	free(tasks);
}

static void prune(struct world *world)
{
	/* No silence is longer than this, so all of them count. */
	struct archive_limits limits = { .keep_ns = (2 + draw(&world->seed, 2)) * NS_PER_DAY };
	struct error error;
	size_t count = 0;

	assert_true(archive_prune(world->folder, limits, world->wall_ns, &error));
	LIST_EACH(entry, &world->model)
		if (entry->wall_ns / NS_PER_DAY >= (world->wall_ns - limits.keep_ns) / NS_PER_DAY)
			world->model.items[count++] = *entry;
	world->model.count = count;
}

static void operate(struct world *world)
{
	struct archive_writer **writer = &world->writers[draw(&world->seed, 2)];
	int64_t choice = draw(&world->seed, 200);

	if (choice < 1) {
		int64_t day =
			(world->wall_ns + 4 * BEAT_NS) / NS_PER_DAY + 1 + draw(&world->seed, 2);

		world->wall_ns = day * NS_PER_DAY - draw(&world->seed, 4) * BEAT_NS;
	} else if (choice < 3) {
		world->boot++;
		world->boot_ns = world->wall_ns;
	} else if (choice < 5) {
		prune(world);
	} else if (choice < 10) {
		tear_write(world, writer);
	} else if (choice < 30) {
		reopen(world, writer);
	} else {
		struct stored entry = write_entry(world, *writer, choice < 42);

		*LIST_ADD(&world->model) = entry;
	}
}

static void assert_sample_is(const struct snapshot *sample, const struct stored *entry)
{
	const struct section *tasks = &sample->sections[SECTION_PROCESS];

	assert_int_equal(sample->at.wall_ns, entry->wall_ns);
	assert_int_equal(section_get(&sample->sections[SECTION_SYSTEM], 0, SYSTEM_FORKS),
			 entry->serial);
	assert_int_equal(tasks->rows, entry->has_tasks ? PROCESSES : 0);
	for (size_t row = 0; row < tasks->rows; row++)
		assert_int_equal(section_get(tasks, row, TASK_USER_TICKS),
				 ticks_of(entry->serial, (int64_t)row + 1));
}

static void expect_note(struct replay *replay, const struct stored *note)
{
	struct error error;
	struct step step = replay_next(replay, &error);
	struct buf text = { 0 };

	put_note_text(&text, note->serial);
	assert_int_equal(step.kind, STEP_NOTE);
	assert_int_equal(step.note_ns, note->wall_ns);
	assert_string_equal(step.note, buf_string(&text));
	buf_free(&text);
}

static void expect_pair(struct replay *replay, const struct stored *before,
			const struct stored *now)
{
	struct error error;
	struct step step = replay_next(replay, &error);

	assert_int_equal(step.kind, before->boot == now->boot ? STEP_INTERVAL : STEP_RESTART);
	assert_sample_is(step.now, now);
	if (step.kind == STEP_INTERVAL)
		assert_sample_is(step.before, before);
}

/* An interval counts if its middle is in the range; a note or a restart if its moment is. */
static void expect_from(const struct world *world, struct replay *replay, int64_t from_ns)
{
	const struct stored *before = NULL;
	struct error error;

	LIST_EACH(entry, &world->model) {
		if (entry->is_note) {
			if (entry->wall_ns >= from_ns)
				expect_note(replay, entry);
			continue;
		}
		if (before && (before->boot == entry->boot ? (before->wall_ns + entry->wall_ns) / 2
							   : entry->wall_ns) >= from_ns)
			expect_pair(replay, before, entry);
		before = entry;
	}
	assert_int_equal(replay_next(replay, &error).kind, STEP_END);
}

static void count_notice(void *world, const char *line)
{
	(void)line;
	((struct world *)world)->notices++;
}

static void check(struct world *world)
{
	struct notice_sink usual =
		notice_set_sink((struct notice_sink){ .write = count_notice, .context = world });
	struct range range = { .path = world->folder };
	struct error error;

	assert_true(range_settle(&range, &error));

	struct replay *replay =
		replay_open(&range, NEED(SECTION_PROCESS), NEED(SECTION_SYSTEM), NULL);

	expect_from(world, replay, 0);
	assert_true(world->notices <= world->tears);
	for (int i = 0; i < 4; i++) {
		int64_t from_ns =
			world->model.items[draw(&world->seed, (int64_t)world->model.count)]
				.wall_ns +
			(draw(&world->seed, 3) - 1) * NS_PER_S;

		replay_seek(replay, from_ns);
		expect_from(world, replay, from_ns);
	}
	replay_close(replay);
	range_free(&range);
	notice_set_sink(usual);
}

static void remove_entry(void *folder, const char *name, uint64_t inode)
{
	(void)inode;
	assert_int_equal(unlinkat(*(int *)folder, name, 0), 0);
}

static void end_world(struct world *world)
{
	int folder = file_open_folder(AT_FDCWD, world->folder);
	struct error error;

	for (size_t i = 0; i < ARRAY_LEN(world->writers); i++)
		assert_true(archive_writer_close(world->writers[i], &error));
	file_list_open(folder, remove_entry, &folder);
	remove_entry(&folder, ".lock", 0);
	file_close(&folder);
	assert_int_equal(rmdir(world->folder), 0);
	free(world->model.items);
}

TEST(any_mix_of_operations_reads_back_as_the_model_says)
{
	for (uint64_t seed = 1; seed <= SEEDS; seed++) {
		struct world world = { .seed = seed,
				       .wall_ns = START_NS - 100 * BEAT_NS,
				       .boot_ns = START_NS - NS_PER_DAY };

		snprintf(world.folder, sizeof(world.folder), "%s/model.XXXXXX",
			 access("/dev/shm", W_OK) == 0 ? "/dev/shm" : "/tmp");
		assert_non_null(mkdtemp(world.folder));
		for (size_t i = 0; i < ARRAY_LEN(world.writers); i++)
			reopen(&world, &world.writers[i]);
		for (int i = 0; i < OPERATIONS; i++)
			operate(&world);
		/* Pruning may have left too little for an interval. */
		for (int i = 0; i < 2; i++) {
			struct stored entry = write_entry(&world, world.writers[i], false);

			*LIST_ADD(&world.model) = entry;
		}
		check(&world);
		end_world(&world);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(any_mix_of_operations_reads_back_as_the_model_says),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
