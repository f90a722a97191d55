/* What the probe that runs with each sample and its reader both know. */
#pragma once

#include "symbol/cpython_layout.h"
#include "wait/kernel/cause.h"

#define DEEPEST_STACK_BYTES (256 << 10)
#define STACK_PIECE_BYTES (16 << 10)
#define PYTHON_MAX_FRAMES 1536
#define PYTHON_CODE_SLOTS (1 << 16)
#define PYTHON_THREAD_SLOTS (1 << 12)
#define PYTHON_TEXT_BYTES 1024
#define PYTHON_LINES_BYTES 24576

struct companion_settings {
	__u64 copied_bytes; /* so much of a stack is sure to be in the sample itself */
	struct call_subjects subjects;
};

/* For a process that runs Python, by its pid. */
struct python_process {
	__u64 runtime, code_type; /* the addresses of _PyRuntime and PyCode_Type */
	struct cpython_layout layout;
};

/* The probe writes these into the CPU's ring, just ahead of the sample that they are for. */
enum companion_message {
	MESSAGE_PYTHON_CODE,
	MESSAGE_PYTHON_STACK,
	MESSAGE_STACK_PIECE,
	MESSAGE_WAIT,
};

struct wait_message {
	__u32 message, unused;
	struct wait_cause cause;
};

struct stack_piece {
	__u32 message, bytes;
	__u64 address;
	__u8 data[STACK_PIECE_BYTES];
};

struct python_text {
	__u32 bytes, width; /* each character has `width` bytes */
	__u8 data[PYTHON_TEXT_BYTES];
};

/* A code object, when a stack has one that is not in its slot among those that were told. */
struct python_code {
	__u32 message, minor;
	__u64 key; /* its address is reused, so this mixes in what it holds */
	__u32 first_line, line_bytes;
	struct python_text name, file;
	__u8 lines[PYTHON_LINES_BYTES];
};

/* With a key of 0, this is no frame but a mark: the frames since the last mark are run by the
 * native frame that holds the address `place`. Python 3.9 and 3.10 have no marks, since each frame
 * has a native one to itself. */
struct python_frame {
	__u64 key;
	__s64 place; /* in bytes from the first instruction */
};

/* The innermost frame comes first. */
struct python_stack {
	__u32 message, minor;
	__u32 count, is_whole;
	struct python_frame frames[PYTHON_MAX_FRAMES];
};
