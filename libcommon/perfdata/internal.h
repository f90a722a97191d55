/* Between the files of this folder. */
#pragma once

#include "base/strings.h"
#include "perfdata/perfdata.h"

/* The first damage is the one that is told. */
void perfdata_damage(struct perfdata *file, const char *format, ...) PRINTF_LIKE(2, 3);

/* events.c. The first takes an attribute of any length, and is false if there are too many. */
bool events_add(struct perfdata *file, struct cursor attr);
void events_add_id(struct perfdata *file, uint64_t id, size_t event);
struct event_id *events_find_id(const struct perfdata *file, uint64_t id);
void events_rename(struct perfdata *file, size_t event, struct cursor name);

/* features.c */
void features_take(struct perfdata *file, uint64_t feature, struct cursor data);
/* One of perf's own records that describes the recording. */
void features_take_record(struct perfdata *file, const struct record *record);

/* folder.c: the paths of the files that have its samples. It is damage if there are none. */
string_list folder_list_parts(struct perfdata *file);

/* sample.c: sets its event and time. False if it is a sample of no known event. */
bool record_place(const struct perfdata *file, struct record *record);

typedef LIST(struct waiting) waiting_list;

/* order.c: records wait here until no earlier one can come. All zero but for the visitor is
 * empty. */
struct order {
	record_visitor *visit;
	void *context;
	bool stopped, has_rounds;
	/* They take turns to receive the records, so most are passed on from where they were put.
	 */
	struct buf bytes[2];
	bool receiving;
	waiting_list queue, spare;
	int64_t latest_ns, safe_ns;
};

void order_add(struct order *order, const struct record *record);
/* `reached_ns` is a time before which no record comes after the next round. */
void order_end_round(struct order *order, int64_t reached_ns);
/* Passes on the rest, and frees it. */
void order_finish(struct order *order);

/* annex.c: leaves it empty if that fails. */
bool annex_inflate(struct buf *annex, struct cursor packed);

/* tracing.c */
void tracepoints_free(struct tracepoints *tracepoints);
