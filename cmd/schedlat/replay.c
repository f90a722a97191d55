/* -i: reading the records, and pacing the reports by the recording's clock. */
#include <inttypes.h>
#include <stdlib.h>
#include <sys/param.h>

#include "base/clock.h"
#include "perfdata/perfdata.h"
#include "trace.h"

/* A longer silence is one interval. */
#define MAX_EMPTY_INTERVALS 1000
/* The bits of prev_state above these only say that it was preempted. */
#define SLEEPING_STATES 0xff

/* It has no `add`, since replay_run does the pacing. */
static const struct backend file_backend = { .name = "file", .times_each_wait = true };

enum tracepoint {
	OTHER,
	SWITCH,
	WAKEUP,
	WAKEUP_NEW,
	WAKING,
	MIGRATION,
};

struct replay {
	struct schedlat *self;
	struct perfdata file;
	struct trace trace;
	struct buf kinds, name; /* the first has a byte for each event */
	unsigned kinds_present;
	int64_t first_ns, last_ns, start_ns, end_ns;
	uint64_t switches;
};

static void know_events(struct replay *replay)
{
	static const char *const names[] = { [SWITCH] = "sched_switch",
					     [WAKEUP] = "sched_wakeup",
					     [WAKEUP_NEW] = "sched_wakeup_new",
					     [WAKING] = "sched_waking",
					     [MIGRATION] = "sched_migrate_task" };

	while (replay->kinds.length < replay->file.events.count) {
		const char *name = perfdata_tracepoint_name(&replay->file, replay->kinds.length);
		int kind = MIGRATION;

		while (kind != OTHER && (!name || strcmp(name, names[kind]) != 0))
			kind--;
		buf_putc(&replay->kinds, (char)kind);
		replay->kinds_present |= 1U << kind;
	}
}

static int64_t number_in(struct replay *replay, const struct record *record, struct cursor raw,
			 const char *field)
{
	int64_t number;

	return perfdata_field_number(&replay->file, record->event, raw, field, &number) ? number
											: GAP;
}

static uint32_t task_in(struct replay *replay, const struct record *record, struct cursor raw,
			const char *id, const char *name, bool newborn)
{
	replay->name.length = 0;
	perfdata_put_field(&replay->file, record->event, raw, name, &replay->name);
	return trace_task(&replay->trace, MAX(number_in(replay, record, raw, id), 0),
			  buf_string(&replay->name), newborn);
}

static void take_sample(struct replay *replay, const struct record *record,
			const struct recorded_sample *sample)
{
	enum tracepoint kind = (enum tracepoint)replay->kinds.data[record->event];
	struct trace *trace = &replay->trace;
	struct cursor raw = sample->raw;
	int64_t running = number_in(replay, record, raw, "common_pid");

	if (running < 0 || sample->cpu < 0 || sample->cpu > IDSET_MAX_CPU)
		return;
	trace_sight(trace, trace_task(trace, running, NULL, false), sample->pid, sample->tid,
		    sample->cpu);
	if (kind == SWITCH) {
		uint32_t from = task_in(replay, record, raw, "prev_pid", "prev_comm", false);

		trace_switch(trace, from,
			     !(number_in(replay, record, raw, "prev_state") & SLEEPING_STATES),
			     task_in(replay, record, raw, "next_pid", "next_comm", false),
			     sample->cpu, replay->last_ns);
		replay->switches++;
	} else if (kind != OTHER && (kind != WAKING || !(replay->kinds_present & 1U << WAKEUP))) {
		int64_t cpu = number_in(replay, record, raw,
					kind == MIGRATION ? "dest_cpu" : "target_cpu");
		uint32_t task = task_in(replay, record, raw, "pid", "comm", kind == WAKEUP_NEW);

		trace_wake(trace, task, cpu >= 0 && cpu <= IDSET_MAX_CPU ? cpu : sample->cpu,
			   replay->last_ns, kind == MIGRATION);
	}
}

static void take_thread(struct replay *replay, const struct record *record)
{
	struct cursor body = record->body;
	int64_t pid = (int32_t)cursor_u32(&body);

	cursor_take(&body, record->type == PERF_RECORD_FORK ? 4 : 0);

	struct known_thread *thread = trace_known(&replay->trace, (int32_t)cursor_u32(&body));

	*thread = (struct known_thread){ .pid = pid };
	if (record->type == PERF_RECORD_COMM)
		cursor_copy_string(body, thread->name, sizeof(thread->name));
}

static void report(struct replay *replay, int64_t now_ns, bool last)
{
	struct schedlat *self = replay->self;
	int64_t start_ns = replay->trace.counted_since_ns;

	self->ending = last || (int64_t)self->reports + 1 == self->count;
	report_begin(self);
	trace_collect(&replay->trace, now_ns);
	report_write(self, start_ns, now_ns, now_ns - start_ns);
	groups_clear(&self->groups);
}

