#include "record/recorder.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/param.h>

#include "base/clock.h"
#include "cli/capability.h"
#include "proc/family.h"
#include "record/sleepers.h"

/* The most that a killed recorder loses, and the time in which a container's files are found. */
#define ROUND_NS (100 * NS_PER_MS)
#define LEAST_SAMPLES_TO_JUDGE 200
#define MOST_PLAIN_SAMPLE_BYTES 300

static void take(void *context, const struct perf_event_header *record)
{
	struct recorder *recorder = context;

	if (record->type == PERF_RECORD_SAMPLE)
		spotcheck_take(&recorder->spotcheck, record);
	else if (record->type == PERF_RECORD_MMAP2)
		mapped_take(&recorder->mapped, record);
	else if (record->type == PERF_RECORD_LOST)
		recorder->counts.lost += ((const uint64_t *)(const void *)(record + 1))[1];
	recorder->counts.samples += record->type == PERF_RECORD_SAMPLE;
	recorder->counts.sample_bytes += record->type == PERF_RECORD_SAMPLE ? record->size : 0;
	recorder->counts.throttles += record->type == PERF_RECORD_THROTTLE;
	if (recorder->unwinds && record->type != PERF_RECORD_SAMPLE &&
	    record->type != PERF_RECORD_KSYMBOL)
		stacks_follow(&recorder->stacks, record);
	writer_add(&recorder->writer, record);
}

static void take_unwinding(void *context, const struct perf_event_header *record, bool is_behind)
{
	struct recorder *recorder = context;

	if (record->type == PERF_RECORD_SAMPLE)
		record = stacks_unwind(&recorder->stacks, record, is_behind);
	if (record)
		take(recorder, record);
}

void recorder_drain(struct recorder *recorder)
{
	struct perf_sampler *sampler = &recorder->sampler;

	if (!recorder->unwinds) {
		LIST_EACH(ring, &sampler->rings)
			ring_drain(ring, &recorder->scratch, take, recorder);
		return;
	}
	merge_drain(&recorder->merge, sampler->rings.items, sampler->rings.count,
		    &recorder->scratch, take_unwinding, recorder);
	java_advance(&recorder->stacks.java);
}

/* Plain records suit more readers, so they stay until they grow large. perf inject, which a jitdump
 * calls for, takes no others. */
static bool should_compress(const struct recorder *recorder)
{
	return recorder->writer.may_compress_later && !recorder->mapped.has_jitdump &&
	       recorder->counts.samples >= LEAST_SAMPLES_TO_JUDGE &&
	       recorder->counts.sample_bytes > MOST_PLAIN_SAMPLE_BYTES * recorder->counts.samples;
}

void recorder_end_round(struct recorder *recorder)
{
	recorder->round_end_ns = clock_monotonic_ns() + ROUND_NS;
	if (recorder->writer.memory && recorder->plan->off_cpu)
		synthesize_time(&recorder->synthesizer, clock_now_ns(plan_clock(recorder->plan)),
				0);
	spotcheck_end_round(&recorder->spotcheck, &recorder->mapped);
	writer_end_round(&recorder->writer);
	if (should_compress(recorder))
		writer_compress(&recorder->writer);
}

bool recorder_open(struct recorder *recorder, struct plan *plan, struct error *error)
{
	struct workload *workload = &recorder->workload;
	bool own = target_is_empty(&plan->target);

	recorder->plan = plan;
	recorder->spotcheck.chains = plan->call_graph == CALL_GRAPH_FP;
	recorder->synthesizer = (struct synthesizer){ .description = &recorder->description,
						      .visit = take,
						      .context = recorder };
	signals_catch(&recorder->signals);
	workload_raise_file_limit(&recorder->file_limit);
	workload->argv = plan->command;
	workload->signals = &recorder->signals;
	workload->file_limit = &recorder->file_limit;
	if ((plan->command && !workload_start(workload, error)) ||
	    !perf_sampler_open(&recorder->sampler, plan, own ? workload->pid : 0, error))
		return false;
	perf_sampler_describe(&recorder->sampler, &recorder->description);
	LIST_EACH(event, &recorder->description.events)
		if (plan->wall && event->attr.context_switch)
			event->attr.config2 = SWITCHES_FOR_WALL_CLOCK;
	if ((recorder->unwinds = plan->call_graph == CALL_GRAPH_AUTO))
		stacks_open(&recorder->stacks, &recorder->sampler, &recorder->description,
			    &recorder->synthesizer, &recorder->mapped);
	description_complete(&recorder->description, plan->argv, "usekit " USEKIT_VERSION);
	return true;
}

