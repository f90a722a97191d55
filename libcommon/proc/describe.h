/* What only the live system can say of a task, through libproc2. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum describe_item {
	DESCRIBE_WCHAN,
	DESCRIBE_TTY,
	DESCRIBE_UNIT,
	DESCRIBE_EXE,
	DESCRIBE_PSS_KIB,
	DESCRIBE_USS_KIB,
	DESCRIBE_ITEM_COUNT,
};

struct describer;

/* `items` has a bit for each item that will be asked for. NULL if libproc2 cannot start. */
struct describer *describer_new(unsigned items);
void describer_free(struct describer *describer);

/* Reads a process or a thread. If it has gone, or one that started later has its id, all items are
 * gaps. */
void describer_read(struct describer *describer, int64_t id, int64_t start_ticks);

/* Of the task last read: NULL or NaN for a gap. */
const char *describer_text(const struct describer *describer, enum describe_item item);
double describer_number(const struct describer *describer, enum describe_item item);
