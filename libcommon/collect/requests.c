#include "collect/requests.h"

#include <inttypes.h>

#include "base/clock.h"
#include "bpf/probe.h"
#include "collect/kernel/requests.h"
#include "snapshot/aggregation.h"
#include "snapshot/histogram.h"

PROBE_EMBED(requests);

#define TEND_NS NS_PER_S
#define MAP_ROWS 8192
#define KEPT_ROWS 4096
/* With a MiB for each, this many hold more than the dirty pages of most machines. */
#define DIRTY_CHUNKS 65536
#define MOST_DISKS 1024

struct requests {
	struct collector collector;
	struct probe *probe;
	uint64_t sections;
	struct aggregation uses, latencies;
	struct section use, latency; /* the row in hand */
};

static size_t begin_row(struct section *section, const struct sum *sum)
{
	section_truncate(section, 0);

	size_t row = section_add_row(section);

	section_set_substring(section, row, 0, sum->disk, strnlen(sum->disk, sizeof(sum->disk)));
	return row;
}

static void take_bucket(struct requests *requests, const struct sum_key *key, const struct sum *sum)
{
	struct section *latency = &requests->latency;
	size_t row = begin_row(latency, sum);

	histogram_record(&section_slot(latency, DISK_LATENCY_READS + key->kind)[row].histogram,
			 key->bucket - 1U, sum->count);
	aggregation_add(&requests->latencies, latency, row);
}

static void take_use(struct requests *requests, const struct sum_key *key, const struct sum *sum)
{
	struct section *use = &requests->use;
	size_t row = begin_row(use, sum);
	int first = key->kind == REQUEST_READ ? DISK_USE_READS : DISK_USE_WRITES;

	for (int field = DISK_USE_READS; field <= DISK_USE_FLUSHES; field++)
		section_set(use, row, field, 0);
	section_set(use, row, DISK_USE_PID, key->pid ? key->pid : GAP);
	if (key->kind == REQUEST_ORPHANED_WRITE)
		section_set_string(use, row, DISK_USE_COMMAND, DISK_USE_UNKNOWN_WRITER);
	else if (sum->name[0])
		section_set_substring(use, row, DISK_USE_COMMAND, sum->name,
				      strnlen(sum->name, sizeof(sum->name)));
	if (key->kind == REQUEST_FLUSH) {
		section_set(use, row, DISK_USE_FLUSHES, (int64_t)sum->count);
	} else {
		section_set(use, row, first, (int64_t)sum->count);
		section_set(use, row, first + 1, (int64_t)sum->bytes);
		section_set(use, row, first + 2, sum->ns ? (int64_t)sum->ns : GAP);
		section_set(use, row, DISK_USE_LONGEST_NS,
			    sum->ns ? (int64_t)sum->longest_ns : GAP);
	}
	if (key->kind >= REQUEST_BUFFERED_WRITE)
		section_set(use, row, DISK_USE_BUFFERED_BYTES, (int64_t)sum->bytes);
	aggregation_add(&requests->uses, use, row);
}

static void take_sum(void *requests, const void *key, void *sum)
{
	if (((const struct sum *)sum)->count)
		(((const struct sum_key *)key)->bucket ? take_bucket : take_use)(requests, key,
										 sum);
}

static enum tend_outcome tend(void *self, struct error *error)
{
	struct requests *requests = self;
	uint64_t lost = probe_take_sums(requests->probe, take_sum, requests);

	(void)error;
	if (lost)
		notice("%" PRIu64
		       " requests are not counted: too many processes had some in one second",
		       lost);
	return TEND_GO_ON;
}

static void hand_over(struct aggregation *sums, struct section *section, bool wanted)
{
	section_copy(section, &sums->rows);
	section_sort(section);
	section->collected = wanted;
	aggregation_clear(sums);
}

static bool fill(void *self, const struct sample_in_hand *sample, struct error *error)
{
	struct requests *requests = self;
	struct section *sections = sample->now->sections;

	if (!sample->before)
		tend(self, error);
	hand_over(&requests->uses, &sections[SECTION_DISK_USE],
		  requests->sections & NEED(SECTION_DISK_USE));
	hand_over(&requests->latencies, &sections[SECTION_DISK_LATENCY],
		  requests->sections & NEED(SECTION_DISK_LATENCY));
	return true;
}

static void stop(void *self)
{
	struct requests *requests = self;

	probe_stop(requests->probe);
	aggregation_clear(&requests->uses);
	aggregation_clear(&requests->latencies);
	section_free(&requests->use);
	section_free(&requests->latency);
	free(requests);
}

static struct probe *start_probe(const struct request_settings *settings, struct error *error)
{
	static const char *const of_owners[] = { "on_request", "on_front_merge",
						 "on_writeback_dirty_folio",
						 "on_writeback_dirty_page" };
	static const char *const dirtying[] = { "writeback_dirty_folio", "writeback_dirty_page",
						NULL };
	const struct probe_map_size sizes[] = {
		{ "even_rows", MAP_ROWS },
		{ "odd_rows", MAP_ROWS },
		/* The rest are needed only by process. A row without a name ends the list. */
		{ settings->by_process ? "in_flight" : NULL, REQUEST_SETS },
		{ "dirtiers", DIRTY_CHUNKS },
		{ "syncers", MOST_DISKS },
		{ 0 },
	};
	string_list unused = { 0 };

	if (settings->by_process)
		probe_find_missing(dirtying, &unused);
	for (size_t i = 0; !settings->by_process && i < ARRAY_LEN(of_owners); i++)
		*LIST_ADD(&unused) = mem_string(of_owners[i]);
	*LIST_ADD(&unused) = NULL;

	struct probe *probe = probe_start(
		&(struct probe_spec){
			.code = &requests_code,
			.settings = settings,
			.settings_bytes = sizeof(*settings),
			.sizes = sizes,
			.unused_programs = (const char *const *)unused.items,
			.kernel_remedy = "the probe of disks needs Linux 5.15",
			.memory_remedy = "its maps take 10 MB; is this cgroup's memory limited?" },
		error);

	string_list_free(&unused);
	return probe;
}

struct collector *requests_open(uint64_t sections, struct error *error)
{
	struct probe *probe = start_probe(
		&(struct request_settings){ .by_process = !!(sections & NEED(SECTION_DISK_USE)),
					    .by_length =
						    !!(sections & NEED(SECTION_DISK_LATENCY)) },
		error);

	if (!probe)
		return NULL;

	struct requests *requests = mem_alloc(1, sizeof(*requests));

	*requests = (struct requests){
		.collector = { .self = requests,
			       .tend = tend,
			       .fill = fill,
			       .stop = stop,
			       .tend_ns = TEND_NS },
		.probe = probe,
		.sections = sections,
		.uses = { .rows.type = &section_types[SECTION_DISK_USE], .limit = KEPT_ROWS },
		.latencies.rows.type = &section_types[SECTION_DISK_LATENCY],
		.use.type = &section_types[SECTION_DISK_USE],
		.latency.type = &section_types[SECTION_DISK_LATENCY],
	};
	return &requests->collector;
}
