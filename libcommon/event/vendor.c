/* The names that CPU vendors give to events, through libpfm4. Linking it would cost every run a
 * millisecond and two megabytes, so it is loaded when a name needs it. */
#include <stdlib.h>
#include <string.h>

#include "base/library.h"
#include "event/pmu.h"
#include "event/sources.h"

#include <perfmon/pfmlib_perf_event.h>

#define FUNCTION(name) LIBRARY_FUNCTION(pfm_, name)

struct vendor {
	void *library; /* NULL if it is not to be had */
	FUNCTION(initialize);
	FUNCTION(terminate);
	FUNCTION(strerror);
	FUNCTION(get_os_event_encoding);
	FUNCTION(get_pmu_info);
	FUNCTION(get_event_info);
	FUNCTION(get_event_attr_info);
	FUNCTION(get_event_next);
};

#define LOAD(vendor, name) LIBRARY_FIND(vendor, (vendor)->library, pfm_, name)

static const struct vendor *load(struct event_list *list)
{
	struct vendor *pfm = list->vendor;

	if (!pfm) {
		pfm = list->vendor = mem_alloc(1, sizeof(*pfm));
		pfm->library = LIBRARY_OPEN("libpfm.so.4");
		if (pfm->library &&
		    !(LOAD(pfm, initialize) && LOAD(pfm, terminate) && LOAD(pfm, strerror) &&
		      LOAD(pfm, get_os_event_encoding) && LOAD(pfm, get_pmu_info) &&
		      LOAD(pfm, get_event_info) && LOAD(pfm, get_event_attr_info) &&
		      LOAD(pfm, get_event_next) && pfm->initialize() == PFM_SUCCESS))
			pfm->library = NULL;
	}
	return pfm->library ? pfm : NULL;
}

void vendor_free(struct vendor *vendor)
{
	if (vendor && vendor->library)
		vendor->terminate();
	free(vendor);
}

enum lookup vendor_find(struct event_list *list, const char *name, struct error *error)
{
	const struct vendor *pfm = load(list);
	struct perf_event_attr attr = { .size = sizeof(attr) };
	pfm_perf_encode_arg_t encoding = { .attr = &attr, .size = sizeof(encoding) };
	int result = pfm ? pfm->get_os_event_encoding(name, PFM_PLM0 | PFM_PLM3 | PFM_PLMH,
						      PFM_OS_PERF_EVENT, &encoding)
			 : PFM_ERR_NOTFOUND;

	if (result == PFM_ERR_NOTFOUND ||
	    (result == PFM_SUCCESS && attr.type == PERF_TYPE_TRACEPOINT))
		return LOOKUP_UNKNOWN;
	if (result != PFM_SUCCESS) {
		fail_usage(error, "bad event '%s': %s", name, pfm->strerror(result));
		fail_remedy(error, "pcount --list %.*s shows its forms", (int)strcspn(name, ":."),
			    name);
		return LOOKUP_FAILED;
	}

	struct event *event = event_add(list, name);
	struct event_part *part = LIST_ADD(&event->parts);

	part->attr = (struct perf_event_attr){ .type = attr.type,
					       .config = attr.config,
					       .config1 = attr.config1,
					       .config2 = attr.config2,
					       .exclude_user = attr.exclude_user,
					       .exclude_kernel = attr.exclude_kernel };
	event->has_levels = attr.exclude_user || attr.exclude_kernel;
	pmus_load(list);
	LIST_EACH(pmu, &list->pmus)
		if (pmu->type == attr.type && pmu_if_partial(list, pmu))
			part->pmu = pmu;
	event->one_kind = part->pmu && part->pmu->core;
	return LOOKUP_FOUND;
}

/* An event with unit masks is offered with each of them. */
static void offer_event(const struct vendor *pfm, const pfm_pmu_info_t *pmu, int index,
			event_visitor *visit, void *context)
{
	pfm_event_info_t event = { .size = sizeof(event) };
	char *prefix =
		pmu->type == PFM_PMU_TYPE_CORE ? mem_string("") : mem_format("%s::", pmu->name);
	bool offered = pfm->get_event_info(index, PFM_OS_PERF_EVENT, &event) != PFM_SUCCESS;

	for (int i = 0; i <= event.nattrs; i++) {
		pfm_event_attr_info_t mask = { .size = sizeof(mask) };
		bool is_mask = i < event.nattrs &&
			       pfm->get_event_attr_info(index, i, PFM_OS_PERF_EVENT, &mask) ==
				       PFM_SUCCESS &&
			       mask.type == PFM_ATTR_UMASK;

		if (!is_mask && (offered || i < event.nattrs))
			continue;

		char *name = mem_format("%s%s%s%s", prefix, event.name, is_mask ? "." : "",
					is_mask ? mask.name : "");

		visit(context, &(struct event_offer){ .name = name,
						      .alias = NULL,
						      .kind = "vendor",
						      .help = is_mask ? mask.desc : event.desc });
		offered = true;
		free(name);
	}
	free(prefix);
}

void vendor_list(struct event_list *list, event_visitor *visit, void *context)
{
	const struct vendor *pfm = load(list);

	for (int id = PFM_PMU_NONE; pfm && id < PFM_PMU_MAX; id++) {
		pfm_pmu_info_t pmu = { .size = sizeof(pmu) };

		if (pfm->get_pmu_info(id, &pmu) != PFM_SUCCESS || !pmu.is_present ||
		    pmu.type == PFM_PMU_TYPE_OS_GENERIC)
			continue;
		for (int index = pmu.first_event; index >= 0; index = pfm->get_event_next(index))
			offer_event(pfm, &pmu, index, visit, context);
	}
}
