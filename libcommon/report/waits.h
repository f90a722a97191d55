/* Where threads' time went: SECTION_WAIT, added up by what the user chooses. */
#pragma once

#include "base/parse.h"
#include "proc/task_filter.h"
#include "report/report.h"

#define WAIT_GROUPINGS "state|call|object|waker|command|process|cgroup|thread"

/* What can keep rows apart: first those words, and then what only a column asks for. */
enum wait_grouping {
	WAITS_BY_STATE,
	WAITS_BY_CALL,
	WAITS_BY_OBJECT,
	WAITS_BY_WAKER,
	WAITS_BY_COMMAND,
	WAITS_BY_PROCESS,
	WAITS_BY_CGROUP,
	WAITS_BY_THREAD,
	WAITS_BY_KIND,
	WAITS_BY_CALLER,
	WAITS_BY_STACK,
	WAIT_GROUPING_COUNT,
};

#define WAITS_BY(what) (1U << WAITS_BY_##what)

/* The options of both reports. */
struct wait_view {
	unsigned by;	 /* WAITS_BY bits */
	unsigned states; /* a bit for each state that is shown; 0 for all */
	bool idle_too;
	struct pattern task_name, process_name;
	const struct task_filter *filter; /* of processes and a cgroup, if the source had none */
};

/* `thread` is NULL where threads are not told apart. */
bool wait_view_wants(const struct wait_view *view, const char *process, const char *thread);
bool wait_view_shows(const struct wait_view *view, int64_t state);
/* The WAITS_BY bits without which a column would be empty. */
unsigned wait_column_grouping(const struct column *column);
/* Whether a column, which may be NULL, needs the histogram. */
bool wait_column_needs_lengths(const struct column *column);

/* A row of the first report. Numbers are NaN and strings NULL where unknown. */
struct wait_row {
	double pid, tid;
	const char *command, *cgroup, *cgroup_name, *state, *call, *object, *kind, *caller, *stack;
	const char *waker, *holder;
	double waker_id, holder_pid;
	double seconds, time_ns, waits, ended_ns, longest_ns, unended_ns;
	struct histogram *lengths;
	double waker_ns; /* of the waits that `waker` ended */
};

/* Those that say what a wait was, for any catalogue of such rows. */
#define WAIT_TEXT(name, heading, member, help, ...)                                                \
	COLUMN(name, heading, sizeof(heading) - 1, COLUMN_TEXT, "", help,                          \
	       COLUMN_STRING(struct wait_row, member), .flags = COLUMN_LEFT __VA_ARGS__)
#define WAIT_ID(name, heading, member, help, ...)                                                  \
	COLUMN(name, heading, 7, COLUMN_INTEGER, "", help, COLUMN_NUMBER(struct wait_row, member), \
	       .flags = 0 __VA_ARGS__)
#define COLUMNS_OF_A_WAIT                                                                                 \
	WAIT_ID("pid", "PID", pid, "the process", | COLUMN_IDENTITY),                                     \
		WAIT_ID("tid", "TID", tid, "the thread, with -t", | COLUMN_IDENTITY),                     \
		WAIT_TEXT("command", "COMMAND", command,                                                  \
			  "the name of the process, or with -t of the thread",                            \
			  | COLUMN_IDENTITY | COLUMN_LAST),                                               \
		WAIT_TEXT("cgroup", "CGROUP", cgroup, "the cgroup's path", | COLUMN_IDENTITY),            \
		COLUMN("cgroup_name", "NAME", 4, COLUMN_TEXT, "",                                         \
		       "the name of that container, or else of that systemd unit",                        \
		       COLUMN_STRING(struct wait_row, cgroup_name),                                       \
		       .needs.sections = NEED(SECTION_CGROUP) | NEED(SECTION_CGROUP_NAME),                \
		       .flags = COLUMN_LEFT),                                                             \
		WAIT_TEXT(                                                                                \
			"state", "STATE", state,                                                          \
			"running, runnable (waiting for a CPU), or the kind of thing that it waited for", \
			| COLUMN_IDENTITY),                                                               \
		WAIT_TEXT("call", "CALL", call, "the system call, or fault for a page fault",             \
			  | COLUMN_IDENTITY),                                                             \
		WAIT_TEXT("object", "OBJECT", object, "the file, lock or peer that it waited for",        \
			  | COLUMN_IDENTITY),                                                             \
		WAIT_TEXT("kind", "KIND", kind,                                                           \
			  "the kind of lock, such as mutex, condition, file or rwsem:read",               \
			  | COLUMN_IDENTITY),                                                             \
		WAIT_TEXT("caller", "CALLER", caller,                                                     \
			  "the kernel function that wanted a lock of the kernel's",                       \
			  | COLUMN_IDENTITY),                                                             \
		WAIT_TEXT(                                                                                \
			"waker", "WAKER", waker,                                                          \
			"the process (with -t, thread), timer or irq that ended most of the waiting"),    \
		WAIT_ID("waker_id", "WAKERID", waker_id,                                                  \
			"the pid (with -t, tid) of that waker, at its longest wait"),                     \
		WAIT_TEXT("holder", "HOLDER", holder,                                                     \
			  "the process that holds the file lock, or the pipe's other end"),               \
		WAIT_ID("holder_pid", "HOLDPID", holder_pid, "its pid")

extern const struct report wait_report;
/* For each state, how many waits had each length. */
extern const struct report wait_length_report;
