#include "absent/absent.h"
#include "proc/describe.h"
#include "proc/slab.h"

struct describer *describer_new(unsigned items, struct error *error)
{
	absent_refuse("show wchan, tty, unit, exe, pss_kib or uss_kib", "libproc2", error);
	return NULL;
}

void describer_free(struct describer *describer)
{
}

bool slab_list(slab_visitor *visit, void *context, struct error *error)
{
	return absent_refuse("list the slabs", "libproc2", error);
}
