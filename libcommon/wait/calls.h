/* This machine's system calls: their names, and what each waits for if it blocks. */
#pragma once

#include "snapshot/schema.h"
#include "wait/kernel/cause.h"

struct call_about {
	const char *name; /* "fault" for CALL_FAULT; NULL if it is unknown */
	enum call_subject subject;
	enum wait_state state; /* if the call alone decides it; otherwise STATE_RUNNING */
};

struct calls {
	struct call_about by_number[CALL_NUMBERS];
};

void calls_init(struct calls *calls);
/* For any number. */
struct call_about calls_about(const struct calls *calls, int64_t number);
/* As the probes want them. */
struct call_subjects calls_subjects(const struct calls *calls);
