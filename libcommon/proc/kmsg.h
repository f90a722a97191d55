/* What the kernel's log says, to those who may read it. Live only. */
#pragma once

#include <stdint.h>

#include "base/text.h"

/* The name of the last process that was killed for lack of memory, if that was within so long
 * before now; otherwise NULL. The caller holds it. */
struct text *kmsg_last_oom_victim(int64_t within_ns, int64_t *pid);
