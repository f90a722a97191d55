/* From the counts of a recipe's inputs to the figures of its formulas. */
#include <math.h>
#include <stdlib.h>

#include "expression.h"
#include "pcount.h"
#include "quantities.h"

/* Groups take turns, so a share may come out a little beyond what is possible. */
#define SLACK 0.05

static const struct refusal no_slots = {
	.unsupported = true,
	.reason = "this CPU has no events that pcount knows for its pipeline's slots",
	.remedy = "stalled cycles stand in if it has those; -M ipc,cache,branch,tlb may tell more"
};
static const struct refusal no_divisor = { .reason = "none of what it is a share of was counted",
					   .remedy = "count for longer, while the target runs" };
static const struct refusal impossible = {
	.reason = "the counts contradict each other",
	.remedy = "count for longer, on a steady load; -v shows the counts"
};

struct evaluation {
	const struct serving *serving;
	const struct input_group *group;
	const struct figure *inputs; /* of that group */
	LIST(struct figure) done;    /* without names, and with shares as fractions */
	struct figure figure;	     /* the one in hand */
};

static const struct figure *find_operand(const struct evaluation *e, const char *name)
{
	for (size_t i = 0; e->group->inputs[i].name; i++)
		if (strcmp(e->group->inputs[i].name, name) == 0)
			return &e->inputs[i];
	LIST_EACH(figure, &e->done)
		if (strcmp(figure->quantity->name, name) == 0)
			return figure;
	return NULL;
}

/* A figure is no better than the worst of its operands. */
static double take_operand(void *context, const char *name)
{
	struct evaluation *e = context;
	struct figure *figure = &e->figure;
	const struct figure *operand = find_operand(e, name);

	if (!operand)
		return strcmp(name, "width") == 0 ? (double)e->serving->width : NAN;
	if (operand->status > figure->status || !figure->why)
		figure->why = operand->why;
	if (operand->status > figure->status)
		figure->status = operand->status;
	figure->user_only |= operand->user_only;
	figure->running_pct = fmin(figure->running_pct, operand->running_pct);
	figure->running_ns = fmin(figure->running_ns, operand->running_ns);
	return operand->count;
}

static const struct quantity *quantity_named(const char *name)
{
	const struct quantity *quantity = quantities;

	while (strcmp(quantity->name, name) != 0)
		quantity++;
	return quantity;
}

static void evaluate(struct evaluation *e, const struct formula *formula)
{
	struct figure *figure = &e->figure;

	*figure = (struct figure){ .quantity = quantity_named(formula->quantity),
				   .why = e->serving->recipe->caveat,
				   .running_ns = NAN,
				   .running_pct = 100,
				   .stddev_pct = NAN };
	/* If even the first input cannot be had, its reason says more. */
	if (!formula->expression) {
		figure_mark_missing(figure, e->inputs[0].status == NOT_SUPPORTED ? e->inputs[0].why
										 : &no_slots);
		return;
	}
	figure->count = expression_value(formula->expression, take_operand, e);
	if (figure->status != COUNTED)
		figure_mark_missing(figure, figure->why);
	else if (!isfinite(figure->count))
		figure_mark_missing(figure, &no_divisor);
	else if (figure->quantity->advice && (figure->count < -SLACK || figure->count > 1 + SLACK))
		figure_mark_missing(figure, &impossible);
	else if (figure->quantity->advice)
		figure->count = fmin(fmax(figure->count, 0), 1);
}

static void add_figure(const struct serving *serving, struct figure figure, struct sheet *sheet)
{
	char *name = serving_name(serving, figure.quantity->name);

	figure.name = figure.user_only ? event_name_with(name, "u") : mem_string(name);
	figure.cores = serving->cores;
	figure.unit = figure.quantity->unit;
	if (figure.unit && figure.unit[0] == '%')
		figure.count *= 100;
	*LIST_ADD(&sheet->figures) = figure;
	free(name);
}

void evaluate_serving(const struct serving *serving, const struct figure *inputs,
		      struct sheet *sheet)
{
	struct evaluation e = { .serving = serving, .inputs = inputs };

	for (e.group = serving->recipe->groups; e.group->inputs[0].name; e.group++) {
		for (const struct formula *formula = e.group->formulas; formula->quantity;
		     formula++) {
			evaluate(&e, formula);
			*LIST_ADD(&e.done) = e.figure;
		}
		for (const struct input *input = e.group->inputs; input->name; input++)
			e.inputs++;
	}
	for (const struct quantity *quantity = quantities; quantity->name; quantity++)
		LIST_EACH(figure, &e.done)
			if (figure->quantity == quantity)
				add_figure(serving, *figure, sheet);
	free(e.done.items);
}
