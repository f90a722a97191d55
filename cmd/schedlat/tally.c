#include "tally.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

static void group_free(struct group *group)
{
	free(group->name);
	free(group->cgroup);
	free(group->figures.waits.items);
}

void tally_clear(struct tally *tally)
{
	LIST_EACH(group, &tally->groups)
		group_free(group);
	free(tally->groups.items);
	free(tally->others.waits.items);
	intern_free(&tally->keys);
	*tally = (struct tally){ tally->by, tally->limit };
}

void figures_add(struct figures *sum, const struct figures *more)
{
	sum->run_ns += more->run_ns;
	sum->switches += more->switches;
	sum->wait_ns += more->wait_ns;
	sum->ended_ns += more->ended_ns;
	sum->waiting_ns = fmax(sum->waiting_ns, more->waiting_ns);
	if (more->max_ns > sum->max_ns || !sum->max_at_ns) {
		sum->max_ns = fmax(sum->max_ns, more->max_ns);
		sum->max_at_ns = more->max_at_ns;
	}
	LIST_EACH(bin, &more->waits)
		histogram_add(&sum->waits, bin->bucket, bin->count);
}

static int longest_waiting_first(const void *a, const void *b, void *groups)
{
	const struct group *all = groups;

	return COMPARE(all[*(const size_t *)b].figures.wait_ns,
		       all[*(const size_t *)a].figures.wait_ns);
}

static void fold(struct tally *tally)
{
	struct tally old = *tally;
	size_t *order = mem_alloc(old.groups.count, sizeof(*order));

	*tally = (struct tally){ old.by, old.limit, .others = old.others, .folded = old.folded };
	for (size_t i = 0; i < old.groups.count; i++)
		order[i] = i;
	qsort_r(order, old.groups.count, sizeof(*order), longest_waiting_first, old.groups.items);
	for (size_t i = 0; i < old.groups.count; i++) {
		struct group *group = &old.groups.items[order[i]];

		if (i < old.limit) {
			intern_string(&tally->keys, intern_key(&old.keys, order[i]));
			*LIST_ADD(&tally->groups) = *group;
		} else {
			figures_add(&tally->others, &group->figures);
			group_free(group);
			tally->folded++;
		}
	}
	intern_free(&old.keys);
	free(old.groups.items);
	free(order);
}

static char *key_of(enum grouping by, const struct owner *owner)
{
	switch (by) {
	case BY_THREAD:
	case BY_PROCESS:
		return mem_format("%" PRId64 " %" PRId64, by == BY_THREAD ? owner->tid : owner->pid,
				  owner->start);
	case BY_COMMAND:
		return mem_string(owner->name);
	case BY_CPU:
		return mem_format("%" PRId64, owner->cpu);
	case BY_CGROUP:
		return mem_string(owner->cgroup ? owner->cgroup : "");
	default:
		return mem_string("");
	}
}

void tally_add(struct tally *tally, const struct owner *owner, const struct figures *figures)
{
	enum grouping by = tally->by;

	if (!(figures->run_ns > 0 || figures->switches > 0 || figures->wait_ns > 0))
		return;
	if (tally->groups.count >= 2 * tally->limit)
		fold(tally);

	char *key = key_of(by, owner);
	size_t number = intern_string(&tally->keys, key);

	free(key);
	if (number == tally->groups.count)
		*LIST_ADD(&tally->groups) = (struct group){
			by <= BY_PROCESS ? (double)owner->pid : NAN,
			by == BY_THREAD ? (double)owner->tid : NAN,
			by == BY_CPU ? (double)owner->cpu : NAN,
			.cgroup =
				by == BY_CGROUP && owner->cgroup ? mem_string(owner->cgroup) : NULL,
		};

	struct group *group = &tally->groups.items[number];
	if (by <= BY_COMMAND && (!group->name || strcmp(group->name, owner->name) != 0)) {
		free(group->name);
		group->name = mem_string(owner->name);
	}
	figures_add(&group->figures, figures);
}
