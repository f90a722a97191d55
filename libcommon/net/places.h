/* The addresses of one sample: each is written out once, and knows which link of ours has it. */
#pragma once

#include "base/address.h"
#include "base/intern.h"
#include "base/text.h"

/* All zero knows no link. */
struct places {
	struct intern addresses;
	LIST(struct place) list;
	struct text *loopback;
};

/* Learns those of the links in our own network namespace. */
void places_learn_links(struct places *places);
void places_free(struct places *places);

/* Both last as long as `places`. The second is NULL if it is not known. */
struct text *places_text(struct places *places, const struct address *address);
struct text *places_link(struct places *places, const struct address *own,
			 const struct address *peer);
