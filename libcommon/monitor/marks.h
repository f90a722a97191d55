/* The lines between rows: restarts, holes and notes. Each waits until the rows before it are
 * written. Where there is no room for them, those that bear on the figures become notices. */
#pragma once

#include "monitor/monitor.h"
#include "snapshot/step.h"

struct marks {
	struct monitor *monitor;
	LIST(struct mark) waiting;
	int64_t clock_offset_s; /* of the last row; GAP before any */
};

void marks_init(struct marks *marks, struct monitor *monitor);
void marks_free(struct marks *marks);

/* Adds the mark that this step calls for, if any. */
void marks_add(struct marks *marks, const struct step *step);
void marks_write(struct marks *marks, int64_t before_ns);
/* Writes one if local time at that moment is not offset as it was at the last call. */
void marks_watch_clocks(struct marks *marks, int64_t wall_ns);
