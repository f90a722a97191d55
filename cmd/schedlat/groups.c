#include "groups.h"

static const struct field fields[] = {
	[GROUP_PID] = { .name = "pid", .kind = FIELD_KEY },
	[GROUP_TID] = { .name = "tid", .kind = FIELD_KEY },
	[GROUP_START] = { .name = "start", .kind = FIELD_KEY },
	[GROUP_CPU] = { .name = "cpu", .kind = FIELD_KEY },
	[GROUP_CGROUP] = { .name = "cgroup", .kind = FIELD_KEY, .text = true },
	[GROUP_COMMAND] = { .name = "command", .kind = FIELD_KEY, .text = true },
	[GROUP_NAME] = { .name = "name", .kind = FIELD_LABEL, .text = true },
	[GROUP_RUN_NS] = { .name = "run_ns", .kind = FIELD_COUNTER },
	[GROUP_SWITCHES] = { .name = "switches", .kind = FIELD_COUNTER },
	[GROUP_WAIT_NS] = { .name = "wait_ns", .kind = FIELD_COUNTER, .weighs = true },
	[GROUP_ENDED_NS] = { .name = "ended_ns", .kind = FIELD_COUNTER },
	[GROUP_WAITING_NS] = { .name = "waiting_ns", .kind = FIELD_MAXIMUM },
	[GROUP_MAX_NS] = { .name = "max_ns", .kind = FIELD_MAXIMUM },
	[GROUP_MAX_AT_NS] = { .name = "max_at_ns", .kind = FIELD_AT_MAXIMUM },
	[GROUP_WAITS] = { .name = "waits", .kind = FIELD_HISTOGRAM },
};

static const struct section_type group_type = {
	.name = "run queue waits",
	SECTION_FIELDS(fields),
	.key_count = GROUP_NAME,
};

void groups_init(struct groups *groups, enum grouping by, size_t limit)
{
	*groups = (struct groups){
		.by = by,
		.sums = { .rows.type = &group_type, .limit = limit },
		.arrival.type = &group_type,
	};
}

void groups_clear(struct groups *groups)
{
	aggregation_clear(&groups->sums);
	section_free(&groups->arrival);
}

static void set_owner(struct section *row, enum grouping by, const struct owner *owner)
{
	section_set(row, 0, GROUP_PID, by <= BY_PROCESS ? owner->pid : GAP);
	section_set(row, 0, GROUP_TID, by == BY_THREAD ? owner->tid : GAP);
	section_set(row, 0, GROUP_START, by <= BY_PROCESS ? owner->start : GAP);
	section_set(row, 0, GROUP_CPU, by == BY_CPU ? owner->cpu : GAP);
	section_set_string(row, 0, GROUP_CGROUP, by == BY_CGROUP ? owner->cgroup : NULL);
	section_set_string(row, 0, GROUP_COMMAND, by == BY_COMMAND ? owner->name : NULL);
	section_set_string(row, 0, GROUP_NAME, by <= BY_COMMAND ? owner->name : NULL);
}

void groups_add(struct groups *groups, const struct owner *owner, const struct figures *figures)
{
	struct section *row = &groups->arrival;

	if (figures->run_ns <= 0 && figures->switches <= 0 && figures->wait_ns <= 0)
		return;
	section_add_row(row);
	set_owner(row, groups->by, owner);
	section_set(row, 0, GROUP_RUN_NS, figures->run_ns);
	section_set(row, 0, GROUP_SWITCHES, figures->switches);
	section_set(row, 0, GROUP_WAIT_NS, figures->wait_ns);
	section_set(row, 0, GROUP_ENDED_NS, figures->ended_ns);
	section_set(row, 0, GROUP_WAITING_NS, figures->waiting_ns);
	section_set(row, 0, GROUP_MAX_NS, figures->max_ns);
	section_set(row, 0, GROUP_MAX_AT_NS, figures->max_at_ns ? figures->max_at_ns : GAP);
	section_set_histogram(row, 0, GROUP_WAITS, figures->waits);
	aggregation_add(&groups->sums, row, 0);
	section_truncate(row, 0);
}

static int64_t figure(const struct section *rows, size_t row, int field)
{
	return section_is_gap(rows, row, field) ? 0 : section_get(rows, row, field);
}

struct figures group_figures(const struct section *rows, size_t row)
{
	return (struct figures){
		.run_ns = figure(rows, row, GROUP_RUN_NS),
		.switches = figure(rows, row, GROUP_SWITCHES),
		.wait_ns = figure(rows, row, GROUP_WAIT_NS),
		.ended_ns = figure(rows, row, GROUP_ENDED_NS),
		.waiting_ns = figure(rows, row, GROUP_WAITING_NS),
		.max_ns = figure(rows, row, GROUP_MAX_NS),
		.max_at_ns = figure(rows, row, GROUP_MAX_AT_NS),
		.waits = section_histogram(rows, row, GROUP_WAITS),
	};
}
