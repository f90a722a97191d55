/* SYSTEM:NAME, with shell patterns, from a tracefs that is already mounted. */
#include <errno.h>
#include <fnmatch.h>
#include <mntent.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "base/scan.h"
#include "base/strings.h"
#include "event/sources.h"

/* By the table of mounts: merely looking inside debugfs would make the kernel mount one. */
static char *find_tracefs(void)
{
	FILE *mounts = setmntent("/proc/self/mounts", "re");
	char *found = NULL;

	for (const struct mntent *mount; mounts && !found && (mount = getmntent(mounts));)
		if (strcmp(mount->mnt_type, "tracefs") == 0)
			found = mem_string(mount->mnt_dir);
	if (mounts)
		endmntent(mounts);
	return found;
}

bool event_list_has_tracepoints(struct event_list *list, struct error *error)
{
	if (!list->tracefs)
		list->tracefs = list->root ? mem_format("%s/sys/kernel/tracing", list->root)
					   : find_tracefs();
	if (!list->tracefs) {
		fail(error, "cannot look up tracepoints: tracefs is not mounted");
		return fail_remedy(error,
				   "as root, run: mount -t tracefs nodev /sys/kernel/tracing");
	}

	char *sample = mem_format("%s/events/header_page", list->tracefs);
	bool denied = access(sample, R_OK) != 0 && errno == EACCES;

	free(sample);
	if (!denied)
		return true;
	fail(error, "cannot look up tracepoints: you may not read %s", list->tracefs);
	return fail_remedy(
		error, "run as root, or open it to a group: mount -o remount,gid=GROUP,mode=750 %s",
		list->tracefs);
}

int64_t tracepoint_id(struct event_list *list, const char *path)
{
	char *file = mem_format("%s/events/%s/id", list->tracefs, path);
	int64_t id = file_read_number(AT_FDCWD, file);

	free(file);
	return id;
}

typedef void match_visitor(void *context, const char *name, int64_t id);

static void match_in_system(struct event_list *list, const char *system, const char *pattern,
			    match_visitor *visit, void *context)
{
	char *folder = mem_format("%s/events/%s", list->tracefs, system);
	string_list names = file_list_sorted(folder);

	LIST_EACH(name, &names) {
		if (fnmatch(pattern, *name, 0) != 0)
			continue;

		char *path = mem_format("%s/%s", system, *name);
		int64_t id = tracepoint_id(list, path);

		path[strlen(system)] = ':';
		if (id >= 0)
			visit(context, path, id);
		free(path);
	}
	string_list_free(&names);
	free(folder);
}

static void match(struct event_list *list, const char *system_pattern, const char *pattern,
		  match_visitor *visit, void *context)
{
	struct error ignored;

	if (!event_list_has_tracepoints(list, &ignored))
		return;

	char *folder = mem_format("%s/events", list->tracefs);
	string_list systems = file_list_sorted(folder);

	/* ftrace's own entries are no tracepoints, and one of them fires in every function. */
	LIST_EACH(system, &systems)
		if (strcmp(*system, "ftrace") != 0 && fnmatch(system_pattern, *system, 0) == 0)
			match_in_system(list, *system, pattern, visit, context);
	string_list_free(&systems);
	free(folder);
}

static void add_match(void *list, const char *name, int64_t id)
{
	struct event *event = event_add(list, name);
	int system = (int)strcspn(name, ":");

	event->tracepoint = mem_format("%.*s/%s", system, name, name + system + 1);
	event_add_part(event, PERF_TYPE_TRACEPOINT, (uint64_t)id, NULL);
}

enum lookup tracepoint_find(struct event_list *list, const char *name, struct error *error)
{
	string_list pieces = string_list_split(name, ":");
	size_t before = list->events.count;

	(void)error;
	if (pieces.count == 2)
		match(list, pieces.items[0], pieces.items[1], add_match, list);
	string_list_free(&pieces);
	return list->events.count > before ? LOOKUP_FOUND : LOOKUP_UNKNOWN;
}

struct listing {
	event_visitor *visit;
	void *context;
};

static void offer_match(void *context, const char *name, int64_t id)
{
	const struct listing *listing = context;

	(void)id;
	listing->visit(listing->context,
		       &(struct event_offer){ .name = name, .kind = "tracepoint" });
}

void tracepoint_list(struct event_list *list, event_visitor *visit, void *context)
{
	match(list, "*", "*", offer_match, &(struct listing){ .visit = visit, .context = context });
}
