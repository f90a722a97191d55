/* --csv and --json: the boxes that the picture would have. */
#include <stdlib.h>

#include "pflame.h"

struct row {
	const char *event, *symbol, *dso, *category;
	double id, parent, depth, start_pct, total_pct, self_pct, total_period, base_pct;
};

#define WORDS(member, help)                                                                        \
	COLUMN(#member, #member, 0, COLUMN_TEXT, "", help, COLUMN_STRING(struct row, member))
#define COUNT(member, help)                                                                        \
	COLUMN(#member, #member, 0, COLUMN_INTEGER, "", help, COLUMN_NUMBER(struct row, member))
#define PCT(member, help)                                                                          \
	COLUMN(#member, #member, 0, COLUMN_REAL, "%", help, COLUMN_NUMBER(struct row, member))

const struct column box_columns[] = {
	WORDS(event, "what was sampled"),
	COUNT(id, "the box's number; the root's is 0"),
	COUNT(parent, "the number of the box that it stands on"),
	COUNT(depth, "how many boxes are between it and the ground"),
	WORDS(symbol, "the function or thread"),
	WORDS(dso, "the file, kernel module or JIT process"),
	WORDS(category, "as in preport, or thread"),
	PCT(start_pct, "its left edge"),
	PCT(total_pct, "its width"),
	PCT(self_pct, "the share in which its own code ran"),
	COUNT(total_period, "the sum of its samples' periods"),
	PCT(base_pct, "with --diff, its width in the earlier recording"),
	{ 0 },
};

void rows_write(struct pflame *self)
{
	const struct profile *profile = &self->scene.profile;
	struct graph graph = graph_make(self);
	double scale = 100 / (double)graph.boxes.items[0].total;

	table_heading(&self->table);
	LIST_EACH(box, &graph.boxes) {
		const struct function *function = &profile->functions.items[box->function];
		bool has_object = function->object && function->object != self->scene.thread_object;

		table_row(&self->table,
			  &(struct row){
				  .event = profile_text(
					  profile,
					  profile->events.items[profile->default_event].name),
				  .symbol = box->depth
						    ? profile_function_name(profile, box->function)
						    : "all",
				  .dso = has_object ? profile_object_name(profile, box->function)
						    : NULL,
				  .category = box->depth ? function->kind.category : NULL,
				  .id = (double)(box - graph.boxes.items),
				  .parent = box->depth ? (double)box->parent : NAN,
				  .depth = box->depth,
				  .start_pct = (double)box->start * scale,
				  .total_pct = (double)box->total * scale,
				  .self_pct = (double)box->self * scale,
				  .total_period = (double)box->total,
				  .base_pct = box->base_pct });
	}
	free(graph.boxes.items);
}
