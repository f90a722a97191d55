/* The incidents of a page, with their words. */
#pragma once

#include "alias.h"
#include "incident/incident.h"
#include "web/pack.h"

#define STORIES_MOST 500

struct stories {
	incident_list incidents; /* the gravest, in the order of time */
	size_t left_out;
};

/* It finds what it can: whoever reads the range next will meet the same failure. The caller frees
 * the incidents. */
struct stories stories_find(const struct range *range);
/* As the member "incidents". Under --redact, their names are replaced for good. */
void stories_pack(struct stories *stories, const struct range *range, struct pack *pack,
		  struct aliases *aliases);
