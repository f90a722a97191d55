/* Profiles and waits are recorded by other processes, which read what any user may have made. So
 * whatever becomes of them, the counters go on. One that ends or hangs is started again. */
#pragma once

#include <sys/types.h>

#include "archive/parts.h"
#include "base/strings.h"
#include "collect/collector.h"

/* The owner fills in the first group, and leaves the rest zero. */
struct helper {
	enum archive_part part;
	const char *folder;
	string_list words; /* the tool, which lies beside sysrec, and its arguments */
	int64_t interval_ns;

	struct collector collector;
	int claim;
	pid_t pid;	     /* 0 while none runs */
	struct pollfd beats; /* a byte comes when it is ready, and after each interval */
	int64_t started_ns, heard_ns, retry_ns, pause_ns;
	bool has_failed; /* set at the end: the last one that ran did not end well */
};

/* What to give to sampler_add. It fails to start if another sysrec records that part there. */
struct collector *helper_collector(struct helper *helper);