static void start_sampling(struct recorder *recorder)
{
	const struct plan *plan = recorder->plan;
	int64_t time_ns = clock_now_ns(plan_clock(plan));

	if (!recorder->sampler.at_exec)
		counters_enable(recorder->sampler.sampled.counters);
	recorder->sampling = true;
	recorder->start_ns = clock_monotonic_ns();
	if (plan->off_cpu && !recorder->sampler.at_exec &&
	    (plan->all_sleepers || !target_has_cpus(&plan->target)))
		sleepers_tell(&plan->target, recorder->workload.pid,
			      recorder->unwinds ? &recorder->stacks : NULL, &recorder->synthesizer,
			      time_ns);
}

static bool check_writing(const struct recorder *recorder, const char *name, struct error *error)
{
	const struct writer *writer = &recorder->writer;

	if (!writer->failure || writer->failure == EPIPE)
		return true;
	fail_errno(error, writer->failure, "cannot write %s", name);
	return recorder->sampling && !writer->piped
		       ? fail_remedy(error,
				     "what was recorded until then is there, and can be read")
		       : false;
}

/* Tracking comes first, so that no mapping falls between what is listed and what is told. */
static void tell_the_past(struct recorder *recorder)
{
	const struct target *target = &recorder->plan->target;
	bool kernel = false;

	counters_enable(recorder->sampler.tracking.counters);
	LIST_EACH(event, &recorder->description.events)
		kernel |= !event->attr.exclude_kernel;
	capabilities_raise();
	if (kernel)
		synthesize_kernel(&recorder->synthesizer);
	if (target_has_tasks(target) || target_has_cpus(target))
		synthesize_processes(&recorder->synthesizer, &recorder->sampler.tracked.pids);
	capabilities_drop();
	if (recorder->synthesizer.unreadable)
		notice("the code of %zu running process%s will have no names: only its owner or root may see where it lies",
		       recorder->synthesizer.unreadable,
		       recorder->synthesizer.unreadable == 1 ? "" : "es");
}

bool recorder_start(struct recorder *recorder, const char *name, struct error *error)
{
	writer_begin(&recorder->writer, &recorder->description);
	tell_the_past(recorder);
	writer_end_round(&recorder->writer);
	recorder->round_end_ns = clock_monotonic_ns() + ROUND_NS;
	if (!check_writing(recorder, name, error))
		return false;
	recorder->start_ns = clock_monotonic_ns() + recorder->plan->delay_ns;
	if (!recorder->plan->delay_ns)
		start_sampling(recorder);
	return !recorder->workload.pid || workload_release(&recorder->workload, error);
}

static void sleep_a_round(struct recorder *recorder, int64_t deadline_ns, const struct pollfd *fds,
			  size_t fd_count)
{
	struct target *target = &recorder->plan->target;
	int64_t duration_ns = recorder->plan->duration_ns;

	if (!recorder->sampling || duration_ns)
		deadline_ns = MIN(deadline_ns,
				  recorder->start_ns + (recorder->sampling ? duration_ns : 0));
	recorder->fds.count = 0;
	LIST_EACH(watched, &target->watched)
		*LIST_ADD(&recorder->fds) = *watched;
	LIST_EACH(ring, &recorder->sampler.rings)
		*LIST_ADD(&recorder->fds) = (struct pollfd){ .fd = ring->fd, .events = POLLIN };
	for (size_t i = 0; i < fd_count; i++)
		*LIST_ADD(&recorder->fds) = fds[i];
	signals_sleep(deadline_ns, recorder->fds.items, recorder->fds.count);
	for (size_t i = 0; i < target->watched.count; i++)
		target->watched.items[i].revents = recorder->fds.items[i].revents;
}

/* Its events died with it, or were never opened. */
static void tell_of_arrivals(struct target *target)
{
	struct idset arrived = { 0 };

	target_take_arrivals(target, &arrived);
	IDSET_EACH(cpu, &arrived)
		notice("CPU %d has come online, and is not sampled", cpu);
	idset_free(&arrived);
}

void recorder_end_command(struct recorder *recorder)
{
	if (!recorder->workload.pid || workload_has_ended(&recorder->workload))
		return;

	struct idset family = { 0 };

	idset_add(&family, recorder->workload.pid);
	family_add_descendants(&family);
	kill(recorder->workload.pid, SIGTERM);
	IDSET_EACH(pid, &family)
		if (pid != recorder->workload.pid)
			kill(pid, SIGTERM);
	idset_free(&family);
	recorder->cut_short = true;
}

