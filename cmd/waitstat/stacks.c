/* --stacks: a recorder samples each switch, the usual reader names its stack, and the probe's waits
 * are matched to those samples by thread and time. */
#include "base/clock.h"
#include "proc/proc.h"
#include "profile/reader.h"
#include "record/recorder.h"
#include "waitstat.h"

#define NAME "the stacks"
/* The probe and the sample take their times a moment apart. */
#define SKEW_NS (50 * NS_PER_US)

#define FEW_LEAVINGS 4096

struct leaving {
	int64_t tid, time_ns;
	uint32_t stack;
};

struct switches {
	struct collector collector;
	struct plan plan;
	struct recorder recorder;
	struct profile_options options;
	struct profile profile;
	struct profile_feed *feed;
	struct buf records, folded;
	LIST(struct pollfd) rings;
	LIST(struct leaving) leavings; /* after catch_up, by thread and time */
	size_t checked_count;	       /* when those of ended threads were last dropped */
	int64_t start_ns;
	struct error failure; /* its message is empty if there was none */
};

/* A sample without a file was made up by the reader, and is no switch. */
static bool note_leaving(void *context, const struct sample *sample)
{
	struct switches *switches = context;

	if (sample->file)
		*LIST_ADD(&switches->leavings) = (struct leaving){ .tid = sample->tid,
								   .time_ns = sample->time_ns,
								   .stack = sample->stack };
	return true;
}

static bool start(void *self, struct error *error)
{
	struct switches *switches = self;

	if (!recorder_start(&switches->recorder, NAME, error))
		return false;
	switches->start_ns = clock_monotonic_ns();
	return true;
}

static enum tend_outcome tend(void *self, struct error *error)
{
	struct switches *switches = self;

	recorder_drain(&switches->recorder);
	*error = switches->failure;
	return switches->failure.message[0] ? TEND_FAILED : TEND_GO_ON;
}

static int in_order(const void *a, const void *b)
{
	const struct leaving *left = a, *right = b;
	int order = COMPARE(left->tid, right->tid);

	return order ? order : COMPARE(left->time_ns, right->time_ns);
}

/* Of the switches before that time, only a thread's last can still matter, and only while it lives.
 */
static void drop_old(struct switches *switches, int64_t since_ns)
{
	struct leaving *items = switches->leavings.items;
	size_t count = switches->leavings.count, kept = 0;
	bool checks_lives = count > 2 * switches->checked_count + FEW_LEAVINGS;

	for (size_t i = 0; i < count; i++) {
		bool is_last = i + 1 == count || items[i + 1].tid != items[i].tid ||
			       items[i + 1].time_ns > since_ns;

		if (items[i].time_ns > since_ns ||
		    (is_last && (!checks_lives || items[i].time_ns > since_ns - NS_PER_S ||
				 proc_is_alive(items[i].tid, false))))
			items[kept++] = items[i];
	}
	switches->leavings.count = kept;
	if (checks_lives)
		switches->checked_count = kept;
}

static void catch_up(void *self, int64_t since_ns)
{
	struct switches *switches = self;

	recorder_drain(&switches->recorder);
	recorder_end_round(&switches->recorder);
	profile_feed(switches->feed, &switches->records, &switches->failure);
	if (switches->leavings.count)
		qsort(switches->leavings.items, switches->leavings.count, sizeof(struct leaving),
		      in_order);
	drop_old(switches, since_ns);
}

static bool is_in_kernel(const struct profile *profile, uint32_t stack)
{
	uint32_t object = profile->functions.items[profile_top(profile, stack)->function].object;

	return profile->objects.items[object].kind == OBJECT_KERNEL;
}

/* The state and the call stand for the kernel's part, unless that is all there is. */
static const char *fold(struct switches *switches, uint32_t stack)
{
	const struct profile *profile = &switches->profile;
	uint32_t own = stack;

	while (own && is_in_kernel(profile, own))
		own = profile->stacks.items[own].caller;
	switches->folded.length = 0;
	profile_put_folded(profile, own ? own : stack, &switches->folded);
	return buf_string(&switches->folded);
}

/* If the wait's own sample was lost, an earlier one must not stand in. But a thread that was asleep
 * at the start has a sample from then. */
static const char *find(void *self, int64_t tid, int64_t began_ns, int64_t until_ns)
{
	struct switches *switches = self;
	const struct leaving *items = switches->leavings.items,
			     wanted = { .tid = tid, .time_ns = until_ns };
	size_t low = 0;

	for (size_t high = switches->leavings.count; low < high;) {
		size_t middle = low + (high - low) / 2;

		if (in_order(&items[middle], &wanted) <= 0)
			low = middle + 1;
		else
			high = middle;
	}
	if (!low || items[low - 1].tid != tid ||
	    (items[low - 1].time_ns < began_ns - SKEW_NS &&
	     items[low - 1].time_ns > switches->start_ns))
		return NULL;
	return fold(switches, items[low - 1].stack);
}

static void stop(void *self)
{
	struct switches *switches = self;
	struct error ignored;
	bool damaged = false;

	if (switches->start_ns) {
		recorder_finish(&switches->recorder, NAME, &ignored);
		recorder_advise(&switches->recorder);
	}
	profile_feed_finish(switches->feed, &damaged, &ignored);
	profile_free(&switches->profile);
	recorder_close(&switches->recorder, 0);
	plan_free(&switches->plan);
	buf_free(&switches->records);
	buf_free(&switches->folded);
	free(switches->rings.items);
	free(switches->leavings.items);
	free(switches);
}

static bool make_plan(struct plan *plan, const struct task_filter *filter, struct error *error)
{
	static char name[] = "waitstat", *const argv[] = { name, NULL };

	plan->argv = argv;
	plan->all_sleepers = true;
	idset_add_all(&plan->target.pids, &filter->pids);
	if (filter->family)
		idset_add(&plan->target.pids, filter->family);
	plan->target.all_cpus = !target_has_tasks(&plan->target) && !filter->cgroup;
	return plan_take_option(plan, 'e', "context-switches", error) &&
	       plan_take_option(plan, OPT_OFF_CPU, NULL, error) &&
	       (!filter->cgroup || target_has_tasks(&plan->target) ||
		plan_take_option(plan, 'G', filter->cgroup, error)) &&
	       plan_settle(plan, error);
}

struct collector *stacks_open_source(const struct waitstat *self, struct stack_source *source,
				     struct error *error)
{
	struct switches *switches = mem_alloc(1, sizeof(*switches));

	switches->options = (struct profile_options){ .callers = true,
						      .streams = true,
						      .quiet = true,
						      .pinned = &switches->recorder.mapped.pinned };
	switches->feed = profile_feed_open(&switches->options, NAME, &switches->profile,
					   note_leaving, switches);
	switches->recorder.writer = (struct writer){ .piped = true, .memory = &switches->records };
	if (!make_plan(&switches->plan, &self->filter, error) ||
	    !recorder_open(&switches->recorder, &switches->plan, error)) {
		stop(switches);
		return NULL;
	}
	LIST_EACH(ring, &switches->recorder.sampler.rings)
		*LIST_ADD(&switches->rings) = (struct pollfd){ .fd = ring->fd, .events = POLLIN };
	switches->collector = (struct collector){ .self = switches,
						  .tend = tend,
						  .stop = stop,
						  .watched = switches->rings.items,
						  .watched_count = switches->rings.count };
	*source = (struct stack_source){
		.self = switches, .start = start, .catch_up = catch_up, .find = find
	};
	return &switches->collector;
}
