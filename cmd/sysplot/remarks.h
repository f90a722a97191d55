/* What a page says about itself: what it lacks, and why. Its reader was not there to see the
 * warnings, so it has those too. */
#pragma once

#include "base/intern.h"
#include "walk.h"
#include "web/pack.h"

/* All zero is empty. */
struct remarks {
	struct intern sentences; /* which have no names in them */
	struct intern warnings;
};

/* A sink for notices. The range is read several times, and each is printed only the first time. */
void remarks_take_warning(void *remarks, const char *line);
void remarks_add(struct remarks *remarks, const char *format, ...) PRINTF_LIKE(2, 3);
/* Says why a part is missing. `error` is what reading it met, or NULL if it was read and had
 * nothing.
 */
void remarks_explain(struct remarks *remarks, const struct walk *walk, enum archive_part part,
		     const struct error *error);
/* As the member "remarks". Warnings name files, so under --redact they are only counted. */
void remarks_pack(struct remarks *remarks, struct pack *pack, bool redact);
void remarks_free(struct remarks *remarks);
