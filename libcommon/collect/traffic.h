/* The collector of each process's traffic, through a probe. It comes after those that give
 * processes their rows, and adds one for each that had traffic and has ended. */
#pragma once

#include "base/idset.h"
#include "collect/collector.h"

/* It borrows `pids`, the only processes to count, unless that is empty. NULL if BPF is refused.
 * Stopping the collector frees it. */
struct collector *traffic_open(const struct idset *pids, struct error *error);
