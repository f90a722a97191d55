#include "sysstat/header.h"

#include <unistd.h>

#include "base/clock.h"

#define MAGIC_BYTES 76
#define SHORT_MAGIC_BYTES 8 /* in FORMAT_9 */
#define HEADER_9_BYTES 280
#define NAME_BYTES 65
#define MAX_ACTIVITIES 256

/* The ints of the header. The three counts of members make a shape, with its size. */
enum {
	HEADER_ACTIVITIES = 1,
	HEADER_ACTIVITY_COUNTS = 3,
	HEADER_RECORD_COUNTS = 6,
	HEADER_ACTIVITY_BYTES = 9,
	HEADER_RECORD_BYTES,
	HEADER_HAS_EXTRAS,
	HEADER_RESTATED, /* no version has it here; FORMAT_10's is given this number */
};

/* The ints that describe an activity. */
enum {
	ACTIVITY_ID,
	ACTIVITY_MAGIC,
	ACTIVITY_ITEMS,
	ACTIVITY_SUBITEMS,
	ACTIVITY_COUNTED,
	ACTIVITY_BYTES,
	ACTIVITY_COUNTS,
};

/* The shape that a structure describes in three of its ints, with the size in another. */
static struct shape shape_in(const struct shape *shape, struct cursor item, uint32_t first_count,
			     uint32_t size, bool short_longs)
{
	uint32_t counts[MEMBER_TYPES];

	for (uint32_t type = 0; type < MEMBER_TYPES; type++)
		counts[type] = shape_int(shape, item, first_count + type);
	return shape_of_counts(counts, shape_int(shape, item, size), short_longs);
}

static void place(struct shape *shape, enum member_type type, uint32_t index,
		  enum member_type stored_as, uint32_t offset, bool short_longs)
{
	shape_add(shape,
		  (struct member_run){ .type = type,
				       .first = index,
				       .count = 1,
				       .stored_as = stored_as,
				       .offset = offset },
		  short_longs);
}

/* Its text starts with the day and the month. The old ones have the year between those and the
 * rest, so there it starts a byte late. */
static struct shape header_shape(enum sysstat_format format, struct cursor magic, bool short_longs)
{
	struct shape shape = { .bytes = format == FORMAT_9 ? HEADER_9_BYTES : cursor_u32(&magic) };

	if (format == FORMAT_12) {
		uint32_t counts[MEMBER_TYPES];

		cursor_take(&magic, 4);
		for (int type = 0; type < MEMBER_TYPES; type++)
			counts[type] = cursor_u32(&magic);
		return shape_of_counts(counts, shape.bytes, short_longs);
	}
	place(&shape, LONG_LONG, 0, LONG, 0, short_longs);
	place(&shape, INT, HEADER_ACTIVITIES, INT, format == FORMAT_9 ? 8 : 12, short_longs);
	if (format == FORMAT_10)
		place(&shape, INT, HEADER_RESTATED, INT, 16, short_longs);
	shape.text_offset = format == FORMAT_9 ? 13 : 21;
	return shape;
}

/* A record has two uptimes in ticks: the sum over all CPUs, and then the true one. */
static void set_old_shapes(struct header *header, bool short_longs)
{
	header->record_shape = (struct shape){ .bytes = 48, .text_offset = 40 };
	place(&header->record_shape, LONG_LONG, 0, LONG_LONG, 16, short_longs);
	place(&header->record_shape, LONG_LONG, 1, LONG, 32, short_longs);
	header->activity_shape = shape_of_counts((uint32_t[]){ 0, 0, 4 }, 20, short_longs);
	place(&header->activity_shape, INT, ACTIVITY_BYTES, INT, 16, short_longs);
	header->host.ticks_per_s = 100;
}

static void take_activity(struct header *header, struct source *source, bool short_longs)
{
	const struct shape *shape = &header->activity_shape;
	struct cursor item = source_take(source, shape->bytes);
	struct activity activity = {
		.id = shape_int(shape, item, ACTIVITY_ID),
		.magic = shape_int(shape, item, ACTIVITY_MAGIC),
		.items = shape_int(shape, item, ACTIVITY_ITEMS),
		.subitems = shape_int(shape, item, ACTIVITY_SUBITEMS),
		.counted = shape_int(shape, item, ACTIVITY_COUNTED),
		.shape = shape_in(shape, item, ACTIVITY_COUNTS, ACTIVITY_BYTES, short_longs),
	};

	if (header->format != FORMAT_12)
		activity_upgrade(&activity, short_longs);
	source->failed |= !activity.shape.bytes || activity.shape.bytes > 4096 ||
			  !activity.subitems || activity.subitems > 65536;
	*LIST_ADD(&header->activities) = activity;
}

