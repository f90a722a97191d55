/* No accounting opens, so the functions that take one are never called. */
#include "absent/absent.h"
#include "net/diag.h"
#include "proc/accounting.h"

bool diag_list_sockets(int fd, unsigned kinds, diag_list *list, struct error *error)
{
	return absent_refuse("list sockets", "libmnl", error);
}

struct accounting *accounting_open(bool exits, struct error *error)
{
	absent_refuse("use taskstats", "libmnl", error);
	return NULL;
}

void accounting_close(struct accounting *self)
{
}

bool accounting_counts_delays(void)
{
	return false;
}

NEVER(void accounting_drain(struct accounting *self))
NEVER(bool accounting_add_exits(struct accounting *self, const struct snapshot *before,
				struct snapshot *now, const struct idset *pids))
NEVER(void accounting_add_delays(struct accounting *self, struct section *tasks))
