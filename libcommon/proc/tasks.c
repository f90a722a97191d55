/* Scanning processes and threads at a cost that follows their activity.
 *
 * A process's CPU clock is the sum, to the nanosecond, of the run times in its threads' schedstat
 * files and of the threads that have ended. If the clock stands still, the old rows are copied. If
 * it moved, the threads that ran lately are asked first; when they account for the whole change,
 * the rest cannot have run. Otherwise every thread is asked, and only those that ran are read in
 * full. /proc is listed only if something has forked. No descriptor is kept between scans.
 *
 * Where only active tasks' CPU figures are shown, two more things are spared: at the first scan,
 * the stat of threads that have never run for half a tick, whose times are all zero; and the uid of
 * a process until it has run or waited enough to be shown.
 *
 * Under another root or another PID namespace's /proc the clocks are no guide, and all is read. */
#include <errno.h>

#include "base/clock.h"
#include "proc/task_files.h"

/* For how many of its process's active intervals an idle thread is still asked first. */
#define RECENT_SCANS 4

struct listed {
	int64_t id;
	uint64_t inode;	     /* of its folder: a reused pid gets a new one */
	int64_t clock_ns;    /* 0 or less if unknown */
	int64_t departed_ns; /* the part of the clock that no living thread accounts for */
	size_t first_thread, thread_count; /* its part of `recency` */
};

typedef LIST(struct listed) task_list;

/* What one scan leaves for the next, besides its snapshot. */
struct scan_notes {
	task_list processes;
	/* A countdown for each thread. Others may add rows to the snapshot, so its row numbers do
	 * not serve as an index. */
	struct buf recency;
};

struct task_scanner {
	struct task_reader reader;
	bool use_clocks;
	bool want_threads, reread_idle_threads;
	bool frugal;   /* only active tasks' CPU figures will be shown */
	bool baseline; /* and of this scan, nothing at all */
	int64_t half_tick_ns;
	int64_t listed_by_ticks; /* when the threads in hand were listed */
	struct scan_notes old, new;
	task_list tids;
	const struct section *old_processes, *old_threads;
	struct section *processes, *threads;
};

/* The process being read. */
struct visit {
	struct listed *listed;
	size_t row, old_row;
	int task_dir;
	size_t old_first, old_end; /* its threads in the earlier snapshot */
	size_t first;		   /* and in this one */
	const char *old_recency;   /* of the former; NULL if the last scan noted none */
};

void task_scanner_free(struct task_scanner *scanner)
{
	if (!scanner)
		return;
	task_reader_free(&scanner->reader);
	free(scanner->old.processes.items);
	buf_free(&scanner->old.recency);
	free(scanner->new.processes.items);
	buf_free(&scanner->new.recency);
	free(scanner->tids.items);
	free(scanner);
}

static struct task_scanner *scanner_new(struct proc *proc)
{
	struct task_scanner *scanner = mem_alloc(1, sizeof(*scanner));
	struct needs needs = proc->request.needs;
	bool shows_threads = needs.sections & NEED(SECTION_THREAD);

	scanner->reader.needs = needs;
	scanner->reader.live = proc->live;
	scanner->reader.page_kib = proc->host.page_bytes / 1024;
	scanner->use_clocks = proc->live && proc_has_our_ids();
	scanner->want_threads = shows_threads || needs.details & DETAIL_TASK_SUMS;
	scanner->reread_idle_threads =
		!scanner->use_clocks || (shows_threads && needs.details & DETAIL_TASK_IDLE);
	scanner->frugal = scanner->use_clocks && proc->request.active_only &&
			  !(needs.details &
			    (DETAIL_TASK_IDLE | DETAIL_TASK_SWITCHES | DETAIL_TASK_IO |
			     DETAIL_TASK_IO_DELAY | DETAIL_TASK_CMDLINE | DETAIL_TASK_DESCRIPTORS |
			     DETAIL_TASK_NETWORK | DETAIL_TASK_ANONYMOUS));
	scanner->half_tick_ns = host_tick_ns(&proc->host) / 2;
	return scanner;
}

