#include "proc/family.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "base/scan.h"
#include "proc/proc.h"
#include "proc/task_stat.h"

/* Children are pointed out if they used so many times their parents' CPU time, and at least so
 * much. */
#define TELLING_FACTOR 3
#define TELLING_TICKS 5

struct member {
	int64_t pid, parent;
	int64_t ticks;	      /* its own CPU time */
	int64_t reaped_ticks; /* that of the children that it has reaped */
};

struct census {
	LIST(struct member) members;
	struct buf text;
};

static void note_member(struct census *census, int pid)
{
	struct task_stat stat;
	const int64_t *fields = stat.fields;
	char path[48];

	snprintf(path, sizeof(path), "/proc/%d/stat", pid);
	if (task_stat_scan(file_read_record(AT_FDCWD, path, &census->text), STAT_CHILD_SYSTEM,
			   &stat) &&
	    fields[STAT_CHILD_SYSTEM] != GAP)
		*LIST_ADD(&census->members) =
			(struct member){ .pid = pid,
					 .parent = fields[STAT_PARENT],
					 .ticks = add_known(fields[STAT_USER], fields[STAT_SYSTEM]),
					 .reaped_ticks = add_known(fields[STAT_CHILD_USER],
								   fields[STAT_CHILD_SYSTEM]) };
}

static struct census take_census(void)
{
	struct census census = { 0 };
	struct idset all = { 0 };
	pid_t us = getpid();

	proc_list_processes(&all);
	IDSET_EACH(pid, &all)
		if (pid != us)
			note_member(&census, pid);
	idset_free(&all);
	buf_free(&census.text);
	return census;
}

/* A parent's pid may be above its child's, so one pass may not find them all. */
static void find_children(const struct census *census, const struct idset *parents,
			  struct idset *children)
{
	for (bool grew = true; grew;) {
		grew = false;
		LIST_EACH(member, &census->members) {
			if ((idset_has(parents, member->parent) ||
			     idset_has(children, member->parent)) &&
			    !idset_has(parents, member->pid) && !idset_has(children, member->pid)) {
				idset_add(children, (int)member->pid);
				grew = true;
			}
		}
	}
}

void family_add_descendants(struct idset *pids)
{
	struct census census = take_census();

	find_children(&census, pids, pids);
	free(census.members.items);
}

static void add_up(const struct census *census, struct family *family)
{
	LIST_EACH(member, &census->members) {
		if (idset_has(&family->parents, member->pid)) {
			family->parents_ticks += member->ticks;
			family->reaped_ticks += member->reaped_ticks;
		} else if (idset_has(&family->children, member->pid)) {
			family->children_ticks += member->ticks + member->reaped_ticks;
			family->living++;
		}
	}
}

bool family_begin(struct family *family, struct idset *pids, bool included, struct error *error)
{
	if (!pids->word_count)
		return !included ||
		       fail_usage(error, "cannot use --with-children without -p and a pid");
	if (included) {
		family_add_descendants(pids);
		return true;
	}

	struct census census = take_census();

	idset_add_all(&family->parents, pids);
	find_children(&census, pids, &family->children);
	add_up(&census, family);
	free(census.members.items);
	return true;
}

/* The time of a child that has ended is in its parent's account. */
void family_advise(const struct family *family)
{
	if (!family->parents.word_count || (family->sees_new && !family->living))
		return;

	struct census census = take_census();
	struct family now = { .parents = family->parents };

	idset_add_all(&now.children, &family->children);
	if (!family->sees_new)
		find_children(&census, &now.parents, &now.children);
	add_up(&census, &now);

	int64_t own = now.parents_ticks - family->parents_ticks;
	int64_t theirs = now.children_ticks - family->children_ticks;
	double tick_s = 1 / (double)sysconf(_SC_CLK_TCK);

	if (!family->sees_new || now.living < family->living)
		theirs += now.reaped_ticks - family->reaped_ticks;
	if (own >= 0 && theirs >= TELLING_TICKS && theirs > TELLING_FACTOR * own)
		notice("what -p chose used %.2f s of CPU time, and its children %.2f s; add --with-children to see them",
		       (double)own * tick_s, (double)theirs * tick_s);
	idset_free(&now.children);
	free(census.members.items);
}

void family_free(struct family *family)
{
	idset_free(&family->parents);
	idset_free(&family->children);
}
