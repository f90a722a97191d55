/* The rate of system calls, from their tracepoint. */
#include <fcntl.h>
#include <linux/perf_event.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "proc/topology.h"
#include "usestat.h"

void calls_close(struct usestat *self)
{
	LIST_EACH(fd, &self->call_counters)
		file_close(fd);
	free(self->call_counters.items);
	self->call_counters.items = NULL;
	self->call_counters.count = 0;
}

void calls_open(struct usestat *self)
{
	int64_t id =
		file_read_number(AT_FDCWD, "/sys/kernel/tracing/events/raw_syscalls/sys_enter/id");
	struct perf_event_attr attr = { .type = PERF_TYPE_TRACEPOINT,
					.size = sizeof(attr),
					.config = (uint64_t)id };
	struct idset cpus = { 0 };

	if (id != GAP)
		topology_online_cpus(&cpus);
	IDSET_EACH(cpu, &cpus) {
		int fd =
			(int)syscall(SYS_perf_event_open, &attr, -1, cpu, -1, PERF_FLAG_FD_CLOEXEC);

		if (fd < 0) {
			calls_close(self);
			break;
		}
		*LIST_ADD(&self->call_counters) = fd;
	}
	self->counting_since_ns = self->counted_ns = clock_monotonic_ns();
	idset_free(&cpus);
}

void calls_read(struct usestat *self)
{
	int64_t now_ns = clock_monotonic_ns();
	uint64_t calls = 0, count;

	if (!self->call_counters.count)
		return;
	LIST_EACH(fd, &self->call_counters)
		calls += read(*fd, &count, sizeof(count)) == sizeof(count) ? count : 0;
	self->calls_per_s =
		(double)(calls - self->calls) / clock_seconds(now_ns - self->counted_ns);
	self->mean_calls_per_s = (double)calls / clock_seconds(now_ns - self->counting_since_ns);
	self->calls = calls;
	self->counted_ns = now_ns;
}
