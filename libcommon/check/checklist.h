/* The USE method applied to one delta: a check of every resource. Any delta will do, an interval or
 * a merge of many. Nothing is printed, and only the evidence is kept from one delta to the next. */
#pragma once

#include "check/check.h"
#include "check/evidence.h"
#include "check/trends.h"

/* All zero is empty. */
struct checklist {
	check_list checks;    /* in the order of enum resource */
	enum verdict verdict; /* the worst, leaving out what is merely unrecorded */
};

struct check_input {
	const struct delta *delta;
	const struct thresholds *thresholds;
	/* Only if the delta is this machine's and has just ended. Then nothing is merely
	 * unrecorded, and a finding leads to a look at processes' files or sockets. */
	struct evidence *evidence;
	struct trends *trends; /* only if it is that of a whole run, which they have followed */
};

/* What the checks and the search for culprits read. */
extern const struct needs checklist_needs;

struct checklist checklist_make(const struct check_input *input);
void checklist_free(struct checklist *checklist);
