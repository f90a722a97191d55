/* Apart from the rest, so that only the monitors that show cgroups link what reads their names. */
#include "monitor/monitor.h"

void monitor_offer_cgroup_names(struct monitor *monitor)
{
	struct error never;

	monitor->cgroup_names = (struct names_collector){
		.needs = &monitor->needs,
		.root = monitor->roots.count ? monitor->roots.items[monitor->roots.count - 1] : NULL
	};
	monitor_add_collector(monitor, names_collector(&monitor->cgroup_names), &never);
}
