/* Where a monitor's snapshots come from: a sampler, of the live system or of captured trees, or the
 * replay of an archive. */
#pragma once

#include "monitor/monitor.h"
#include "snapshot/step.h"

/* It borrows the monitor. Collectors can be added from now on. */
struct origin *origin_new(const struct monitor *monitor);
/* `origin` may be NULL. */
void origin_free(struct origin *origin);

/* Once the needs and the interval are settled. */
void origin_open(struct origin *origin);
struct step origin_next(struct origin *origin, struct error *error);
/* False if what was read has a flaw that the user wants treated as a failure. */
bool origin_was_whole(const struct origin *origin, struct error *error);
