/* Between pmu.c and those that read PMUs' files. Private to this folder. */
#pragma once

#include "base/buf.h"
#include "base/strings.h"
#include "event/sources.h"

/* The first line of the PMU's file FOLDER/NAME+SUFFIX, or NULL. */
const char *pmu_read(const struct pmu *pmu, const char *folder, const char *name,
		     const char *suffix, struct buf *text);
/* The aliases in "events" or the terms in "format", sorted. */
string_list pmu_names_in(const struct pmu *pmu, const char *folder);

/* `pmu` if it counts only on some CPUs, otherwise NULL. */
const struct pmu *pmu_if_partial(const struct event_list *list, const struct pmu *pmu);
void pmu_add_core_part(const struct event_list *list, struct event *event, uint32_t type,
		       uint64_t config, const struct pmu *pmu);
