#include "symbol/fetch.h"

#include <elfutils/debuginfod.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/library.h"
#include "base/notice.h"
#include "base/scan.h"

/* NOLINTNEXTLINE(bugprone-macro-parentheses): it is a declaration */
#define FUNCTION(name) LIBRARY_FUNCTION(debuginfod_, name)
#define LOAD(fetcher, library, name) LIBRARY_FIND(fetcher, library, debuginfod_, name)

struct fetcher {
	FUNCTION(begin);
	FUNCTION(end);
	FUNCTION(find_debuginfo);
	FUNCTION(find_executable);
	FUNCTION(set_progressfn);
	debuginfod_client *client; /* NULL until the first file is wanted */
	bool given_up, told;
	int64_t limit_ns, spent_ns, start_ns;
	int64_t own_limit_s; /* the user's DEBUGINFOD_MAXTIME, for each file; none if not above 0 */
	const char *name;
};

/* For the progress function, which is given no context. */
static const struct fetcher *at_work;

struct fetcher *fetcher_open(int64_t limit_ns)
{
	const char *servers = getenv(DEBUGINFOD_URLS_ENV_VAR);

	if (!servers || !*scan_blanks(servers))
		return NULL;

	struct fetcher *fetcher = mem_alloc(1, sizeof(*fetcher));
	const char *own_limit = getenv("DEBUGINFOD_MAXTIME");

	fetcher->limit_ns = limit_ns;
	fetcher->own_limit_s = own_limit ? scan_number(&own_limit) : 0;
	return fetcher;
}

void fetcher_close(struct fetcher *fetcher)
{
	if (fetcher && fetcher->client)
		fetcher->end(fetcher->client);
	free(fetcher);
}

static bool is_late(const struct fetcher *fetcher)
{
	return fetcher->spent_ns + clock_monotonic_ns() - fetcher->start_ns > fetcher->limit_ns;
}

/* It is called about once a second, and ends the transfer unless it returns 0. */
static int show_progress(debuginfod_client *client, long done, long total)
{
	(void)client;
	if (total > 0)
		notice_progress("fetching the symbols of %s, %.0f%%", at_work->name,
				(double)done / (double)total * 100);
	else
		notice_progress("fetching the symbols of %s", at_work->name);
	return is_late(at_work);
}

static bool connect_client(struct fetcher *fetcher)
{
	void *library = LIBRARY_OPEN(DEBUGINFOD_SONAME);

	if (!library || !LOAD(fetcher, library, begin) || !LOAD(fetcher, library, end) ||
	    !LOAD(fetcher, library, find_debuginfo) || !LOAD(fetcher, library, find_executable) ||
	    !LOAD(fetcher, library, set_progressfn) || !(fetcher->client = fetcher->begin())) {
		notice("DEBUGINFOD_URLS is not used, since " DEBUGINFOD_SONAME " cannot be loaded");
		return false;
	}
	fetcher->set_progressfn(fetcher->client, show_progress);
	return true;
}

/* A file that no server has is no failure: most programs are in no distribution. */
static void tell_of_failure(struct fetcher *fetcher, int cause)
{
	if ((fetcher->given_up = is_late(fetcher)))
		notice("gave up fetching symbols after %g s, at those of %s; see --debuginfod-timeout and --no-debuginfod",
		       clock_seconds(fetcher->limit_ns), fetcher->name);
	else if (cause != ENOENT && !fetcher->told)
		notice("cannot fetch the symbols of %s from DEBUGINFOD_URLS: %s", fetcher->name,
		       strerror(cause));
	fetcher->told |= cause != ENOENT;
}

/* Newer releases report no progress until a server answers, so they need the limit too. */
static void bound_silence(const struct fetcher *fetcher)
{
	int64_t left_s = llround(clock_seconds(fetcher->limit_ns - fetcher->spent_ns)) + 1;
	char *seconds = mem_format(
		"%" PRId64, fetcher->own_limit_s > 0 ? MIN(fetcher->own_limit_s, left_s) : left_s);

	setenv("DEBUGINFOD_MAXTIME", seconds, true);
	free(seconds);
}

char *fetcher_get(struct fetcher *fetcher, enum fetch_kind kind, const char *build_id,
		  const char *name)
{
	char *path = NULL;

	if (!fetcher || fetcher->given_up || !build_id[0] ||
	    (fetcher->given_up = !fetcher->client && !connect_client(fetcher)))
		return NULL;
	at_work = fetcher;
	fetcher->name = name;
	fetcher->start_ns = clock_monotonic_ns();
	bound_silence(fetcher);
	show_progress(fetcher->client, 0, 0);

	int fd = (kind == FETCH_BINARY ? fetcher->find_executable : fetcher->find_debuginfo)(
		fetcher->client, (const unsigned char *)build_id, 0, &path);

	notice_progress_clear();
	if (fd < 0)
		tell_of_failure(fetcher, -fd);
	fetcher->spent_ns += clock_monotonic_ns() - fetcher->start_ns;
	path = fd < 0 ? NULL : path;
	file_close(&fd);
	return path;
}