static void note_task(void *list, const char *name, uint64_t inode)
{
	int64_t id = scan_whole_number(name);

	if (id > 0 && id <= IDSET_MAX_PID)
		*LIST_ADD((task_list *)list) = (struct listed){ .id = id, .inode = inode };
}

static int by_id(const void *a, const void *b)
{
	return COMPARE(((const struct listed *)a)->id, ((const struct listed *)b)->id);
}

static bool list_tasks(int folder, task_list *list)
{
	list->count = 0;
	if (!file_list_open(folder, note_task, list))
		return false;
	for (size_t i = 1; i < list->count; i++) {
		if (list->items[i - 1].id > list->items[i].id) {
			qsort(list->items, list->count, sizeof(*list->items), by_id);
			break;
		}
	}
	return true;
}

static char recency_of(const struct visit *visit, size_t old_row)
{
	if (old_row == NO_ROW || !visit->old_recency)
		return 0;
	return visit->old_recency[old_row - visit->old_first];
}

static size_t add_thread(struct task_scanner *scanner, const struct visit *visit, size_t old_row)
{
	buf_putc(&scanner->new.recency, recency_of(visit, old_row));

	if (old_row == NO_ROW)
		return section_add_row(scanner->threads);

	return section_copy_row(scanner->threads, scanner->old_threads, old_row);
}

static void drop_threads(struct task_scanner *scanner, size_t from)
{
	section_truncate(scanner->threads, from);
	scanner->new.recency.length = from;
}

static void copy_threads(struct task_scanner *scanner, const struct visit *visit)
{
	size_t count = visit->old_end - visit->old_first;

	section_copy_rows(scanner->threads, scanner->old_threads, visit->old_first, count);
	for (size_t row = visit->old_first; row < visit->old_end; row++)
		buf_putc(&scanner->new.recency, recency_of(visit, row));
}

static struct task_row thread_at(const struct task_scanner *scanner, const struct visit *visit,
				 size_t row)
{
	return (struct task_row){ .dir = visit->task_dir,
				  .tid = section_get(scanner->threads, row, TASK_TID),
				  .section = scanner->threads,
				  .row = row };
}

/* Whether a thread whose schedstat was just read may have run. A kernel without scheduler
 * statistics shows zeros. */
static bool thread_ran(const struct task_scanner *scanner, size_t row, size_t old_row)
{
	int64_t run_ns = section_get(scanner->threads, row, TASK_RUN_NS);

	return !scanner->use_clocks || run_ns <= 0 ||
	       run_ns != section_get(scanner->old_threads, old_row, TASK_RUN_NS) ||
	       section_get(scanner->threads, row, TASK_WAIT_NS) !=
		       section_get(scanner->old_threads, old_row, TASK_WAIT_NS);
}

static bool has_barely_run(const struct task_scanner *scanner, size_t row)
{
	int64_t run_ns = section_get(scanner->threads, row, TASK_RUN_NS);

	return run_ns > 0 && run_ns < scanner->half_tick_ns;
}

/* Reads what follows schedstat. False if the thread has gone. */
static bool finish_thread(struct task_scanner *scanner, const struct visit *visit, size_t row,
			  size_t old_row)
{
	struct task_row thread = thread_at(scanner, visit, row);
	char *recency = &scanner->new.recency.data[row];
	bool ran = thread_ran(scanner, row, old_row), is_main = thread.tid == visit->listed->id;
	bool figures = scanner->reader.needs.sections & NEED(SECTION_THREAD) ||
		       scanner->reader.needs.details & DETAIL_TASK_IO_DELAY;
	int64_t process_start = section_get(scanner->processes, visit->row, TASK_START);

	if (ran && old_row != NO_ROW)
		*recency = RECENT_SCANS;
	else if (*recency)
		--*recency;
	/* Zeros, in a process that has run, are from a kernel without scheduler statistics. */
	if (section_get(thread.section, row, TASK_RUN_NS) == 0 &&
	    section_get(scanner->processes, visit->row, TASK_USER_TICKS) > 0)
		section_set(thread.section, row, TASK_WAIT_NS, GAP);
	if (!ran && !scanner->reread_idle_threads)
		return true;
	/* Without figures to show, stat gives only the start time, which the process's own has. */
	if (is_main && !figures)
		section_set(thread.section, row, TASK_START, process_start);
	else if (scanner->baseline && has_barely_run(scanner, row))
		task_assume_unused(&scanner->reader, thread,
				   is_main ? process_start : scanner->listed_by_ticks);
	else if (!task_read_stat(&scanner->reader, thread))
		return false;
	task_read_thread_details(&scanner->reader, thread, ran);
	return true;
}

