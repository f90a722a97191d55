/* pmu/term=value,alias/ and bare aliases, encoded as the PMU's format files say. */
#include <errno.h>
#include <math.h>
#include <stdlib.h>

#include "base/parse.h"
#include "base/scan.h"
#include "base/strings.h"
#include "event/pmu.h"

struct encoding {
	struct event_list *list;
	const struct pmu *pmu;
	struct event *event;
	struct perf_event_attr attr;
	bool generic; /* a generic name stood in for an alias */
	struct buf text;
};

static __u64 *config_word(struct perf_event_attr *attr, const char *name, size_t length)
{
	static const char *const names[] = { "config", "config1", "config2" };
	__u64 *const words[] = { &attr->config, &attr->config1, &attr->config2 };

	for (size_t i = 0; i < ARRAY_LEN(names); i++)
		if (strlen(names[i]) == length && strncmp(name, names[i], length) == 0)
			return words[i];
	return NULL;
}

/* A format such as config:0-7,32-35 lists the bits that take the value's, lowest first. */
static bool deposit(struct encoding *encoding, const char *term, const char *format, uint64_t value,
		    struct error *error)
{
	size_t length = strcspn(format, ":");
	__u64 *word = config_word(&encoding->attr, format, length);
	struct idset bits = { 0 };
	bool understood = word && format[length] && idset_scan(&bits, format + length + 1, 63);
	size_t width = idset_count(&bits);

	if (understood) {
		IDSET_EACH(bit, &bits) {
			*word = (*word & ~(UINT64_C(1) << bit)) | (value & 1) << bit;
			value >>= 1;
		}
	}
	idset_free(&bits);
	if (!understood)
		return fail(error, "cannot use the term %s: its format is '%s'", term, format);
	return !value || fail_usage(error, "bad value for %s of %s: it has only %zu bits", term,
				    encoding->pmu->name, width);
}

static bool refuse_term(const struct encoding *encoding, const char *term, struct error *error)
{
	string_list terms = pmu_names_in(encoding->pmu, "format");
	string_list aliases = pmu_names_in(encoding->pmu, "events");
	struct nearest nearest = { .word = term };
	struct buf all = { 0 };

	LIST_EACH(name, &aliases)
		nearest_offer(&nearest, *name);
	LIST_EACH(name, &terms) {
		nearest_offer(&nearest, *name);
		buf_printf(&all, "%s, ", *name);
	}
	fail_usage(error, "bad term '%s': the PMU %s has no such term or event", term,
		   encoding->pmu->name);
	if (nearest.best[0])
		fail_remedy(error, "did you mean %s?", nearest.best);
	else
		fail_remedy(error, "its terms are %sconfig and name", buf_string(&all));
	buf_free(&all);
	string_list_free(&terms);
	string_list_free(&aliases);
	return false;
}

/* `text` is NULL for a bare term, which means 1. */
static bool set_term(struct encoding *encoding, const char *term, const char *text,
		     struct error *error)
{
	__u64 *word = config_word(&encoding->attr, term, strlen(term));
	const char *format = pmu_read(encoding->pmu, "format", term, "", &encoding->text);
	const char *rest = text;
	uint64_t value = 1;

	if (!word && !format)
		return refuse_term(encoding, term, error);
	if (text && (!scan_unsigned(&rest, &value) || *rest))
		return fail_usage(error, "bad value '%s' for %s: expected a number", text, term);
	if (format)
		return deposit(encoding, term, format, value, error);
	*word = value;
	return true;
}

/* Cuts `term=value` in two, and returns the value or NULL. */
static const char *cut_value(char *term)
{
	char *equals = strchr(term, '=');

	if (equals)
		*equals++ = '\0';
	return equals;
}

static bool is_given(const string_list *given, const char *term)
{
	size_t length = strlen(term);

	LIST_EACH(each, given)
		if (strncmp(*each, term, length) == 0 &&
		    (!(*each)[length] || (*each)[length] == '='))
			return true;
	return false;
}

static void take_scale_and_unit(struct encoding *encoding, const char *alias)
{
	struct event *event = encoding->event;
	const char *text = pmu_read(encoding->pmu, "events", alias, ".scale", &encoding->text);
	double scale = text ? strtod(text, NULL) : 1;

	if (isfinite(scale) && scale > 0)
		event->scale = scale;
	text = pmu_read(encoding->pmu, "events", alias, ".unit", &encoding->text);
	if (text && text[0] && !event->unit)
		event->unit = mem_string(text);
}

/* What the user gave stands, wherever the alias comes in the list. */
static bool expand_alias(struct encoding *encoding, const char *alias, const string_list *given,
			 struct error *error)
{
	string_list terms = string_list_split(encoding->text.data, ",");
	bool ok = true;

