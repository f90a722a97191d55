#include "check/culprits.h"

#include <stdlib.h>

#include "base/file.h"
#include "figure/task.h"

#define LEAST_SHARE 0.1

static double own_weight(const struct item *process, enum blame blame)
{
	switch (blame) {
	case BLAME_CPU:
	case BLAME_OWN_CPU:
		return task_cpu_pct(process);
	case BLAME_UNSEEN_CPU:
		return task_unseen_pct(process);
	case BLAME_FORKS:
		return item_value(process, TASK_IGNORES_CHILDREN) *
		       item_rate(process, TASK_MINOR_FAULTS);
	case BLAME_MEMORY:
		return item_value(process, TASK_RSS_KIB);
	case BLAME_GROWTH:
		return item_growth(process, TASK_RSS_KIB);
	case BLAME_READS:
		return item_rate(process, TASK_READ_BYTES);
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

static double childrens_weight(const struct item *process, enum blame blame)
{
	switch (blame) {
	case BLAME_CPU:
		return task_unseen_pct(process);
	case BLAME_READS:
		return item_spread_rate(process, TASK_UNSEEN_READ_BYTES);
	case BLAME_WRITES:
		return item_spread_rate(process, TASK_UNSEEN_WRITE_BYTES);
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

static void release(struct culprit *culprit)
{
	text_release(culprit->name);
	text_release(culprit->detail);
}

/* The heaviest part speaks for the whole. */
static void add_part(struct culprit *whole, const struct culprit *part)
{
	whole->weight += part->weight;
	if (part->weight <= whole->heaviest)
		return;
	release(whole);
	whole->name = text_hold(part->name);
	whole->detail = text_hold(part->detail);
	whole->pid = part->pid;
	whole->by_children = part->by_children;
	whole->heaviest = part->weight;
}

void charges_add(struct charges *charges, struct culprit charge)
{
	if (!(charge.weight > 0))
		return;

	size_t number = intern_add(&charges->pids, &charge.pid, sizeof(charge.pid));

	add_part(number >= charges->list.count ? LIST_ADD(&charges->list)
					       : &charges->list.items[number],
		 &charge);
}

double charges_total(const struct charges *charges)
{
	double total = 0;

	LIST_EACH(charge, &charges->list)
		total += charge->weight;
	return total;
}

static struct culprits rank_by_name(struct charges *charges, enum blame blame)
{
	struct culprits culprits = { .blame = charges->list.count ? blame : BLAME_NOBODY };
	struct intern names = { 0 };

	LIST_EACH(process, &charges->list) {
		size_t number = intern_string(&names, process->name ? process->name->string : "");
		struct culprit *culprit = number >= culprits.list.count
						  ? LIST_ADD(&culprits.list)
						  : &culprits.list.items[number];

		add_part(culprit, process);
		culprit->processes++;
		release(process);
	}
	if (culprits.list.count)
		qsort(culprits.list.items, culprits.list.count, sizeof(struct culprit),
		      heaviest_first);
	intern_free(&names);
	intern_free(&charges->pids);
	free(charges->list.items);
	*charges = (struct charges){ 0 };
	return culprits;
}

static void keep_first(struct culprits *culprits, size_t count)
{
	while (culprits->list.count > count)
		release(&culprits->list.items[--culprits->list.count]);
}

struct culprits charges_judge(struct charges *charges, enum blame blame)
{
	double least = charges_total(charges) * LEAST_SHARE;
	struct culprits culprits = rank_by_name(charges, blame);
	size_t named = 1;

	while (named < culprits.list.count && named < MAX_CULPRITS &&
	       culprits.list.items[named].weight >= least)
		named++;
	keep_first(&culprits, named);
	return culprits;
}

static struct charges charge_suspects(const struct delta *delta, int field,
				      struct suspects suspects)
{
	struct charges charges = { 0 };

	ITEM_EACH(process, delta, SECTION_PROCESS) {
		struct text *name = section_text(process.section, process.row, field);
		double own = own_weight(&process, suspects.blame);
		double childrens = childrens_weight(&process, suspects.blame);

		if (name && (!suspects.filter || suspects.filter(&process, suspects.context)))
			charges_add(&charges,
				    (struct culprit){ .name = name,
						      .pid = section_get(process.section,
									 process.row, TASK_PID),
						      .weight = sum_known(own, childrens),
						      .by_children = childrens > own });
	}
	return charges;
}

struct culprits culprits_rank(const struct delta *delta, int field, struct suspects suspects)
{
	struct charges charges = charge_suspects(delta, field, suspects);

	return rank_by_name(&charges, suspects.blame);
}

struct culprits culprits_find(const struct delta *delta, struct suspects suspects)
{
	struct charges charges = charge_suspects(delta, TASK_NAME, suspects);

	return charges_judge(&charges, suspects.blame);
}

struct culprits culprits_one(enum blame blame, struct text *name, int64_t pid)
{
	struct culprits culprits = { .blame = blame };

	*LIST_ADD(&culprits.list) =
		(struct culprit){ .name = text_hold(name), .pid = pid, .processes = 1 };
	return culprits;
}

struct culprits culprits_copy(const struct culprits *culprits)
{
	struct culprits copy = { .blame = culprits->blame };

	LIST_EACH(culprit, &culprits->list) {
		*LIST_ADD(&copy.list) = *culprit;
		text_hold(culprit->name);
		text_hold(culprit->detail);
	}
	return copy;
}

void culprits_free(struct culprits *culprits)
{
	keep_first(culprits, 0);
	free(culprits->list.items);
	*culprits = (struct culprits){ 0 };
}
