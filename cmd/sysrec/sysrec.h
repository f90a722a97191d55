/* sysrec: appends snapshots to an archive, and looks after it. */
#pragma once

#include "archive/folder.h"
#include "archive/prune.h"
#include "cli/cli.h"

struct sysrec {
	struct cli cli;
	const char *archive; /* NULL for the default */
	int action;	     /* the option that chose one; 0 to record */
	const char *action_name, *recording_option;

	bool threads, no_tasks, command_lines, waits, stands_by;
	int64_t profile_hz; /* 0 for no profile */
	struct archive_limits limits;
	LIST(const char *) roots;
	const char *note;
	bool strict;
};

extern const struct column sysrec_columns[];

bool record_samples(struct sysrec *self, struct error *error);
bool record_note(struct sysrec *self, struct error *error);
bool inspect_info(struct sysrec *self, struct error *error);
bool inspect_verify(struct sysrec *self, struct error *error);
