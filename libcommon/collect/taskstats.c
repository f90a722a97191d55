#include "collect/taskstats.h"

#include "base/clock.h"
#include "proc/accounting.h"

#define DRAIN_NS (100 * NS_PER_MS)

static bool start(void *self, struct error *error)
{
	struct taskstats_collector *taskstats = self;

	taskstats->accounting = accounting_open(taskstats->exits, error);
	if (taskstats->accounting && taskstats->process_delays && !accounting_counts_delays())
		notice("only waits for a CPU are counted; for the rest: sysctl kernel.task_delayacct=1");
	return taskstats->accounting;
}

static enum tend_outcome tend(void *self, struct error *error)
{
	(void)error;
	accounting_drain(((struct taskstats_collector *)self)->accounting);
	return TEND_GO_ON;
}

static bool fill(void *self, const struct sample_in_hand *sample, struct error *error)
{
	const struct taskstats_collector *taskstats = self;
	const struct idset *pids = taskstats->pids;
	struct section *sections = sample->now->sections;

	(void)error;
	if (taskstats->process_delays)
		accounting_add_delays(taskstats->accounting, &sections[SECTION_PROCESS]);
	if (taskstats->thread_delays)
		accounting_add_delays(taskstats->accounting, &sections[SECTION_THREAD]);
	if (taskstats->exits &&
	    accounting_add_exits(taskstats->accounting, sample->before, sample->now,
				 pids && pids->word_count ? pids : NULL))
		notice("processes ended faster than they could be noted, so some are missing");
	return true;
}

static void stop(void *self)
{
	accounting_close(((struct taskstats_collector *)self)->accounting);
}

struct collector *taskstats_collector(struct taskstats_collector *taskstats)
{
	taskstats->collector = (struct collector){
		.self = taskstats,
		.start = start,
		.tend = tend,
		.fill = fill,
		.stop = stop,
		.tend_ns = taskstats->exits ? DRAIN_NS : 0,
	};
	return &taskstats->collector;
}
