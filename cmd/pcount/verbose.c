/* -v: what is asked of the kernel for each event, and what it answered. */
#include <inttypes.h>

#include "pcount.h"

static const char *error_name(int code)
{
#if __GLIBC_PREREQ(2, 32)
	return strerrorname_np(code);
#else
	return strerror(code);
#endif
}

static void describe_part(const struct event *event, const struct event_part *part, bool user_only)
{
	const struct perf_event_attr *attr = &part->attr;
	struct buf line = { 0 };

	buf_printf(&line, "type=%" PRIu32 " config=%#" PRIx64, attr->type, (uint64_t)attr->config);
	if (attr->bp_type)
		buf_printf(&line, " bp_type=%" PRIu32, attr->bp_type);
	if (event->probe_path)
		buf_printf(&line, " path=%s", event->probe_path);
	else if (event->kernel_function)
		buf_printf(&line, " function=%s", event->kernel_function);
	else if (attr->config1)
		buf_printf(&line, " config1=%#" PRIx64, (uint64_t)attr->config1);
	if (attr->config2)
		buf_printf(&line, " %s=%#" PRIx64, event->probe_path ? "offset" : "config2",
			   (uint64_t)attr->config2);
	if (attr->precise_ip)
		buf_printf(&line, " precise_ip=%d", (int)attr->precise_ip);
	buf_printf(&line, "%s%s%s%s%s", attr->exclude_user ? " exclude_user" : "",
		   attr->exclude_kernel || user_only ? " exclude_kernel" : "",
		   attr->exclude_hv || user_only ? " exclude_hv" : "",
		   attr->exclude_host ? " exclude_host" : "",
		   attr->exclude_guest ? " exclude_guest" : "");
	if (part->pmu)
		buf_printf(&line, " pmu=%s", part->pmu->name);
	if (event->scale != 1)
		buf_printf(&line, " scale=%g", event->scale);
	notice("%s: %s", event->name, buf_string(&line));
	buf_free(&line);
}

static void describe_recipe(const struct serving *serving)
{
	const struct recipe *recipe = serving->recipe;

	notice("formulas for %s, after perf's %s:", recipe->cpus, recipe->source);
	if (serving->width)
		notice("  width = %d", serving->width);
	for (const struct input_group *group = recipe->groups; group->inputs[0].name; group++)
		for (const struct formula *formula = group->formulas; formula->quantity; formula++)
			if (formula->expression)
				notice("  %s = %s", formula->quantity, formula->expression);
}

void verbose_describe(const struct pcount *self, const struct counters *counters)
{
	LIST_EACH(serving, &self->servings)
		describe_recipe(serving);
	for (size_t i = 0; i < self->events.events.count; i++) {
		const struct event *event = &self->events.events.items[i];
		const struct event_state *state = counters_state(counters, i);

		LIST_EACH(part, &event->parts)
			describe_part(event, part, state->user_only);
		if (event->leader != i)
			notice("%s: in the group of %s", event->name,
			       self->events.events.items[event->leader].name);
		if (state->refused)
			notice("%s: perf_event_open failed with %s: %s", event->name,
			       error_name(state->code), state->refusal.reason);
	}
}