/* The part of the process's clock that its thread rows do not account for. */
static int64_t unaccounted_ns(const struct task_scanner *scanner, const struct visit *visit)
{
	int64_t rest_ns = visit->listed->clock_ns;

	for (size_t row = visit->first; row < scanner->threads->rows; row++) {
		int64_t run_ns = section_get(scanner->threads, row, TASK_RUN_NS);

		if (run_ns == GAP || __builtin_sub_overflow(rest_ns, run_ns, &rest_ns))
			return GAP;
	}
	return rest_ns;
}

/* False, with rows left to drop, unless the threads that ran lately explain everything. */
static bool read_recent_threads(struct task_scanner *scanner, const struct visit *visit)
{
	size_t count = visit->old_end - visit->old_first;

	if (scanner->reread_idle_threads || visit->listed->clock_ns <= 0 ||
	    visit->listed->departed_ns == GAP ||
	    section_get(scanner->processes, visit->row, TASK_THREADS) != (int64_t)count)
		return false;
	copy_threads(scanner, visit);
	for (size_t i = 0; i < count; i++)
		if (recency_of(visit, visit->old_first + i) || count == 1)
			task_read_schedstat(&scanner->reader,
					    thread_at(scanner, visit, visit->first + i));
	if (unaccounted_ns(scanner, visit) != visit->listed->departed_ns)
		return false;
	for (size_t i = 0; i < count; i++)
		if (!finish_thread(scanner, visit, visit->first + i, visit->old_first + i))
			return false;
	return true;
}

static void read_every_thread(struct task_scanner *scanner, const struct visit *visit)
{
	size_t old = visit->old_first;

	scanner->tids.count = 0;
	if (scanner->use_clocks && section_get(scanner->processes, visit->row, TASK_THREADS) == 1)
		LIST_ADD(&scanner->tids)->id = visit->listed->id;
	else
		list_tasks(visit->task_dir, &scanner->tids);
	if (scanner->baseline)
		scanner->listed_by_ticks =
			clock_now_ns(CLOCK_BOOTTIME) / (2 * scanner->half_tick_ns);
	LIST_EACH(tid, &scanner->tids) {
		while (old < visit->old_end &&
		       section_get(scanner->old_threads, old, TASK_TID) < tid->id)
			old++;

		bool known = old < visit->old_end &&
			     section_get(scanner->old_threads, old, TASK_TID) == tid->id;
		size_t row = add_thread(scanner, visit, known ? old : NO_ROW);

		section_set(scanner->threads, row, TASK_PID, visit->listed->id);
		section_set(scanner->threads, row, TASK_TID, tid->id);
		task_read_schedstat(&scanner->reader, thread_at(scanner, visit, row));
		if (!finish_thread(scanner, visit, row, known ? old : NO_ROW))
			drop_threads(scanner, row);
	}
	visit->listed->departed_ns = unaccounted_ns(scanner, visit);
}

/* A tree that was copied without task/ still has the main thread's files. */
static void read_main_thread_only(struct task_scanner *scanner, const struct visit *visit,
				  int proc_dir)
{
	struct visit alone = *visit;
	size_t row = add_thread(scanner, visit, NO_ROW);

	alone.task_dir = proc_dir;
	section_set(scanner->threads, row, TASK_PID, visit->listed->id);
	section_set(scanner->threads, row, TASK_TID, visit->listed->id);
	task_read_schedstat(&scanner->reader, thread_at(scanner, &alone, row));
	if (!finish_thread(scanner, &alone, row, NO_ROW))
		drop_threads(scanner, row);
}

