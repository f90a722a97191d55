/* Archives of random samples: read back whole, cut at every byte, and with every byte changed. */
#include "unit.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "archive/folder.h"
#include "archive/log.h"
#include "archive/reader.h"
#include "archive/writer.h"
#include "base/clock.h"
#include "base/file.h"

#define SAMPLES 130
#define START_NS (20454 * NS_PER_DAY)
#define SECTIONS (NEED(SECTION_SYSTEM) | NEED(SECTION_IRQ))

struct fixture {
	char folder[64];
	char *path;
	struct snapshot samples[SAMPLES];
	int64_t ends[SAMPLES]; /* the file's size after each */
	struct buf whole;
};

static int64_t any_number(uint64_t *seed)
{
	static const int64_t odd[] = { GAP, 0, -1, INT64_MAX, GAP + 1 };

	return draw(seed, 8) ? draw(seed, 100) : odd[draw(seed, ARRAY_LEN(odd))];
}

static void make_sample(struct snapshot *sample, int index, uint64_t *seed)
{
	static const char *const names[] = { "", "LOC", "a\nb" };
	struct section *system = &sample->sections[SECTION_SYSTEM],
		       *irqs = &sample->sections[SECTION_IRQ];

	snapshot_init(sample);
	sample->host = (struct host){ .name = "box",
				      .release = "6.1",
				      .machine = "x",
				      .boot_id = "boot",
				      .ticks_per_s = 100,
				      .page_bytes = 4096 };
	sample->at = (struct moment){ .wall_ns = START_NS + index * NS_PER_S,
				      .steady_ns = (index + 5) * NS_PER_S,
				      .uptime_ns = draw(seed, 99) };
	system->collected = true;
	section_set(system, section_add_row(system), SYSTEM_FORKS, any_number(seed));
	irqs->collected = draw(seed, 10);
	for (int cpu = 0; irqs->collected && cpu < 3; cpu++) {
		if (!draw(seed, 6))
			continue;

		size_t row = section_add_row(irqs);
		const char *name = names[draw(seed, 4) ? 1 : draw(seed, 3)];

		section_set(irqs, row, IRQ_CPU, cpu);
		section_set_string(irqs, row, IRQ_NAME, name);
		section_set(irqs, row, IRQ_COUNT, any_number(seed));
	}
}

static void append(const struct fixture *fixture, int index)
{
	struct error error;
	struct archive_writer *writer = archive_writer_open(fixture->folder, &error);

	assert_non_null(writer);
	assert_true(archive_append(writer, &fixture->samples[index], &error));
	assert_true(archive_writer_close(writer, &error));
}

static int set_up(void **state)
{
	struct fixture *fixture = *state = mem_alloc(1, sizeof(*fixture));
	uint64_t seed = 4;
	struct stat about;

	/* Thousands of flushes are quick only in memory. */
	snprintf(fixture->folder, sizeof(fixture->folder), "%s/archive.XXXXXX",
		 access("/dev/shm", W_OK) == 0 ? "/dev/shm" : "/tmp");
	assert_non_null(mkdtemp(fixture->folder));
	fixture->path = archive_path(fixture->folder, START_NS / NS_PER_DAY, ARCHIVE_SYSTEM);
	for (int i = 0; i < SAMPLES; i++) {
		make_sample(&fixture->samples[i], i, &seed);
		append(fixture, i);
		assert_int_equal(stat(fixture->path, &about), 0);
		fixture->ends[i] = about.st_size;
	}
	return !file_read(AT_FDCWD, fixture->path, &fixture->whole);
}

static int tear_down(void **state)
{
	struct fixture *fixture = *state;
	char *lock = mem_format("%s/.lock", fixture->folder);
	int failed = unlink(lock) | unlink(fixture->path) | rmdir(fixture->folder);

	for (int i = 0; i < SAMPLES; i++)
		snapshot_free(&fixture->samples[i]);
	buf_free(&fixture->whole);
	free(fixture->path);
	free(fixture);
	free(lock);
	return failed;
}

static void store(const struct fixture *fixture, const char *bytes, size_t length)
{
	int fd = open(fixture->path, O_WRONLY | O_TRUNC | O_CLOEXEC);

	assert_true(file_write(fd, bytes, length));
	close(fd);
}

static void assert_same(const struct snapshot *a, const struct snapshot *b)
{
	assert_memory_equal(&a->at, &b->at, sizeof(a->at));
	assert_string_equal(a->host.boot_id, b->host.boot_id);
	assert_int_equal(snapshot_collected(a), snapshot_collected(b));
	for (int id = 0; id < SECTION_COUNT; id++) {
		const struct section *left = &a->sections[id], *right = &b->sections[id];

		assert_int_equal(left->rows, right->rows);
		for (size_t row = 0; row < left->rows; row++) {
			assert_int_equal(section_compare(left, row, right, row), 0);
			for (int field = left->type->key_count; field < left->type->field_count;
			     field++)
				assert_int_equal(section_get(left, row, field),
						 section_get(right, row, field));
		}
	}
}

struct reading {
	int count, first, last;
	int64_t lost_bytes;
};

