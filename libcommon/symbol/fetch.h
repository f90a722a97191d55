/* Debug files and binaries from the debuginfod servers that DEBUGINFOD_URLS names. libdebuginfod
 * keeps what it fetches in its cache. It brings libcurl with it, so it is loaded only if needed. */
#pragma once

#include <stdint.h>

/* `limit_ns` is for all fetching together. NULL if no server is named. */
struct fetcher *fetcher_open(int64_t limit_ns);
/* It takes NULL too. */
void fetcher_close(struct fetcher *fetcher);

enum fetch_kind {
	FETCH_DEBUG_FILE,
	FETCH_BINARY,
};

/* The path of a local copy, which the caller frees; or NULL, also if `fetcher` is. `name` is for
 * the progress, and for the notice of the first failure. */
char *fetcher_get(struct fetcher *fetcher, enum fetch_kind kind, const char *build_id,
		  const char *name);
