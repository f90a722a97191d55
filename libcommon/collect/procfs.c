#include "collect/procfs.h"

static enum tend_outcome tend(void *self, struct error *error)
{
	const struct procfs_collector *procfs = self;

	(void)error;
	return procfs->root_count > 1 && procfs->next_root == procfs->root_count ? TEND_END
										 : TEND_GO_ON;
}

static bool fill(void *self, const struct sample_in_hand *sample, struct error *error)
{
	struct procfs_collector *procfs = self;
	const char *root = NULL;

	if (!sample->before) {
		proc_free(procfs->proc);
		procfs->proc = proc_new(&procfs->request);
	}
	if (procfs->root_count)
		root = procfs->roots[procfs->next_root++ % procfs->root_count];
	return proc_sample(procfs->proc, root, sample->before, sample->now, error);
}

static void stop(void *self)
{
	struct procfs_collector *procfs = self;

	proc_free(procfs->proc);
	procfs->proc = NULL;
}

struct collector *procfs_collector(struct procfs_collector *procfs)
{
	procfs->collector =
		(struct collector){ .self = procfs, .tend = tend, .fill = fill, .stop = stop };
	return &procfs->collector;
}
