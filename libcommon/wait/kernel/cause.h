/* Why a thread is off the CPU, as the kernel's side tells it to its reader.
 *
 * A cause is a few words, cheap to find at every switch. What is long, such as a path or the
 * kernel's stack, stands in it as a key, and is described once in each epoch through a ring. */
#pragma once

#include <linux/types.h>

#define CALL_NUMBERS 512
#define CALL_FAULT (-1)	  /* it entered the kernel by a fault or an interrupt */
#define CALL_UNKNOWN (-2) /* a thread of the kernel's, or one of a 32-bit program */

#define DESCRIPTION_BYTES 256
#define SITE_FRAMES 24
#define TOLD_SLOTS (1 << 15)
/* The key of an object for whose description there was no room. */
#define KEY_OF_OTHERS 1

/* Where a system call has what it waits for. */
enum call_subject {
	SUBJECT_UNKNOWN,
	SUBJECT_NONE, /* the call says it all, as poll and nanosleep do */
	SUBJECT_DESCRIPTOR,
	SUBJECT_FIRST_PATH,
	SUBJECT_SECOND_PATH,
	SUBJECT_FUTEX,
};

/* One of those for each call's number. */
struct call_subjects {
	__u8 of[CALL_NUMBERS];
};

enum wait_manner {
	MANNER_UNWATCHED,
	MANNER_RUNNING,
	MANNER_RUNNABLE,
	MANNER_STOPPED,
	MANNER_IDLE, /* a thread of the kernel's that has no work */
	MANNER_INTERRUPTIBLE,
	MANNER_UNINTERRUPTIBLE,
	MANNER_IO,	   /* likewise, and the kernel counts it as iowait */
	MANNER_CONTENDING, /* for a lock of the kernel's, spinning or asleep */
};

/* Up to a device, the type does not say what kind of wait it is. */
enum object_type {
	OBJECT_NONE,
	OBJECT_FILE,
	OBJECT_PATH, /* as the program gave it to a call such as open */
	OBJECT_DEVICE,
	OBJECT_TERMINAL,
	OBJECT_EVENTS, /* an eventfd, a timerfd and the like */
	OBJECT_PIPE,
	OBJECT_CONNECTION,
	OBJECT_LISTENER, /* also an internet socket without a peer */
	OBJECT_MUTEX,
	OBJECT_SEMAPHORE,
	OBJECT_CONDITION,
};

struct wait_cause {
	__u64 object, site; /* keys, or 0. The site is the kernel's stack, with any lock */
	__s16 call;
	__u8 manner, object_type;
	__u32 unused;
};

struct described_file {
	__u64 inode;
	__u32 is_whole, bytes;
	char names[2 * DESCRIPTION_BYTES]; /* from the last to the first, each with a NUL */
};

struct described_pipe {
	__u64 inode;
	__u32 writes, pid;
};

struct described_socket {
	__u16 family, port;
	__u8 address[16];
	char path[108];
};

struct described_futex {
	__u64 address;
	__u32 pid;
};

struct described_site {
	__u64 frames[SITE_FRAMES]; /* the innermost first; 0 past the last */
	__u64 lock;		   /* if it may be a variable of the kernel's */
	__u32 lock_flags;	   /* those of the tracepoint contention_begin */
	__u8 has_lock, is_mmap_lock;
};

/* Only the member in use is sent. */
struct wait_description {
	__u64 key;
	__u64 type; /* OBJECT_NONE for a site */
	union {
		struct described_file file;
		struct described_pipe pipe;
		struct described_socket socket;
		struct described_futex futex;
		struct described_site site;
		char path[DESCRIPTION_BYTES];
	};
};

/* The reader begins an epoch by writing the time here. Its lowest bit takes turns. */
struct wait_epoch {
	__u64 start_ns;
	__u64 undescribed; /* for want of room in the ring */
};

/* A futex does not say what it is for, but the way in which it is waited on does, with the C
 * libraries and Rust: a contended mutex holds 2, and threads that wait for work use a bit set or
 * the value 0. A semaphore that processes share is mostly a lock. */
static inline enum object_type futex_type(__u32 operation, __u32 value)
{
	enum {
		WAIT = 0,
		WAIT_BITSET = 9,
		WAIT_REQUEUE_PI = 11,
		PRIVATE = 128
	};

	switch (operation % PRIVATE) {
	case WAIT:
		return value ? OBJECT_MUTEX : OBJECT_CONDITION;
	case WAIT_BITSET:
		if (!(operation & PRIVATE))
			return value ? OBJECT_CONDITION : OBJECT_SEMAPHORE;
		return value == 2 || value == 3 ? OBJECT_MUTEX : OBJECT_CONDITION;
	case WAIT_REQUEUE_PI:
		return OBJECT_CONDITION;
	default:
		return OBJECT_MUTEX;
	}
}

/* Of the major numbers that Linux gives to consoles, serial lines and pseudo-terminals. */
static inline enum object_type device_type(__u32 major)
{
	return major == 4 || major == 5 || (major >= 136 && major <= 143) ? OBJECT_TERMINAL
									  : OBJECT_DEVICE;
}
