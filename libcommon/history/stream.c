#include "history/stream.h"

#include <errno.h>
#include <string.h>

void history_stream_close(struct history_stream *stream)
{
	for (int part = 0; part < ARCHIVE_PARTS; part++) {
		history_reader_close(&stream->readers[part]);
		stream->ahead[part].kind = ENTRY_END;
		stream->used[part] = false;
	}
}

/* The part without which there is nothing to show. */
static enum archive_part leading_part(const struct history_stream *stream,
				      const struct history_day *day)
{
	for (enum archive_part part = ARCHIVE_PARTS - 1; part != ARCHIVE_SYSTEM; part--)
		if (day->by_parts && stream->essential & archive_sections(part))
			return part;
	return ARCHIVE_SYSTEM;
}

static void take_refusal(struct history_stream *stream, const struct history_reader *reader,
			 enum archive_part part, bool leading)
{
	if (!archive_parts[part].world_readable && reader->refusal == EACCES)
		fail_remedy(&stream->error,
			    "%s are recorded for the archive's owner alone; try sudo",
			    archive_parts[part].contents);
	if (leading) {
		stream->failed = true;
	} else if (!stream->told_of_refusal) {
		stream->told_of_refusal = true;
		error_print(&stream->error);
	}
}

static void load(struct history_stream *stream, size_t index)
{
	const struct history_day *day = &stream->files->days.items[index];

	history_stream_close(stream);
	stream->next_day = index + 1;
	for (enum archive_part part = 0; part < ARCHIVE_PARTS && !stream->failed; part++) {
		uint64_t sections =
			stream->sections & (day->by_parts ? archive_sections(part) : UINT64_MAX);

		if (!day->paths[part] || !sections)
			continue;
		stream->used[part] = history_reader_open(&stream->readers[part], day->paths[part],
							 sections, &stream->error);
		/* Without these names, cgroups are named by their paths. */
		if (!stream->used[part] && sections != NEED(SECTION_CGROUP_NAME))
			take_refusal(stream, &stream->readers[part], part,
				     part == leading_part(stream, day));
	}
}

/* Returns what history_reader_seek does, for the latest day that has something before that time. */
static int64_t seek_before(struct history_stream *stream, int64_t wall_ns)
{
	const struct history_day *days = stream->files->days.items;

	for (size_t index = stream->files->days.count; index-- > 0 && !stream->failed;) {
		if (index > 0 && days[index].start_ns >= wall_ns)
			continue;

		enum archive_part leader = leading_part(stream, &days[index]);

		load(stream, index);
		for (enum archive_part part = 0; part < ARCHIVE_PARTS; part++)
			if (part != leader)
				history_reader_seek(&stream->readers[part], wall_ns);

		int64_t found_ns = history_reader_seek(&stream->readers[leader], wall_ns);
		if (found_ns != GAP)
			return found_ns;
	}
	return GAP;
}

void history_stream_seek(struct history_stream *stream, int64_t wall_ns)
{
	int64_t found_ns = seek_before(stream, wall_ns);

	/* That may be the very last sample before the time, and one alone shows no beat. */
	if (found_ns != GAP)
		seek_before(stream, found_ns);
}

bool history_stream_leave_if_ordered(struct history_stream *stream)
{
	for (int part = 0; part < ARCHIVE_PARTS; part++)
		if (history_reader_goes_back(&stream->readers[part]))
			return false;
	history_stream_close(stream);
	return true;
}

/* Which comes first; 0 for two parts of one sample. */
static int compare_ahead(const struct entry *a, const struct entry *b)
{
	if (!a->kind || !b->kind)
		return a->kind ? -1 : 1;
	if (a->kind != ENTRY_SAMPLE || b->kind != ENTRY_SAMPLE)
		return a->kind == ENTRY_SAMPLE ? 1 : -1;
	if (strcmp(a->sample->host.boot_id, b->sample->host.boot_id) != 0)
		return a->wall_ns <= b->wall_ns ? -1 : 1;

	const struct moment *left = &a->sample->at, *right = &b->sample->at;
	int by_steady = COMPARE(left->steady_ns, right->steady_ns);

	/* Trees that were captured may have no boot id, and then steady time starts anew unseen. */
	return a->sample->host.boot_id[0] && by_steady ? by_steady
						       : COMPARE(a->wall_ns, b->wall_ns);
}

static void copy_tasks(struct section *to, const struct section *from, const struct idset *pids)
{
	section_truncate(to, 0);
	IDSET_EACH(pid, pids) {
		size_t first = section_find(from, pid), count = 0;

		while (first != NO_ROW && section_get(from, first + count, TASK_PID) == pid)
			count++;
		section_copy_rows(to, from, first, count);
	}
	to->collected = true;
}

static void drop_last_rows(struct section *tasks)
{
	SECTION_KEEP(tasks, row, !task_is_last_row(tasks, row));
}

/* Returns the NEED bits of the sections that it has replaced. */
static uint64_t copy_sample(const struct history_stream *stream, struct snapshot *into,
			    const struct snapshot *from)
{
	uint64_t sections = snapshot_collected(from);

	into->host = from->host;
	into->at = from->at;
	SECTION_EACH(id, sections) {
		if (stream->pids && (id == SECTION_PROCESS || id == SECTION_THREAD))
			copy_tasks(&into->sections[id], &from->sections[id], stream->pids);
		else
			section_copy(&into->sections[id], &from->sections[id]);
		if (!stream->keeps_last_rows && (id == SECTION_PROCESS || id == SECTION_THREAD))
			drop_last_rows(&into->sections[id]);
	}
	return sections;
}

static bool is_superseded(const struct history_stream *stream, const struct entry *entry)
{
	int64_t until_ns =
		entry->kind ? stream->files->days.items[stream->next_day - 1].until_ns : 0;

	return until_ns && entry->wall_ns >= until_ns;
}

/* False at the end of the files. */
static bool look_ahead(struct history_stream *stream)
{
	while (!stream->failed) {
		bool any = false;

		for (int part = 0; part < ARCHIVE_PARTS; part++) {
			if (stream->used[part])
				stream->ahead[part] = history_reader_next(&stream->readers[part]);
			stream->used[part] = false;
			if (is_superseded(stream, &stream->ahead[part]))
				stream->ahead[part].kind = ENTRY_END;
			any |= stream->ahead[part].kind != ENTRY_END;
		}
		if (any)
			return true;
		if (stream->next_day == stream->files->days.count)
			break;
		load(stream, stream->next_day);
	}
	return false;
}

struct entry history_stream_next(struct history_stream *stream, struct snapshot *into)
{
	if (!look_ahead(stream))
		return (struct entry){ .kind = ENTRY_END };

	int first = 0;

	for (int part = 1; part < ARCHIVE_PARTS; part++)
		if (compare_ahead(&stream->ahead[first], &stream->ahead[part]) > 0)
			first = part;

	struct entry entry = stream->ahead[first];

	stream->path = stream->readers[first].path;
	for (int part = 0; part < ARCHIVE_PARTS; part++)
		stream->used[part] = part == first || !compare_ahead(&entry, &stream->ahead[part]);
	if (entry.kind == ENTRY_SAMPLE) {
		uint64_t stale = snapshot_collected(into);

		for (int part = 0; part < ARCHIVE_PARTS; part++)
			if (stream->used[part])
				stale &= ~copy_sample(stream, into, stream->ahead[part].sample);
		SECTION_EACH(id, stale)
			section_clear(&into->sections[id]);
		entry.sample = into;
	}
	return entry;
}
