/* The exact source: at the end of each epoch it takes the probe's rows, and adds what each thread
 * has done since its last switch. */
#include "wait/kernel/exact.h"

#include <errno.h>
#include <inttypes.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/clock.h"
#include "wait/namer.h"
#include "wait/tally.h"

PROBE_EMBED(exact);

#define RING_BYTES (2 << 20)
#define STREAMING_RING_BYTES (16 << 20)
#define TEND_NS (100 * NS_PER_MS)
#define LONGEST_EPOCH_NS (2 * NS_PER_S)

struct exact {
	struct collector collector;
	const struct wait_request *request;
	struct probe *probe;
	struct exact_slot *slots;
	struct exact_counts *counts;
	struct exact_counts told;
	uint64_t unsorted_ns;
	uint64_t epoch_ns;
	struct namer namer;
	struct tally tally;

	LIST(struct exact_event) parts; /* they wait for their stacks */
	struct intern open_keys;
	LIST(struct open_row) open_rows;
};

/* Of threads that have not switched since the epoch ended. */
struct open_row {
	struct exact_row row;
	uint64_t unended_ns;
};

/* The kernel's names fill their room with no NUL only if the task was renamed meanwhile. */
static const char *name_in(char name[PROBE_NAME_BYTES])
{
	name[PROBE_NAME_BYTES - 1] = '\0';
	return name[0] ? name : NULL;
}

/* It borrows from `row`. False if that will not be shown. */
static bool make_entry(struct exact *exact, struct exact_row *row, struct wait_entry *entry)
{
	const struct wait_request *request = exact->request;
	struct holder waker = { .pid = row->waker.id };

	*entry = (struct wait_entry){
		.pid = row->owner.pid,
		.tid = row->owner.tid,
		.process = name_in(row->owner.process),
		.thread = name_in(row->owner.thread),
		.reason = namer_classify(&exact->namer, &row->cause),
		.waker = name_in(row->waker.name),
		.waker_id = row->waker.id,
		.time_ns = (int64_t)row->time_ns,
		.waits = row->cause.manner == MANNER_RUNNING ? GAP : (int64_t)row->waits,
		.ended_ns = (int64_t)row->ended_ns,
		.longest_ns = (int64_t)row->longest_ns,
	};
	if ((entry->reason.is_idle && !request->idle_too) ||
	    (request->wants && !request->wants(request->context, entry->process, entry->thread)))
		return false;
	memcpy(waker.name, row->waker.name, sizeof(waker.name));
	namer_name(&exact->namer, &row->cause, waker.pid && !request->by_thread ? &waker : NULL,
		   &entry->reason);
	entry->cgroup = probe_cgroup_name(exact->probe, row->owner.cgroup);
	return true;
}

static void add_row(struct exact *exact, struct exact_row *row, uint64_t unended_ns,
		    const char *stack)
{
	struct wait_entry entry;

	if (exact->request->slower_ns || !make_entry(exact, row, &entry))
		return;
	entry.unended_ns = (int64_t)unended_ns;
	entry.stack = stack;
	tally_add(&exact->tally, &entry);
}

static void take_slow(struct exact *exact, struct exact_event event)
{
	struct wait_entry entry;

	if (!make_entry(exact, &event.row, &entry))
		return;
	entry.pid = event.pid;
	entry.tid = event.tid;
	exact->request->take_slow(exact->request->context, &entry,
				  (int64_t)(event.began_ns + event.row.ended_ns) +
					  probe_wall_offset_ns(exact->probe));
}

static void take_event(void *context, const void *bytes, size_t length)
{
	struct exact *exact = context;
	const struct exact_event *event = bytes;

	(void)length;
	if (event->no_key)
		namer_learn(&exact->namer, bytes);
	else if (event->kind == EVENT_SLOW)
		take_slow(exact, *event);
	else
		*LIST_ADD(&exact->parts) = *event;
}

