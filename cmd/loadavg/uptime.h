/* The lines that uptime prints, and one that explains them. Each function appends a line. */
#pragma once

#include "base/buf.h"
#include "snapshot/delta.h"

void uptime_put_line(struct buf *out, const struct delta *delta, bool live);
void uptime_put_pretty(struct buf *out, const struct delta *delta);
void uptime_put_since(struct buf *out, const struct delta *delta, bool live);
void uptime_put_reading(struct buf *out, const struct delta *delta);
