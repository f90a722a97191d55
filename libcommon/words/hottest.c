/* What the culprit for a CPU was running, where sysrec --profile recorded that. */
#include "history/hottest.h"

#include <inttypes.h>

#include "words/parts.h"

void words_put_hottest(struct buf *culprits, struct buf *next, const struct check *check,
		       const struct same_time *when)
{
	const struct culprit *culprit = check->culprits.list.items;
	enum blame blame = check->culprits.blame;

	if (!when->files || !check->culprits.list.count || culprit->by_children ||
	    check->resource != RESOURCE_CPU ||
	    (blame != BLAME_CPU && blame != BLAME_OWN_CPU && blame != BLAME_SUBJECT))
		return;

	struct hottest hottest =
		hottest_find(when->files, when->from_ns, when->to_ns, culprit->pid);

	if (hottest.count)
		buf_printf(culprits, " Pid %" PRId64 " spent its time in", culprit->pid);
	for (size_t i = 0; i < hottest.count; i++)
		buf_printf(culprits, "%s %s (%.0f%%)",
			   !i			   ? ""
			   : i + 1 < hottest.count ? ","
						   : " and",
			   hottest.functions[i].name, hottest.functions[i].pct);
	buf_puts(culprits, hottest.count ? "." : "");
	if (hottest.has_profile) {
		next->length = 0;
		buf_printf(next, "preport --pid %" PRId64 "%s", culprit->pid, when->range_options);
	}
	hottest_free(&hottest);
}
