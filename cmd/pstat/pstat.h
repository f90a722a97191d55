/* pstat: what each process and thread is doing. */
#pragma once

#include "collect/sockets.h"
#include "collect/taskstats.h"
#include "draw/prompt.h"
#include "monitor/monitor.h"
#include "proc/family.h"
#include "report/tasks.h"

struct top {
	bool wanted;
	struct screen screen;
	struct collector keyboard;
	struct pollfd watched[2];
	const struct delta *delta; /* the last, to redraw from */
	struct prompt filter;
};

struct pstat {
	struct monitor monitor;
	struct task_view view;
	int topics; /* TOPIC bits, of all the tables */
	enum {
		OF_TASKS,
		OF_CHILDREN,
		OF_BOTH,
	} whose; /* -T */
	bool one_line, user_names, every_pid, with_children;
	char *cgroup;
	struct top top;

	struct taskstats_collector taskstats;
	struct sockets_collector sockets;
	bool told_of_unseen, told_of_cut;
	struct idset seen; /* of the chosen pids */
	struct family family;
	bool inspected;
};

/* top.c */
bool top_prepare(struct pstat *self, struct error *error);
bool top_begin(struct pstat *self, struct error *error);
void top_end(struct pstat *self);
monitor_writer top_write;

/* reports.c: shows them, and settles what has to be read. */
bool reports_prepare(struct pstat *self, struct error *error);
/* The topic that an option stands for, as a TOPIC bit; or 0. */
int reports_topic_of(int letter);

/* network.c: starts the best source of each process's traffic, if any column needs one. */
bool network_start(struct pstat *self, struct error *error);

/* unseen.c */
void unseen_inspect(const struct pstat *self, const struct snapshot *first);
void unseen_follow(void *context, const struct delta *interval);

/* chosen.c */
bool chosen_add_children(struct pstat *self, struct error *error);
enum monitor_verdict chosen_inspect(void *context, const struct snapshot *snapshot,
				    struct error *error);
bool chosen_conclude(void *context, struct error *error);
