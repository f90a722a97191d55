/* The code that one process compiled as it ran. Private to this folder. */
#pragma once

#include "symbol/jit.h"

/* The `data` of a process whose compiled code has been looked for. */
struct compiled {
	struct jit jit;	     /* first, so that a body's leads here */
	range_list mappings; /* its process's last, if its code is kept */
	uint32_t object;
	bool from_dump;
	int64_t clock_offset_ns; /* from the recording's to its own */
	int64_t pid, mapped_ns;
	char *key;		      /* of its excerpt */
	char *dump;		      /* its path, or NULL for a perf map */
	int64_t stale_ns, read_bytes; /* while it grows: when to look again, and what was read */
};

void compiled_free(struct compiled *compiled);
