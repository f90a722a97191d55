/* What sysrec --profile runs: samples every CPU until it is told to stop, and appends each interval
 * to an archive. It ends by itself when it has grown or aged, and sysrec starts another. */
#pragma once

#include "record/recorder.h"

/* The plan has the rate. A newline on standard output tells sysrec of each interval. */
bool flight_record(struct recorder *recorder, struct plan *plan, const char *folder,
		   int64_t interval_ns, struct error *error);
