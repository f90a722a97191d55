/* A tool that has a row for each disk, link or cgroup. It takes names
 * before its interval, and --sort and --limit. */
#pragma once

#include "figure/item.h"
#include "monitor/monitor.h"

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
	struct item_filter filter;
	struct idset found; /* which of the names */
	bool inspected;
};

/* As monitor_show with the default columns, for a report of the tool's kind of item. */
struct monitor_table *items_show(struct item_tool *self, const struct report *report,
				 struct error *error);
enum monitor_verdict items_inspect(void *self, const struct snapshot *snapshot,
				   struct error *error);
/* It is a failure if a name never meant anything. */
bool items_conclude(void *self, struct error *error);
/* As monitor_main. */
int items_main(struct item_tool *self, const struct monitor_tool *tool, char **argv);
