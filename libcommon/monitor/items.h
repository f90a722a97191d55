/* The reports of a tool that has a row for each disk, link or cgroup. Such a tool takes names
 * before its interval, and --sort and --limit. */
#pragma once

#include "monitor/monitor.h"
#include "view/item.h"

struct item_kind {
	enum section_id section;
	const char *noun;
	/* Whether what the user typed means this one. */
	bool (*is_meant)(const void *self, const struct item *item, const char *name);
	/* Optional: whether it gets a row, given whether it was asked for by name. */
	bool (*is_shown)(const void *self, const struct item *item, bool named);
};

/* The tool's state starts with this. */
struct item_tool {
	struct monitor monitor;
	const struct item_kind *kind;
	bool skip_idle;
	struct idset found; /* which of the names */
	bool inspected;
};

report_writer items_write;
enum monitor_verdict items_inspect(void *self, const struct snapshot *snapshot,
				   struct error *error);
/* It is a failure if a name never meant anything. */
bool items_conclude(void *self, struct error *error);
/* As monitor_main. */
int items_main(struct item_tool *self, const struct monitor_tool *tool, char **argv);