static void read_threads(struct task_scanner *scanner, struct visit *visit, int proc_dir, int dir)
{
	visit->task_dir = file_open_folder(dir, "task");
	if (visit->task_dir < 0) {
		if (section_get(scanner->processes, visit->row, TASK_THREADS) == 1)
			read_main_thread_only(scanner, visit, proc_dir);
	} else if (!read_recent_threads(scanner, visit)) {
		drop_threads(scanner, visit->first);
		read_every_thread(scanner, visit);
	}
	file_close(&visit->task_dir);

	/* By these, pairing tells whether another thread has taken the main thread's place. */
	for (size_t row = visit->first; row < scanner->threads->rows; row++) {
		if (section_get(scanner->threads, row, TASK_TID) == visit->listed->id) {
			section_copy_field(scanner->threads, row, TASK_IMAGE, scanner->processes,
					   visit->row);
			section_copy_field(scanner->threads, row, TASK_THREADS, scanner->processes,
					   visit->row);
			break;
		}
	}
}

static double sum_of(const struct section *section, size_t first, size_t end, int field)
{
	double sum = 0;

	for (size_t row = first; row < end; row++)
		sum += (double)section_get(section, row, field);
	return sum;
}

/* A process is read at least once after the baseline, since small waits can add up in an average.
 */
static bool may_be_shown(const struct task_scanner *scanner, const struct visit *visit)
{
	static const int times[] = { TASK_USER_TICKS, TASK_SYSTEM_TICKS, TASK_CHILD_USER_TICKS,
				     TASK_CHILD_SYSTEM_TICKS };
	const struct section *threads = scanner->threads, *old = scanner->old_threads;

	if (scanner->baseline)
		return false;
	if (section_get(scanner->processes, visit->row, TASK_UID) == GAP ||
	    threads->rows - visit->first != visit->old_end - visit->old_first)
		return true;
	for (size_t i = 0; i < ARRAY_LEN(times); i++)
		if (section_get(scanner->processes, visit->row, times[i]) !=
		    section_get(scanner->old_processes, visit->old_row, times[i]))
			return true;
	return sum_of(threads, visit->first, threads->rows, TASK_WAIT_NS) -
		       sum_of(old, visit->old_first, visit->old_end, TASK_WAIT_NS) >=
	       (double)scanner->half_tick_ns;
}

/* All its files are opened through one folder, so that a reused pid cannot mix two processes. */
static bool read_process(struct task_scanner *scanner, struct visit *visit, int proc_dir, bool ran)
{
	char name[24];
	struct buf path = { .data = name, .length = 0, .capacity = sizeof(name) };
	int64_t old_start = section_get(scanner->processes, visit->row, TASK_START);

	buf_integer(&path, visit->listed->id);

	int dir = openat(proc_dir, buf_string(&path), O_PATH | O_DIRECTORY | O_CLOEXEC);
	struct task_row process = {
		.dir = dir, .tid = 0, .section = scanner->processes, .row = visit->row
	};
	bool alive = dir >= 0 && task_read_stat(&scanner->reader, process);

	if (alive) {
		if (section_get(scanner->processes, visit->row, TASK_START) != old_start) {
			visit->old_end = visit->old_first;
			ran = true;
		}
		if (scanner->want_threads && (ran || scanner->reread_idle_threads))
			read_threads(scanner, visit, proc_dir, dir);
		else
			copy_threads(scanner, visit);
		if (!scanner->frugal || may_be_shown(scanner, visit))
			task_read_process_details(&scanner->reader, process, ran);
	}
	file_close(&dir);
	return alive;
}

