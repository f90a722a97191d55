/* The machine code that samples fell in. Given one of these, profile_read keeps what holds it. */
#pragma once

#include "profile/profile.h"
#include "symbol/jit.h"

/* One compilation of one function. The last three say where it is, and are the module's own. */
struct body {
	uint32_t function;
	uint32_t script; /* for Python, its file: it has no instructions, and offsets are lines */
	uint64_t start, bytes; /* in a binary, by its own addresses */
	struct binary *binary;
	const struct jit *jit;
	const struct jit_code *compiled;
};

/* All zero is empty. */
struct code {
	LIST(struct body) bodies;
	struct intern keys;
	char *machine; /* as uname has it; NULL if the recording does not say */

	LIST(struct binary *) binaries; /* by object */
	LIST(struct compiled *) jits;
	struct symtab kernel;
	bool kernel_is_ours;
	struct intern names; /* an object's number and a function's name */
	LIST(const struct symbol *) named;
};

void code_free(struct code *code);

/* The body that a frame is in and its offset there, or NULL. It lasts until the next call. For
 * formats other than perf.data, the binary is sought now, under `symfs` if that is not NULL. */
const struct body *code_locate(struct code *code, struct profile *profile, const char *symfs,
			       const struct profile_frame *frame, uint64_t *offset);

/* Appends its instructions, or says why they are not to be had. */
bool code_fetch(const struct code *code, const struct profile *profile, const struct body *body,
		struct buf *out, struct error *error);
/* "x86_64", "aarch64" or the like. */
const char *code_machine(const struct code *code, const struct body *body);
/* The innermost line; its file is NULL if that is unknown. */
struct source_place code_place(const struct body *body, uint64_t offset);
/* Appends the name and offset of an address that the body calls or jumps to, if it has one. */
void code_put_name(const struct code *code, const struct profile *profile, const struct body *body,
		   uint64_t address, struct buf *out);

/* For the readers: its number, plus 1. `key` is its symbol or its compiled code. */
uint32_t code_add_body(struct code *code, const void *key, const struct body *body);
