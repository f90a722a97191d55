/* A file is its magic, a header and a list of activities, then records. Each record is a header
 * and, if it is a sample, every activity's items. */
#include "sysstat/safile.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "sysstat/activities.h"

#define MAGIC 0xd596
#define FORMAT 0x2175
#define MAGIC_BYTES 76
#define NAME_BYTES 65
#define COMMENT_BYTES 64
#define MAX_ACTIVITIES 256
#define MAX_READ_BYTES (256 << 20)

enum record_type {
	RECORD_SAMPLE = 1,
	RECORD_RESTART,
	RECORD_LAST_SAMPLE,
	RECORD_COMMENT,
	RECORD_LAST_EXTRA = 15,
};

/* The ints of the file's header. */
enum {
	HEADER_ACTIVITIES = 1,
	HEADER_ACTIVITY_SHAPE = 3,
	HEADER_RECORD_SHAPE = 6,
	HEADER_ACTIVITY_BYTES = 9,
	HEADER_RECORD_BYTES,
	HEADER_HAS_EXTRAS,
};

struct safile {
	FILE *stream;
	int64_t size, offset;
	bool swapped, failed;
	uint64_t sections;
	int64_t start_ns;
	struct shape record_shape;
	LIST(struct activity) activities;
	struct snapshot snapshot;
	struct buf bytes;
	char comment[COMMENT_BYTES + 1];
	const char *damage; /* what is wrong with the record that failed; NULL if it is cut short */
};

bool safile_recognises(const char *start, size_t length)
{
	uint16_t magic = cursor_u16(&(struct cursor){ .at = (const void *)start,
						      .end = (const void *)(start + length) });

	return magic == MAGIC || bswap_16(magic) == MAGIC;
}

/* The next bytes of the file, until the next call. */
static struct cursor take(struct safile *file, uint64_t length)
{
	file->failed |= length > MAX_READ_BYTES || length > (uint64_t)(file->size - file->offset) ||
			fread(buf_reserve(&file->bytes, length), 1, length, file->stream) != length;
	file->offset += file->failed ? 0 : (int64_t)length;

	struct cursor bytes = cursor_over(file->bytes.data, file->failed ? 0 : length);

	bytes.swapped = file->swapped;
	return bytes;
}

static uint32_t take_u32(struct safile *file)
{
	struct cursor bytes = take(file, 4);

	return cursor_u32(&bytes);
}

static void skip_extras(struct safile *file, bool any)
{
	while (any && !file->failed) {
		struct cursor about = take(file, 24);
		uint64_t count = cursor_u32(&about), bytes = cursor_u32(&about);

		any = cursor_u32(&about);
		take(file, count * bytes);
	}
}

static uint32_t int_at(const struct shape *shape, struct cursor item, uint32_t index)
{
	int64_t value = shape_member(shape, item, INT, index);

	return value == GAP ? 0 : (uint32_t)value;
}

/* The shape that a structure describes in three of its ints, with the size in another. */
static struct shape shape_in(const struct shape *shape, struct cursor item, uint32_t counts,
			     uint32_t bytes)
{
	return (struct shape){ .counts = { int_at(shape, item, counts),
					   int_at(shape, item, counts + 1),
					   int_at(shape, item, counts + 2) },
			       .bytes = int_at(shape, item, bytes),
			       .short_longs = shape->short_longs };
}

static void take_activity(struct safile *file, const struct shape *shape)
{
	struct cursor item = take(file, shape->bytes);
	struct activity activity = { .id = int_at(shape, item, 0),
				     .magic = int_at(shape, item, 1),
				     .items = int_at(shape, item, 2),
				     .subitems = int_at(shape, item, 3),
				     .counted = int_at(shape, item, 4),
				     .shape = shape_in(shape, item, 6, 5) };

	file->failed |= !activity.shape.bytes || activity.shape.bytes > 4096 ||
			!activity.subitems || activity.subitems > 65536;
	*LIST_ADD(&file->activities) = activity;
}

