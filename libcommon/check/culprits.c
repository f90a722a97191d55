#include "check/culprits.h"

#include <stdlib.h>

#include "base/file.h"
#include "base/intern.h"
#include "figure/task.h"

#define LEAST_SHARE 0.1

static double weight_of(const struct item *process, enum blame blame)
{
	switch (blame) {
	case BLAME_CPU:
		return task_cpu_pct(process);
	case BLAME_MEMORY:
		return item_value(process, TASK_RSS_KIB);
	case BLAME_IO:
		return item_rate(process, TASK_READ_BYTES) + item_rate(process, TASK_WRITE_BYTES);
	case BLAME_WRITES:
		return item_rate(process, TASK_WRITE_BYTES);
	case BLAME_THREADS:
		return item_value(process, TASK_THREADS);
	case BLAME_DESCRIPTORS:
		return item_value(process, TASK_DESCRIPTORS);
	case BLAME_STUCK:
		return 1;
	default:
		return NAN;
	}
}

bool process_in_cgroup(const struct item *process, const void *cgroup)
{
	return file_is_within(item_string(process, TASK_CGROUP), cgroup);
}

static int heaviest_first(const void *a, const void *b)
{
	const struct culprit *left = a, *right = b;
	int order = COMPARE(right->weight, left->weight);

	return order ? order : COMPARE(left->pid, right->pid);
}

static void add_process(struct culprit *culprit, const struct item *process, double weight)
{
	culprit->processes++;
	culprit->weight += weight;
	if (weight > culprit->heaviest) {
		culprit->heaviest = weight;
		culprit->pid = section_get(process->section, process->row, TASK_PID);
	}
}

struct culprits culprits_rank(const struct delta *delta, int field, struct suspects suspects)
{
	struct culprits culprits = { .blame = suspects.blame };
	struct intern names = { 0 };

	ITEM_EACH(process, delta, SECTION_PROCESS) {
		struct text *name = section_text(process.section, process.row, field);
		double weight = name ? weight_of(&process, suspects.blame) : NAN;

		if (!name || !(weight > 0) ||
		    (suspects.filter && !suspects.filter(&process, suspects.context)))
			continue;

		size_t number = intern_string(&names, name->string);

		if (number >= culprits.list.count)
			LIST_ADD(&culprits.list)->name = text_hold(name);
		add_process(&culprits.list.items[number], &process, weight);
	}
	intern_free(&names);
	if (!culprits.list.count)
		return (struct culprits){ 0 };
	qsort(culprits.list.items, culprits.list.count, sizeof(struct culprit), heaviest_first);
	return culprits;
}

static void keep_first(struct culprits *culprits, size_t count)
{
	while (culprits->list.count > count)
		text_release(culprits->list.items[--culprits->list.count].name);
}

struct culprits culprits_find(const struct delta *delta, struct suspects suspects)
{
	struct culprits culprits = culprits_rank(delta, TASK_NAME, suspects);
	size_t named = 1;
	double all = 0;

	LIST_EACH(culprit, &culprits.list)
		all += culprit->weight;
	while (named < culprits.list.count && named < MAX_CULPRITS &&
	       culprits.list.items[named].weight >= all * LEAST_SHARE)
		named++;
	keep_first(&culprits, named);
	return culprits;
}

struct culprits culprits_one(enum blame blame, struct text *name, int64_t pid)
{
	struct culprits culprits = { .blame = blame };

	*LIST_ADD(&culprits.list) =
		(struct culprit){ .name = text_hold(name), .pid = pid, .processes = 1 };
	return culprits;
}

void culprits_free(struct culprits *culprits)
{
	keep_first(culprits, 0);
	free(culprits->list.items);
	*culprits = (struct culprits){ 0 };
}
