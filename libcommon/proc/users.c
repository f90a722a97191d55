#include "proc/users.h"

#include <inttypes.h>
#include <pwd.h>
#include <stdlib.h>

struct text *users_name(struct users *users, int64_t uid)
{
	size_t number = intern_add(&users->uids, &uid, sizeof(uid));

	if (number == users->names.count) {
		const struct passwd *entry = getpwuid((uid_t)uid);
		char *name = entry ? mem_string(entry->pw_name) : mem_format("%" PRId64, uid);

		*LIST_ADD(&users->names) = text_from(name);
		free(name);
	}
	return users->names.items[number];
}

void users_free(struct users *users)
{
	LIST_EACH(name, &users->names)
		text_release(*name);
	free(users->names.items);
	intern_free(&users->uids);
}