static void add_open(struct exact *exact, const struct exact_slot *slot, uint64_t time_ns,
		     uint64_t unended_ns)
{
	struct exact_row row = { .owner = slot->owner, .cause = slot->cause, .time_ns = time_ns };

	/* Asking keeps its object from being forgotten. */
	if (namer_classify(&exact->namer, &slot->cause).is_idle && !exact->request->idle_too)
		return;
	if (exact->request->stacks && slot->cause.manner > MANNER_RUNNABLE) {
		*LIST_ADD(&exact->parts) =
			(struct exact_event){ .row = row,
					      .began_ns = slot->began_ns,
					      .sent_ns = exact->epoch_ns,
					      .kind = unended_ns ? EVENT_UNENDED : EVENT_PART,
					      .turn = !(exact->epoch_ns & 1),
					      .tid = slot->tid };
		return;
	}

	uint64_t key = cause_key(slot->owner_key, &slot->cause);
	size_t number = intern_add(&exact->open_keys, &key, sizeof(key));

	if (number == exact->open_rows.count)
		LIST_ADD(&exact->open_rows)->row = row;
	else
		exact->open_rows.items[number].row.time_ns += time_ns;
	exact->open_rows.items[number].unended_ns =
		MAX(exact->open_rows.items[number].unended_ns, unended_ns);
}

/* Moves a thread's mark up to the end of the epoch, unless a switch has done that. */
static void sweep_slot(struct exact *exact, struct exact_slot *shared)
{
	__u64 from_ns = __atomic_load_n(&shared->mark_ns, __ATOMIC_ACQUIRE),
	      to_ns = exact->epoch_ns;
	struct exact_slot slot = *shared;

	if (!from_ns || from_ns >= to_ns || slot.began_ns > to_ns ||
	    slot.cause.manner == MANNER_UNWATCHED ||
	    !__atomic_compare_exchange_n(&shared->mark_ns, &from_ns, to_ns, false, __ATOMIC_SEQ_CST,
					 __ATOMIC_RELAXED))
		return;

	uint64_t woken_ns = slot_woken_ns(&slot, to_ns);

	if (woken_ns < to_ns && slot.cause.manner > MANNER_RUNNABLE &&
	    slot.cause.manner != MANNER_CONTENDING) {
		add_open(exact, &slot, woken_ns - MIN(from_ns, woken_ns), 0);
		slot.cause = (struct wait_cause){ .manner = MANNER_RUNNABLE, .call = CALL_UNKNOWN };
		slot.began_ns = woken_ns;
		from_ns = MAX(from_ns, woken_ns);
	}
	add_open(exact, &slot, to_ns - from_ns,
		 slot.cause.manner == MANNER_RUNNING ? 0 : to_ns - slot.began_ns);
}

static void take_row(void *exact, const void *key, void *row)
{
	(void)key;
	add_row(exact, row, 0, NULL);
}

static void take_rows(struct exact *exact, bool turn)
{
	if (__atomic_exchange_n(&exact->counts->rows[turn], 0, __ATOMIC_SEQ_CST))
		probe_empty_map(exact->probe, turn ? "odd_rows" : "even_rows", take_row, exact);

	uint64_t unsorted_ns =
		__atomic_exchange_n(&exact->counts->unsorted_ns[turn], 0, __ATOMIC_SEQ_CST);

	exact->unsorted_ns += unsorted_ns;
	if (unsorted_ns)
		tally_add(&exact->tally,
			  &(struct wait_entry){
				  .process = OTHER_OBJECTS,
				  .reason = { .state = STATE_OTHER, .object = OTHER_OBJECTS },
				  .time_ns = (int64_t)unsorted_ns,
				  .waits = GAP });
}

