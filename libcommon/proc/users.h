/* Users' names, each looked up once. All zero knows none yet. */
#pragma once

#include "base/intern.h"
#include "base/text.h"

struct users {
	struct intern uids;
	LIST(struct text *) names;
};

/* The number itself if it has no name. `users` holds the result. */
struct text *users_name(struct users *users, int64_t uid);
void users_free(struct users *users);
