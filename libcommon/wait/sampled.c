/* The sampled source. What a thread was doing at one look is taken to last until the next.
 *
 * Its cost follows activity: a process whose CPU clock stands still has no thread that has changed,
 * and in one that has moved, schedstat says which threads have. */
#include <inttypes.h>
#include <stdio.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/strings.h"
#include "proc/task_cgroup.h"
#include "proc/task_stat.h"
#include "wait/glance.h"
#include "wait/tally.h"

/* The pauses vary around this, so as not to keep step with anything. */
#define USUAL_PAUSE_NS (20 * NS_PER_MS)
#define MOST_CPU_SHARE 0.035
#define SLOW_PAUSE_NS (200 * NS_PER_MS)
/* Up to here, even a thread that has not run is looked at: it may have been woken, and starve. */
#define FEW_THREADS 256

/* From schedstat; GAP without it. */
struct progress {
	int64_t run_ns, queued_ns, turns;
};

struct thread {
	int64_t tid;
	struct glance *glance; /* its reason points into it, so it must not move */
	struct progress progress;
	int64_t seen_ns, booked_ns, began_ns;
	double running_share; /* of its time while it may run */
};

struct process {
	int64_t pid;
	int64_t cpu_ns; /* at the last look; GAP if unknown */
	char name[16], *cgroup;
	bool is_watched, is_restless; /* the second: a thread was running, or waiting to */
	LIST(struct thread) threads;  /* by their ids */
};

typedef LIST(int64_t) id_list;

struct sampled {
	struct collector collector;
	const struct wait_request *request;
	const char *root;
	size_t samples;
	struct glancer glancer;
	struct tally tally;
	LIST(struct process) processes; /* by their ids */
	struct idset kin;		/* the chosen processes and their descendants */
	id_list pids, tids;
	struct buf text;
	size_t thread_count, hidden_count;
	int64_t now_ns, looked_ns, due_ns, pause_ns;
	int64_t used_ns; /* of our own CPU time, at the last look */
	unsigned seed;
	bool has_told_of_pace;
};

static bool is_wanted(const struct sampled *sampled, const struct process *process,
		      const struct thread *thread)
{
	const struct wait_request *request = sampled->request;

	return (!thread->glance->reason.is_idle || request->idle_too) &&
	       (!request->by_thread || !request->wants ||
		request->wants(request->context, process->name, thread->glance->name));
}

/* A wait that `goes_on` is known to be a single one if it has outlasted a look. */
static void book(struct sampled *sampled, const struct process *process, struct thread *thread,
		 bool goes_on)
{
	const struct wait_request *request = sampled->request;
	struct glance *glance = thread->glance;
	int64_t time_ns = sampled->now_ns - thread->booked_ns;
	const char *name = request->by_thread ? glance->name : NULL;

	thread->booked_ns = sampled->now_ns;
	if (time_ns <= 0 || !is_wanted(sampled, process, thread))
		return;
	glance_complete(&sampled->glancer, process->pid, glance);

	struct wait_entry entry = { .pid = request->by_process ? process->pid : 0,
				    .tid = request->by_thread ? thread->tid : 0,
				    .process = process->name,
				    .thread = name,
				    .cgroup = request->by_cgroup ? process->cgroup : NULL,
				    .reason = glance->reason,
				    .time_ns = time_ns,
				    .waits = GAP };

	if (entry.reason.state == STATE_RUNNING) {
		entry.time_ns = (int64_t)((double)time_ns * thread->running_share);
		if (entry.time_ns)
			tally_add(&sampled->tally, &entry);
		entry.reason.state = STATE_RUNNABLE;
		entry.time_ns = time_ns - entry.time_ns;
	} else if (goes_on && sampled->looked_ns > thread->began_ns) {
		entry.unended_ns = sampled->now_ns - thread->began_ns;
	}
	if (entry.time_ns)
		tally_add(&sampled->tally, &entry);
}

static void end_thread(struct sampled *sampled, const struct process *process,
		       struct thread *thread)
{
	book(sampled, process, thread, false);
	glance_free(thread->glance);
	free(thread->glance);
	sampled->thread_count--;
}

