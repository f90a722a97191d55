/* -m: the kernel's slab caches. */
#include "proc/slab.h"
#include "vstat.h"

#define FIGURE(name, heading, unit, help, member)                                                  \
	{                                                                                          \
		name, heading, 6, COLUMN_INTEGER, unit, help,                                      \
			COLUMN_NUMBER(struct slab_cache, member)                                   \
	}

const struct column slab_columns[] = {
	COLUMNS_TIME_AND_INTERVAL,
	{ "cache", "Cache", 24, COLUMN_TEXT, "", "the cache's name",
	  COLUMN_STRING(struct slab_cache, name), .flags = COLUMN_LEFT | COLUMN_IDENTITY },
	FIGURE("active_objects", "Num", "", "objects in use", active_objects),
	FIGURE("objects", "Total", "", "objects in use or free", objects),
	FIGURE("object_bytes", "Size", "bytes", "the size of one object", object_bytes),
	FIGURE("objects_per_slab", "Pages", "", "objects in a slab; the heading is vmstat's",
	       objects_per_slab),
	FIGURE("size_kib", "KiB", "KiB", "memory that the cache takes", size_kib),
	{ 0 },
};

#define FIGURES "cache,active_objects,objects,object_bytes,objects_per_slab"

static void write_cache(void *context, const struct slab_cache *cache)
{
	struct report *report = context;

	table_row(&report->table, cache);
}

static void ignore_cache(void *context, const struct slab_cache *cache)
{
	(void)context;
	(void)cache;
}

static void write_caches(void *context, struct report *report, const struct delta *delta)
{
	struct vstat *self = context;

	(void)delta;
	self->failed = !slab_list(write_cache, report, &self->failure);
}

bool slabs_prepare(struct vstat *self, struct error *error)
{
	struct monitor *monitor = &self->monitor;

	if (!monitor->live || monitor->summary)
		return fail_usage(error,
				  "cannot show slabs: -m reads only the live system, as it is now");
	monitor->boot_first = !self->no_first;
	/* A trial, so that a refusal comes before any heading. */
	return monitor_add_report(monitor, monitor->text ? FIGURES : "time," FIGURES ",size_kib",
				  write_caches, error) &&
	       slab_list(ignore_cache, NULL, error);
}
