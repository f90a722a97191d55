/* Sections of a collector's own type: rows that count from zero, maxima, histograms, and the
 * (others) row with keys that are text. */
#include "unit.h"

#include <stdio.h>

#include "base/clock.h"
#include "snapshot/aggregation.h"
#include "snapshot/bucket.h"
#include "snapshot/delta.h"
#include "snapshot/histogram.h"

enum {
	PEER,
	PORT,
	BYTES,
	LONGEST_NS,
	LONGEST_OWNER,
	TIMES,
};

static const struct field fields[] = {
	[PEER] = { .name = "peer", .kind = FIELD_KEY, .text = true },
	[PORT] = { .name = "port", .kind = FIELD_KEY },
	[BYTES] = { .name = "bytes", .kind = FIELD_COUNTER, .weighs = true },
	[LONGEST_NS] = { .name = "longest_ns", .kind = FIELD_MAXIMUM },
	[LONGEST_OWNER] = { .name = "longest_owner", .kind = FIELD_AT_MAXIMUM, .text = true },
	[TIMES] = { .name = "times", .kind = FIELD_HISTOGRAM },
};

static const struct section_type connections = {
	.name = "connections",
	SECTION_FIELDS(fields),
	.key_count = 2,
	.new_rows = NEW_ROWS_FROM_ZERO,
	.capped = true,
};

/* Its histogram has as many values as it has bytes, all of them `longest_ns`. */
static void add(struct section *section, int64_t peer, int64_t bytes, int64_t longest_ns)
{
	size_t row = section_add_row(section);
	struct histogram *times = NULL;
	char name[24];

	snprintf(name, sizeof(name), "peer%lld", (long long)peer);
	section_set_string(section, row, PEER, name);
	section_set(section, row, PORT, 80);
	section_set(section, row, BYTES, bytes);
	section_set(section, row, LONGEST_NS, longest_ns);
	section_set_string(section, row, LONGEST_OWNER, name);
	histogram_record(&times, bucket_of((uint64_t)longest_ns), (uint64_t)bytes);
	section_set_histogram(section, row, TIMES, times);
	histogram_release(times);
	section->collected = true;
}

TEST(a_new_row_counts_from_zero_and_an_old_one_from_its_last_value)
{
	struct section before = { .type = &connections }, now = before, change = before;

	add(&before, 1, 10, 1000);
	add(&now, 1, 25, 1000);
	add(&now, 2, 7, 5000);
	delta_section_between(
		&change, &(struct section_pair){ .before = &before, .now = &now, .seconds = 1 });
	assert_int_equal(change.rows, 2);
	assert_int_equal(section_get(&change, 0, BYTES), 15);
	assert_int_equal(histogram_total(section_histogram(&change, 0, TIMES)), 15);
	assert_int_equal(section_get(&change, 0, LONGEST_NS), 1000);
	assert_int_equal(section_get(&change, 1, BYTES), 7);
	assert_int_equal(histogram_total(section_histogram(&change, 1, TIMES)), 7);
	section_free(&before);
	section_free(&now);
	section_free(&change);
}

struct truth {
	int64_t bytes, longest_ns, longest_peer;
};

static void add_random(struct section *section, int64_t peer, uint64_t *seed, struct truth *truth)
{
	int64_t bytes = 1 + draw(seed, 50), longest_ns = draw(seed, 1000 * NS_PER_S);

	add(section, peer, bytes, longest_ns);
	truth->bytes += bytes;
	if (longest_ns > truth->longest_ns) {
		truth->longest_ns = longest_ns;
		truth->longest_peer = peer;
	}
}

static void assert_nothing_lost(const struct section *section, const struct truth *truth)
{
	struct section total = { .type = &connections };
	size_t others = 0;
	char owner[24];

	section_add_row(&total);
	for (size_t row = 0; row < section->rows; row++) {
		section_fold_row(&total, 0, section, row);
		others += section_is_others(section, row);
	}
	snprintf(owner, sizeof(owner), "peer%lld", (long long)truth->longest_peer);
	assert_int_equal(others, 1);
	assert_int_equal(section_get(&total, 0, BYTES), truth->bytes);
	assert_int_equal(histogram_total(section_histogram(&total, 0, TIMES)), truth->bytes);
	assert_int_equal(section_get(&total, 0, LONGEST_NS), truth->longest_ns);
	assert_string_equal(section_string(&total, 0, LONGEST_OWNER), owner);
	section_free(&total);
}

TEST(a_merge_caps_ended_rows_with_text_keys_and_loses_nothing)
{
	struct section total = { .type = &connections }, later = total;
	struct truth truth = { 0 };
	uint64_t seed = 5;
	size_t folded = 0;

	for (int64_t second = 0; second < 20; second++) {
		section_truncate(&later, 0);
		for (int64_t i = 0; i < 1000; i++)
			add_random(&later, second * 1000 + i, &seed, &truth);
		section_sort(&later);
		folded += delta_section_merge(&total, second * NS_PER_S, &later, NS_PER_S);
	}
	assert_in_range(total.rows, DELTA_ENDED_ROWS, 2 * DELTA_ENDED_ROWS + 1001);
	assert_int_equal(total.rows - 1 + folded, 20000);
	assert_true(section_is_others(&total, total.rows - 1));
	assert_nothing_lost(&total, &truth);
	section_free(&total);
	section_free(&later);
}

TEST(an_aggregation_stays_within_its_limit_and_loses_nothing)
{
	struct aggregation sums = { .rows.type = &connections, .limit = 20 };
	struct section arrival = { .type = &connections };
	struct truth truth = { 0 };
	uint64_t seed = 6;

	for (int i = 0; i < 5000; i++) {
		section_truncate(&arrival, 0);
		add_random(&arrival, draw(&seed, 2) ? 0 : draw(&seed, 300), &seed, &truth);
		aggregation_add(&sums, &arrival, 0);
		assert_true(sums.rows.rows <= 2 * sums.limit + 1);
	}
	assert_nothing_lost(&sums.rows, &truth);
	aggregation_clear(&sums);
	section_free(&arrival);
}

TEST(a_quantile_is_within_a_sixteenth_of_the_true_value)
{
	struct histogram *times = NULL;

	for (uint64_t us = 1; us <= 10000; us++)
		histogram_record(&times, bucket_of(us * 1000), 1);
	assert_true(fabs(histogram_quantile(times, 0.5) / 5e6 - 1) <= 0.0625);
	assert_true(fabs(histogram_quantile(times, 0.99) / 9.9e6 - 1) <= 0.0625);
	assert_true(isnan(histogram_quantile(NULL, 0.5)));
	histogram_release(times);
}

TEST(a_snapshot_has_only_kinds_of_field_that_an_archive_can_store)
{
	for (int id = 0; id < SECTION_COUNT; id++)
		for (int field = 0; field < section_types[id].field_count; field++)
			assert_true(section_types[id].unarchived ||
				    section_types[id].fields[field].kind != FIELD_HISTOGRAM ||
				    (id == SECTION_WAIT && field == WAIT_LENGTHS)); /* left empty */
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_new_row_counts_from_zero_and_an_old_one_from_its_last_value),
		cmocka_unit_test(a_merge_caps_ended_rows_with_text_keys_and_loses_nothing),
		cmocka_unit_test(an_aggregation_stays_within_its_limit_and_loses_nothing),
		cmocka_unit_test(a_quantile_is_within_a_sixteenth_of_the_true_value),
		cmocka_unit_test(a_snapshot_has_only_kinds_of_field_that_an_archive_can_store),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
