/* What the probe that lists sleeping threads and its reader both know. */
#pragma once

#include "record/kernel/companion.h"

#define SLEEPER_KERNEL_FRAMES 32

struct sleepers_settings {
	struct call_subjects subjects;
	__u8 names_waits;
};

/* Its python_stack comes just before it, if it has one. */
struct sleeper {
	__u32 message; /* MESSAGE_WAIT */
	__u32 pid, tid, unused;
	__u64 pc, stack_pointer, frame_pointer,
		link; /* the last is arm64's register for the caller */
	struct wait_cause cause;
	__u64 kernel_frames[SLEEPER_KERNEL_FRAMES]; /* 0 past the last */
};
