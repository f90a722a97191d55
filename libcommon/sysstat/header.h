/* The start of one of sysstat's files, which says how to read its records. Private to this folder.
 */
#pragma once

#include "base/error.h"
#include "sysstat/activity.h"
#include "sysstat/source.h"

#define SYSSTAT_MAGIC 0xd596

enum sysstat_format {
	FORMAT_9 = 0x2171,  /* from 9.1.6 */
	FORMAT_10 = 0x2173, /* from 10.3.1 */
	FORMAT_12 = 0x2175, /* from 11.7.1 */
};

struct header {
	enum sysstat_format format;
	int64_t start_ns;
	struct host host;
	struct shape record_shape, activity_shape;
	LIST(struct activity) activities;
	uint32_t restated; /* in FORMAT_10, so many activities are described anew after a restart */
};

/* `header` starts as all zero, and its list is the caller's to free. `path` is for messages. */
bool header_take(struct header *header, struct source *source, const char *path,
		 struct error *error);
