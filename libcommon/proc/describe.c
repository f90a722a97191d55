#include "proc/describe.h"

#include <libproc2/pids.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/mem.h"

enum {
	START_ITEM = DESCRIBE_ITEM_COUNT,
	RSS_ITEM,
	ALL_ITEMS,
};

/* libproc2 would put question marks for all that is not ASCII. */
static void read_exe(struct describer *describer, unsigned pid)
{
	char link[32];

	snprintf(link, sizeof(link), "/proc/%u/exe", pid);

	ssize_t length = readlink(link, describer->exe, sizeof(describer->exe) - 1);

	describer->exe[length > 0 ? length : 0] = '\0';
}

/* libproc2 has two ways of saying that there is none. */
static const char *text_or_null(const char *text)
{
	return text && text[0] && strcmp(text, "-") != 0 && strcmp(text, "?") != 0 ? text : NULL;
}

static void read_task(struct describer *describer, int64_t id, int64_t start_ticks)
{
	unsigned pid = (unsigned)id;

	if (describer->items >> DESCRIBE_EXE & 1)
		read_exe(describer, pid);

	const struct pids_fetch *found =
		procps_pids_select(describer->info, &pid, 1, PIDS_SELECT_PID);
	/* The results are read directly, since the PIDS_VAL macro changes in 4.0.5. */
	const struct pids_result *results =
		found && found->counts->total == 1 ? found->stacks[0]->head : NULL;

	for (int item = 0; item < DESCRIBE_ITEM_COUNT; item++) {
		describer->texts[item] = NULL;
		describer->numbers[item] = NAN;
		if (!results || !(describer->items >> item & 1) ||
		    results[START_ITEM].result.ull_int > (unsigned long long)start_ticks)
			continue;
		if (item < DESCRIBE_PSS_KIB)
			describer->texts[item] = text_or_null(
				item == DESCRIBE_EXE ? describer->exe : results[item].result.str);
		/* It gives zeros for mappings that it may not read. */
		else if (results[RSS_ITEM].result.ul_int)
			describer->numbers[item] = (double)results[item].result.ul_int;
	}
}

struct describer *describer_new(unsigned items, struct error *error)
{
	enum pids_item asked[ALL_ITEMS] = {
		[DESCRIBE_WCHAN] = PIDS_WCHAN_NAME, [DESCRIBE_TTY] = PIDS_TTY_NAME,
		[DESCRIBE_UNIT] = PIDS_SD_UNIT,	    [DESCRIBE_EXE] = PIDS_noop,
		[DESCRIBE_PSS_KIB] = PIDS_SMAP_PSS, [DESCRIBE_USS_KIB] = PIDS_SMAP_PRV_TOTAL,
		[START_ITEM] = PIDS_TICS_BEGAN,	    [RSS_ITEM] = PIDS_SMAP_RSS,
	};
	struct describer *describer = mem_alloc(1, sizeof(*describer));

	describer->read = read_task;
	describer->items = items;
	for (int item = 0; item < DESCRIBE_ITEM_COUNT; item++)
		if (!(items >> item & 1))
			asked[item] = PIDS_noop;
	if (asked[DESCRIBE_PSS_KIB] == PIDS_noop && asked[DESCRIBE_USS_KIB] == PIDS_noop)
		asked[RSS_ITEM] = PIDS_noop;
	if (procps_pids_new(&describer->info, asked, ALL_ITEMS) < 0) {
		free(describer);
		fail(error, "cannot describe processes: libproc2 did not start");
		return NULL;
	}
	return describer;
}

void describer_free(struct describer *describer)
{
	if (describer)
		procps_pids_unref(&describer->info);
	free(describer);
}
