/* Between the files of this folder. */
#pragma once

#include "monitor/monitor.h"
#include "snapshot/step.h"

/* origin.c */
/* It borrows the monitor. Collectors can be added from now on. */
struct origin *origin_new(const struct monitor *monitor);
/* `origin` may be NULL. */
void origin_free(struct origin *origin);

/* Once the needs and the interval are settled. */
void origin_open(struct origin *origin);
struct step origin_next(struct origin *origin, struct error *error);
/* False if what was read has a flaw that the user wants treated as a failure. */
bool origin_was_whole(const struct origin *origin, struct error *error);

/* loop.c */
bool monitor_run(struct monitor *monitor, struct error *error);

/* tables.c */
/* Once they have all been added. */
bool tables_settle(struct monitor *monitor, struct error *error);
void tables_banner(struct monitor *monitor, const struct snapshot *first);
void tables_write(struct monitor *monitor, const struct delta *delta, bool average);
bool tables_finish(struct monitor *monitor, struct error *error);
void tables_free(struct monitor *monitor);
