/* The scanner that skips idle tasks, against one that reads everything and against libproc2. */
#include "unit.h"

#include <libproc2/pids.h>
#include <pthread.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "proc/proc.h"

#define WORKERS 12

/* A child process whose workers each do as they are told through a pipe, and answer on another. */
struct troupe {
	pid_t pid;
	int orders[WORKERS][2], done[2];
};

struct worker {
	struct troupe *troupe;
	int index;
};

static void *work(void *context)
{
	const struct worker *worker = context;
	pthread_t successor;

	for (char order; read(worker->troupe->orders[worker->index][0], &order, 1) == 1;) {
		int64_t until_ns = clock_now_ns(CLOCK_THREAD_CPUTIME_ID) + 12 * NS_PER_MS;

		while (order == 'b' && clock_now_ns(CLOCK_THREAD_CPUTIME_ID) < until_ns)
			;
		if (order == 'n')
			prctl(PR_SET_NAME, until_ns % 2 ? "odd) (name" : "even");
		if (order == 'r' && pthread_create(&successor, NULL, work, context) == 0)
			pthread_detach(successor);
		if (write(worker->troupe->done[1], &order, 1) != 1 || order == 'r')
			break;
	}
	return NULL;
}

static void troupe_start(struct troupe *troupe)
{
	struct worker workers[WORKERS];
	pthread_t thread;

	assert_int_equal(pipe(troupe->done), 0);
	for (int i = 0; i < WORKERS; i++)
		assert_int_equal(pipe(troupe->orders[i]), 0);
	troupe->pid = fork();
	if (troupe->pid)
		return;
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	for (int i = 0; i < WORKERS; i++) {
		workers[i] = (struct worker){ .troupe = troupe, .index = i };
		pthread_create(&thread, NULL, work, &workers[i]);
	}
	for (;;)
		pause();
}

/* w wakes, b burns, n takes a new name, r is replaced by a new thread. */
static void tell(const struct troupe *troupe, int64_t worker, char order)
{
	assert_int_equal(write(troupe->orders[worker][1], &order, 1), 1);
	assert_int_equal(read(troupe->done[0], &order, 1), 1);
}

struct watcher {
	const char *root;
	struct proc *proc;
	struct snapshot before, now;
	bool started;
};

static void watch(struct watcher *watcher)
{
	struct error error;

	SWAP(watcher->before, watcher->now);
	assert_true(proc_sample(watcher->proc, watcher->root,
				watcher->started ? &watcher->before : NULL, &watcher->now, &error));
	watcher->started = true;
}

/* A thread that the first scan spared has a later start, and no name or CPU until it has run;
 * nor has its process a uid. */
static bool same_field(const struct section *a, const struct section *b, size_t row, int field)
{
	if (field == TASK_UID && section_get(a, row, field) == GAP)
		return true;
	if (field == TASK_START)
		return section_get(a, row, field) >= section_get(b, row, field);
	if ((field == TASK_NAME || field == TASK_CPU) && !section_text(a, row, TASK_NAME))
		return section_get(b, row, TASK_USER_TICKS) <= 0;
	if (a->type->fields[field].text)
		return !text_compare(section_text(a, row, field), section_text(b, row, field));
	return section_get(a, row, field) == section_get(b, row, field);
}

static bool same_rows(const struct section *a, const struct section *b)
{
	bool same = a->rows == b->rows;

	for (size_t row = 0; same && row < a->rows; row++)
		for (int field = 0; same && field < a->type->field_count; field++)
			same = same_field(a, b, row, field);
	return same;
}

static bool same_tasks(const struct snapshot *a, const struct snapshot *b)
{
	return same_rows(&a->sections[SECTION_PROCESS], &b->sections[SECTION_PROCESS]) &&
	       same_rows(&a->sections[SECTION_THREAD], &b->sections[SECTION_THREAD]);
}

static void assert_libproc2_agrees(const struct section *processes)
{
	enum pids_item items[] = { PIDS_TICS_USER, PIDS_TICS_SYSTEM, PIDS_TICS_BEGAN, PIDS_NLWP };
	unsigned pid = (unsigned)section_get(processes, 0, TASK_PID);
	struct pids_info *info = NULL;

	assert_int_equal(procps_pids_new(&info, items, ARRAY_LEN(items)), 0);

	const struct pids_result *theirs =
		procps_pids_select(info, &pid, 1, PIDS_SELECT_PID)->stacks[0]->head;

	assert_int_equal(section_get(processes, 0, TASK_USER_TICKS), theirs[0].result.ull_int);
	assert_int_equal(section_get(processes, 0, TASK_SYSTEM_TICKS), theirs[1].result.ull_int);
	assert_int_equal(section_get(processes, 0, TASK_START), theirs[2].result.ull_int);
	assert_int_equal(section_get(processes, 0, TASK_THREADS), theirs[3].result.s_int);
	procps_pids_unref(&info);
}

