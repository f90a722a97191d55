/* The probe, and what stands in for it. */
#include <unistd.h>

#include "bpf/probe.h"
#include "collect/requests.h"
#include "diskstat.h"
#include "proc/disks.h"

#define ESTIMATE                                                                                   \
	"estimating from the files that processes have open, which shows no requests or latencies"

static uint64_t probed_sections(const struct diskstat *self)
{
	const struct monitor *monitor = &self->items.monitor;
	uint64_t sections = monitor->needs.sections | monitor_column_needs(monitor).sections;

	return (sections & NEED(SECTION_DISK_LATENCY)) |
	       (self->by_process ? NEED(SECTION_DISK_USE) : 0);
}

static void need_processes(struct monitor *monitor)
{
	monitor->essential |= NEED(SECTION_PROCESS);
	needs_add(&monitor->needs,
		  (struct needs){ NEED(SECTION_FILE_USE) | NEED(SECTION_MEMORY), DETAIL_TASK_IO });
}

/* Columns that a user added are gaps without the probe, as long as the rest has something to show.
 */
static bool start_live(struct diskstat *self, uint64_t sections, struct error *error)
{
	struct monitor *monitor = &self->items.monitor;
	struct collector *probe = requests_open(sections, error);

	if (probe) {
		monitor->needs.sections |= sections;
		monitor->boot_first = false;
		return monitor_add_collector(monitor, probe, error) &&
		       probes_drop_capabilities(0, error);
	}
	if (self->histogram)
		return false;
	notice("%s%s: %s", self->by_process ? ESTIMATE : "there are no percentiles",
	       self->by_process && geteuid() ? ", and no other user's" : "",
	       error_words(error).text);
	if (!self->by_process)
		return true;
	need_processes(monitor);
	return monitor_add_collector(monitor, files_collector(&self->files), error);
}

bool sources_start(void *context, struct error *error)
{
	struct diskstat *self = context;
	struct monitor *monitor = &self->items.monitor;
	uint64_t sections = probed_sections(self);

	if (!sections)
		return true;
	if (monitor->live && !monitor->since_boot)
		return start_live(self, sections, error);
	if (self->histogram)
		return fail_usage(
			error,
			"cannot use --hist but on the live system, over an interval: nothing keeps the lengths of requests");
	if (self->by_process) {
		notice(ESTIMATE ": only the live system has those, over an interval");
		need_processes(monitor);
	}
	return true;
}

static bool has_requests(const struct section *disks, size_t row)
{
	return !section_text(disks, row, DISK_PARENT) &&
	       !(disks_traits(section_string(disks, row, DISK_NAME)) & DISK_NO_REQUESTS);
}

void sources_inspect(struct diskstat *self, const struct snapshot *snapshot)
{
	const struct section *sections = snapshot->sections, *disks = &sections[SECTION_DISK];

	if (self->inspected ||
	    (!sections[SECTION_DISK_USE].collected && !sections[SECTION_DISK_LATENCY].collected))
		return;
	self->inspected = true;
	for (struct item disk = { .section = disks }; disk.row < disks->rows; disk.row++)
		LIST_EACH(name, &self->items.monitor.names)
			if (strcmp(*name, "ALL") != 0 && !has_requests(disks, disk.row) &&
			    self->items.kind->is_meant(self, &disk, *name))
				notice("%s passes its I/O on, and has no requests of its own; name the whole disk beneath it",
				       item_string(&disk, DISK_NAME));
}