static void end_threads(struct sampled *sampled, struct process *process)
{
	LIST_EACH(thread, &process->threads)
		end_thread(sampled, process, thread);
	process->threads.count = 0;
}

static void end_process(struct sampled *sampled, struct process *process)
{
	end_threads(sampled, process);
	idset_remove(&sampled->kin, (int)process->pid); /* a stranger may get its pid */
	free(process->threads.items);
	free(process->cgroup);
}

static struct progress read_progress(struct sampled *sampled, int dir, int64_t tid)
{
	struct progress progress;
	char path[64];

	snprintf(path, sizeof(path), "task/%" PRId64 "/schedstat", tid);

	const char *p = file_read_record(dir, path, &sampled->text) ? sampled->text.data : "";

	progress.run_ns = scan_number(&p);
	progress.queued_ns = scan_number(&p);
	progress.turns = scan_number(&p);
	return progress;
}

/* The letter R does not tell running from waiting to. The kernel adds a wait for a CPU only when it
 * ends, so a thread that has made no progress has been waiting. */
static double running_share(const struct thread *thread, struct progress now, int64_t elapsed_ns)
{
	if (now.turns <= 0 || thread->progress.turns == GAP)
		return 1;

	int64_t run_ns = now.run_ns - thread->progress.run_ns;
	int64_t all_ns = MIN(elapsed_ns, run_ns + now.queued_ns - thread->progress.queued_ns);

	return run_ns <= 0 ? 0 : run_ns >= all_ns ? 1 : (double)run_ns / (double)all_ns;
}

/* False if it has ended. */
static bool look_at_thread(struct sampled *sampled, struct process *process, int dir,
			   struct thread *thread)
{
	struct progress now = read_progress(sampled, dir, thread->tid);
	bool has_run = now.turns <= 0 || now.turns != thread->progress.turns ||
		       thread->glance->reason.state == STATE_RUNNING;

	thread->running_share = running_share(thread, now, sampled->now_ns - thread->seen_ns);
	thread->progress = now;
	/* Those whom a lasting wait is about may be gone by its end. */
	if (!has_run && thread->seen_ns == thread->began_ns && is_wanted(sampled, process, thread))
		glance_complete(&sampled->glancer, process->pid, thread->glance);
	thread->seen_ns = sampled->now_ns;
	if (!has_run && (sampled->thread_count > FEW_THREADS ||
			 !glance_is_outdated(&sampled->glancer, dir, thread->tid, thread->glance)))
		return true;
	book(sampled, process, thread, false);
	thread->began_ns = sampled->now_ns;
	return glance_take(&sampled->glancer, dir, thread->tid, thread->glance);
}

static void note_id(void *context, const char *name, uint64_t inode)
{
	int64_t id = scan_whole_number(name);

	(void)inode;
	if (id > 0 && id <= IDSET_MAX_PID)
		*LIST_ADD((id_list *)context) = id;
}

static int lowest_first(const void *a, const void *b)
{
	return COMPARE(*(const int64_t *)a, *(const int64_t *)b);
}

static void list_ids(int dir, const char *path, id_list *ids)
{
	ids->count = 0;
	file_list(dir, path, note_id, ids);
	if (ids->count)
		qsort(ids->items, ids->count, sizeof(*ids->items), lowest_first);
}

static struct thread new_thread(struct sampled *sampled, int64_t tid)
{
	sampled->thread_count++;
	return (struct thread){ .tid = tid,
				.glance = mem_alloc(1, sizeof(struct glance)),
				.progress.turns = GAP,
				.booked_ns = sampled->now_ns };
}

static void look_at_threads(struct sampled *sampled, struct process *process, int dir)
{
	__typeof__(process->threads) old = process->threads;
	size_t next = 0;

	process->threads = (__typeof__(old)){ 0 };
	process->is_restless = false;
	list_ids(dir, "task", &sampled->tids);
	LIST_EACH(tid, &sampled->tids) {
		while (next < old.count && old.items[next].tid < *tid)
			end_thread(sampled, process, &old.items[next++]);

		bool is_known = next < old.count && old.items[next].tid == *tid;
		struct thread thread = is_known ? old.items[next++] : new_thread(sampled, *tid);

		if (!look_at_thread(sampled, process, dir, &thread)) {
			end_thread(sampled, process, &thread);
			continue;
		}
		*LIST_ADD(&process->threads) = thread;
		process->is_restless |= thread.glance->reason.state == STATE_RUNNING;
		sampled->hidden_count += !is_known && thread.glance->is_hidden;
	}
	while (next < old.count)
		end_thread(sampled, process, &old.items[next++]);
	free(old.items);
}

