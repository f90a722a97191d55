/* Between the files of this folder. */
#pragma once

#include "monitor/monitor.h"

/* loop.c */
bool monitor_run(struct monitor *monitor, struct error *error);

/* report.c */
void reports_banner(struct monitor *monitor, const struct snapshot *first);
void reports_write(struct monitor *monitor, const struct delta *delta, bool average);
void reports_restart(struct monitor *monitor, const struct snapshot *after);
void reports_free(struct monitor *monitor);

/* source.c: where snapshots come from, and when. */
struct source;

enum source_result {
	SOURCE_SAMPLE,
	SOURCE_END,
	SOURCE_FAILED,
};

struct source *source_open(struct monitor *monitor);
void source_close(struct source *source);
/* `before` is what the last call filled; NULL at the first. */
enum source_result source_next(struct source *source, const struct snapshot *before,
			       struct snapshot *snapshot, struct error *error);
