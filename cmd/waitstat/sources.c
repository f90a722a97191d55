/* Choosing where the waits come from, and saying what a lesser source cannot see. */
#include "base/clock.h"
#include "bpf/probe.h"
#include "cli/capability.h"
#include "waitstat.h"

#define WATCH_NS (100 * NS_PER_MS)
/* For the kernel's symbols, and the descriptors and mappings of other users' processes. */
#define NAMING_CAPABILITIES                                                                        \
	(CAPABILITY(CAP_SYSLOG) | CAPABILITY(CAP_SYS_PTRACE) | CAPABILITY(CAP_DAC_READ_SEARCH))

static bool wants(void *context, const char *process, const char *thread)
{
	return wait_view_wants(&((const struct waitstat *)context)->view, process, thread);
}

/* It comes after the source, and so passes on the slow waits that that has just written. */
static enum tend_outcome watch(void *context, struct error *error)
{
	struct waitstat *self = context;

	(void)error;
	if (!output_flush(&self->monitor.output))
		return TEND_END;
	return self->monitor.live && task_filter_has_ended(&self->filter) ? TEND_LAST : TEND_GO_ON;
}

/* A recorder goes on opening the binaries of other processes, and so keeps root's privileges. */
static bool start_exact(struct waitstat *self, struct error *error)
{
	struct monitor *monitor = &self->monitor;

	if (self->stacks)
		self->request.stacks = &self->stack_source;

	struct collector *waits = exact_waits_open(&self->request, error);

	if (!waits || !monitor_add_collector(monitor, waits, error))
		return false;
	self->backend = BACKEND_BPF;
	if (!self->stacks)
		return probes_drop_capabilities(NAMING_CAPABILITIES, error);

	struct collector *stacks = stacks_open_source(self, &self->stack_source, error);

	return stacks && monitor_add_collector(monitor, stacks, error);
}

static bool start_sampled(struct waitstat *self, struct error *error)
{
	struct monitor *monitor = &self->monitor;

	capabilities_drop();
	if (self->shelf && !capabilities_keep(NAMING_CAPABILITIES, error))
		return false;
	self->request.roots = monitor->roots.items;
	self->request.root_count = monitor->roots.count;
	return monitor_add_collector(monitor, sampled_waits_open(&self->request), error);
}

static bool start_best(struct waitstat *self, struct error *error)
{
	bool must_be_exact = self->histogram || self->stacks || self->request.slower_ns;

	if (!self->monitor.live || self->backend == BACKEND_PROC)
		return start_sampled(self, error);
	if (start_exact(self, error))
		return true;
	if (must_be_exact || self->backend == BACKEND_BPF)
		return false;
	notice("sampling /proc, which shows no counts, lengths or wakers, and few of the kernel's locks: %s",
	       error_words(error).text);
	return start_sampled(self, error);
}

bool sources_start(void *context, struct error *error)
{
	struct waitstat *self = context;
	const struct wait_view *view = &self->view;

	if (self->monitor.history)
		return true;
	self->filter.family = self->monitor.workload.pid;
	self->request.filter = &self->filter;
	self->request.idle_too = view->idle_too;
	self->request.wants = view->process_name.given || view->task_name.given ? wants : NULL;
	self->request.context = self;
	self->watcher =
		(struct collector){ .self = self,
				    .tend = watch,
				    .tend_ns = task_filter_has_ids(&self->filter) ? WATCH_NS : 0 };
	return start_best(self, error) &&
	       monitor_add_collector(&self->monitor, &self->watcher, error);
}
