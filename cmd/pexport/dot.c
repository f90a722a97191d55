/* The call graph in Graphviz's language: a box for each function, and an arrow for each call. */
#include <stdlib.h>

#include "base/escape.h"
#include "pexport.h"
#include "profile/sums.h"

/* Graphviz takes minutes over many more. */
#define MAX_BOXES 150
#define MAX_NAME_BYTES 70
/* An arrow needs this part of what a box does. */
#define ARROW_SHARE 0.2

/* A stack counts once, however often it has the function or the call. */
struct weight {
	double self, total;
	const struct sum *counted;
};

struct arrow {
	uint32_t caller, callee;
	bool direct; /* at least once, with no function between that was left out */
	struct weight weight;
};

struct graph {
	const struct profile *profile;
	double whole;
	struct weight *boxes; /* by function; 0 for those that are left out */
	struct intern calls;
	LIST(struct arrow) arrows;
};

static void count_once(struct weight *weight, const struct sum *sum)
{
	weight->total += weight->counted == sum ? 0 : (double)sum->period;
	weight->counted = sum;
}

static void add_arrows(struct graph *graph, const struct sum *sum)
{
	const struct profile *profile = graph->profile;
	uint32_t callee = UINT32_MAX;
	bool direct = true;

	for (uint32_t stack = sum->stack; stack; stack = profile->stacks.items[stack].caller) {
		uint32_t function = profile_top(profile, stack)->function;

		if (!(graph->boxes[function].total > 0)) {
			direct = false;
			continue;
		}
		if (callee != UINT32_MAX && callee != function) {
			size_t number = intern_add(&graph->calls, (uint32_t[]){ function, callee },
						   2 * sizeof(callee));
			struct arrow *arrow = number < graph->arrows.count
						      ? &graph->arrows.items[number]
						      : LIST_ADD(&graph->arrows);

			*arrow = (struct arrow){ .caller = function,
						 .callee = callee,
						 .direct = arrow->direct || direct,
						 .weight = arrow->weight };
			count_once(&arrow->weight, sum);
		}
		callee = function;
		direct = true;
	}
}

static int falling(const void *a, const void *b)
{
	return COMPARE(*(const double *)b, *(const double *)a);
}

/* What a function costs by itself matters more than lying on the way to it. */
static double rank_of(const struct weight *box)
{
	return box->total + 4 * box->self;
}

static void leave_out_small(struct graph *graph, double least)
{
	size_t count = graph->profile->functions.count;
	double *ranks = mem_alloc(count + MAX_BOXES + 1, sizeof(*ranks));

	for (size_t i = 0; i < count; i++)
		ranks[i] = graph->boxes[i].total >= least ? rank_of(&graph->boxes[i]) : 0;
	qsort(ranks, count, sizeof(*ranks), falling);

	double last = ranks[MAX_BOXES - 1];
	size_t taken = 0; /* at first by those above the last place; ties get the rest */

	while (ranks[taken] > last)
		taken++;
	for (size_t i = 0; i < count; i++) {
		double rank = graph->boxes[i].total >= least ? rank_of(&graph->boxes[i]) : 0;

		if (rank <= 0 || rank < last || (rank == last && ++taken > MAX_BOXES))
			graph->boxes[i].total = 0;
	}
	free(ranks);
}

/* Graphviz also reads HTML's entities in a plain label. */
static void put_label(struct buf *out, const char *text)
{
	size_t length = escape_cut_length(text, MAX_NAME_BYTES);
	struct buf escaped = { 0 };
	char *shortened = mem_substring(text, length);

	escape_label(&escaped, shortened);
	for (const char *p = buf_string(&escaped); *p; p++)
		buf_add(out, *p == '&' ? "&amp;" : p, *p == '&' ? 5 : 1);
	buf_puts(out, text[length] ? "...\\n" : "\\n");
	buf_free(&escaped);
	free(shortened);
}

static void put_graph(struct buf *out, const struct graph *graph, uint32_t event, double least)
{
	const struct profile *profile = graph->profile;

	buf_puts(out, "digraph calls {\nlabel=\"");
	put_label(out, profile_text(profile, profile->events.items[event].name));
	buf_puts(
		out,
		"\" labelloc=t fontname=sans\nnode [shape=box style=filled fontname=sans]\nedge [fontname=sans]\n");
	for (uint32_t i = 0; i < profile->functions.count; i++) {
		double self = graph->boxes[i].self / graph->whole,
		       total = graph->boxes[i].total / graph->whole;

		if (!(total > 0))
			continue;
		buf_printf(out, "f%u [label=\"", i);
		put_label(out, profile_function_name(profile, i));
		if (profile->functions.items[i].object)
			put_label(out, profile_object_name(profile, i));
		buf_printf(out,
			   "%.2f%% self, %.2f%% total\" fontsize=%.0f fillcolor=\"0.05 %.3f 1\"]\n",
			   self * 100, total * 100, 10 + 24 * self, 0.05 + 0.8 * self);
	}
	LIST_EACH(arrow, &graph->arrows) {
		double share = arrow->weight.total / graph->whole;

		if (arrow->weight.total >= least * ARROW_SHARE)
			buf_printf(out, "f%u -> f%u [label=\" %.2f%%\" penwidth=%.1f%s]\n",
				   arrow->caller, arrow->callee, share * 100, 1 + 5 * share,
				   arrow->direct ? "" : " style=dotted");
	}
	buf_puts(out, "}\n");
}

void dot_write(struct pexport *self)
{
	const struct profile *profile = &self->profile;
	uint32_t event = profile_sole_event(&self->profile);
	struct graph graph = { .profile = profile,
			       .whole = (double)profile->events.items[event].period,
			       .boxes =
				       mem_alloc(profile->functions.count, sizeof(struct weight)) };
	double least = graph.whole * self->least_pct / 100;

	LIST_EACH(sum, &self->sums.list) {
		if (sum->event != event)
			continue;
		graph.boxes[profile_top(profile, sum->stack)->function].self += (double)sum->period;
		for (uint32_t stack = sum->stack; stack;
		     stack = profile->stacks.items[stack].caller)
			count_once(&graph.boxes[profile_top(profile, stack)->function], sum);
	}
	leave_out_small(&graph, least);
	LIST_EACH(sum, &self->sums.list)
		if (sum->event == event)
			add_arrows(&graph, sum);
	put_graph(&self->output.buf, &graph, event, least);
	intern_free(&graph.calls);
	free(graph.arrows.items);
	free(graph.boxes);
}