/* Writes the reports that are due before that moment. */
static void advance(struct replay *replay, int64_t now_ns)
{
	struct schedlat *self = replay->self;
	struct trace *trace = &replay->trace;

	if (!replay->first_ns) {
		trace->known_since_ns = replay->first_ns = now_ns;
		replay->start_ns =
			MAX(window_bound_ns(&self->window.start, now_ns, now_ns), now_ns);
		replay->end_ns = window_bound_ns(&self->window.end, now_ns, INT64_MAX);
		self->wall_offset_ns = replay->file.wall_offset_ns;
	}
	replay->last_ns = now_ns = MAX(now_ns, replay->last_ns);
	if (now_ns < replay->start_ns || replay->end_ns < replay->start_ns)
		return;
	if (trace->counted_since_ns == INT64_MAX)
		trace->counted_since_ns = replay->start_ns;
	for (int64_t left_ns;
	     self->interval_ns && !self->ending && replay->switches &&
	     (left_ns = MIN(now_ns, replay->end_ns) - trace->counted_since_ns) > self->interval_ns;)
		report(replay,
		       trace->counted_since_ns + (left_ns / self->interval_ns > MAX_EMPTY_INTERVALS
							  ? left_ns - left_ns % self->interval_ns
							  : self->interval_ns),
		       false);
	if (now_ns > replay->end_ns && !self->ending && replay->switches)
		report(replay, replay->end_ns, true);
}

static bool take_record(void *context, const struct record *record)
{
	struct replay *replay = context;
	struct recorded_sample sample;

	if (record->type == PERF_RECORD_SAMPLE ||
	    (record->type == PERF_RECORD_LOST_SAMPLES && replay->first_ns))
		advance(replay, record->time_ns);
	if (replay->self->ending || replay->self->output.failure)
		return false;
	if (record->type == PERF_RECORD_COMM || record->type == PERF_RECORD_FORK) {
		take_thread(replay, record);
	} else if (record->type == PERF_RECORD_LOST) {
		trace_lose(&replay->trace, MAX(record->time_ns, replay->last_ns));
	} else if (record->type == PERF_RECORD_SAMPLE &&
		   perfdata_sample(&replay->file, record, &sample)) {
		know_events(replay);
		take_sample(replay, record, &sample);
	}
	return true;
}

static bool conclude(struct replay *replay, struct error *error)
{
	struct schedlat *self = replay->self;
	const struct perfdata *file = &replay->file;
	const char *name = file->input->name;
	uint64_t lost = MAX(file->lost_records, file->lost_samples);

	if (file->input->failure)
		return fail_errno(error, file->input->failure, "cannot read %s", name);
	if (file->damaged)
		notice("%s", file->damage.message);
	if (!replay->switches) {
		fail(error, "nothing to show: %s has no switches of tasks", name);
		return fail_remedy(error, "record with precord --sched, or perf sched record");
	}
	if (replay->trace.counted_since_ns == INT64_MAX) {
		fail(error, "nothing to show: no part of %s lies in --time", name);
		return fail_remedy(error, "it runs from %.6f to %.6f",
				   clock_seconds(replay->first_ns), clock_seconds(replay->last_ns));
	}
	if (!self->ending)
		report(replay, MIN(replay->last_ns, replay->end_ns), true);
	output_flush(&self->output);
	if (lost || replay->trace.inconsistent)
		notice("%s: %" PRIu64 " events were lost, and %" PRIu64 " of %" PRIu64
		       " switches were inconsistent with what came before; those waits are left out",
		       name, lost, replay->trace.inconsistent, replay->switches);
	else if (table_is_spacious(&self->table.style) && !self->slower_ns)
		buf_printf(&self->output.buf,
			   "%" PRIu64 " switches; no events lost, and no inconsistent states.\n",
			   replay->switches);
	return (!self->timechart || timechart_write(&replay->trace, replay->start_ns,
						    replay->trace.counted_since_ns, error)) &&
	       (!self->strict || !file->damaged ||
		fail(error, "the input is damaged, and --strict was given"));
}

bool replay_run(struct schedlat *self, struct error *error)
{
	struct replay replay = { .self = self };
	struct input input;

	if (!input_open(&input, self->input, error))
		return false;
	/* It is the writer of a pipe that Ctrl-C ends, and then there is a report. */
	if (input.size >= 0)
		signal(SIGINT, SIG_DFL);
	signal(SIGTERM, SIG_DFL);
	self->backend = &file_backend;
	trace_init(&replay.trace, self);

	bool ok =
		(perfdata_recognises(input_peek(&input, 8)) ||
		 (input.failure ? fail_errno(error, input.failure, "cannot read %s", input.name)
				: fail(error, "cannot read %s: it is no perf.data", input.name))) &&
		perfdata_open(&replay.file, &input, error);

	if (ok) {
		perfdata_read(&replay.file, take_record, &replay);
		ok = conclude(&replay, error);
	}
	perfdata_close(&replay.file);
	trace_free(&replay.trace);
	buf_free(&replay.kinds);
	buf_free(&replay.name);
	input_close(&input);
	return ok;
}