	LIST_EACH(term, &terms) {
		const char *value = cut_value(*term);

		if (!ok || is_given(given, *term) || strcmp(*term, "period") == 0)
			continue;
		if (value && strcmp(value, "?") == 0)
			ok = fail_usage(error, "bad event '%s': it needs a value for %s", alias,
					*term);
		else
			ok = set_term(encoding, *term, value, error);
	}
	string_list_free(&terms);
	take_scale_and_unit(encoding, alias);
	if (encoding->pmu->core)
		generic_identify(encoding->event, alias);
	return ok;
}

static bool take_term(struct encoding *encoding, char *term, const string_list *given,
		      struct error *error)
{
	const char *value = cut_value(term);

	if (value && value[0] && strcmp(term, "name") == 0) {
		free(encoding->event->name);
		encoding->event->name = mem_string(value);
		return true;
	}
	if (!value && pmu_read(encoding->pmu, "events", term, "", &encoding->text))
		return expand_alias(encoding, term, given, error);
	if (!value && encoding->pmu->core && generic_identify(encoding->event, term)) {
		encoding->generic = true;
		return true;
	}
	return set_term(encoding, term, value, error);
}

static bool add_part(struct event_list *list, struct event *event, const struct pmu *pmu,
		     const char *terms, struct error *error)
{
	struct encoding encoding = {
		.list = list, .pmu = pmu, .event = event, .attr = { .type = pmu->type }
	};
	string_list given = string_list_split(terms, ",");
	bool ok = true;

	LIST_EACH(each, &given) {
		char *term = mem_string(scan_blanks(*each));

		ok = ok && (!terms[0] || take_term(&encoding, term, &given, error));
		free(term);
	}
	if (encoding.generic)
		pmu_add_core_part(list, event, event->generic_type, event->generic_config, pmu);
	else
		*LIST_ADD(&event->parts) = (struct event_part){ .attr = encoding.attr,
								.pmu = pmu_if_partial(list, pmu) };
	event->one_kind = pmu->core && event->parts.count < list->core_pmus;
	string_list_free(&given);
	buf_free(&encoding.text);
	return ok;
}

/* `imc` is uncore_imc_0, uncore_imc_1 and so on; `cpu` is every kind of core. */
static bool is_in_family(const struct pmu *pmu, const char *family)
{
	const char *name = pmu->name;

	if (pmu->core)
		return strcmp(family, "cpu") == 0;
	if (!string_starts_with(family, "uncore_"))
		scan_prefix(&name, "uncore_");
	return scan_prefix(&name, family) &&
	       (!*name || (scan_prefix(&name, "_") && scan_whole_number(name) != GAP));
}

static bool refuse_pmu(const struct event_list *list, const char *name, struct error *error)
{
	struct nearest nearest = { .word = name };

	LIST_EACH(pmu, &list->pmus)
		nearest_offer(&nearest, pmu->name);
	fail_usage(error, "bad PMU '%s': this machine has %s", name,
		   strcmp(name, "cpu") == 0 ? "no hardware counters" : "none of that name");
	return nearest.best[0] ? fail_remedy(error, "did you mean %s?", nearest.best) : false;
}

enum lookup pmu_find_terms(struct event_list *list, const char *name, struct error *error)
{
	if (!strchr(name, '/'))
		return LOOKUP_UNKNOWN;

	string_list pieces = string_list_split(name, "/");
	struct event *event = event_add(list, name);
	const struct pmu *exact = pmu_named(list, pieces.items[0]);
	bool ok =
		pieces.count == 3 || fail_usage(error, "bad event '%s': expected PMU/TERMS/", name);

	LIST_EACH(pmu, &list->pmus)
		if (ok && (exact ? pmu == exact : is_in_family(pmu, pieces.items[0])))
			ok = add_part(list, event, pmu, pieces.items[1], error);
	if (ok && !event->parts.count)
		ok = refuse_pmu(list, pieces.items[0], error);
	string_list_free(&pieces);
	return ok ? LOOKUP_FOUND : LOOKUP_FAILED;
}

enum lookup pmu_find_alias(struct event_list *list, const char *name, struct error *error)
{
	struct event *event = NULL;
	struct buf text = { 0 };
	bool ok = true;

	pmus_load(list);
	LIST_EACH(pmu, &list->pmus) {
		if (ok && pmu_read(pmu, "events", name, "", &text)) {
			event = event ? event : event_add(list, name);
			ok = add_part(list, event, pmu, name, error);
		}
	}
	buf_free(&text);
	if (!event)
		return LOOKUP_UNKNOWN;
	return ok ? LOOKUP_FOUND : LOOKUP_FAILED;
}
