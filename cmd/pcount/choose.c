/* --topdown and -M: which recipes suit this CPU, and their events. */
#include <fnmatch.h>
#include <stdlib.h>

#include "event/core.h"
#include "pcount.h"

/* Whether each sheet is a sum over all the hardware threads of its cores. */
static bool covers_whole_cores(const struct pcount *self)
{
	return self->target.all_cpus && !self->target.cpus.word_count &&
	       !self->target.cgroups.count && self->breakdown != BY_CPU &&
	       self->breakdown != BY_THREAD;
}

static bool suits(const struct pcount *self, const struct recipe *recipe,
		  const struct core_kind *core)
{
	return (!recipe->model || fnmatch(recipe->model, core->model, 0) == 0) &&
	       (recipe->width != WIDTH_FROM_PMU || core->width) &&
	       (!recipe->for_siblings || (core->counts_siblings && !covers_whole_cores(self)));
}

static bool add_input(struct event_list *list, const struct serving *serving, const char *pmu,
		      const struct input *input, size_t leader)
{
	const char *terms = input->terms ? input->terms : input->name;
	char *text = pmu ? mem_format("%s/%s/", pmu, terms) : mem_string(terms);
	struct error unknown;
	bool known = event_list_parse(list, text, &unknown);

	free(text);
	if (!known)
		return false;

	struct event *event = &list->events.items[list->events.count - 1];

	free(event->name);
	event->name = serving_name(serving, input->name);
	event->leader = leader;
	event->read_with_group = serving->recipe->indivisible;
	return true;
}

static bool serve(struct pcount *self, const struct recipe *recipe, const struct core_kind *core)
{
	struct event_list *list = &self->events;
	struct serving serving = { .recipe = recipe,
				   .cores = list->core_pmus > 1 ? core->pmu : NULL,
				   .width = recipe->width == WIDTH_FROM_PMU ? core->width
									    : recipe->width,
				   .first_event = list->events.count };

	for (const struct input_group *group = recipe->groups; group->inputs[0].name; group++) {
		size_t leader = list->events.count;

		for (const struct input *input = group->inputs; input->name; input++) {
			if (!add_input(list, &serving, core->pmu, input, leader)) {
				event_list_truncate(list, serving.first_event);
				return false;
			}
		}
	}
	serving.end_event = list->events.count;
	*LIST_ADD(&self->servings) = serving;
	return true;
}

static void serve_first(struct pcount *self, enum metric_set set, const struct core_kind *core)
{
	for (const struct recipe *recipe = recipes; recipe->cpus; recipe++)
		if (recipe->set == set && suits(self, recipe, core) && serve(self, recipe, core))
			return;
}

/* Kinds of core have pipelines of their own. The other sets take generic events, which add up. */
void choose_recipes(struct pcount *self)
{
	static const struct core_kind all_cores = { .pmu = NULL };
	core_kinds kinds = { 0 };

	if (self->sets & 1U << SET_TOPDOWN)
		kinds = core_kinds_find(&self->events);
	for (enum metric_set set = 0; set < SET_COUNT; set++) {
		if (set == SET_TOPDOWN && kinds.count)
			LIST_EACH(core, &kinds)
				serve_first(self, set, core);
		else if (self->sets & 1U << set)
			serve_first(self, set, &all_cores);
	}
	free(kinds.items);
}

bool choose_smaller_groups(struct pcount *self, const struct counters *counters)
{
	bool changed = false;

	LIST_EACH(serving, &self->servings) {
		for (size_t i = serving->first_event; i < serving->end_event; i++) {
			if (counters_state(counters, i)->group_too_large &&
			    !serving->recipe->indivisible) {
				self->events.events.items[i].leader = i;
				changed = true;
			}
		}
	}
	return changed;
}

char *serving_name(const struct serving *serving, const char *name)
{
	return serving->cores ? mem_format("%s/%s/", serving->cores, name) : mem_string(name);
}
