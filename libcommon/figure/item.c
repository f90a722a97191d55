#include "figure/item.h"

#include "proc/short_names.h"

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
