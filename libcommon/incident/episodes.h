/* Joins the checks of one interval after another into incidents. */
#pragma once

#include "check/checklist.h"
#include "incident/incident.h"
#include "snapshot/step.h"

/* With its thresholds set and all else zero, it is empty. */
struct episodes {
	const struct thresholds *thresholds;
	incident_list incidents; /* the last ones may still grow */
	LIST(struct open_episode) open;
	bool is_in_gap; /* the interval that is to be added is one */
};

void episodes_free(struct episodes *episodes);

/* Adds an interval. */
void episodes_add(struct episodes *episodes, const struct delta *delta,
		  const struct checklist *checklist);
/* Adds the reboot, gap or note that a step tells of, if any. Call it before adding its interval. */
void episodes_mark(struct episodes *episodes, const struct step *step);

/* The worst check of another interval that is of the same trouble as the incident, with only the
 * findings of that trouble. False if it had none. The caller frees it. */
bool episodes_match(const struct incident *incident, const struct checklist *checklist,
		    const struct thresholds *thresholds, struct check *match);
