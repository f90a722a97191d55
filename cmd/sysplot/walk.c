#include "walk.h"

#include "history/replay.h"

bool walk_part(struct walk *walk, enum archive_part part, uint64_t needs, step_visitor *visit,
	       void *context, struct error *error)
{
	static const enum section_id essentials[] = { [ARCHIVE_SYSTEM] = SECTION_SYSTEM,
						      [ARCHIVE_TASKS] = SECTION_PROCESS,
						      [ARCHIVE_WAITS] = SECTION_WAIT };
	/* The names of cgroups are stored with the tasks, and wanted with the cgroups. */
	uint64_t names = NEED(SECTION_CGROUP_NAME);
	uint64_t sections =
		(archive_sections(part) & ~names) | (part == ARCHIVE_SYSTEM ? names : 0);
	struct replay *replay =
		replay_open(walk->range, needs & sections, NEED(essentials[part]), NULL);
	struct delta *delta = mem_alloc(1, sizeof(*delta));
	struct step step;

	delta_init(delta);
	while ((step = replay_next(replay, error)).kind > STEP_FAILED) {
		if (step.kind == STEP_INTERVAL)
			delta_between(delta, step.before, step.now);
		visit(context, &step, step.kind == STEP_INTERVAL ? delta : NULL);
	}
	walk->damaged |= !replay_was_whole(replay, &walk->damage);
	replay_close(replay);
	delta_free(delta);
	free(delta);
	return step.kind == STEP_END;
}

bool walk_has_part(const struct walk *walk, enum archive_part part)
{
	LIST_EACH(day, &walk->range->files.days)
		if (day->paths[part])
			return true;
	return false;
}
