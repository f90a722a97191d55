/* waitstat: what threads wait for. */
#pragma once

#include "monitor/monitor.h"
#include "proc/family.h"
#include "report/waits.h"
#include "wait/source.h"

enum backend {
	BACKEND_BPF,
	BACKEND_PROC,
	BACKEND_EITHER,
};

struct waitstat {
	struct monitor monitor;
	struct task_filter filter;
	struct wait_view view;
	struct wait_request request;
	enum backend backend;
	bool histogram, stacks, every_pid;

	struct family family;
	struct collector watcher;
	struct stack_source stack_source;
	struct monitor_table *slow; /* with --slower */
	const char *shelf_path;	    /* when sysrec runs it */
	struct shelf *shelf;
};

/* tables.c: shows the reports, and settles what keeps rows apart. */
bool tables_prepare(struct waitstat *self, struct error *error);
const struct column *tables_columns(const void *self);

/* slow.c: the table of --slower. */
extern const struct column slow_columns[];
bool slow_show(struct waitstat *self, struct error *error);

/* shelf.c: in place of the tables. The last takes NULL. */
bool shelf_prepare(struct waitstat *self, struct error *error);
enum monitor_verdict shelf_add(struct shelf *shelf, const struct snapshot *snapshot,
			       struct error *error);
bool shelf_close(struct shelf *shelf, struct error *error);

/* sources.c: starts the best one that is allowed. */
bool sources_start(void *context, struct error *error);

/* stacks.c: a recorder of each switch's stack. It is freed with its collector. NULL on failure. */
struct collector *stacks_open_source(const struct waitstat *self, struct stack_source *source,
				     struct error *error);
