#include "figure/cgroup.h"

double cgroup_quota_cpus(const struct item *cgroup)
{
	return item_value(cgroup, CGROUP_QUOTA_MILLICPUS) / 1000;
}

double cgroup_cpu_pct(const struct item *cgroup)
{
	return item_rate(cgroup, CGROUP_USAGE_US) / 1e4;
}

double cgroup_quota_used_pct(const struct item *cgroup)
{
	return cgroup_cpu_pct(cgroup) / cgroup_quota_cpus(cgroup);
}

double cgroup_memory_used_pct(const struct item *cgroup)
{
	return item_value(cgroup, CGROUP_MEMORY_KIB) / item_value(cgroup, CGROUP_MEMORY_LIMIT_KIB) *
	       100;
}

double cgroup_throttled_pct(const struct item *cgroup)
{
	double periods = item_rate(cgroup, CGROUP_PERIODS);

	return periods == 0
		       ? 0
		       : at_most_100(item_rate(cgroup, CGROUP_THROTTLED_PERIODS) / periods * 100);
}

double cgroup_held_kib(const struct item *cgroup)
{
	return known_or_zero(-item_value(cgroup, CGROUP_CACHE_KIB)) +
	       item_value(cgroup, CGROUP_MEMORY_KIB);
}
