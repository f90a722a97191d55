/* The PMUs in sysfs, and the names of their events. */
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "base/scan.h"
#include "event/pmu.h"

struct loading {
	struct event_list *list;
	const char *devices;
	struct buf text;
};

const char *pmu_read(const struct pmu *pmu, const char *folder, const char *name,
		     const char *suffix, struct buf *text)
{
	char *path = mem_format("%s/%s/%s%s", pmu->folder, folder, name, suffix);
	bool found = !strchr(name, '/') && file_read_record(AT_FDCWD, path, text);

	free(path);
	if (!found)
		return NULL;
	text->length = strcspn(text->data, "\n");
	return buf_string(text);
}

static void load_pmu(void *context, const char *name, uint64_t inode)
{
	struct loading *loading = context;
	struct pmu pmu = { .folder = mem_format("%s/%s", loading->devices, name) };
	const char *text = pmu_read(&pmu, ".", "type", "", &loading->text);
	int64_t type = text ? scan_whole_number(text) : GAP;

	(void)inode;
	if (type < 0 || type > UINT32_MAX) {
		free(pmu.folder);
		return;
	}
	pmu.name = mem_string(name);
	pmu.type = (uint32_t)type;
	text = pmu_read(&pmu, ".", "cpus", "", &loading->text);
	pmu.core = text || strcmp(name, "cpu") == 0 || strcmp(name, "cpum_cf") == 0;
	if (!pmu.core) {
		text = pmu_read(&pmu, ".", "cpumask", "", &loading->text);
		pmu.uncore = text;
	}
	if (text)
		idset_scan(&pmu.cpus, text, IDSET_MAX_CPU);
	loading->list->core_pmus += pmu.core;
	*LIST_ADD(&loading->list->pmus) = pmu;
}

static int by_name(const void *a, const void *b)
{
	return strverscmp(((const struct pmu *)a)->name, ((const struct pmu *)b)->name);
}

void pmus_load(struct event_list *list)
{
	if (list->pmus_known)
		return;

	char *devices = mem_format("%s/sys/bus/event_source/devices", list->root ? list->root : "");
	struct loading loading = { .list = list, .devices = devices };

	list->pmus_known = true;
	file_list(AT_FDCWD, devices, load_pmu, &loading);
	if (list->pmus.count)
		qsort(list->pmus.items, list->pmus.count, sizeof(struct pmu), by_name);
	buf_free(&loading.text);
	free(devices);
}

void pmus_free(struct event_list *list)
{
	LIST_EACH(pmu, &list->pmus) {
		free(pmu->name);
		free(pmu->folder);
		idset_free(&pmu->cpus);
	}
	free(list->pmus.items);
}

const struct pmu *pmu_named(struct event_list *list, const char *name)
{
	pmus_load(list);
	LIST_EACH(pmu, &list->pmus)
		if (strcmp(pmu->name, name) == 0)
			return pmu;
	return NULL;
}

const struct pmu *pmu_if_partial(const struct event_list *list, const struct pmu *pmu)
{
	return pmu->uncore || (pmu->core && list->core_pmus > 1) ? pmu : NULL;
}

void pmu_add_core_part(const struct event_list *list, struct event *event, uint32_t type,
		       uint64_t config, const struct pmu *pmu)
{
	if (list->core_pmus <= 1)
		event_add_part(event, type, config, NULL);
	else if (type == PERF_TYPE_RAW)
		event_add_part(event, pmu->type, config, pmu);
	else /* the upper half of a generic event's config names the PMU */
		event_add_part(event, type, config | (uint64_t)pmu->type << 32, pmu);
}

void pmu_add_core_parts(struct event_list *list, struct event *event, uint32_t type,
			uint64_t config)
{
	pmus_load(list);
	LIST_EACH(pmu, &list->pmus)
		if (pmu->core)
			pmu_add_core_part(list, event, type, config, pmu);
	if (!event->parts.count)
		event_add_part(event, type, config, NULL);
}

static void note_name(void *names, const char *name, uint64_t inode)
{
	static const char *const notes[] = { ".scale", ".unit", ".per-pkg", ".snapshot" };
	const char *dot = strrchr(name, '.');

	(void)inode;
	for (size_t i = 0; dot && i < ARRAY_LEN(notes); i++)
		if (strcmp(dot, notes[i]) == 0)
			return;
	*LIST_ADD((string_list *)names) = mem_string(name);
}

string_list pmu_names_in(const struct pmu *pmu, const char *folder)
{
	char *path = mem_format("%s/%s", pmu->folder, folder);
	string_list names = { 0 };

	file_list(AT_FDCWD, path, note_name, &names);
	string_list_sort(&names);
	free(path);
	return names;
}

void pmu_list(struct event_list *list, event_visitor *visit, void *context)
{
	struct buf terms = { 0 };

	pmus_load(list);
	LIST_EACH(pmu, &list->pmus) {
		string_list aliases = pmu_names_in(pmu, "events");

		LIST_EACH(alias, &aliases) {
			char *name = mem_format("%s/%s/", pmu->name, *alias);

			visit(context,
			      &(struct event_offer){
				      .name = name,
				      .alias = *alias,
				      .kind = "pmu",
				      .help = pmu_read(pmu, "events", *alias, "", &terms) });
			free(name);
		}
		string_list_free(&aliases);
	}
	buf_free(&terms);
}