static void visit_process(struct task_scanner *scanner, int proc_dir, struct listed *listed,
			  const struct listed *old)
{
	size_t old_row = section_find(scanner->old_processes, listed->id);
	struct visit visit = { .listed = listed,
			       .old_row = old_row,
			       .first = scanner->threads->rows };

	visit.old_first = visit.old_end = section_find(scanner->old_threads, listed->id);
	while (section_get(scanner->old_threads, visit.old_end, TASK_PID) == listed->id)
		visit.old_end++;
	if (old && old->thread_count && old->thread_count == visit.old_end - visit.old_first)
		visit.old_recency = scanner->old.recency.data + old->first_thread;
	if (old_row == NO_ROW) {
		visit.row = section_add_row(scanner->processes);
		section_set(scanner->processes, visit.row, TASK_PID, listed->id);
		section_set(scanner->processes, visit.row, TASK_TID, 0);
	} else {
		visit.row = section_copy_row(scanner->processes, scanner->old_processes, old_row);
	}
	listed->clock_ns = scanner->use_clocks ? clock_process_ns(listed->id) : 0;
	listed->departed_ns = old ? old->departed_ns : GAP;

	bool still = old && old_row != NO_ROW && listed->clock_ns > 0 &&
		     listed->clock_ns == old->clock_ns && listed->inode == old->inode;

	if (still && !(scanner->reader.needs.details & DETAIL_TASK_IDLE))
		copy_threads(scanner, &visit);
	else if (!read_process(scanner, &visit, proc_dir, !still))
		section_truncate(scanner->processes, visit.row);
	listed->first_thread = visit.first;
	listed->thread_count = scanner->threads->rows - visit.first;
}

static bool nothing_forked(const struct proc *proc)
{
	int64_t forks = section_get(&proc->now->sections[SECTION_SYSTEM], 0, SYSTEM_FORKS);

	return proc->tasks->use_clocks && forks > 0 &&
	       forks == section_get(&proc->before->sections[SECTION_SYSTEM], 0, SYSTEM_FORKS);
}

/* /proc has a hidden folder for each thread, which would pass for its process's. */
static bool is_thread(const struct proc *proc, int id)
{
	int64_t pid = task_process_of(proc->root, "", id);

	return pid != GAP && pid != id;
}

static bool list_processes(struct proc *proc, int proc_dir, task_list *list)
{
	list->count = 0;
	if (proc->request.pids) {
		IDSET_EACH(pid, proc->request.pids)
			if (section_find(proc->tasks->old_processes, pid) != NO_ROW ||
			    !is_thread(proc, pid))
				LIST_ADD(list)->id = pid;
	} else if (nothing_forked(proc)) {
		LIST_EACH(listed, &proc->tasks->old.processes)
			*LIST_ADD(list) = *listed;
	} else {
		return list_tasks(proc_dir, list);
	}
	return true;
}

static void begin_scan(struct task_scanner *scanner, struct proc *proc)
{
	SWAP(scanner->old, scanner->new);
	scanner->new.recency.length = 0;
	scanner->old_processes = &proc->before->sections[SECTION_PROCESS];
	scanner->old_threads = &proc->before->sections[SECTION_THREAD];
	scanner->processes = &proc->now->sections[SECTION_PROCESS];
	scanner->threads = &proc->now->sections[SECTION_THREAD];
	scanner->threads->collected = scanner->want_threads;
	scanner->baseline = scanner->frugal && !scanner->old_processes->collected;
	scanner->reader.labels_can_wait = scanner->use_clocks && proc->request.active_only &&
					  !scanner->old_processes->collected;
	if (scanner->reader.needs.details & DETAIL_TASK_IO_DELAY)
		scanner->reader.delays_counted =
			file_read_number(proc->root, "proc/sys/kernel/task_delayacct") != 0;
}

bool read_tasks(struct proc *proc, struct section *section)
{
	(void)section;
	if (!proc->tasks)
		proc->tasks = scanner_new(proc);

	struct task_scanner *scanner = proc->tasks;
	int proc_dir = file_open_folder(proc->root, "proc");

	begin_scan(scanner, proc);
	if (proc_dir < 0 || !list_processes(proc, proc_dir, &scanner->new.processes)) {
		proc->last_path = "proc";
		proc->last_errno = errno;
		file_close(&proc_dir);
		return false;
	}

	const task_list *old = &scanner->old.processes;
	size_t next = 0;

	LIST_EACH(listed, &scanner->new.processes) {
		while (next < old->count && old->items[next].id < listed->id)
			next++;
		visit_process(scanner, proc_dir, listed,
			      next < old->count && old->items[next].id == listed->id
				      ? &old->items[next]
				      : NULL);
	}
	file_close(&proc_dir);
	return true;
}