/* The page size is not stored, so it is taken to be this machine's. */
static void take_header(struct safile *file, struct shape shape)
{
	struct host *host = &file->snapshot.host;
	struct cursor header = take(file, shape.bytes), text = shape_text(&shape, header);
	int64_t start_s = shape_member(&shape, header, LONG_LONG, 0);

	cursor_take(&text, 2);
	shape.short_longs = cursor_u8(&text) == 4;
	cursor_take(&text, NAME_BYTES);
	cursor_copy_string(cursor_take(&text, NAME_BYTES), host->name, sizeof(host->name));
	cursor_copy_string(cursor_take(&text, NAME_BYTES), host->release, sizeof(host->release));
	cursor_copy_string(cursor_take(&text, NAME_BYTES), host->machine, sizeof(host->machine));
	host->ticks_per_s = shape_member(&shape, header, LONG, 0);
	host->page_bytes = sysconf(_SC_PAGESIZE);
	file->record_shape = shape_in(&shape, header, HEADER_RECORD_SHAPE, HEADER_RECORD_BYTES);

	struct shape activity_shape =
		shape_in(&shape, header, HEADER_ACTIVITY_SHAPE, HEADER_ACTIVITY_BYTES);
	uint32_t count = int_at(&shape, header, HEADER_ACTIVITIES);
	bool has_extras = int_at(&shape, header, HEADER_HAS_EXTRAS);

	file->failed |= text.failed || start_s < 0 || start_s > CLOCK_MAX_NS / NS_PER_S ||
			host->ticks_per_s <= 0 || host->ticks_per_s > NS_PER_S ||
			count > MAX_ACTIVITIES;
	file->start_ns = file->failed ? 0 : start_s * NS_PER_S;
	while (!file->failed && count--)
		take_activity(file, &activity_shape);
	skip_extras(file, has_extras);
}

static bool take_start(struct safile *file, const char *path, struct error *error)
{
	struct cursor magic = take(file, MAGIC_BYTES);
	struct shape shape = { 0 };

	magic.swapped = file->swapped = cursor_u16(&magic) != MAGIC;

	unsigned format = cursor_u16(&magic), major = cursor_u8(&magic), minor = cursor_u8(&magic);

	if (!file->failed && format != FORMAT) {
		fail(error,
		     "cannot read %s: sysstat %u.%u wrote it, in %s format than that of sysstat 12",
		     path, major, minor, format < FORMAT ? "an older" : "a newer");
		return format > FORMAT ? false
				       : fail_remedy(error, "convert it: sadf -c %s >NEW", path);
	}
	cursor_take(&magic, 2);
	shape.bytes = cursor_u32(&magic);
	cursor_take(&magic, 4);
	for (int type = 0; type < MEMBER_TYPES; type++)
		shape.counts[type] = cursor_u32(&magic);
	take_header(file, shape);
	return !file->failed ||
	       fail(error, "cannot read %s: its header is damaged or cut short", path);
}

struct safile *safile_open(int fd, const char *path, uint64_t sections, struct error *error)
{
	struct safile *file = mem_alloc(1, sizeof(*file));
	struct stat about;

	*file = (struct safile){ .stream = fdopen(fd, "r"),
				 .size = fstat(fd, &about) == 0 ? about.st_size : 0,
				 .sections = sections };
	file->failed = !file->stream;
	snapshot_init(&file->snapshot);
	if (take_start(file, path, error))
		return file;
	safile_close(file);
	return NULL;
}

void safile_close(struct safile *file)
{
	if (!file)
		return;
	if (file->stream)
		fclose(file->stream);
	free(file->activities.items);
	snapshot_free(&file->snapshot);
	buf_free(&file->bytes);
	free(file);
}

int64_t safile_start_ns(const struct safile *file)
{
	return file->start_ns;
}

