#include "incident/incident.h"

void incident_list_free(incident_list *list)
{
	LIST_EACH(incident, list) {
		check_free(&incident->check);
		free(incident->note);
	}
	free(list->items);
	*list = (incident_list){ 0 };
}

const char *incident_kind_name(const struct incident *incident)
{
	static const char *const names[] = {
		[INCIDENT_EPISODE] = "episode", [INCIDENT_KILLS] = "oom",
		[INCIDENT_REBOOT] = "reboot",	[INCIDENT_GAP] = "gap",
		[INCIDENT_NOTE] = "note",
	};

	return names[incident->kind];
}

const char *incident_resource_name(const struct incident *incident)
{
	return incident_is_trouble(incident) ? resource_name(incident->check.resource)
					     : incident_kind_name(incident);
}

struct clock_words incident_length_words(const struct incident *incident)
{
	return clock_rough_length_words(incident->end_ns - incident->start_ns);
}
