/* Where the verdicts change. usestat(1) gives the reason for each. */
#pragma once

#include "survey.h"
#include "table/table.h"

void thresholds_reset(double values[THRESHOLD_COUNT]);
/* Takes NAME=VALUE,... */
bool thresholds_set(double values[THRESHOLD_COUNT], const char *list, struct error *error);
bool thresholds_list(const double values[THRESHOLD_COUNT], struct output *output,
		     const struct table_style *style, struct error *error);
