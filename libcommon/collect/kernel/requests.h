/* What the probe of block requests and its reader both know. */
#pragma once

#include "bpf/kernel/shared.h"

#define REQUEST_DISK_NAME_BYTES 32
/* The owners of requests in flight are kept in so many sets, by their first bio's address. */
#define REQUEST_SETS 4096
#define REQUEST_WAYS 4

struct request_settings {
	__u8 by_process, by_length;
};

/* The first three are the kernel's operations, and in the order of enum disk_latency_field. */
enum request_kind {
	REQUEST_READ,
	REQUEST_WRITE,
	REQUEST_FLUSH,
	REQUEST_BUFFERED_WRITE, /* of pages in the cache */
	REQUEST_ORPHANED_WRITE, /* of pages that nobody was seen to dirty, by a kernel thread */
};

struct sum_key {
	__u64 disk;
	__u32 pid;
	__u16 bucket; /* one more than that of a histogram's row; 0 in a process's row */
	__u16 kind;
};

struct sum {
	__u64 count, bytes, ns, longest_ns;
	char disk[REQUEST_DISK_NAME_BYTES];
	char name[PROBE_NAME_BYTES];
};