/* Whatever is read has to be right, and in order. */
static struct reading read_from(const struct fixture *fixture, int64_t wall_ns)
{
	struct archive_reader *reader =
		archive_reader_new(file_open(AT_FDCWD, fixture->path), SECTIONS);
	struct reading reading = { .last = -1 };

	archive_seek(reader, wall_ns);
	for (struct entry entry; (entry = archive_next(reader)).kind;) {
		reading.lost_bytes += entry.lost_bytes;
		if (entry.kind != ENTRY_SAMPLE)
			continue;

		int index = (int)((entry.wall_ns - START_NS) / NS_PER_S);

		assert_in_range(index, reading.last + 1, SAMPLES - 1);
		assert_same(entry.sample, &fixture->samples[index]);
		reading.first = reading.count++ ? reading.first : index;
		reading.last = index;
	}
	archive_reader_free(reader);
	return reading;
}

TEST(every_sample_is_read_back)
{
	struct reading reading = read_from(*state, 0);

	assert_int_equal(reading.count, SAMPLES);
	assert_int_equal(reading.lost_bytes, 0);
}

TEST(seeking_lands_shortly_before_the_time)
{
	for (int i = 1; i < SAMPLES; i++) {
		struct reading reading = read_from(*state, START_NS + i * NS_PER_S);

		assert_in_range(i - reading.first, 1, LOG_KEY_RECORDS);
		assert_int_equal(reading.first + reading.count, SAMPLES);
	}
}

TEST(a_cut_at_any_byte_loses_only_the_torn_record)
{
	const struct fixture *fixture = *state;
	int whole = 0;

	for (int64_t cut = 0; cut < fixture->ends[SAMPLES - 3]; cut++) {
		whole += cut == fixture->ends[whole];
		store(fixture, fixture->whole.data, (size_t)cut);
		append(fixture, SAMPLES - 2);
		append(fixture, SAMPLES - 1);

		struct reading reading = read_from(fixture, 0);
		int64_t torn = cut - (whole ? fixture->ends[whole - 1] : ARCHIVE_HEADER_BYTES);

		assert_int_equal(reading.count, whole + 2);
		assert_int_equal(reading.last, SAMPLES - 1);
		assert_int_equal(reading.lost_bytes, torn > 0 ? torn : 0);
	}
}

TEST(a_change_to_any_byte_is_reported_and_costs_at_most_61_samples)
{
	struct fixture *fixture = *state;
	uint64_t seed = 9;

	for (size_t at = 0; at < fixture->whole.length; at++) {
		char *byte = &fixture->whole.data[at], old = *byte;

		*byte = (char)(old && !draw(&seed, 4) ? 0 : old ^ (1 + draw(&seed, 255)));
		store(fixture, fixture->whole.data, fixture->whole.length);
		*byte = old;

		struct reading reading = read_from(fixture, 0);

		assert_true(reading.lost_bytes > 0);
		assert_in_range(SAMPLES - reading.count, 0, 61);
	}
}

/* As a later release might write it: a section and a field that we lack, and a new kind of
 * frame. */
TEST(what_a_reader_does_not_know_is_skipped)
{
	static const char description[] = "\3box\0\0\0\144\1\2"
					  "\3gpu\1\4heatgn"
					  "\6system\2\5newerls\4ctxtcn";
	static const char sample[] = "\0\0\0"
				     "\7\1\0\0\1\0\2"
				     "\12\1\0\0\1\1\4hi\16"
				     "more";
	const struct fixture *fixture = *state;
	struct buf file = { 0 }, body = { 0 };

	buf_puts(&file, ARCHIVE_HEADER);
	buf_puts(&body, "news");
	frame_put(&file, 'X', 0, &body);
	body.length = 0;
	buf_add(&body, "\1\0\0\0", 4);
	buf_counted(&body, description, sizeof(description) - 1);
	buf_add(&body, sample, sizeof(sample) - 1);
	frame_put(&file, FRAME_KEY, 0, &body);
	store(fixture, file.data, file.length);

	struct archive_reader *reader =
		archive_reader_new(file_open(AT_FDCWD, fixture->path), UINT64_MAX);
	struct entry entry = archive_next(reader);

	assert_int_equal(entry.kind, ENTRY_SAMPLE);
	assert_int_equal(section_get(&entry.sample->sections[SECTION_SYSTEM], 0, SYSTEM_SWITCHES),
			 7);
	assert_int_equal(snapshot_collected(entry.sample), NEED(SECTION_SYSTEM));
	assert_int_equal(archive_next(reader).kind, ENTRY_END);
	archive_reader_free(reader);
	buf_free(&file);
	buf_free(&body);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_sample_is_read_back),
		cmocka_unit_test(seeking_lands_shortly_before_the_time),
		cmocka_unit_test(a_cut_at_any_byte_loses_only_the_torn_record),
		cmocka_unit_test(a_change_to_any_byte_is_reported_and_costs_at_most_61_samples),
		cmocka_unit_test(what_a_reader_does_not_know_is_skipped),
	};

	return cmocka_run_group_tests(tests, set_up, tear_down);
}
