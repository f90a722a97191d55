/* What the probe of processes' traffic and its reader both know. */
#pragma once

#include "bpf/kernel/shared.h"

struct sum_key {
	__u64 pid;
};

struct sum {
	__u64 sent_bytes, received_bytes;
	/* For a process that ends before /proc shows it. */
	__u32 uid, parent;
	char name[PROBE_NAME_BYTES];
};
