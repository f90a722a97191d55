#include "absent/absent.h"
#include "symbol/fetch.h"

struct fetcher *fetcher_open(int64_t limit_ns)
{
	const char *servers = getenv("DEBUGINFOD_URLS");

	if (servers && servers[0])
		notice("DEBUGINFOD_URLS is not used, since this build has no libdebuginfod");
	return NULL;
}

void fetcher_close(struct fetcher *fetcher)
{
}

char *fetcher_get(struct fetcher *fetcher, enum fetch_kind kind, const char *build_id,
		  const char *name)
{
	return NULL;
}
