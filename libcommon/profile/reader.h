/* Reading a profile of any format, through the shared filters. */
#pragma once

#include "profile/options.h"

/* Initialises the profile, which the caller frees in any case, and visits the samples that pass the
 * filters, in the order of time. What could not be read is told in notices, and sets *damaged. */
bool profile_read(const struct profile_options *options, const char *path, struct profile *profile,
		  sample_visitor *visit, void *context, bool *damaged, struct error *error);

/* The same for a recording in perf's format for pipes that the caller has in memory, a piece at a
 * time. `name` is for messages. The options, the profile and the name are borrowed. */
struct profile_feed *profile_feed_open(const struct profile_options *options, const char *name,
				       struct profile *profile, sample_visitor *visit,
				       void *context);
/* Each piece is whole records, and the first starts with the header. It empties `records`. */
bool profile_feed(struct profile_feed *feed, struct buf *records, struct error *error);
/* Visits the samples that were held back for their order, and frees the feed. */
bool profile_feed_finish(struct profile_feed *feed, bool *damaged, struct error *error);

/* At the end: under --strict, damage is a failure. */
bool profile_conclude(const struct profile_options *options, bool damaged, struct error *error);
/* The failure for a profile of which no sample passed; true otherwise. */
bool profile_check_samples(const struct profile_options *options, const char *path,
			   const struct profile *profile, struct error *error);

/* The one to show where only one can be: the default if it has samples, else the first that has.
 * The second gives a notice if there are others. */
uint32_t profile_main_event(const struct profile *profile);
uint32_t profile_sole_event(const struct profile *profile);
/* The event of `base` that one of `now` is compared with, or INTERN_NONE. It gives a notice if it
 * has to assume a unit. */
size_t profile_partner_event(const struct profile *now, uint32_t event, const struct profile *base);

/* embed.c: appends to a finished perf.data the symbols and code that its samples touch. */
bool profile_embed(int fd, const char *name, const struct pinned_files *pinned,
		   struct error *error);
