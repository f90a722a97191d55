/* What went wrong in a stretch of history, and when: each thing once, however many intervals it
 * took. */
#pragma once

#include "base/clock.h"
#include "check/check.h"
#include "history/range.h"

enum incident_kind {
	INCIDENT_EPISODE, /* neighbouring intervals in which one resource was busy or worse */
	INCIDENT_KILLS,	  /* the same with kills for lack of memory */
	/* These last from the sample before to the sample after. */
	INCIDENT_REBOOT,
	INCIDENT_GAP,
	INCIDENT_NOTE,
};

struct incident {
	enum incident_kind kind;
	int64_t start_ns, end_ns;
	bool goes_on; /* at the end of what was searched */
	/* The end of the worst interval; of a reboot, when the kernel started. */
	int64_t peak_ns;

	/* Of the first two kinds. */
	struct check check; /* that interval's, with only the findings of this kind */
	int64_t peak_length_ns;
	bool peak_is_gap;   /* so its figures are the means over a silence */
	bool has_processes; /* they were recorded there, and could be read */
	int64_t bad_ns;	    /* the part of its time that was not calm */

	char *note;
};

/* All zero is empty. */
typedef LIST(struct incident) incident_list;

void incident_list_free(incident_list *list);

static inline bool incident_is_trouble(const struct incident *incident)
{
	return incident->kind == INCIDENT_EPISODE || incident->kind == INCIDENT_KILLS;
}

/* As the machine formats have them. The resource of what is no trouble is its kind. */
const char *incident_kind_name(const struct incident *incident);
const char *incident_resource_name(const struct incident *incident);
/* Without the jitter of samples. */
struct clock_words incident_length_words(const struct incident *incident);
