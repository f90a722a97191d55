#include "unit.h"

#include "base/clock.h"
#include "snapshot/delta.h"

#define ALL_SECTIONS (~UINT64_C(0))

struct series {
	struct snapshot before, now;
	struct delta delta, total;
	bool started;
};

static int series_new(void **state)
{
	struct series *series = mem_alloc(1, sizeof(*series));

	snapshot_init(&series->before);
	snapshot_init(&series->now);
	delta_init(&series->delta);
	delta_init(&series->total);
	*state = series;
	return 0;
}

static int series_free(void **state)
{
	struct series *series = *state;

	snapshot_free(&series->before);
	snapshot_free(&series->now);
	delta_free(&series->delta);
	delta_free(&series->total);
	free(series);
	return 0;
}

/* Ends the snapshot that is being filled, and merges the interval up to it. */
static void sample_at(struct series *series, int64_t seconds)
{
	int64_t ns = seconds * NS_PER_S;

	series->now.host.ticks_per_s = 100;
	series->now.at = (struct moment){ .wall_ns = ns, .steady_ns = ns, .uptime_ns = ns };
	for (int id = 0; id < SECTION_COUNT; id++) {
		series->now.sections[id].collected = true;
		section_sort(&series->now.sections[id]);
	}
	if (series->started) {
		delta_between(&series->delta, &series->before, &series->now);
		delta_merge(&series->total, &series->delta, ALL_SECTIONS);
	}
	series->started = true;
	SWAP(series->before, series->now);
	snapshot_clear(&series->now);
}

static void set_system(struct series *series, int64_t switches, int64_t running)
{
	struct section *section = &series->now.sections[SECTION_SYSTEM];
	size_t row = section_add_row(section);

	section_set(section, row, SYSTEM_SWITCHES, switches);
	section_set(section, row, SYSTEM_RUNNING, running);
}

static void add_process(struct series *series, int64_t pid, int64_t start_s, int64_t ticks)
{
	struct section *section = &series->now.sections[SECTION_PROCESS];
	size_t row = section_add_row(section);

	section_set(section, row, TASK_PID, pid);
	section_set(section, row, TASK_TID, 0);
	section_set(section, row, TASK_START, start_s * 100);
	section_set(section, row, TASK_USER_TICKS, ticks);
	section_set_substring(section, row, TASK_NAME, "name", 4);
}

TEST(a_reset_is_left_out_of_the_average)
{
	struct series *series = *state;
	const int64_t switches[] = { 1000, 1100, 5, 305 };

	for (int i = 0; i < 4; i++) {
		set_system(series, switches[i], 0);
		sample_at(series, 10 + i);
		if (i == 2)
			assert_true(isnan(delta_system_rate(&series->delta, SECTION_SYSTEM,
							    SYSTEM_SWITCHES)));
	}
	assert_near(delta_system_rate(&series->total, SECTION_SYSTEM, SYSTEM_SWITCHES), 200);
}

TEST(gauges_average_over_the_time_that_they_were_known)
{
	struct series *series = *state;
	const int64_t seconds[] = { 10, 11, 16, 19 }, running[] = { 99, 8, GAP, 4 };

	for (int i = 0; i < 4; i++) {
		set_system(series, 0, running[i]);
		sample_at(series, seconds[i]);
	}
	assert_near(delta_system_value(&series->total, SECTION_SYSTEM, SYSTEM_RUNNING), 5);
}

TEST(a_short_lived_task_is_averaged_over_the_whole_window)
{
	struct series *series = *state;

	sample_at(series, 10);
	add_process(series, 7, 10, 100);
	sample_at(series, 11);
	sample_at(series, 20);
	assert_near(delta_rate(&series->total, &series->total.sections[SECTION_PROCESS], 0,
			       TASK_USER_TICKS),
		    10);
}

TEST(ended_tasks_are_capped_and_no_tick_is_lost)
{
	struct series *series = *state;
	const struct section *merged = &series->total.sections[SECTION_PROCESS];
	double ticks = 0;

	sample_at(series, 1);
	for (int64_t second = 1; second <= 30; second++) {
		for (int64_t i = 1; i <= 1000; i++)
			add_process(series, second * 1000 + i, second, i == 500 ? 90 : 1);
		sample_at(series, second + 1);
	}
	assert_in_range(merged->rows, DELTA_ENDED_ROWS, 2 * DELTA_ENDED_ROWS + 1001);
	assert_int_equal(merged->rows - 1 + series->total.folded[SECTION_PROCESS], 30000);
	for (size_t row = 0; row < merged->rows; row++)
		ticks += delta_value(merged, row, TASK_USER_TICKS);
	assert_near(ticks, 30 * (999 + 90));
	assert_int_not_equal(section_find(merged, 1500), NO_ROW);
}

static void assert_same_figure(double a, double b)
{
	assert_int_equal(isnan(a), isnan(b));
	if (!isnan(a))
		assert_near(a, b);
}