/* The workers take a moment to fall asleep, so the frugal scan is judged only between two full ones
 * that are the same. What it skips wrongly stays wrong, however often it is repeated. */
static void assert_scans_agree(struct watcher *frugal, struct watcher *full)
{
	for (int attempt = 0; attempt < 2000; attempt++) {
		watch(full);
		usleep(1000);
		watch(frugal);
		watch(full);
		if (same_tasks(&full->before, &full->now) && same_tasks(&frugal->now, &full->now))
			return;
	}
	assert_true(same_tasks(&frugal->now, &full->now));
}

static void compare_scans(uint64_t sections, uint64_t details)
{
	struct watcher *watchers = mem_alloc(2, sizeof(*watchers));
	struct idset pids = { 0 };
	struct troupe troupe;
	uint64_t seed = sections + details;

	troupe_start(&troupe);
	idset_add(&pids, troupe.pid);
	watchers[1].root = "/";
	for (int i = 0; i < 2; i++) {
		watchers[i].proc = proc_new(&(struct proc_request){
			.needs = { .sections = sections, .details = details },
			.essential = NEED(SECTION_PROCESS),
			.pids = &pids,
			.active_only = true });
		snapshot_init(&watchers[i].before);
		snapshot_init(&watchers[i].now);
	}
	for (int round = 0; round < 80; round++) {
		/* Mostly the same two workers, so that the shortcut is taken and then proved
		 * wrong. */
		for (int64_t orders = draw(&seed, 4); orders > 0; orders--)
			tell(&troupe, draw(&seed, draw(&seed, 3) ? 2 : WORKERS),
			     "wwwwbbnr"[draw(&seed, 8)]);
		assert_scans_agree(&watchers[0], &watchers[1]);
	}
	kill(troupe.pid, SIGSTOP);
	waitpid(troupe.pid, NULL, WUNTRACED);
	assert_scans_agree(&watchers[0], &watchers[1]);
	assert_libproc2_agrees(&watchers[0].now.sections[SECTION_PROCESS]);
	kill(troupe.pid, SIGKILL);
	waitpid(troupe.pid, NULL, 0);
	for (int i = 0; i < 2; i++) {
		proc_free(watchers[i].proc);
		snapshot_free(&watchers[i].before);
		snapshot_free(&watchers[i].now);
	}
	idset_free(&pids);
	free(watchers);
}

TEST(threads_equal_a_full_scan)
{
	compare_scans(NEED(SECTION_THREAD), DETAIL_TASK_WAIT | DETAIL_TASK_USER);
}

TEST(sums_over_threads_equal_a_full_scan)
{
	compare_scans(0, DETAIL_TASK_WAIT | DETAIL_TASK_SWITCHES | DETAIL_TASK_IO);
}

TEST(figures_of_idle_tasks_equal_a_full_scan)
{
	compare_scans(NEED(SECTION_THREAD), DETAIL_TASK_MEMORY);
}

/* Whoever listens for exits adds the last rows of ended threads to a sample, after the scan. */
TEST(rows_that_are_added_after_a_scan_do_not_mislead_the_next)
{
	struct idset pids = { 0 };
	struct troupe troupe;

	troupe_start(&troupe);
	idset_add(&pids, troupe.pid);
	for (int worker = 0; worker < WORKERS; worker++)
		tell(&troupe, worker, 'w');

	struct proc_request request = { .needs.sections = NEED(SECTION_THREAD),
					.essential = NEED(SECTION_PROCESS),
					.pids = &pids };
	struct watcher watcher = { .proc = proc_new(&request) };
	struct section *threads = &watcher.now.sections[SECTION_THREAD];

	snapshot_init(&watcher.before);
	snapshot_init(&watcher.now);
	watch(&watcher);
	for (int64_t tid = 1; tid <= 5000; tid++) {
		size_t row = section_add_row(threads);

		section_set(threads, row, TASK_PID, 1);
		section_set(threads, row, TASK_TID, tid);
	}
	section_sort(threads);
	tell(&troupe, 0, 'b');
	watch(&watcher);
	assert_int_equal(threads->rows, WORKERS + 1);
	kill(troupe.pid, SIGKILL);
	waitpid(troupe.pid, NULL, 0);
	proc_free(watcher.proc);
	snapshot_free(&watcher.before);
	snapshot_free(&watcher.now);
	idset_free(&pids);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(threads_equal_a_full_scan),
		cmocka_unit_test(sums_over_threads_equal_a_full_scan),
		cmocka_unit_test(figures_of_idle_tasks_equal_a_full_scan),
		cmocka_unit_test(rows_that_are_added_after_a_scan_do_not_mislead_the_next),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
