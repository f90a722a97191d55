#include "figure/item.h"

#include "proc/short_names.h"

/* Some drivers update their counters only now and then, so a full link can seem more than full. */
#define MOST_LINK_PCT 150

bool item_is_active(const struct item *item)
{
	for (int field = 0; field < item->section->type->field_count; field++)
		if (item->section->type->fields[field].kind == FIELD_COUNTER &&
		    delta_moved(item->section, item->row, field))
			return true;
	return false;
}

struct cell item_get_string(const void *item, int field)
{
	return cell_text(item_string(item, field));
}

struct cell item_get_value(const void *item, int field)
{
	return cell_number(item_value(item, field));
}

struct cell item_get_rate(const void *item, int field)
{
	return cell_number(item_rate(item, field));
}

struct cell item_get_kib_rate(const void *item, int field)
{
	return cell_number(item_rate(item, field) / 1024);
}

double item_time_pct(const struct item *item, int field)
{
	return at_most_100(item_rate(item, field) / 1e4);
}

struct cell item_get_time_pct(const void *item, int field)
{
	return cell_number(item_time_pct(item, field));
}

double link_busy_pct(const struct item *link)
{
	double in = item_rate(link, LINK_RX_BYTES), out = item_rate(link, LINK_TX_BYTES);
	double bytes = item_value(link, LINK_HALF_DUPLEX) > 0 || isnan(in + out) ? in + out
		       : in > out						 ? in
										 : out;
	double pct = bytes * 8 / (item_value(link, LINK_SPEED_MBIT) * 1e6) * 100;

	return pct > MOST_LINK_PCT ? NAN : pct;
}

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
	return sum_known(0, -item_value(cgroup, CGROUP_CACHE_KIB)) +
	       item_value(cgroup, CGROUP_MEMORY_KIB);
}

struct cell item_get_peak(const void *row, int field)
{
	const struct item *item = row;

	return cell_number(delta_peak(item->section, item->row, field));
}

struct cell item_get_growth(const void *item, int field)
{
	return cell_number(item_growth(item, field));
}

struct cell item_get_cgroup_name(const void *row, int field)
{
	const struct item *item = row;

	return cell_text(short_names_find(&item->delta->sections[SECTION_CGROUP_NAME],
					  item_string(item, field)));
}