static void take_sample(struct safile *file, struct moment at)
{
	snapshot_clear(&file->snapshot);
	file->snapshot.at = at;
	LIST_EACH(activity, &file->activities) {
		uint64_t count = activity->counted ? take_u32(file) : activity->items;
		struct cursor items =
			take(file, count * activity->subitems * activity->shape.bytes);

		activity_take(activity, items, file->sections, &file->snapshot);
	}
	for (int id = 0; id < SECTION_COUNT; id++)
		section_sort(&file->snapshot.sections[id]);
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
	const struct shape *shape = &file->record_shape;
	struct cursor header = take(file, shape->bytes), text = shape_text(shape, header);
	int64_t uptime_cs = shape_member(shape, header, LONG_LONG, 0);
	int64_t wall_s = shape_member(shape, header, LONG_LONG, 1);
	bool has_extras = int_at(shape, header, 0);
	unsigned type = cursor_u8(&text), hour = cursor_u8(&text), minute = cursor_u8(&text);
	struct entry entry = { .kind = ENTRY_END };

	if (!file->failed)
		file->damage = find_damage(type, hour < 24 && minute < 60, uptime_cs, wall_s);
	file->failed |= file->damage != NULL;
	if (file->failed)
		return entry;
	if (type == RECORD_RESTART) {
		take_u32(file);
		entry = (struct entry){ .kind = ENTRY_RESTART, .wall_ns = wall_s * NS_PER_S };
	} else if (type == RECORD_COMMENT) {
		cursor_copy_string(take(file, COMMENT_BYTES), file->comment, sizeof(file->comment));
		entry = (struct entry){ .kind = ENTRY_NOTE,
					.wall_ns = wall_s * NS_PER_S,
					.text = file->comment };
	}
	skip_extras(file, has_extras);
	if (type == RECORD_SAMPLE || type == RECORD_LAST_SAMPLE) {
		int64_t uptime_ns = uptime_cs * 10 * NS_PER_MS;

		take_sample(file, (struct moment){ .wall_ns = wall_s * NS_PER_S,
						   .steady_ns = uptime_ns,
						   .uptime_ns = uptime_ns });
		entry = (struct entry){ .kind = ENTRY_SAMPLE,
					.wall_ns = wall_s * NS_PER_S,
					.sample = &file->snapshot };
	}
	return entry;
}

struct entry safile_next(struct safile *file)
{
	struct entry entry = { .kind = ENTRY_END };

	while (!entry.kind && !file->failed && file->offset < file->size) {
		int64_t left = file->size - file->offset;

		entry = take_record(file);
		if (file->failed)
			entry = (struct entry){
				.kind = ENTRY_LOSS,
				.lost_bytes = left,
				.text = file->damage
						? file->damage
						: "a record is damaged or cut short" NO_WAY_PAST
			};
	}
	return entry;
}

static void move_to(struct safile *file, int64_t offset)
{
	file->failed = fseeko(file->stream, offset, SEEK_SET) != 0;
	file->offset = offset;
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
	int64_t offset = file->offset, boot_ns = boot_time_ns(file);

	move_to(file, file->size - sample_bytes);
	if (take_record(file).kind == ENTRY_SAMPLE && !file->failed && file->offset == file->size &&
	    imaxabs(boot_time_ns(file) - boot_ns) < 2 * NS_PER_S)
		return true;
	move_to(file, offset);
	return false;
}

struct time_span safile_span(struct safile *file)
{
	struct time_span span = NO_TIME_SPAN;
	int64_t offset = file->offset;

	for (struct entry entry; (entry = safile_next(file)).kind; offset = file->offset) {
		bool first = span.first_ns == GAP;

		if (entry.kind != ENTRY_SAMPLE)
			continue;
		time_span_include(&span, entry.wall_ns);
		if (first && jump_to_last_sample(file, file->offset - offset))
			time_span_include(&span, file->snapshot.at.wall_ns);
	}
	return span;
}
