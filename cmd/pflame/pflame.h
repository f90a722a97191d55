/* pflame: a profile as a flame graph, or as a page with several views. */
#pragma once

#include "profile/reader.h"
#include "profile/sums.h"
#include "record/recorder.h"
#include "web/pack.h"
#include "web/palette.h"

#define SCHEMES "kind|tier|dso"
#define THREAD_ROOTS "merged|by-name|apart"

enum scheme {
	BY_KIND,
	BY_TIER,
	BY_DSO,
	SCHEME_COUNT,
};

enum thread_roots {
	THREADS_MERGED,
	THREADS_BY_NAME,
	THREADS_APART,
};

/* Which of two profiles, under --diff. */
enum diff_side {
	NOW,
	BASE,
};

struct scene_thread {
	int64_t pid, tid;
	uint32_t comm, side;
};

/* What is drawn: one profile or two, in terms of one set of functions and stacks. Each frame is a
 * function, and has its number. The sums' contexts are threads. The default event is the one for a
 * picture, and a page's first. */
struct scene {
	struct profile profile;
	struct sums sums[2];
	struct intern threads;
	uint32_t thread_object; /* of the frames that stand for threads */
	uint32_t gone_function; /* under --diff, the root of the stacks that have vanished */
	struct intern names;	/* under --diff a function is its name, whatever its object */
	LIST(uint32_t) named;
};

/* A frame of the graph. The first is the root. */
struct box {
	uint32_t parent, depth, function;
	uint64_t start, total, self;
	double base_pct;
	uint64_t base_total;
	bool is_gone; /* only the earlier recording has it, and `total` is its width */
};

struct graph {
	LIST(struct box) boxes;	    /* each after its parent */
	uint64_t total, base_total; /* periods; the root is wider by what is gone */
	double most_change_pct, gone_pct;
};

struct pflame {
	struct cli cli;
	struct profile_options options;
	struct plan plan;
	struct recorder recorder;
	const char *path, *base, *title;
	bool html, reverse, icicle, absolute, damaged;
	bool unnamed;		  /* the input is no file */
	int scheme, thread_roots; /* the second is -1 until it is settled */
	int64_t width;
	double least_px, least_pct;

	struct scene scene;
	struct output output;
	struct table table;
};

/* scene.c. A page puts the threads under the stacks by itself. */
void scene_init(struct scene *scene);
bool scene_read(struct pflame *self, const char *path, enum diff_side side, struct error *error);
void scene_free(struct scene *scene);
struct scene_thread scene_thread(const struct scene *scene, uint32_t context);
uint64_t scene_period(const struct scene *scene, enum diff_side side, uint32_t event);
/* The user's, or one that names the event. The caller frees it. */
char *scene_title(const struct pflame *self);

/* graph.c. The caller frees the boxes. */
struct graph graph_make(const struct pflame *self);
/* Under --diff: adds the stacks that have vanished, to the right of the rest. */
void graph_add_gone(const struct pflame *self, struct graph *graph);
/* Of a box's share, in points; with --absolute of its period, as a share of the earlier total. */
double graph_change_pct(const struct pflame *self, const struct graph *graph,
			const struct box *box);

/* palette.c */
struct palette palette_make(const struct scene *scene, enum scheme scheme);

/* picture.c, page.c, rows.c */
void picture_write(struct pflame *self);
void page_write(struct pflame *self);
extern const struct column box_columns[];
#define BOX_COLUMNS                                                                                \
	"event,id,parent,depth,symbol,dso,category,start_pct,total_pct,self_pct,total_period,base_pct"
void rows_write(struct pflame *self);

/* assets.c: the files of web/, as strings. */
ASSET picture_script[], page_script[], page_style[], page_markup[];