/* A command that we still hold has our own name. */
static bool is_watched(struct sampled *sampled, struct process *process, int64_t parent)
{
	const struct wait_request *request = sampled->request;
	const struct task_filter *filter = request->filter;

	if (task_filter_follows_forks(filter) && idset_has(&sampled->kin, parent))
		idset_add(&sampled->kin, (int)process->pid);
	if (filter->family ? !sampled->samples : !sampled->root[0] && process->pid == getpid())
		return false;
	return (!sampled->kin.word_count || idset_has(&sampled->kin, process->pid)) &&
	       (!filter->cgroup || file_is_within(process->cgroup, filter->cgroup)) &&
	       (request->by_thread || !request->wants ||
		request->wants(request->context, process->name, NULL));
}

static bool stands_still(const struct sampled *sampled, struct process *process)
{
	int64_t before_ns = process->cpu_ns;
	/* This is how the kernel numbers it; asking the C library would cost a second call. */
	clockid_t clock = (clockid_t)(~(unsigned)process->pid << 3 | 2);

	process->cpu_ns = sampled->root[0] ? -1 : clock_now_ns(clock);
	return process->cpu_ns >= 0 && process->cpu_ns == before_ns && !process->is_restless &&
	       !(process->is_watched && sampled->thread_count <= FEW_THREADS) &&
	       process->pid != sampled->request->filter->family;
}

static void look_at_process(struct sampled *sampled, struct process *process)
{
	const struct wait_request *request = sampled->request;

	if (stands_still(sampled, process))
		return;

	char *path = mem_format("%s/proc/%" PRId64, sampled->root, process->pid);
	int dir = file_open_folder(AT_FDCWD, path);
	struct task_stat stat;

	process->is_watched =
		task_stat_scan(file_read_record(dir, "stat", &sampled->text), STAT_FLAGS, &stat);
	if (process->is_watched) {
		task_stat_copy_name(&stat, process->name, sizeof(process->name));
		if (request->by_cgroup || request->filter->cgroup) {
			const char *name =
				cgroup_of_process(sampled->root, process->pid, &sampled->text);

			free(process->cgroup);
			process->cgroup = name ? mem_string(name) : NULL;
		}
		process->is_watched = is_watched(sampled, process, stat.fields[STAT_PARENT]);
	}
	if (process->is_watched)
		look_at_threads(sampled, process, dir);
	else
		end_threads(sampled, process);
	file_close(&dir);
	free(path);
}

static void list_processes(struct sampled *sampled)
{
	char *path = mem_format("%s/proc", sampled->root);

	sampled->pids.count = 0;
	if (sampled->kin.word_count && !task_filter_follows_forks(sampled->request->filter))
		IDSET_EACH(pid, &sampled->kin)
			*LIST_ADD(&sampled->pids) = pid;
	else
		list_ids(AT_FDCWD, path, &sampled->pids);
	free(path);
}

static void look(struct sampled *sampled)
{
	__typeof__(sampled->processes) old = sampled->processes;
	size_t next = 0;

	sampled->processes = (__typeof__(old)){ 0 };
	glancer_refresh(&sampled->glancer, sampled->root);
	sampled->looked_ns = sampled->now_ns;
	list_processes(sampled);
	LIST_EACH(pid, &sampled->pids) {
		while (next < old.count && old.items[next].pid < *pid)
			end_process(sampled, &old.items[next++]);

		struct process *process = LIST_ADD(&sampled->processes);

		*process = next < old.count && old.items[next].pid == *pid
				   ? old.items[next++]
				   : (struct process){ .pid = *pid, .cpu_ns = GAP };
		look_at_process(sampled, process);
	}
	while (old.items && next < old.count)
		end_process(sampled, &old.items[next++]);
	free(old.items);
}

