/* The syntax of event lists: commas, groups and modifiers. The names are for the sources. */
#include "event/event.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/parse.h"
#include "base/scan.h"
#include "base/strings.h"
#include "event/sources.h"

#define MODIFIERS "ukhpGH"
#define MAX_NAME_BYTES 8192

struct event *event_add(struct event_list *list, const char *name)
{
	struct event *event = LIST_ADD(&list->events);

	*event = (struct event){ .name = mem_string(name),
				 .scale = 1,
				 .leader = list->events.count - 1,
				 .generic_type = PERF_TYPE_MAX };
	return event;
}

void event_add_part(struct event *event, uint32_t type, uint64_t config, const struct pmu *pmu)
{
	*LIST_ADD(&event->parts) =
		(struct event_part){ .attr = { .type = type, .config = config }, .pmu = pmu };
}

void event_list_truncate(struct event_list *list, size_t count)
{
	while (list->events.count > count) {
		struct event *event = &list->events.items[--list->events.count];

		free(event->parts.items);
		free(event->name);
		free(event->unit);
		free(event->tracepoint);
		free(event->probe_path);
		free(event->kernel_function);
	}
}

void event_list_free(struct event_list *list)
{
	event_list_truncate(list, 0);
	free(list->events.items);
	probes_undefine(list);
	pmus_free(list);
	vendor_free(list->vendor);
	buf_free(&list->kallsyms);
	free(list->tracefs);
}

void event_list_offers(struct event_list *list, event_visitor *visit, void *context)
{
	generic_list(list, visit, context);
	pmu_list(list, visit, context);
	vendor_list(list, visit, context);
	tracepoint_list(list, visit, context);
}

static void consider(void *context, const struct event_offer *offer)
{
	struct nearest *nearest = context;
	const char *colon = strchr(offer->name, ':');

	if (colon && strcmp(colon + 1, nearest->word) == 0) { /* a tracepoint without its system */
		snprintf(nearest->best, sizeof(nearest->best), "%s", offer->name);
		nearest->distance = 0;
	}
	nearest_offer(nearest, offer->name);
}

/* A generic name with something after its colon that is no modifier. */
static enum lookup misspelt_find(struct event_list *list, const char *name, struct error *error)
{
	char *base = mem_substring(name, strcspn(name, ":"));
	bool known = generic_find(list, base, error) || raw_find(list, base, error);

	free(base);
	if (!known)
		return LOOKUP_UNKNOWN;
	fail_usage(error, "bad event '%s': the modifiers are u, k, h, p, G and H", name);
	return LOOKUP_FAILED;
}

static bool refuse_name(struct event_list *list, const char *name, struct error *error)
{
	struct nearest nearest = { .word = name };

	/* Vendors write their names in capitals. */
	if (strchr(name, ':') && !(name[0] >= 'A' && name[0] <= 'Z') &&
	    !event_list_has_tracepoints(list, error))
		return false;
	event_list_offers(list, consider, &nearest);
	fail_usage(error, "bad event '%s': there is none of that name", name);
	if (nearest.best[0])
		return fail_remedy(error, "did you mean %s? pcount --list shows all", nearest.best);
	return fail_remedy(error, "pcount --list shows all");
}

/* libpfm comes last, since loading it costs more than all else that we do. */
static bool look_up(struct event_list *list, const char *name, struct error *error)
{
	static event_finder *const finders[] = { generic_find,	 raw_find,	  uprobe_find,
						 kprobe_find,	 breakpoint_find, pmu_find_terms,
						 pmu_find_alias, tracepoint_find, misspelt_find,
						 vendor_find };

	for (size_t i = 0; i < ARRAY_LEN(finders); i++) {
		enum lookup result = finders[i](list, name, error);

		if (result != LOOKUP_UNKNOWN)
			return result == LOOKUP_FOUND;
	}
	return refuse_name(list, name, error);
}

/* Naming some levels or modes leaves out the others. */
static void modify_attr(struct perf_event_attr *attr, const char *letters, bool had_levels)
{
	if (strpbrk(letters, "ukh")) {
		attr->exclude_user = !strchr(letters, 'u') && (!had_levels || attr->exclude_user);
		attr->exclude_kernel =
			!strchr(letters, 'k') && (!had_levels || attr->exclude_kernel);
		attr->exclude_hv = !strchr(letters, 'h') && (!had_levels || attr->exclude_hv);
	}
	if (strpbrk(letters, "GH")) {
		attr->exclude_guest = !strchr(letters, 'G');
		attr->exclude_host = !strchr(letters, 'H');
	}
	for (; *letters; letters++)
		if (*letters == 'p' && attr->precise_ip < 3)
			attr->precise_ip++;
}

