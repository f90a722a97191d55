/* The reader's side of kernel/find_cause.h: it keeps the descriptions that a probe has sent, and
 * turns its causes into reasons. Memory follows the keys in use, not all that there ever were. */
#pragma once

#include "bpf/probe.h"
#include "symbol/symtab.h"
#include "wait/holders.h"
#include "wait/reason.h"
#include "wait/variables.h"

/* The sizes of the probe's maps, for its probe_spec. */
#define NAMER_MAP_SIZES(ring_bytes)                                                                \
	{ .name = "told", .entries = TOLD_SLOTS },                                                 \
	{                                                                                          \
		.name = "descriptions", .entries = (ring_bytes)                                    \
	}

struct namer {
	struct calls calls;
	struct intern keys;
	LIST(struct named) named; /* numbered as the keys are */
	size_t kept;		  /* when unused ones were last dropped */
	uint32_t epoch;
	struct holders holders;
	struct variables variables;
	struct symtab kernel_functions, kernel_variables;
	bool has_functions, has_variables;
};

void namer_init(struct namer *namer);
void namer_free(struct namer *namer);

/* What the probe has put into its ring. */
void namer_learn(struct namer *namer, const struct wait_description *about);
/* Begins the probe's next epoch, and returns its start by the probe's clock. What was neither
 * described nor asked for in the last two may be forgotten. */
uint64_t namer_begin_epoch(struct namer *namer, const struct probe *probe);

/* This is quick, and may leave the object out. The strings last until the namer next learns. */
struct wait_reason namer_classify(struct namer *namer, const struct wait_cause *cause);
/* Completes that. `waker` is the process that ended the wait, or NULL. */
void namer_name(struct namer *namer, const struct wait_cause *cause, const struct holder *waker,
		struct wait_reason *reason);
