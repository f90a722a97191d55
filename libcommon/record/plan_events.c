/* From a plan to the attributes of its events. */
#include "base/file.h"
#include "record/plan.h"
#include "symbol/unwind.h"

#define DEFAULT_FREQUENCY 4000
/* Each sample copies the stack, which makes it a hundred times as large. */
#define DEFAULT_DUMP_FREQUENCY 997
#define SCHED_EVENTS                                                                               \
	"sched:sched_switch,sched:sched_wakeup,sched:sched_wakeup_new,sched:sched_stat_runtime,sched:sched_migrate_task,sched:sched_process_fork"

int64_t plan_max_frequency(void)
{
	int64_t hz = file_read_number(AT_FDCWD, "/proc/sys/kernel/perf_event_max_sample_rate");

	return hz > 0 ? hz : DEFAULT_FREQUENCY;
}

struct perf_event_attr plan_common_attr(const struct plan *plan, struct perf_event_attr attr)
{
	attr.sample_type = PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID |
			   PERF_SAMPLE_TIME | PERF_SAMPLE_CPU;
	attr.sample_id_all = attr.use_clockid = 1;
	attr.clockid = plan_clock(plan);
	return attr;
}

static void ask_for_callers(const struct plan *plan, struct perf_event_attr *attr, bool ours)
{
	attr->sample_type |= plan->call_graph ? PERF_SAMPLE_CALLCHAIN : 0;
	if (plan_copies_stacks(plan)) {
		attr->sample_type |= PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER;
		attr->sample_regs_user = UNWIND_OWN_REGISTERS;
		attr->sample_stack_user = (uint32_t)plan->stack_bytes;
		attr->exclude_callchain_user = plan->call_graph == CALL_GRAPH_DWARF;
	} else if (plan->call_graph == CALL_GRAPH_LBR && !ours) {
		attr->sample_type |= PERF_SAMPLE_BRANCH_STACK;
		attr->branch_sample_type = PERF_SAMPLE_BRANCH_USER | PERF_SAMPLE_BRANCH_CALL_STACK |
					   PERF_SAMPLE_BRANCH_NO_CYCLES |
					   PERF_SAMPLE_BRANCH_NO_FLAGS;
	}
}

/* `ours` are the events that an option adds, of which every one is needed. */
static void ask_for_samples(const struct plan *plan, struct event *event, bool ours)
{
	int64_t period = ours ? 1 : plan->period, frequency = plan->frequency;

	if (!period && !frequency &&
	    (event_happens_in_kernel(event) ||
	     event->parts.items[0].attr.type == PERF_TYPE_BREAKPOINT))
		period = 1;
	if (!period && !frequency) {
		int64_t most = plan_max_frequency();

		frequency = plan_copies_stacks(plan) ? DEFAULT_DUMP_FREQUENCY : DEFAULT_FREQUENCY;
		frequency = frequency < most ? frequency : most;
	}
	LIST_EACH(part, &event->parts) {
		struct perf_event_attr *attr = &part->attr;

		*attr = plan_common_attr(plan, *attr);
		attr->exclude_idle = attr->exclude_idle || plan->skips_idle;
		attr->freq = !period;
		attr->sample_period = (uint64_t)(period ? period : frequency);
		/* Asked for the period, a software event would ignore one above 1. */
		attr->sample_type |= period <= 1 ? PERF_SAMPLE_PERIOD : 0;
		attr->sample_type |= attr->type == PERF_TYPE_TRACEPOINT ? PERF_SAMPLE_RAW : 0;
		attr->context_switch = ours && attr->type == PERF_TYPE_SOFTWARE;
		ask_for_callers(plan, attr, ours);
	}
}

/* One that the user named as well is recorded once, in our way. */
static bool add_ours(const struct plan *plan, const char *names, struct event_list *list,
		     struct error *error)
{
	string_list each = string_list_split(names, ",");
	bool ok = true;

	LIST_EACH(name, &each) {
		size_t last = list->events.count, same = 0;

		if (!(ok = ok && event_list_parse(list, *name, error)))
			break;

		const struct perf_event_attr *attr = &list->events.items[last].parts.items[0].attr;

		while (list->events.items[same].parts.items[0].attr.type != attr->type ||
		       list->events.items[same].parts.items[0].attr.config != attr->config)
			same++;
		event_list_truncate(list, last + (same == last));
		ask_for_samples(plan, &list->events.items[same], true);
	}
	string_list_free(&each);
	return ok;
}

bool plan_events(const struct plan *plan, const char *fallback, struct event_list *list,
		 struct error *error)
{
	LIST_EACH(option, &plan->event_options)
		if (!event_list_parse(list, *option, error))
			return false;
	if (!list->events.count && (!plan->sched || plan->off_cpu) &&
	    !event_list_parse(list, fallback, error))
		return false;
	if (!target_has_cpus(&plan->target) && !plan->target.no_inherit)
		event_list_make_heritable(list);
	LIST_EACH(event, &list->events) {
		if (event->clock != EVENT_COUNTER) {
			fail_usage(
				error,
				"cannot sample %s: it is a time that pcount works out, and no counter",
				event->name);
			return fail_remedy(error,
					   "use cpu-clock, or --off-cpu for all of the time");
		}
		ask_for_samples(plan, event, false);
	}
	return (!plan->off_cpu || add_ours(plan, "context-switches", list, error)) &&
	       (!plan->sched || add_ours(plan, SCHED_EVENTS, list, error));
}