/* All our CPU time counts, that of the reports too. */
static void plan_next_look(struct sampled *sampled, int64_t cost_ns)
{
	int64_t pause_ns = MAX(USUAL_PAUSE_NS, (int64_t)((double)cost_ns / MOST_CPU_SHARE));

	if (sampled->pause_ns > SLOW_PAUSE_NS && pause_ns > SLOW_PAUSE_NS &&
	    !sampled->has_told_of_pace) {
		notice("looking only %.2g times a second, to stay under 5%% of a CPU; watch fewer threads for finer figures",
		       1 / clock_seconds(pause_ns));
		sampled->has_told_of_pace = true;
	}
	sampled->pause_ns = pause_ns;
	sampled->due_ns = sampled->now_ns + pause_ns * 3 / 4 +
			  pause_ns / 2000 * (rand_r(&sampled->seed) % 1000);
}

static enum tend_outcome tend(void *self, struct error *error)
{
	struct sampled *sampled = self;
	int64_t now_ns = clock_now_ns(CLOCK_BOOTTIME), used_ns = sampled->used_ns;

	(void)error;
	if (now_ns >= sampled->due_ns) {
		sampled->now_ns = now_ns;
		look(sampled);
		sampled->used_ns = clock_now_ns(CLOCK_PROCESS_CPUTIME_ID);
		plan_next_look(sampled, sampled->used_ns - used_ns);
	}
	sampled->collector.tend_ns = MAX(sampled->due_ns - clock_now_ns(CLOCK_BOOTTIME), 1);
	return TEND_GO_ON;
}

static void tell_of_hidden(const struct sampled *sampled)
{
	if (sampled->hidden_count && !sampled->root[0])
		notice("the calls and objects of %zu thread%s are missing: that takes the right to trace %s",
		       sampled->hidden_count, string_plural((double)sampled->hidden_count, "s"),
		       sampled->hidden_count == 1 ? "it" : "them");
}

static bool fill(void *self, const struct sample_in_hand *sample, struct error *error)
{
	struct sampled *sampled = self;
	const struct wait_request *request = sampled->request;

	(void)error;
	sampled->now_ns = sample->now->at.steady_ns;
	LIST_EACH(process, &sampled->processes)
		LIST_EACH(thread, &process->threads)
			book(sampled, process, thread, true);
	if (request->root_count)
		sampled->root = request->roots[sampled->samples % request->root_count];
	if (!sample->before || request->root_count > 1)
		look(sampled);
	if (!sample->before) {
		tell_of_hidden(sampled);
		sampled->used_ns = clock_now_ns(CLOCK_PROCESS_CPUTIME_ID);
		plan_next_look(sampled, 0);
	}
	sampled->samples++;
	tally_hand_over(&sampled->tally, sample->now);
	return true;
}

static void stop(void *self)
{
	struct sampled *sampled = self;

	sampled->now_ns = 0;
	LIST_EACH(process, &sampled->processes)
		end_process(sampled, process);
	free(sampled->processes.items);
	free(sampled->pids.items);
	free(sampled->tids.items);
	idset_free(&sampled->kin);
	buf_free(&sampled->text);
	glancer_free(&sampled->glancer);
	tally_free(&sampled->tally);
	free(sampled);
}

struct collector *sampled_waits_open(const struct wait_request *request)
{
	struct sampled *sampled = mem_alloc(1, sizeof(*sampled));

	sampled->collector = (struct collector){ .self = sampled,
						 .tend = request->root_count > 1 ? NULL : tend,
						 .fill = fill,
						 .stop = stop,
						 .tend_ns = USUAL_PAUSE_NS };
	sampled->request = request;
	sampled->root = "";
	sampled->seed = (unsigned)getpid();
	idset_add_all(&sampled->kin, &request->filter->pids);
	if (request->filter->family)
		idset_add(&sampled->kin, request->filter->family);
	glancer_init(&sampled->glancer, "");
	tally_init(&sampled->tally, request);
	return &sampled->collector;
}