/* The page size is not stored, so it is taken to be this machine's. */
static void take_description(struct header *header, struct source *source, struct cursor magic)
{
	struct shape shape = header_shape(header->format, magic, false);
	struct cursor item = source_take(source, shape.bytes), text = shape_text(&shape, item);
	struct host *host = &header->host;

	cursor_take(&text, 2);

	bool short_longs = cursor_u8(&text) == 4;

	cursor_take(&text, NAME_BYTES);
	cursor_copy_string(cursor_take(&text, NAME_BYTES), host->name, sizeof(host->name));
	cursor_copy_string(cursor_take(&text, NAME_BYTES), host->release, sizeof(host->release));
	cursor_copy_string(cursor_take(&text, NAME_BYTES), host->machine, sizeof(host->machine));
	host->page_bytes = sysconf(_SC_PAGESIZE);
	shape = header_shape(header->format, magic, short_longs);
	if (header->format == FORMAT_12) {
		host->ticks_per_s = shape_member(&shape, item, LONG, 0);
		header->record_shape = shape_in(&shape, item, HEADER_RECORD_COUNTS,
						HEADER_RECORD_BYTES, short_longs);
		header->activity_shape = shape_in(&shape, item, HEADER_ACTIVITY_COUNTS,
						  HEADER_ACTIVITY_BYTES, short_longs);
	} else {
		set_old_shapes(header, short_longs);
		header->restated = shape_int(&shape, item, HEADER_RESTATED);
	}

	int64_t start_s = shape_member(&shape, item, LONG_LONG, 0);
	uint32_t count = shape_int(&shape, item, HEADER_ACTIVITIES);
	bool has_extras = shape_int(&shape, item, HEADER_HAS_EXTRAS);

	source->failed |= text.failed || start_s < 0 || start_s > CLOCK_MAX_NS / NS_PER_S ||
			  host->ticks_per_s <= 0 || host->ticks_per_s > NS_PER_S ||
			  count > MAX_ACTIVITIES || header->restated > MAX_ACTIVITIES;
	header->start_ns = source->failed ? 0 : start_s * NS_PER_S;
	while (!source->failed && count--)
		take_activity(header, source, short_longs);
	source_skip_extras(source, has_extras);
}

bool header_take(struct header *header, struct source *source, const char *path,
		 struct error *error)
{
	struct cursor start = source_take(source, SHORT_MAGIC_BYTES);
	uint16_t magic = cursor_u16(&start);

	if (magic != SYSSTAT_MAGIC && bswap_16(magic) != SYSSTAT_MAGIC)
		return fail(
			error,
			"cannot read %s: it is an archive of neither sysrec nor sysstat, or one "
			"of sysrec's that has to be unpacked first",
			path);
	start.swapped = source->swapped = magic != SYSSTAT_MAGIC;

	unsigned format = cursor_u16(&start), major = cursor_u8(&start), minor = cursor_u8(&start);
	unsigned patch = cursor_u8(&start);

	if (format != FORMAT_9 && format != FORMAT_10 && format != FORMAT_12)
		return fail(
			error,
			"cannot read %s: sysstat %u.%u.%u wrote it, and only the formats of 9.1.6 "
			"to 12 are known",
			path, major, minor, patch);
	header->format = format;

	unsigned char rest[MAGIC_BYTES - SHORT_MAGIC_BYTES] = { 0 };
	struct cursor taken = source_take(source, format == FORMAT_9 ? 0 : sizeof(rest));

	memcpy(rest, taken.at, cursor_left(&taken));
	take_description(header, source,
			 (struct cursor){ .at = rest,
					  .end = rest + sizeof(rest),
					  .swapped = source->swapped });
	return !source->failed ||
	       fail(error, "cannot read %s: its header is damaged or cut short", path);
}