/* Applies to the events from `first` on, and appends the letters to their names. */
static bool modify(struct event_list *list, size_t first, const char *letters, struct error *error)
{
	size_t precision = 0;

	for (const char *p = letters; *p; p++)
		precision += *p == 'p';
	if (letters[strspn(letters, MODIFIERS)] || precision > 3)
		return fail_usage(error,
				  "bad modifiers '%s': they are u, k, h, G, H and up to three p",
				  letters);
	for (size_t i = first; letters[0] && i < list->events.count; i++) {
		struct event *event = &list->events.items[i];
		char *name = event->name;

		LIST_EACH(part, &event->parts)
			modify_attr(&part->attr, letters, event->has_levels);
		event->has_levels |= strpbrk(letters, "ukh") != NULL;
		event->name = event_name_with(name, letters);
		free(name);
	}
	return true;
}

char *event_name_with(const char *name, const char *letters)
{
	size_t length = strlen(name), stem = length;

	while (stem && strchr(MODIFIERS, name[stem - 1]))
		stem--;

	bool follows = stem && (name[stem - 1] == '/' || (name[stem - 1] == ':' && stem < length));

	return mem_format("%s%s%s", name, follows ? "" : ":", letters);
}

/* Where a probe's function is named; NULL if the word is no probe, or stops short of that. */
static const char *find_function(const char *word)
{
	if (scan_prefix(&word, "kprobe:") || scan_prefix(&word, "kretprobe:"))
		return word;
	if (!scan_prefix(&word, "uprobe:") || !strchr(word, ':'))
		return NULL;
	return strchr(word, ':') + 1;
}

/* Where the modifiers start: after the last slash of pmu/terms/, or after a last colon. */
static size_t find_modifiers(const char *word, size_t *name_length)
{
	const char *colon = strrchr(word, ':'), *slash = strrchr(word, '/');
	bool has_path = string_starts_with(word, "uprobe:");

	*name_length = strlen(word);
	if (!has_path && slash && slash != strchr(word, '/')) {
		*name_length = (size_t)(slash + 1 - word);
		return *name_length + (slash[1] == ':');
	}
	/* A function may be called u, or up. */
	if (!colon || !colon[1] || colon[1 + strspn(colon + 1, MODIFIERS)] ||
	    colon + 1 == find_function(word))
		return *name_length;
	*name_length = (size_t)(colon - word);
	return *name_length + 1;
}

/* The length of one event: up to a comma or brace that is not between a PMU's slashes. */
static size_t event_length(const char *text)
{
	size_t length = strcspn(text, ",{}/:");

	if (text[length] == '/')
		length += 1 + strcspn(text + length + 1, "/");
	return length + strcspn(text + length, ",{}");
}

static bool take_event(struct event_list *list, const char **cursor, struct error *error)
{
	const char *text = scan_blanks(*cursor);
	size_t length = event_length(text), first = list->events.count, name_length;

	*cursor = text + length;
	while (length && text[length - 1] == ' ')
		length--;
	if (!length || length > MAX_NAME_BYTES)
		return fail_usage(error, "bad event list: a name is %s",
				  length ? "too long" : "missing");

	char *word = mem_substring(text, length);
	const char *letters = word + find_modifiers(word, &name_length);
	char *name = mem_substring(word, name_length);
	bool ok = look_up(list, name, error) && modify(list, first, letters, error);

	free(name);
	free(word);
	if (ok && list->events.count > EVENT_MAX_COUNT)
		return fail_usage(error, "bad event list: it has more than %d events",
				  EVENT_MAX_COUNT);
	return ok;
}

static bool take_group(struct event_list *list, const char **cursor, struct error *error)
{
	size_t first = list->events.count;

	do {
		if (!take_event(list, cursor, error))
			return false;
	} while (scan_prefix(cursor, ","));
	if (!scan_prefix(cursor, "}"))
		return fail_usage(error, "bad event list: a group lacks its closing brace");
	for (size_t i = first; i < list->events.count; i++)
		list->events.items[i].leader = first;
	if (!scan_prefix(cursor, ":"))
		return true;

	char *letters = mem_substring(*cursor, strcspn(*cursor, ","));
	bool ok = modify(list, first, letters, error);

	*cursor += strlen(letters);
	free(letters);
	return ok;
}

bool event_list_parse(struct event_list *list, const char *text, struct error *error)
{
	do {
		if (!(scan_prefix(&text, "{") ? take_group : take_event)(list, &text, error))
			return false;
	} while (scan_prefix(&text, ","));
	return !*text || fail_usage(error, "bad event list: '%s' is out of place", text);
}

bool event_happens_in_kernel(const struct event *event)
{
	return event->parts.items[0].attr.type == PERF_TYPE_TRACEPOINT || event->probe_path ||
	       event->kernel_function ||
	       event_is(event, PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CONTEXT_SWITCHES) ||
	       event_is(event, PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_MIGRATIONS) ||
	       event_is(event, PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CGROUP_SWITCHES);
}
