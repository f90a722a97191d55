#include "proc/slab.h"

#include <errno.h>
#include <libproc2/slabinfo.h>

static bool refuse(int cause, struct error *error)
{
	fail_errno(error, cause, "cannot read /proc/slabinfo");
	return cause == EACCES ? fail_remedy(error, "only root may read it") : false;
}

bool slab_list(slab_visitor *visit, void *context, struct error *error)
{
	enum slabinfo_item items[] = { SLAB_NAME,     SLAB_ACTIVE_OBJS,	 SLAB_NUM_OBJS,
				       SLAB_OBJ_SIZE, SLAB_OBJ_PER_SLAB, SLAB_SIZE_TOTAL };
	struct slabinfo_info *info = NULL;
	int result = procps_slabinfo_new(&info);

	if (result < 0)
		return refuse(-result, error);

	struct slabinfo_reaped *caches = procps_slabinfo_reap(info, items, ARRAY_LEN(items));
	bool ok = caches || refuse(errno, error);

	if (caches)
		procps_slabinfo_sort(info, caches->stacks, caches->total, SLAB_NAME,
				     SLABINFO_SORT_ASCEND);
	for (int i = 0; caches && i < caches->total; i++) {
		const struct slabinfo_result *r = caches->stacks[i]->head;

		visit(context,
		      &(struct slab_cache){ .name = r[0].result.str,
					    .active_objects = r[1].result.u_int,
					    .objects = r[2].result.u_int,
					    .object_bytes = r[3].result.u_int,
					    .objects_per_slab = r[4].result.u_int,
					    .size_kib = (double)r[5].result.ul_int / 1024 });
	}
	procps_slabinfo_unref(&info);
	return ok;
}
