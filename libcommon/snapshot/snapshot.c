#include "snapshot/snapshot.h"

#include <string.h>

void snapshot_init(struct snapshot *snapshot)
{
	*snapshot = (struct snapshot){ 0 };
	for (int id = 0; id < SECTION_COUNT; id++)
		section_init(&snapshot->sections[id], &section_types[id]);
}

void snapshot_free(struct snapshot *snapshot)
{
	for (int id = 0; id < SECTION_COUNT; id++)
		section_free(&snapshot->sections[id]);
}

void snapshot_clear(struct snapshot *snapshot)
{
	for (int id = 0; id < SECTION_COUNT; id++)
		section_clear(&snapshot->sections[id]);
}

uint64_t snapshot_collected(const struct snapshot *snapshot)
{
	uint64_t sections = 0;

	for (int id = 0; id < SECTION_COUNT; id++)
		if (snapshot->sections[id].collected)
			sections |= NEED(id);
	return sections;
}

bool snapshot_restarted(const struct snapshot *before, const struct snapshot *now)
{
	const char *old_id = before->host.boot_id, *id = now->host.boot_id;

	return (old_id[0] && id[0] && strcmp(old_id, id) != 0) ||
	       now->at.uptime_ns < before->at.uptime_ns;
}
