/* Between the files of this folder. */
#pragma once

#include "monitor/monitor.h"

/* loop.c */
bool monitor_run(struct monitor *monitor, struct error *error);

/* report.c */
void reports_banner(struct monitor *monitor, const struct snapshot *first);
void reports_write(struct monitor *monitor, const struct delta *delta, bool average);
bool reports_finish(struct monitor *monitor, struct error *error);
void reports_free(struct monitor *monitor);