static void take_parts(struct exact *exact, uint64_t since_ns)
{
	const struct stack_source *stacks = exact->request->stacks;
	size_t kept = 0;

	stacks->catch_up(stacks->self, (int64_t)since_ns);
	LIST_EACH(part, &exact->parts) {
		if (part->turn == (exact->epoch_ns & 1))
			exact->parts.items[kept++] = *part;
		else
			add_row(exact, &part->row,
				part->kind == EVENT_UNENDED ? part->sent_ns - part->began_ns : 0,
				stacks->find(stacks->self, part->tid, (int64_t)part->began_ns,
					     (int64_t)part->sent_ns));
	}
	exact->parts.count = kept;
}

/* Waits that ended are named first, since their wakers tell who is at the far end of a pipe. */
static void end_epoch(struct exact *exact)
{
	uint64_t since_ns = exact->epoch_ns;
	size_t used = MIN(exact->counts->slots_taken, exact->request->max_threads);

	probe_drain(exact->probe);
	exact->epoch_ns = namer_begin_epoch(&exact->namer, exact->probe);
	for (size_t i = 0; i < used; i++)
		sweep_slot(exact, &exact->slots[i]);
	probe_drain(exact->probe);
	take_rows(exact, since_ns & 1);
	if (exact->request->stacks)
		take_parts(exact, since_ns);
	LIST_EACH(open, &exact->open_rows)
		add_row(exact, &open->row, open->unended_ns, NULL);
	exact->open_rows.count = 0;
	intern_free(&exact->open_keys);
}

static size_t row_count(const struct wait_request *request)
{
	return MAX(request->max_threads, 1024);
}

/* A command may end at any time, and its variables can be named only while it lives. */
static enum tend_outcome tend(void *self, struct error *error)
{
	struct exact *exact = self;
	const struct wait_request *request = exact->request;
	int64_t age_ns = probe_now_ns(exact->probe) - (int64_t)exact->epoch_ns;
	bool is_urgent = request->filter->family || request->stacks ||
			 exact->counts->rows[exact->epoch_ns & 1] > row_count(request) / 8;

	(void)error;
	probe_drain(exact->probe);
	if (age_ns >= (is_urgent ? TEND_NS / 2 : LONGEST_EPOCH_NS))
		end_epoch(exact);
	return TEND_GO_ON;
}

static void tell_of_losses(struct exact *exact)
{
	const struct wait_epoch *epoch = probe_map_memory(exact->probe, "epoch");
	struct exact_counts now = *exact->counts, *told = &exact->told;

	now.unnamed_waits += epoch->undescribed;
	if (now.unwatched_threads > told->unwatched_threads)
		notice("%" PRIu64 " threads are left out, for want of room; raise --max-threads",
		       (uint64_t)(now.unwatched_threads - told->unwatched_threads));
	if (now.unnamed_waits > told->unnamed_waits)
		notice("the objects of %" PRIu64
		       " waits came too fast to be named, and are shown as " OTHER_OBJECTS,
		       (uint64_t)(now.unnamed_waits - told->unnamed_waits));
	if (exact->unsorted_ns)
		notice("%.3f s of waiting found no room for a row, and are shown as " OTHER_OBJECTS
		       "; raise --max-threads",
		       clock_seconds((int64_t)exact->unsorted_ns));
	if (now.dropped_events > told->dropped_events)
		notice("%" PRIu64 " waits came faster than they could be read, and are missing",
		       (uint64_t)(now.dropped_events - told->dropped_events));
	exact->unsorted_ns = 0;
	*told = now;
}

/* A command is left to its exec, so that the time for which we hold it does not count. */
static bool begin(struct exact *exact, struct error *error)
{
	const struct stack_source *stacks = exact->request->stacks;
	struct buf nothing = { 0 };
	bool ok = (!stacks || stacks->start(stacks->self, error)) &&
		  (exact->request->filter->family ||
		   probe_iterate(exact->probe, "adopt_all", &nothing, error));

	buf_free(&nothing);
	return ok;
}

