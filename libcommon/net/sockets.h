/* Connections, listeners and crowded destinations, read into a snapshot. Live only. */
#pragma once

#include "base/error.h"
#include "net/owners.h"
#include "snapshot/snapshot.h"

/* The owner fills in the first group, and leaves the rest zero. */
struct socket_reader {
	uint64_t sections; /* NEED bits. Destinations take SECTION_SOCKETS in the snapshot */
	size_t most_rows;  /* in a section, which then has those that were busy last; 0 for all */

	LIST(struct socket_source) sources;
	struct owner_clocks clocks;
	struct intern cookies; /* all that the last sample saw, if it left any out */
};

/* Adds the network namespace of a process, or with 0 our own, unless it has it already. */
bool socket_reader_add(struct socket_reader *reader, int64_t pid, struct error *error);
void socket_reader_free(struct socket_reader *reader);

/* Owners that `before` has looked for are looked for again only if they have ended, or cannot be
 * behind what their socket did. It may be NULL. */
bool socket_reader_fill(struct socket_reader *reader, const struct snapshot *before,
			struct snapshot *now, struct error *error);