TEST(merging_in_buckets_equals_merging_one_by_one)
{
	struct series *series = *state;
	struct delta *bucket = mem_alloc(2, sizeof(*bucket)), *nested = bucket + 1;
	uint64_t seed = 7;
	int64_t second = 100;

	delta_init(bucket);
	delta_init(nested);
	sample_at(series, second);
	for (int step = 1; step <= 300; step++) {
		set_system(series, draw(&seed, 5) ? step * 10 : 0,
			   draw(&seed, 4) ? draw(&seed, 9) : GAP);
		for (int pid = 20; pid > 0; pid--)
			if (draw(&seed, 3))
				add_process(series, pid, 1, step * pid);
		sample_at(series, second += 1 + draw(&seed, 5));
		delta_merge(bucket, &series->delta, ALL_SECTIONS);
		if (step == 300 || draw(&seed, 6) == 0) {
			delta_merge(nested, bucket, ALL_SECTIONS);
			delta_clear(bucket);
		}
	}
	for (int id = 0; id < SECTION_COUNT; id++) {
		const struct section *a = &series->total.sections[id], *b = &nested->sections[id];

		assert_int_equal(a->rows, b->rows);
		for (size_t row = 0; row < a->rows; row++) {
			for (int field = 0; field < a->type->field_count; field++) {
				if (a->type->fields[field].kind == FIELD_COUNTER)
					assert_same_figure(
						delta_rate(&series->total, a, row, field),
						delta_rate(nested, b, row, field));
				else if (!a->type->fields[field].text)
					assert_same_figure(delta_value(a, row, field),
							   delta_value(b, row, field));
			}
		}
	}
	delta_free(bucket);
	delta_free(nested);
	free(bucket);
}

TEST(sorting_orders_rows_and_drops_repeats)
{
	struct series *series = *state;
	const struct section *sorted = &series->before.sections[SECTION_PROCESS];
	bool present[500] = { false };
	uint64_t seed = 3;
	size_t row = 0;

	for (int i = 0; i < 600; i++) {
		int64_t pid = i < 100 ? i * 5 : draw(&seed, 500);

		present[pid] = true;
		add_process(series, pid, 1, pid * 2);
	}
	sample_at(series, 5);
	for (int64_t pid = 0; pid < 500; pid++)
		if (present[pid])
			assert_int_equal(section_get(sorted, row++, TASK_USER_TICKS), pid * 2);
	assert_int_equal(sorted->rows, row);
}

/* A few rows, of which each field is there or not, so that two in turn often have one shape. */
static void fill_at_random(struct section *section, uint64_t *seed)
{
	bool has_names = draw(seed, 2), has_ticks = draw(seed, 2);

	section_free(section);
	section_init(section, &section_types[SECTION_PROCESS]);
	for (int64_t count = draw(seed, 3); count > 0; count--) {
		size_t row = section_add_row(section);

		section_set(section, row, TASK_PID, draw(seed, 100));
		if (has_ticks && draw(seed, 4))
			section_set(section, row, TASK_USER_TICKS, draw(seed, 100));
		if (has_names && draw(seed, 4))
			section_set_string(section, row, TASK_NAME,
					   draw(seed, 2) ? "one" : "other");
	}
}

static void a_copy_keeps_nothing_of_what_it_replaces(void **state)
{
	struct series *series = *state;
	struct section *from = &series->now.sections[SECTION_PROCESS];
	struct section *copy = &series->before.sections[SECTION_PROCESS];
	uint64_t seed = 11;

	for (int round = 0; round < 2000; round++) {
		fill_at_random(from, &seed);
		if (round % 4 == 0)
			fill_at_random(copy, &seed);
		section_copy(copy, from);
		assert_int_equal(copy->rows, from->rows);
		for (size_t row = 0; row < from->rows; row++) {
			assert_int_equal(section_get(copy, row, TASK_PID),
					 section_get(from, row, TASK_PID));
			assert_int_equal(section_get(copy, row, TASK_USER_TICKS),
					 section_get(from, row, TASK_USER_TICKS));
			assert_ptr_equal(section_text(copy, row, TASK_NAME),
					 section_text(from, row, TASK_NAME));
		}
	}
}

#define WITH_SERIES(test) cmocka_unit_test_setup_teardown(test, series_new, series_free)

int main(void)
{
	const struct CMUnitTest tests[] = {
		WITH_SERIES(a_reset_is_left_out_of_the_average),
		WITH_SERIES(gauges_average_over_the_time_that_they_were_known),
		WITH_SERIES(a_short_lived_task_is_averaged_over_the_whole_window),
		WITH_SERIES(ended_tasks_are_capped_and_no_tick_is_lost),
		WITH_SERIES(merging_in_buckets_equals_merging_one_by_one),
		WITH_SERIES(a_copy_keeps_nothing_of_what_it_replaces),
		WITH_SERIES(sorting_orders_rows_and_drops_repeats),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
