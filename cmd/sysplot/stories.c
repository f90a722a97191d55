#include "stories.h"

#include "codes.h"
#include "incident/search.h"
#include "words/incidents.h"

/* Reboots and notes rank with errors, and gaps with what was merely busy. */
static enum verdict gravity_of(const struct incident *incident)
{
	return incident_is_trouble(incident)	? incident->check.verdict
	       : incident->kind == INCIDENT_GAP ? VERDICT_BUSY
						: VERDICT_ERRORS;
}

static int gravest_first(const void *a, const void *b)
{
	const struct incident *left = a, *right = b;
	int order = COMPARE(gravity_of(right), gravity_of(left));

	return order ? order
		     : COMPARE(right->end_ns - right->start_ns, left->end_ns - left->start_ns);
}

static int earliest_first(const void *a, const void *b)
{
	return COMPARE(((const struct incident *)a)->start_ns,
		       ((const struct incident *)b)->start_ns);
}

static size_t keep_gravest(incident_list *list)
{
	incident_list rest = { 0 };

	if (list->count <= STORIES_MOST)
		return 0;
	qsort(list->items, list->count, sizeof(*list->items), gravest_first);
	qsort(list->items, STORIES_MOST, sizeof(*list->items), earliest_first);
	while (list->count > STORIES_MOST)
		*LIST_ADD(&rest) = list->items[--list->count];

	size_t left_out = rest.count;

	incident_list_free(&rest);
	return left_out;
}

struct stories stories_find(const struct range *range)
{
	struct range lenient = *range;
	struct incident_search search;
	struct stories stories = { 0 };

	lenient.strict = false;
	incident_search_begin(&search, &lenient, &default_thresholds);
	incident_search_finish(&search, &(struct error){ 0 });
	SWAP(stories.incidents, search.episodes.incidents);
	incident_search_free(&search);
	stories.left_out = keep_gravest(&stories.incidents);
	return stories;
}

static void redact_string(char **string, enum alias_kind kind, struct aliases *aliases)
{
	char *alias = *string ? mem_string(alias_of(aliases, kind, *string)) : NULL;

	free(*string);
	*string = alias;
}

static void redact_text(struct text **text, enum alias_kind kind, struct aliases *aliases)
{
	struct text *alias = *text ? text_from(alias_of(aliases, kind, (*text)->string)) : NULL;

	text_release(*text);
	*text = alias;
}

static void redact_culprits(struct culprits *culprits, struct aliases *aliases)
{
	LIST_EACH(culprit, &culprits->list) {
		redact_text(&culprit->name, ALIAS_PROCESS, aliases);
		redact_text(&culprit->detail, ALIAS_OBJECT, aliases);
	}
}

static enum alias_kind kind_of_name(const struct check *check)
{
	switch (check->resource) {
	case RESOURCE_DISK:
		return strcmp(check->name, CHECK_ALL) == 0 ? ALIAS_NONE : ALIAS_DISK;
	case RESOURCE_NETWORK:
		return check->is_layer ? ALIAS_NONE : ALIAS_LINK;
	case RESOURCE_FILESYSTEM:
		return ALIAS_FILESYSTEM;
	case RESOURCE_CGROUP:
		return ALIAS_CGROUP;
	/* These have numbers, or words of ours. */
	case RESOURCE_CPU:
	case RESOURCE_MEMORY:
	case RESOURCE_TASKS:
	case RESOURCE_DESCRIPTORS:
	case RESOURCE_COUNT:
		break;
	}
	return ALIAS_NONE;
}

/* The names go before any sentence is made of them, so none has to be found in one. */
static void redact(struct incident *incident, struct aliases *aliases)
{
	struct check *check = &incident->check;
	const char *limit = check->met_limit.cgroup;

	redact_string(&incident->note, ALIAS_NOTE, aliases);
	redact_string(&check->name, kind_of_name(check), aliases);
	redact_string(&check->short_name, ALIAS_CONTAINER, aliases);
	redact_string(&check->met_limit.cgroup,
		      limit && limit[0] == '/' ? ALIAS_CGROUP : ALIAS_CONTAINER, aliases);
	redact_culprits(&check->culprits, aliases);
	redact_culprits(&check->further, aliases);
}

static void pack_row(struct pack *pack, const struct incident_row *row)
{
	const struct incident *incident = row->incident;

	pack_open(pack, NULL, '{');
	pack_integer(pack, "from", (int64_t)code_of_time(incident->start_ns));
	pack_integer(pack, "to", (int64_t)code_of_time(incident->end_ns));
	pack_integer(pack, "peak", (int64_t)code_of_time(incident->peak_ns));
	pack_text(pack, "resource", row->resource);
	pack_text(pack, "name",
		  incident->check.short_name ? incident->check.short_name : row->name);
	pack_text(pack, "verdict", row->verdict);
	pack_text(pack, "culprit", row->culprit);
	pack_text(pack, "finding", row->words.finding);
	pack_text(pack, "culprits", row->words.culprits);
	pack_verbatim(pack, "next", row->words.next);
	pack_close(pack, '}');
}

void stories_pack(struct stories *stories, const struct range *range, struct pack *pack,
		  struct aliases *aliases)
{
	/* It has no path for commands to name, and no profiles whose functions could be quoted. */
	const struct range nowhere = { 0 };

	pack_open(pack, "incidents", '[');
	LIST_EACH(incident, &stories->incidents) {
		if (aliases->redact)
			redact(incident, aliases);

		struct incident_row row = incident_row_of(incident, &default_thresholds,
							  aliases->redact ? &nowhere : range);

		pack_row(pack, &row);
		words_free(&row.words);
	}
	pack_close(pack, ']');
}
