/* The page's flame graph: an archive's profiles, added up for each slice of a timeline, within a
 * budget for the whole page. */
#pragma once

#include "alias.h"
#include "calls.h"
#include "codes.h"
#include "history/profiles.h"
#include "timeline.h"
#include "web/pack.h"

/* All zero is empty. */
struct flames {
	const struct timeline *timeline;
	struct sheet sheet;
	uint64_t period_ns; /* of its samples */
	struct calls slice, page;
	/* For each stack and site of the decoder's chain: the slice's plus 1, or 0. */
	uint64_t chain;
	number_list stacks, sites, path;

	int64_t budget, spent;
	number_list shares_before; /* of the budget, for each slice and for the end */
	uint64_t lost;		   /* records */
	struct buf sheets;
	size_t sheet_count;
};

/* It borrows the timeline, which has to be complete. */
void flames_begin(struct flames *flames, const struct timeline *timeline);
/* A visitor for profiles_walk. */
bool flames_add(void *flames, const struct stack_decoder *record);
/* As the member "profile", which has the form that libcommon/web/data.js describes. */
void flames_pack(struct flames *flames, struct pack *pack, struct aliases *aliases);
void flames_free(struct flames *flames);
