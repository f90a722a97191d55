#include "event/core.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/file.h"
#include "base/scan.h"
#include "event/pmu.h"
#include "proc/topology.h"

static void name_x86_model(const char *root, struct core_kind *kind)
{
	struct cpuinfo info = topology_cpuinfo(root);
	const char *vendor = topology_cpuinfo_value(&info, "vendor_id");
	const char *family_text = topology_cpuinfo_value(&info, "cpu family");
	const char *model_text = topology_cpuinfo_value(&info, "model\t");
	int64_t family = scan_number(&family_text), model = scan_number(&model_text);

	if (family != GAP && model != GAP)
		snprintf(kind->model, sizeof(kind->model), "%.*s-%d-%02X",
			 (int)MIN(strcspn(vendor, "\n"), 16), vendor, (int)family, (unsigned)model);
}

static bool name_arm_model(const char *root, const struct pmu *pmu, struct core_kind *kind)
{
	char *path = mem_format("%s/sys/devices/system/cpu/cpu%d/regs/identification/midr_el1",
				root, MAX(idset_next(&pmu->cpus, -1), 0));
	struct buf buf = { 0 };
	const char *text = file_read_record(AT_FDCWD, path, &buf);
	uint64_t midr;
	bool known = text && scan_hex(&text, &midr);

	if (known)
		snprintf(kind->model, sizeof(kind->model), "%08" PRIx64, midr);
	buf_free(&buf);
	free(path);
	return known;
}

static struct core_kind describe(const char *root, const struct pmu *pmu)
{
	struct core_kind kind = { .pmu = pmu->name };
	struct buf buf = { 0 };
	const char *text = pmu_read(pmu, "caps", "slots", "", &buf);
	uint64_t width;

	if (text && scan_hex(&text, &width) && width <= UINT8_MAX)
		kind.width = (int)width;
	text = pmu_read(pmu, "events", "topdown-total-slots", "", &buf);
	kind.counts_siblings = text && strstr(text, "any=1");
	if (!name_arm_model(root, pmu, &kind))
		name_x86_model(root, &kind);
	buf_free(&buf);
	return kind;
}

core_kinds core_kinds_find(struct event_list *list)
{
	core_kinds kinds = { 0 };

	pmus_load(list);
	LIST_EACH(pmu, &list->pmus)
		if (pmu->core)
			*LIST_ADD(&kinds) = describe(list->root ? list->root : "", pmu);
	return kinds;
}
