#include "collect/traffic.h"

#include <inttypes.h>
#include <sys/param.h>

#include "base/clock.h"
#include "bpf/probe.h"
#include "collect/kernel/traffic.h"
#include "proc/proc.h"
#include "proc/users.h"
#include "snapshot/aggregation.h"
#include "snapshot/fold.h"

PROBE_EMBED(traffic);

#define TEND_NS NS_PER_S
#define MAP_ROWS 16384

struct traffic {
	struct collector collector;
	struct probe *probe;
	const struct idset *pids;
	struct aggregation sums; /* rows of processes, with only the pid for a key */
	struct section one;	 /* the row in hand */
	struct users users;
};

static void take_sum(void *context, const void *key, void *value)
{
	struct traffic *traffic = context;
	const struct sum *sum = value;
	struct section *one = &traffic->one;
	int64_t pid = (int64_t)((const struct sum_key *)key)->pid;

	if (traffic->pids->word_count && !idset_has(traffic->pids, pid))
		return;
	section_truncate(one, 0);

	size_t row = section_add_row(one);

	section_set(one, row, TASK_PID, pid);
	section_set(one, row, TASK_TID, 0);
	section_set_substring(one, row, TASK_NAME, sum->name,
			      strnlen(sum->name, sizeof(sum->name)));
	section_set(one, row, TASK_UID, sum->uid);
	section_set(one, row, TASK_PARENT, sum->parent);
	section_set(one, row, TASK_SENT_BYTES, (int64_t)sum->sent_bytes);
	section_set(one, row, TASK_RECEIVED_BYTES, (int64_t)sum->received_bytes);
	aggregation_add(&traffic->sums, one, row);
}

static enum tend_outcome tend(void *self, struct error *error)
{
	struct traffic *traffic = self;
	uint64_t lost = probe_take_sums(traffic->probe, take_sum, traffic);

	(void)error;
	if (lost)
		notice("%" PRIu64
		       " transfers are not counted: too many processes had some in one second",
		       lost);
	return TEND_GO_ON;
}

static size_t add_ended(struct traffic *traffic, const struct sample_in_hand *sample,
			const struct section *sums, size_t sum, struct section *ended)
{
	const struct section *before = &sample->before->sections[SECTION_PROCESS];
	size_t old = section_find(before, section_get(sums, sum, TASK_PID));
	bool known = old != NO_ROW && !task_is_last_row(before, old);
	size_t row =
		known ? section_copy_row(ended, before, old) : section_copy_row(ended, sums, sum);

	if (!known) {
		section_set(ended, row, TASK_START,
			    sample->now->at.uptime_ns / host_tick_ns(&sample->now->host));
		section_set(ended, row, TASK_SENT_BYTES, 0);
		section_set(ended, row, TASK_RECEIVED_BYTES, 0);
		section_set(ended, row, TASK_KERNEL, false);
		section_set_text(ended, row, TASK_USER_NAME,
				 users_name(&traffic->users, section_get(sums, sum, TASK_UID)));
	}
	section_set(ended, row, TASK_STATE, 'X');
	return row;
}

static void add_bytes(struct section *processes, size_t row, const struct section *sums, size_t sum)
{
	section_fold_field(processes, row, TASK_SENT_BYTES, sums, sum);
	section_fold_field(processes, row, TASK_RECEIVED_BYTES, sums, sum);
}

/* One that started just after /proc was read keeps its bytes for the next sample. */
static void share_out(struct traffic *traffic, const struct sample_in_hand *sample,
		      const struct section *sums)
{
	struct section *processes = &sample->now->sections[SECTION_PROCESS];
	struct section ended = { .type = processes->type };

	for (size_t sum = 0; sum < sums->rows; sum++) {
		int64_t pid = section_get(sums, sum, TASK_PID);
		size_t row = section_find(processes, pid);

		if (row != NO_ROW)
			add_bytes(processes, row, sums, sum);
		else if (!sample->last && proc_is_alive(pid, true))
			aggregation_add(&traffic->sums, sums, sum);
		else
			add_bytes(&ended, add_ended(traffic, sample, sums, sum, &ended), sums, sum);
	}
	section_copy_rows(processes, &ended, 0, ended.rows);
	section_sort(processes);
	section_free(&ended);
}

/* The counters start at 0, and each sample carries them on. */
static void carry_counters(const struct section *before, struct section *now)
{
	size_t cursor = 0;

	for (size_t row = 0; row < now->rows; row++) {
		size_t old = section_seek(before, &cursor, now, row);

		for (int field = TASK_SENT_BYTES; field <= TASK_RECEIVED_BYTES; field++)
			section_set(now, row, field, MAX(section_get(before, old, field), 0));
	}
}

static bool fill(void *self, const struct sample_in_hand *sample, struct error *error)
{
	struct traffic *traffic = self;
	struct section *processes = &sample->now->sections[SECTION_PROCESS];
	struct section sums = { .type = processes->type };

	carry_counters(sample->before ? &sample->before->sections[SECTION_PROCESS] : &sums,
		       processes);
	if (!sample->before)
		tend(self, error);
	section_copy(&sums, &traffic->sums.rows);
	aggregation_clear(&traffic->sums);
	if (sample->before)
		share_out(traffic, sample, &sums);
	section_free(&sums);
	return true;
}

static void stop(void *self)
{
	struct traffic *traffic = self;

	probe_stop(traffic->probe);
	aggregation_clear(&traffic->sums);
	section_free(&traffic->one);
	users_free(&traffic->users);
	free(traffic);
}

#define OLDER_HOOKS                                                                                \
	"after_send", "after_send6", "after_send_page", "after_receive", "after_receive6"

/* The functions' hooks need a kernel that can trace functions. */
static struct probe *start_probe(struct error *error)
{
	static const struct {
		const char *unused[8], *loss;
	} attempts[] = {
		{ .unused = { OLDER_HOOKS } },
		{ .unused = { OLDER_HOOKS, "after_splice" },
		  .loss = "bytes that are received with splice() are not counted: this kernel cannot trace functions" },
		{ .unused = { "on_sock_send_length", "on_sock_recv_length" } },
	};
	static const struct probe_map_size sizes[] = { { "even_rows", MAP_ROWS },
						       { "odd_rows", MAP_ROWS },
						       { 0 } };
	struct probe_spec spec = {
		.code = &traffic_code,
		.sizes = sizes,
		.kernel_remedy =
			"the probe of traffic needs Linux 6.3, or 5.15 with function tracing",
		.memory_remedy = "its maps take 4 MB; is this cgroup's memory limited?"
	};
	struct probe *probe = NULL;

	for (size_t i = 0; !probe && i < ARRAY_LEN(attempts); i++) {
		spec.unused_programs = attempts[i].unused;
		probe = probe_start(&spec, error);
		if (probe && attempts[i].loss)
			notice("%s", attempts[i].loss);
	}
	return probe;
}

struct collector *traffic_open(const struct idset *pids, struct error *error)
{
	struct probe *probe = start_probe(error);

	if (!probe)
		return NULL;

	struct traffic *traffic = mem_alloc(1, sizeof(*traffic));

	*traffic = (struct traffic){
		.collector = { .self = traffic,
			       .tend = tend,
			       .fill = fill,
			       .stop = stop,
			       .tend_ns = TEND_NS },
		.probe = probe,
		.pids = pids,
		.sums.rows.type = &section_types[SECTION_PROCESS],
		.one.type = &section_types[SECTION_PROCESS],
	};
	return &traffic->collector;
}
