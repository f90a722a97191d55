#include "culprits.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/intern.h"

#define MAX_NAMED 3
/* After the first, a command is named only with this part of the whole. */
#define LEAST_SHARE 0.1

static double if_within(const struct item *process, const char *cgroup, double weight)
{
	return !cgroup || file_is_within(item_string(process, TASK_CGROUP), cgroup) ? weight : 0;
}

double weigh_cpu(const struct item *process, const void *cgroup)
{
	double ticks = item_rate(process, TASK_USER_TICKS) + item_rate(process, TASK_SYSTEM_TICKS);

	return if_within(process, cgroup, ticks / (double)process->delta->host.ticks_per_s * 100);
}

double weigh_memory(const struct item *process, const void *cgroup)
{
	return if_within(process, cgroup, item_value(process, TASK_RSS_KIB));
}

double weigh_io(const struct item *process, const void *cgroup)
{
	return if_within(process, cgroup,
			 item_rate(process, TASK_READ_BYTES) +
				 item_rate(process, TASK_WRITE_BYTES));
}

double weigh_writes(const struct item *process, const void *cgroup)
{
	return if_within(process, cgroup, item_rate(process, TASK_WRITE_BYTES));
}

double weigh_threads(const struct item *process, const void *cgroup)
{
	return if_within(process, cgroup, item_value(process, TASK_THREADS));
}

static int heaviest_first(const void *a, const void *b)
{
	const struct share *left = a, *right = b;
	int order = COMPARE(right->weight, left->weight);

	return order ? order : COMPARE(left->pid, right->pid);
}

share_list shares_by(const struct delta *delta, int field, weigher *weigh, const void *context)
{
	struct intern names = { 0 };
	share_list shares = { 0 };

	ITEM_EACH(process, delta, SECTION_PROCESS) {
		const char *name = item_string(&process, field);
		double weight = weigh(&process, context);

		if (!name || !(weight > 0))
			continue;

		size_t number = intern_string(&names, name);
		struct share *share =
			number < shares.count ? &shares.items[number] : LIST_ADD(&shares);

		share->name = name;
		share->processes++;
		share->weight += weight;
		if (weight > share->heaviest) {
			share->heaviest = weight;
			share->pid = section_get(process.section, process.row, TASK_PID);
		}
	}
	if (shares.count)
		qsort(shares.items, shares.count, sizeof(*shares.items), heaviest_first);
	intern_free(&names);
	return shares;
}

static void share_put(struct buf *out, const struct share *share)
{
	if (share->processes == 1)
		buf_printf(out, "%s (pid %" PRId64 ")", share->name, share->pid);
	else
		buf_printf(out, "%s (%zu processes)", share->name, share->processes);
}

void check_blame(const struct survey *survey, struct check *check, const char *opening,
		 weigher *weigh, const void *context)
{
	if (check->culprits.length)
		return;

	share_list shares = shares_by(survey->delta, TASK_NAME, weigh, context);
	double all = 0;

	LIST_EACH(share, &shares)
		all += share->weight;
	for (size_t i = 0; i < shares.count && i < MAX_NAMED &&
			   (!i || shares.items[i].weight >= all * LEAST_SHARE);
	     i++) {
		buf_printf(&check->culprits, "%s ", i == 0 ? opening : i == 1 ? ", then" : " and");
		share_put(&check->culprits, &shares.items[i]);
	}
	buf_puts(&check->culprits, shares.count ? "." : "");
	free(shares.items);
}

void check_blame_process(struct check *check, const struct item *process)
{
	buf_printf(&check->culprits, "It is %s (pid %" PRId64 ").", item_string(process, TASK_NAME),
		   section_get(process->section, process->row, TASK_PID));
}
