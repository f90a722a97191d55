/* --list: the events that exist, and whether this user can count them, found by trying. */
#include <fnmatch.h>
#include <stdlib.h>

#include "pcount.h"

struct row {
	const char *event, *alias, *kind, *status, *reason, *description;
};

#define TEXT(name, width, help) COLUMN_WORDS(#name, #name, width, help, struct row, name)

const struct column list_columns[] = {
	TEXT(event, 36, "the name that -e takes"),
	TEXT(alias, 20, "another name for it"),
	TEXT(kind, 10, "hardware, software, cache, tool, pmu, vendor or tracepoint"),
	TEXT(status, 13, "countable, user_only, cpus_only, not_permitted or not_supported"),
	TEXT(reason, 0, "why it is not simply countable"),
	TEXT(description, 0, "what it counts, or how it is encoded"),
	{ 0 },
};

struct listing {
	struct pcount *self;
	char *pattern;
	struct results notes;
	bool tried_tracepoint;
	struct event_state tracepoint;
};

static bool matches(const char *pattern, const char *text)
{
	return text && fnmatch(pattern, text, FNM_CASEFOLD) == 0;
}

static struct event_state try_event(struct event_list *list, const char *name, bool *needs_cpus)
{
	struct event_state state = { .refused = true,
				     .refusal = { .unsupported = true,
						  .reason = "it needs further terms" } };
	struct place place = { .tid = 0, .cpu = -1, .cgroup_fd = -1 };
	struct error error;

	if (event_list_parse(list, name, &error)) {
		const struct event *event = list->events.items;
		const struct pmu *pmu = event->parts.count ? event->parts.items[0].pmu : NULL;

		*needs_cpus = pmu && pmu->uncore;
		if (*needs_cpus)
			place = (struct place){ .tid = -1,
						.cpu = idset_next(&pmu->cpus, -1),
						.cgroup_fd = -1 };

		struct counters *counters = counters_open(list, &place, 1, (struct counting){ 0 });

		state = *counters_state(counters, 0);
		counters_close(counters);
	}
	event_list_truncate(list, 0);
	return state;
}

static const char *status_of(const struct event_state *state, bool needs_cpus)
{
	if (state->refused)
		return state->refusal.unsupported ? "not_supported" : "not_permitted";
	if (needs_cpus)
		return "cpus_only";
	return state->user_only ? "user_only" : "countable";
}

static void list_event(void *context, const struct event_offer *offer)
{
	struct listing *listing = context;
	bool needs_cpus = false, is_tracepoint = strcmp(offer->kind, "tracepoint") == 0;

	if (!matches(listing->pattern, offer->name) && !matches(listing->pattern, offer->alias) &&
	    !matches(listing->pattern, offer->kind))
		return;

	/* Closing a tracepoint takes tens of milliseconds, so one stands for all. */
	struct event_state state =
		is_tracepoint && listing->tried_tracepoint
			? listing->tracepoint
			: try_event(&listing->self->events, offer->name, &needs_cpus);
	const char *reason = state.refusal.reason[0]
				     ? results_reason(&listing->notes, &state.refusal)->reason
				     : NULL;

	if (is_tracepoint) {
		listing->tracepoint = state;
		listing->tried_tracepoint = true;
	}
	if (!listing->self->table.has_heading)
		table_heading(&listing->self->table);
	table_row(&listing->self->table, &(struct row){ .event = offer->name,
							.alias = offer->alias,
							.kind = offer->kind,
							.status = status_of(&state, needs_cpus),
							.reason = reason,
							.description = offer->help });
}

static void explain(struct listing *listing)
{
	struct error error;

	LIST_EACH(why, &listing->notes.reasons)
		notice("%s%s%s", (*why)->reason, (*why)->remedy[0] ? "; " : "", (*why)->remedy);
	if (!event_list_has_tracepoints(&listing->self->events, &error))
		error_print(&error);
}

static bool refuse_pattern(struct pcount *self, struct error *error)
{
	struct error tracefs;

	fail(error, "cannot list '%s': no event matches it", self->list_pattern);
	if (event_list_has_tracepoints(&self->events, &tracefs))
		return false;
	return fail_remedy(error, "%s; %s", tracefs.message, tracefs.remedy);
}

bool list_events(struct pcount *self, struct error *error)
{
	if (self->cli.command && (self->list_pattern || self->cli.command[1]))
		return fail_usage(error, "bad argument '%s': --list takes one pattern",
				  self->cli.command[0]);
	if (self->cli.command)
		self->list_pattern = self->cli.command[0];
	if (!output_open(&self->output, self->output_path ? self->output_path : "-",
			 self->append ? OUTPUT_APPEND : OUTPUT_STREAM, error))
		return false;

	const char *pattern = self->list_pattern ? self->list_pattern : "";
	struct table_style style = cli_style(&self->cli, &self->output);
	struct listing listing = { .self = self,
				   .pattern = strpbrk(pattern, "*?[")
						      ? mem_string(pattern)
						      : mem_format("*%s*", pattern) };

	table_init(&self->table, &self->output, &style);

	bool ok = table_choose(&self->table, list_columns,
			       style.format == TABLE_TEXT
				       ? "event,kind,status,description"
				       : "event,alias,kind,status,reason,description",
			       error);

	if (ok)
		event_list_offers(&self->events, list_event, &listing);
	ok = ok && (self->table.rows || refuse_pattern(self, error));
	bool read_to_end = output_flush(&self->output);

	ok = output_close(&self->output, ok, error);
	if (ok && style.format == TABLE_TEXT && read_to_end)
		explain(&listing);
	results_free(&listing.notes);
	free(listing.pattern);
	return ok;
}