static bool fill(void *self, const struct sample_in_hand *sample, struct error *error)
{
	struct exact *exact = self;
	struct moment *at = &sample->now->at;

	if (!sample->before && !begin(exact, error))
		return false;
	end_epoch(exact);
	tally_hand_over(&exact->tally, sample->now);
	tell_of_losses(exact);

	/* The sample's time is the epoch's, so that a thread's rows add up to the interval. */
	int64_t late_ns = clock_now_ns(CLOCK_BOOTTIME) - at->steady_ns -
			  (probe_now_ns(exact->probe) - (int64_t)exact->epoch_ns);

	*at = (struct moment){ at->wall_ns + late_ns, at->steady_ns + late_ns,
			       at->uptime_ns + late_ns };
	return true;
}

static void stop(void *self)
{
	struct exact *exact = self;

	if (exact->told.missed_switches)
		notice("the kernel did not report %" PRIu64
		       " of the context switches, so the time around each may have the wrong state",
		       (uint64_t)exact->told.missed_switches);
	probe_stop(exact->probe);
	namer_free(&exact->namer);
	tally_free(&exact->tally);
	intern_free(&exact->open_keys);
	free(exact->open_rows.items);
	free(exact->parts.items);
	free(exact);
}

static struct probe *start_probe(struct exact *exact, const char *const *unused,
				 struct error *error)
{
	const struct wait_request *request = exact->request;
	const struct exact_settings settings = {
		.slower_ns = (__u64)request->slower_ns,
		.row_count = (__u32)row_count(request),
		.own_pid = (__u32)getpid(),
		.by_process = request->by_process,
		.by_thread = request->by_thread,
		.by_cgroup = request->by_cgroup,
		.by_length = request->by_length,
		.kernel_locks = request->kernel_locks,
		.streams = request->stacks != NULL,
		.subjects = calls_subjects(&exact->namer.calls),
	};
	const struct probe_map_size sizes[] = {
		{ .name = "task_overflow", .entries = request->max_threads },
		{ .name = "slots", .entries = request->max_threads },
		{ .name = "free_slots", .entries = request->max_threads },
		{ .name = "even_rows", .entries = row_count(request) },
		{ .name = "odd_rows", .entries = row_count(request) },
		NAMER_MAP_SIZES(request->stacks ? STREAMING_RING_BYTES : RING_BYTES),
		{ 0 },
	};

	return probe_start(
		&(struct probe_spec){ .code = &exact_code,
				      .settings = &settings,
				      .settings_bytes = sizeof(settings),
				      .sizes = sizes,
				      .unused_programs = unused,
				      .filter = request->filter,
				      .take_event = take_event,
				      .context = exact,
				      .kernel_remedy =
					      "it takes Linux 5.15; -v shows what the kernel said",
				      .memory_remedy = "lower --max-threads",
				      .verbose = request->verbose },
		error);
}

struct collector *exact_waits_open(const struct wait_request *request, struct error *error)
{
	struct exact *exact = mem_alloc(1, sizeof(*exact));
	string_list unused = { 0 };

	exact->request = request;
	exact->collector = (struct collector){
		.self = exact, .tend = tend, .fill = fill, .stop = stop, .tend_ns = TEND_NS
	};
	namer_init(&exact->namer);
	tally_init(&exact->tally, request);
	probe_find_missing((const char *[]){ "contention_begin", "contention_end", NULL }, &unused);
	if (unused.count && request->kernel_locks) {
		error_set(error, false, 0, "cannot time the kernel's locks: that takes Linux 5.19");
	} else {
		*LIST_ADD(&unused) = NULL;
		exact->probe = start_probe(exact, (const char *const *)unused.items, error);
	}
	string_list_free(&unused);
	if (!exact->probe) {
		stop(exact);
		return NULL;
	}
	exact->slots = probe_map_memory(exact->probe, "slots");
	exact->counts = probe_map_memory(exact->probe, "counts");
	return &exact->collector;
}
