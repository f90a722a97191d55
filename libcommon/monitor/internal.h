/* Between the files of this folder. */
#pragma once

#include "monitor/monitor.h"
#include "snapshot/step.h"

/* loop.c */
bool monitor_run(struct monitor *monitor, struct error *error);

/* report.c */
void reports_banner(struct monitor *monitor, const struct snapshot *first);
void reports_write(struct monitor *monitor, const struct delta *delta, bool average);
bool reports_finish(struct monitor *monitor, struct error *error);
void reports_free(struct monitor *monitor);

/* marks.c: restarts, holes and notes. Each waits until the rows before it are written. */
void marks_add(struct monitor *monitor, const struct step *step);
void marks_write(struct monitor *monitor, int64_t before_ns);
/* Adds one if local time at that moment is not offset as it was at the last call. */
void marks_watch_clocks(struct monitor *monitor, int64_t wall_ns);
void marks_free(struct monitor *monitor);

/* source.c: where snapshots come from, and when. */
struct source;

struct source *source_open(struct monitor *monitor);
/* False if what was read has a flaw that the user wants treated as a failure. */
bool source_close(struct source *source, struct error *error);
struct step source_next(struct source *source, struct error *error);
