/* Where one version of CPython keeps what a stack is made of: offsets within its structures. The
 * probe in record/kernel/ reads this too. */
#pragma once

#include <linux/types.h>

/* These are alike in all versions that have the GIL. */
#define CPYTHON_TYPE_AT 8
#define CPYTHON_LENGTH_AT 16
#define CPYTHON_HASH_AT 24
#define CPYTHON_STATE_AT 32 /* of a string */
#define CPYTHON_BYTES_AT 32
/* The members of a code object that are read lie within this. */
#define CPYTHON_CODE_BYTES 144

struct cpython_layout {
	__u16 minor;
	__u16 first_interpreter;	      /* in _PyRuntime */
	__u16 next_interpreter, first_thread; /* in an interpreter */
	__u16 next_thread, thread_id;	      /* in a thread's state */
	__u16 current;			      /* its frame; in 3.11 and 3.12, its _PyCFrame */
	__u16 cframe_current, cframe_previous;
	__u16 frame_previous, frame_code, frame_instruction;
	__u16 frame_mark; /* is_entry in 3.11, and owner from 3.12 */
	__u16 code_name, code_file, code_lines, code_first_line, code_instructions;
	__u16 ascii_header, wide_header; /* the bytes before a string's characters */
};
