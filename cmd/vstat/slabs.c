/* -m: the kernel's slab caches. */
#include "proc/slab.h"
#include "vstat.h"

#define FIGURE(name, heading, unit, help, member)                                                  \
	COLUMN(name, heading, 6, COLUMN_INTEGER, unit, help,                                       \
	       COLUMN_NUMBER(struct slab_cache, member))

static const struct column columns[] = {
	COLUMNS_TIME_AND_INTERVAL,
	COLUMN("cache", "Cache", 24, COLUMN_TEXT, "", "the cache's name",
	       COLUMN_STRING(struct slab_cache, name), .flags = COLUMN_LEFT | COLUMN_IDENTITY),
	FIGURE("active_objects", "Num", "", "objects in use", active_objects),
	FIGURE("objects", "Total", "", "objects in use or free", objects),
	FIGURE("object_bytes", "Size", "bytes", "the size of one object", object_bytes),
	FIGURE("objects_per_slab", "Pages", "", "objects in a slab; the heading is vmstat's",
	       objects_per_slab),
	FIGURE("size_kib", "KiB", "KiB", "memory that the cache takes", size_kib),
	{ 0 },
};

#define FIGURES "cache,active_objects,objects,object_bytes,objects_per_slab"

static void put_cache(void *table, const struct slab_cache *cache)
{
	table_row(table, cache);
}

static void ignore_cache(void *context, const struct slab_cache *cache)
{
	(void)context;
	(void)cache;
}

static void put_caches(struct table *table, const struct report_input *input)
{
	struct vstat *self = input->options;

	self->failed = !slab_list(put_cache, table, &self->failure);
}

/* It reads the live system and not the delta, so it is no report for the library. */
const struct report slab_report = {
	.name = "slabs",
	.columns = columns,
	.text_defaults = FIGURES,
	.machine_defaults = "time," FIGURES ",size_kib",
	.rows = put_caches,
	.section = SECTION_SYSTEM,
};

bool slabs_prepare(struct vstat *self, struct error *error)
{
	struct monitor *monitor = &self->monitor;

	if (!monitor->live || monitor->summary)
		return fail_usage(error,
				  "cannot show slabs: -m reads only the live system, as it is now");
	monitor->boot_first = !self->no_first;
	/* A trial, so that a refusal comes before any heading. */
	return monitor_show(monitor, &slab_report, NULL, self, error) &&
	       slab_list(ignore_cache, NULL, error);
}
