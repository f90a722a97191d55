/* The collector of block requests, through a probe: whose they are, and how long they take. */
#pragma once

#include "collect/collector.h"

/* `sections` has the NEED bit of SECTION_DISK_USE, that of SECTION_DISK_LATENCY, or both. NULL if
 * BPF is refused. Stopping the collector frees it. */
struct collector *requests_open(uint64_t sections, struct error *error);