/* A request to stop is the command's to answer, if there is one. */
static bool is_over(struct recorder *recorder)
{
	struct stop_request stop = signals_take_stop();
	struct plan *plan = recorder->plan;
	bool tasks_ended = target_has_ended(&plan->target);

	workload_forward(&recorder->workload, stop);
	if (recorder->writer.failure == EPIPE ||
	    (plan->duration_ns && clock_monotonic_ns() >= recorder->start_ns + plan->duration_ns)) {
		recorder_end_command(recorder);
		return true;
	}
	return recorder->writer.failure ||
	       (recorder->workload.pid ? workload_has_ended(&recorder->workload)
				       : stop.signal || tasks_ended);
}

bool recorder_step(struct recorder *recorder, int64_t deadline_ns, const struct pollfd *fds,
		   size_t fd_count)
{
	sleep_a_round(recorder, MIN(deadline_ns, recorder->round_end_ns), fds, fd_count);
	if (!recorder->sampling && clock_monotonic_ns() >= recorder->start_ns)
		start_sampling(recorder);
	tell_of_arrivals(&recorder->plan->target);
	if (is_over(recorder))
		return false;
	recorder_drain(recorder);
	/* Rings that are unwound are emptied far more often than anything needs to be written. */
	if (!recorder->unwinds || clock_monotonic_ns() >= MIN(deadline_ns, recorder->round_end_ns))
		recorder_end_round(recorder);
	return true;
}

bool recorder_finish(struct recorder *recorder, const char *name, struct error *error)
{
	struct buf build_ids = { 0 };

	counters_disable(recorder->sampler.sampled.counters);
	counters_disable(recorder->sampler.tracking.counters);
	recorder->end_ns = MAX(clock_monotonic_ns(), recorder->start_ns);
	recorder_drain(recorder);
	java_finish(&recorder->stacks.java);
	recorder->spotcheck.explained_pid = recorder->stacks.java.unnamed;
	recorder_end_round(recorder);
	/* A ring tells of a loss only when a later record finds room. */
	recorder->lost = MAX(recorder->counts.lost, perf_sampler_lost(&recorder->sampler));
	if (recorder->lost || recorder->plan->off_cpu || recorder->plan->sched)
		synthesize_time(&recorder->synthesizer, clock_now_ns(plan_clock(recorder->plan)),
				recorder->lost);
	mapped_put_build_ids(&recorder->mapped, &build_ids);
	writer_finish(&recorder->writer, &build_ids);
	buf_free(&build_ids);
	return check_writing(recorder, name, error);
}

void recorder_advise(const struct recorder *recorder)
{
	const struct perf_sampler *sampler = &recorder->sampler;

	/* A full ring tells of it. The kernel's own count has other causes too. */
	if (recorder->lost && !recorder->counts.lost)
		notice("the kernel dropped %" PRIu64 " records", recorder->lost);
	else if (recorder->lost)
		notice("%" PRIu64
		       " records found no room in buffers of %zu KiB; sample less often, or %s",
		       recorder->lost, sampler->ring_bytes >> 10,
		       sampler->ring_shrunk ? "raise ulimit -l" : "give precord a larger -m");
	if (recorder->counts.throttles)
		notice("the kernel paused the sampling %" PRIu64
		       " times, as too frequent; see kernel.perf_event_max_sample_rate",
		       recorder->counts.throttles);
	family_advise(&recorder->plan->target.family);
	if (recorder->plan->quiet)
		return;
	spotcheck_advise(&recorder->spotcheck, &recorder->mapped);
	if (recorder->unwinds)
		stacks_advise(&recorder->stacks);
}

int recorder_close(struct recorder *recorder, int own_status)
{
	perf_sampler_close(&recorder->sampler);
	stacks_close(&recorder->stacks);
	merge_free(&recorder->merge);
	writer_free(&recorder->writer);
	description_free(&recorder->description);
	synthesizer_free(&recorder->synthesizer);
	mapped_free(&recorder->mapped);
	spotcheck_free(&recorder->spotcheck);
	buf_free(&recorder->scratch);
	free(recorder->fds.items);

	int status = workload_conclude(&recorder->workload, own_status);

	return recorder->cut_short && recorder->workload.signal == SIGTERM ? own_status : status;
}
