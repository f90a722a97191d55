/* A file is its magic, a header and a list of activities, then records. Each record is a header
 * and, if it is a sample, every activity's items. */
#include "sysstat/safile.h"

#include <errno.h>
#include <inttypes.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/unpack.h"
#include "sysstat/header.h"

#define COMMENT_BYTES 64

enum record_type {
	RECORD_SAMPLE = 1,
	RECORD_RESTART,
	RECORD_LAST_SAMPLE,
	RECORD_COMMENT,
	RECORD_LAST_EXTRA = 15,
};

struct safile {
	struct source source;
	int64_t size; /* GAP if it is compressed */
	struct header header;
	struct snapshot snapshot;
	struct disk_names disk_names;
	struct taking taking;
	char comment[COMMENT_BYTES + 1];
	const char *damage; /* what is wrong with the record that failed; NULL if it is cut short */
};

static bool open_stream(struct safile *file, int fd, const char *path, struct error *error)
{
	uint16_t magic = 0;
	struct stat about;
	bool plain = pread(fd, &magic, sizeof(magic), 0) > 0 &&
		     (magic == SYSSTAT_MAGIC || bswap_16(magic) == SYSSTAT_MAGIC);

	file->size = plain && fstat(fd, &about) == 0 ? about.st_size : GAP;
	file->source.stream = plain ? fdopen(fd, "r") : unpack_open(fd, path, error);
	return file->source.stream || (plain && fail_errno(error, errno, "cannot read %s", path));
}

struct safile *safile_open(int fd, const char *path, uint64_t sections, struct error *error)
{
	struct safile *file = mem_alloc(1, sizeof(*file));

	snapshot_init(&file->snapshot);
	if (!open_stream(file, fd, path, error) ||
	    !header_take(&file->header, &file->source, path, error)) {
		safile_close(file);
		return NULL;
	}
	file->snapshot.host = file->header.host;
	file->disk_names = (struct disk_names){ .path = path, .host = file->header.host.name };
	file->taking = (struct taking){ .snapshot = &file->snapshot,
					.sections = sections,
					.disk_names = &file->disk_names };
	LIST_EACH(activity, &file->header.activities)
		activity->wanted = activity_serves(activity, sections);
	return file;
}

void safile_close(struct safile *file)
{
	if (!file)
		return;
	if (file->source.stream)
		fclose(file->source.stream);
	free(file->header.activities.items);
	snapshot_free(&file->snapshot);
	disk_names_free(&file->disk_names);
	buf_free(&file->source.bytes);
	free(file);
}

int64_t safile_start_ns(const struct safile *file)
{
	return file->header.start_ns;
}

static const char *const left_out_names[ACTIVITY_IDS] = {
	[0] = "figures of a kind that is not known",
	[A_SERIAL] = "serial lines",
	[A_FANS] = "fans",
	[A_TEMPERATURES] = "temperatures",
	[A_VOLTAGES] = "voltages",
	[A_WEIGHTED_MHZ] = "weighted CPU frequencies",
	[A_USB] = "USB devices",
	[A_FIBRE_CHANNEL] = "Fibre Channel",
	[A_BATTERIES] = "batteries",
};

uint64_t safile_left_out(const struct safile *file)
{
	uint64_t set = 0;

	LIST_EACH(activity, &file->header.activities) {
		bool has_name = activity->id < ACTIVITY_IDS && left_out_names[activity->id];

		if (!activity_is_known(activity))
			set |= UINT64_C(1) << (has_name ? activity->id : 0);
	}
	return set;
}

void safile_describe(uint64_t left_out, struct buf *out)
{
	for (const char *comma = ""; left_out; left_out &= left_out - 1, comma = ", ")
		buf_printf(out, "%s%s", comma, left_out_names[__builtin_ctzll(left_out)]);
}

/* A record has the local time of day beside the true time. Zones are taken to lie from 10 hours
 * behind to under 14 ahead. */
static int64_t utc_offset_s(int64_t wall_s, int64_t time_of_day_s)
{
	int64_t behind_s = 10 * INT64_C(3600);

	return (time_of_day_s - wall_s % S_PER_DAY + S_PER_DAY + behind_s) % S_PER_DAY - behind_s;
}

static void take_sample(struct safile *file, struct moment at, int64_t offset_s)
{
	struct section *system = &file->snapshot.sections[SECTION_SYSTEM];

	snapshot_clear(&file->snapshot);
	file->snapshot.at = at;
	section_set(system, only_row(system), SYSTEM_UTC_OFFSET_S, offset_s);
	LIST_EACH(activity, &file->header.activities) {
		uint64_t count = activity->counted ? source_u32(&file->source) : activity->items;
		struct cursor items = source_take(&file->source, count * activity->subitems *
									 activity->shape.bytes);

		if (activity->wanted)
			activity_take(activity, items, &file->taking);
	}
	for (int id = 0; id < SECTION_COUNT; id++)
		if (file->snapshot.sections[id].rows > 1)
			section_sort(&file->snapshot.sections[id]);
}

/* Returns the number of CPUs that the machine came back with. */
static int64_t take_restart(struct safile *file)
{
	struct header *header = &file->header;
	int64_t cpu_items = 0;

	for (uint32_t i = 0; i < header->restated; i++) {
		struct cursor item = source_take(&file->source, header->activity_shape.bytes);
		uint32_t id = cursor_u32(&item);

		cursor_u32(&item);

		uint32_t items = cursor_u32(&item);

		LIST_EACH(activity, &header->activities)
			if (activity->id == id && items)
				activity->items = items;
	}
	LIST_EACH(activity, &header->activities)
		if (activity->id == A_CPU)
			cpu_items = activity->items;
	if (header->format == FORMAT_12)
		cpu_items = source_u32(&file->source);
	return MAX(cpu_items - 1, 1);
}

