#include "proc/tree_waits.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/scan.h"

struct seen_thread {
	int64_t tid, run_ns, wait_ns;
};

struct look {
	struct tree_waits *waits;
	int64_t pid;
	struct idset everyone, members;
	seen_list seen;
};

static int by_tid(const void *a, const void *b)
{
	return COMPARE(((const struct seen_thread *)a)->tid, ((const struct seen_thread *)b)->tid);
}

static const char *read_thread_file(struct look *look, int64_t tid, const char *file)
{
	char path[80];

	snprintf(path, sizeof(path), "/proc/%" PRId64 "/task/%" PRId64 "/%s", look->pid, tid, file);

	const char *text = file_read(AT_FDCWD, path, &look->waits->text);

	return text ? text : "";
}

static void look_at_thread(void *context, const char *name, uint64_t inode)
{
	struct look *look = context;
	struct seen_thread now = { .tid = scan_whole_number(name) };
	const char *p = read_thread_file(look, now.tid, "schedstat");

	(void)inode;
	now.run_ns = scan_number(&p);
	now.wait_ns = scan_number(&p);
	if (now.wait_ns != GAP)
		*LIST_ADD(&look->seen) = now;
}

/* Only a process that is new can have joined the tree, so only those are asked for their parent. */
static void look_at_process(void *context, const char *name, uint64_t inode)
{
	struct look *look = context;
	const struct tree_waits *waits = look->waits;
	int64_t pid = scan_whole_number(name);

	(void)inode;
	if (pid <= 0 || pid > IDSET_MAX_PID)
		return;
	idset_add(&look->everyone, (int)pid);
	if (idset_has(&waits->members, pid)) {
		idset_add(&look->members, (int)pid);
	} else if (waits->everyone.word_count && !idset_has(&waits->everyone, pid)) {
		look->pid = pid;

		int64_t parent = scan_keyed_number(read_thread_file(look, pid, "status"), "PPid:");

		if (idset_has(&waits->members, parent) || idset_has(&look->members, parent))
			idset_add(&look->members, (int)pid);
	}
}

/* One that fell has another thread's id. */
static void add_change(struct tree_waits *waits, const struct seen_thread *now)
{
	const struct seen_thread *old =
		waits->seen.count
			? bsearch(now, waits->seen.items, waits->seen.count, sizeof(*now), by_tid)
			: NULL;
	bool continues = old && old->run_ns <= now->run_ns && old->wait_ns <= now->wait_ns;

	waits->run_ns += (double)(now->run_ns - (continues ? old->run_ns : 0));
	waits->wait_ns += (double)(now->wait_ns - (continues ? old->wait_ns : 0));
}

void tree_waits_look(struct tree_waits *waits, pid_t root)
{
	struct look look = { .waits = waits };
	char path[48];

	idset_add(&look.members, root);
	file_list(AT_FDCWD, "/proc", look_at_process, &look);
	IDSET_EACH(pid, &look.members) {
		look.pid = pid;
		snprintf(path, sizeof(path), "/proc/%" PRId64 "/task", look.pid);
		file_list(AT_FDCWD, path, look_at_thread, &look);
	}
	if (look.seen.count)
		qsort(look.seen.items, look.seen.count, sizeof(struct seen_thread), by_tid);
	LIST_EACH(thread, &look.seen)
		add_change(waits, thread);
	SWAP(waits->everyone, look.everyone);
	SWAP(waits->members, look.members);
	SWAP(waits->seen, look.seen);
	free(look.seen.items);
	idset_free(&look.everyone);
	idset_free(&look.members);
}

void tree_waits_free(struct tree_waits *waits)
{
	free(waits->seen.items);
	buf_free(&waits->text);
	idset_free(&waits->everyone);
	idset_free(&waits->members);
}
