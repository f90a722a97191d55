/* --top: a full-screen browser of the present and of history. */
#pragma once

#include "collect/procfs.h"
#include "collect/sampler.h"
#include "collect/sockets.h"
#include "draw/prompt.h"
#include "history/replay.h"
#include "incident/search.h"
#include "usestat.h"

/* What a table is confined to, and what a row leads to. */
enum subject {
	SUBJECT_MACHINE,
	SUBJECT_CGROUP,
	SUBJECT_DISK,
	SUBJECT_NETWORK,
	SUBJECT_PROCESS,
	SUBJECT_THREAD,
	SUBJECT_MOMENT, /* that of an incident, which no table is confined to */
	SUBJECT_COUNT,
};

/* A table that the browser can show. */
struct view {
	const char *name;
	enum subject subject;
	const struct report *report; /* NULL if its columns are none of ours */
	const char *columns, *order;
	/* The command that prints it, without the options for its subject, columns and time. */
	const char *command;
	/* Its rows come from running that, since it takes probes or libraries that we do without.
	 */
	bool is_run;
	enum subject below; /* what each row is; the machine if Enter leads nowhere */
};

/* One row of the table. */
struct row {
	char *line;
	char *key;	 /* finds it again in another interval */
	char *name;	 /* of its cgroup, disk or process */
	double pid, tid; /* NaN if it has none */
	size_t number;	 /* before any were filtered out */
};

/* Where the user is: a view of one subject. */
struct place {
	const struct view *view;
	char *name; /* of the subject; NULL for the machine */
	double pid, tid;
	const struct column *order;
	struct prompt filter;
	long cursor, scroll; /* in rows; a cursor below 0 is among the findings above them */
	char *key;	     /* of the row under the cursor, once that has been moved */
};

/* A command that runs while the screen goes on. */
struct job {
	pid_t pid; /* 0 unless it is running */
	int output, messages;
};

/* The interval that is shown, and the two places that it can come from. */
struct timeline {
	const struct thresholds *thresholds;
	struct delta delta; /* empty before the first */
	struct checklist checklist;
	bool is_live, is_paused;
	bool is_starting; /* the live system has yet to give an interval with these needs */
	int64_t due_ns;	  /* when time moves on by itself, unless it is paused */
	struct needs needs;
	struct delta scratch;

	int64_t interval_ns;
	struct sampler *sampler;
	struct needs sampled;
	struct procfs_collector procfs;
	struct sockets_collector sockets;
	struct names_collector names;
	struct evidence *evidence;
	struct episodes seen_live;
	int64_t live_since_ns;

	int64_t width_ns; /* of history; 0 for each interval as it was recorded */
	struct range range;
	struct replay *replay; /* NULL until the archive is first wanted */
	int64_t replayed_ns; /* the end of the last interval that it gave; 0 if that is not known */
	struct incident_search search; /* from some time to the end; all zero before the first */
};

struct top {
	struct monitor *monitor;
	struct screen screen;
	struct timeline time;
	LIST(struct place) places; /* the last is shown, and Escape drops it */
	struct job job;
	int64_t job_ns;		   /* when it was started */
	struct buf printed, told;  /* by its command: the output, and the messages */
	struct prompt destination; /* the time to go to */
	int64_t incident_ns;   /* of the one that was last gone to, until time moves otherwise */
	int awaited_direction; /* of a jump to an incident that waits for the search; or 0 */
	int64_t frames_left;   /* live; 0 for no limit */
	bool shows_help, shows_live, has_quit;

	/* What is shown. */
	char *heading;
	LIST(struct row) rows;
	char *remark; /* on the table: why it is empty, or what its command had to say */
	LIST(const struct check *) findings;
	long page_rows; /* how many fit */
};

static inline struct place *top_place(const struct top *top)
{
	return &top->places.items[top->places.count - 1];
}

/* top_live.c */
void live_start(struct timeline *time);
void live_stop(struct timeline *time);
/* Whether it samples for other needs than there now are. */
bool live_is_outdated(const struct timeline *time);
/* Takes the sample that is due. It has no new interval to show after the first. */
bool live_tick(struct timeline *time, struct error *error);

/* top_history.c. Each move that fails leaves the interval as it was. */
/* `typed` is the range of the command line. It looks for the files anew. */
bool history_open(struct timeline *time, const struct range *typed, struct error *error);
void history_close(struct timeline *time);
/* To the interval that starts nearest to that time, or else to the last one. */
bool history_go(struct timeline *time, int64_t wall_ns, struct error *error);
bool history_go_on(struct timeline *time, struct error *error);
bool history_go_back(struct timeline *time, struct error *error);
/* Where the browser shows an incident: at its worst, or where the recording stops. */
int64_t history_place_of(const struct incident *incident);
/* Makes sure that the search for incidents takes in all from that time on. */
void history_search_from(struct timeline *time, int64_t wall_ns);
/* Of those found so far, the next after that place, or with a `direction` of -1 the one before. */
const struct incident *history_find_incident(const struct timeline *time, int64_t wall_ns,
					     int direction);

/* top_views.c */
extern const struct view views[];
/* Without a name, the first of that subject. */
const struct view *view_find(enum subject subject, const char *name);
/* The next or the previous one of the same subject. */
const struct view *view_beside(const struct view *view, int direction);
/* Beyond the checks' own sections. */
struct needs view_needs(const struct view *view);
/* A table of text with its columns, for the caller to free. */
void view_open_table(const struct view *view, struct table *table, struct output *output);
/* The words of the command that prints a place's table, but for its filter. */
string_list view_command(const struct place *place, const struct timeline *time);

/* top_rows.c */
/* Makes the rows anew, from the interval or from what the command last printed. */
void rows_make(struct top *top);
/* The same, and starts the command if the view has one to run. */
void rows_refresh(struct top *top);
void rows_clear(struct top *top);

/* top_job.c */
/* The program is one of ours, beside this one. */
bool job_start(struct job *job, const string_list *words, struct error *error);
/* If it has ended, what it wrote replaces what the two hold. */
bool job_has_ended(struct job *job, struct buf *output, struct buf *messages);
void job_stop(struct job *job);

/* top_keys.c */
void keys_take(struct top *top, int key);
/* Makes the jump that was asked for, if the search has now come far enough. */
void keys_resume_jump(struct top *top);
extern const char keys_help[];

/* top_draw.c */
void top_draw(struct top *top);

/* top_strip.c */
/* How far a strip of so many cells reaches back on history. */
int64_t strip_reach_ns(const struct timeline *time, long cells);
/* One line. */
void strip_put(struct buf *out, const struct timeline *time, long cells, bool color);

/* top.c */
/* After the interval has changed. */
void top_take_interval(struct top *top);
/* Keeps it on a finding or a row. */
void top_settle_cursor(struct top *top);
/* Shows the error and its remedy on the one line that there is. */
void top_tell(const struct error *error);
/* Makes the archive ready for a move. */
bool top_open_archive(struct top *top, struct error *error);
void top_change_view(struct top *top, const struct view *view);
void top_go_down(struct top *top, const struct view *view, const struct row *subject);
void top_go_back(struct top *top);
