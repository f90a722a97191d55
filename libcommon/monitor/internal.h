/* Between the files of this folder. */
#pragma once

#include "monitor/monitor.h"

/* loop.c */
bool monitor_run(struct monitor *monitor, struct error *error);

/* tables.c */
/* Once they have all been added. */
bool tables_settle(struct monitor *monitor, struct error *error);
void tables_banner(struct monitor *monitor, const struct snapshot *first);
void tables_write(struct monitor *monitor, const struct delta *delta, bool average);
bool tables_finish(struct monitor *monitor, struct error *error);
void tables_free(struct monitor *monitor);