#define NO_WAY_PAST ", and sysstat's files cannot be read past damage"

static const char *find_damage(unsigned type, bool has_time_of_day, int64_t uptime_cs,
			       int64_t wall_s)
{
	if (!type || type > RECORD_LAST_EXTRA || !has_time_of_day)
		return "a record is damaged" NO_WAY_PAST;
	if (uptime_cs < 0 || uptime_cs > CLOCK_MAX_NS / (10 * NS_PER_MS))
		return "a record has an impossible uptime, of more than 130 years" NO_WAY_PAST;
	if (wall_s < 1000000000 || wall_s > CLOCK_MAX_NS / NS_PER_S)
		return "a record has an impossible date, before 2001 or after 2099" NO_WAY_PAST;
	return NULL;
}

/* One that holds only extras gives ENTRY_END. */
static struct entry take_record(struct safile *file)
{
	struct source *source = &file->source;
	const struct shape *shape = &file->header.record_shape;
	struct cursor head = source_take(source, shape->bytes), text = shape_text(shape, head);
	int64_t uptime_cs = shape_member(shape, head, LONG_LONG, 0);
	int64_t wall_s = shape_member(shape, head, LONG_LONG, 1);
	bool has_extras = shape_int(shape, head, 0);
	unsigned type = cursor_u8(&text), hour = cursor_u8(&text), minute = cursor_u8(&text);
	unsigned second = cursor_u8(&text);

	if (!source->failed)
		file->damage = find_damage(type, hour < 24 && minute < 60, uptime_cs, wall_s);
	source->failed |= file->damage != NULL;
	if (source->failed)
		return (struct entry){ .kind = ENTRY_END };

	struct entry entry = { .kind = ENTRY_END, .wall_ns = wall_s * NS_PER_S };

	if (type == RECORD_RESTART) {
		entry.kind = ENTRY_RESTART;
		entry.cpus = take_restart(file);
	} else if (type == RECORD_COMMENT) {
		cursor_copy_string(source_take(source, COMMENT_BYTES), file->comment,
				   sizeof(file->comment));
		entry.kind = ENTRY_NOTE;
		entry.text = file->comment;
	}
	source_skip_extras(source, has_extras);
	if (type == RECORD_SAMPLE || type == RECORD_LAST_SAMPLE) {
		int64_t uptime_ns = uptime_cs * 10 * NS_PER_MS;

		take_sample(file,
			    (struct moment){ .wall_ns = entry.wall_ns,
					     .steady_ns = uptime_ns,
					     .uptime_ns = uptime_ns },
			    utc_offset_s(wall_s, (hour * 60 + minute) * 60 + second));
		entry.kind = ENTRY_SAMPLE;
		entry.sample = &file->snapshot;
	}
	return entry;
}

static bool has_ended(const struct source *source)
{
	int next = source->failed ? EOF : getc_unlocked(source->stream);

	return source->failed || (ungetc(next, source->stream) == EOF && !ferror(source->stream));
}

/* Of a compressed file, only as many bytes are known to be lost as were read of the record. */
struct entry safile_next(struct safile *file)
{
	struct entry entry = { .kind = ENTRY_END };

	while (!entry.kind && !has_ended(&file->source)) {
		int64_t start = file->source.offset;

		entry = take_record(file);
		if (file->source.failed)
			entry = (struct entry){
				.kind = ENTRY_LOSS,
				.lost_bytes = MAX(MAX(file->size, file->source.offset) - start, 1),
				.text = file->damage
						? file->damage
						: "a record is damaged or cut short" NO_WAY_PAST
			};
	}
	return entry;
}

static void move_to(struct safile *file, int64_t offset)
{
	file->source.failed = fseeko(file->source.stream, offset, SEEK_SET) != 0;
	file->source.offset = offset;
	file->damage = NULL;
}

static int64_t boot_time_ns(const struct safile *file)
{
	return file->snapshot.at.wall_ns - file->snapshot.at.uptime_ns;
}

/* Records can be found only from the start, but the last is as long as the one just read unless a
 * device came or went. If both give the same time of boot, the clock was not stepped between. */
static bool jump_to_last_sample(struct safile *file, int64_t sample_bytes)
{
	int64_t offset = file->source.offset, boot_ns = boot_time_ns(file);

	move_to(file, file->size - sample_bytes);
	if (take_record(file).kind == ENTRY_SAMPLE && !file->source.failed &&
	    file->source.offset == file->size &&
	    imaxabs(boot_time_ns(file) - boot_ns) < 2 * NS_PER_S)
		return true;
	move_to(file, offset);
	return false;
}

struct time_span safile_span(struct safile *file)
{
	struct time_span span = NO_TIME_SPAN;
	int64_t offset = file->source.offset;

	for (struct entry entry; (entry = safile_next(file)).kind; offset = file->source.offset) {
		bool first = span.first_ns == GAP;

		if (entry.kind != ENTRY_SAMPLE)
			continue;
		time_span_include(&span, entry.wall_ns);
		if (first && file->size != GAP &&
		    jump_to_last_sample(file, file->source.offset - offset))
			time_span_include(&span, file->snapshot.at.wall_ns);
	}
	return span;
}
