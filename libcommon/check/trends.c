#include "check/trends.h"

#include "base/clock.h"
#include "figure/cgroup.h"
#include "figure/memory.h"

/* What lived for a smaller share of the run is a job that came and went. */
#define LEAST_LIFE 0.25
#define FEW_TRENDS 2048

/* The last two are as in struct growth, when it last rose. */
struct trend {
	struct course course;
	double room, limit;
};

/* At the end of an interval. */
struct level {
	double value, growth;
};

enum section_id trend_section(enum trend_kind kind)
{
	static const enum section_id sections[TREND_COUNT] = {
		[TREND_PROCESS_MEMORY] = SECTION_PROCESS, [TREND_DESCRIPTORS] = SECTION_PROCESS,
		[TREND_CGROUP_MEMORY] = SECTION_CGROUP,	  [TREND_SLABS] = SECTION_MEMORY,
		[TREND_FILESYSTEM] = SECTION_FILESYSTEM,
	};

	return sections[kind];
}

static struct level level_in(const struct item *item, int field)
{
	return (struct level){ .value = item_value(item, field),
			       .growth = item_growth(item, field) };
}

/* The resident size also rises as a process touches more of a mapped file or of shared memory. So
 * it only stands in: for the level if that is not known, and for its growth as it becomes known. */
static struct level memory_of(const struct item *process)
{
	struct level resident = level_in(process, TASK_RSS_KIB),
		     own = level_in(process, TASK_ANONYMOUS_KIB);

	if (isnan(own.value))
		return resident;
	if (own.growth == 0 && delta_moved(process->section, process->row, TASK_ANONYMOUS_KIB))
		own.growth = fmin(resident.growth, own.value);
	return own;
}

static struct level level_of(enum trend_kind kind, const struct item *item)
{
	switch (kind) {
	case TREND_PROCESS_MEMORY:
		return memory_of(item);
	case TREND_DESCRIPTORS:
		return level_in(item, TASK_DESCRIPTORS);
	case TREND_CGROUP_MEMORY:
		return (struct level){ .value = cgroup_held_kib(item),
				       .growth =
					       item_growth(item, CGROUP_MEMORY_KIB) -
					       known_or_zero(item_growth(item, CGROUP_CACHE_KIB)) };
	case TREND_SLABS:
		return level_in(item, MEMORY_UNRECLAIMABLE);
	default:
		return level_in(item, FILESYSTEM_USED_KIB);
	}
}

/* The tightest of the machine's memory and the limits on a cgroup, which may be NULL, and above it.
 */
static void find_memory_room(struct trend *trend, const struct delta *delta, const char *cgroup)
{
	char *path = mem_string(cgroup ? cgroup : "");

	trend->room =
		sum_known(memory_kib(delta, MEMORY_AVAILABLE), memory_kib(delta, MEMORY_SWAP_FREE));
	trend->limit = NAN;
	for (char *end = path + strlen(path); end; end = strrchr(path, '/')) {
		*end = '\0';

		struct item above = item_at(delta, SECTION_CGROUP,
					    section_find_string(&delta->sections[SECTION_CGROUP],
								path[0] ? path : "/"));
		double limit_kib = item_value(&above, CGROUP_MEMORY_LIMIT_KIB);
		double room_kib = limit_kib - cgroup_held_kib(&above);

		if (!isnan(room_kib) && !(room_kib >= trend->room)) {
			trend->room = fmax(room_kib, 0);
			trend->limit = limit_kib;
		}
	}
	free(path);
}

static void find_room(struct trend *trend, enum trend_kind kind, const struct item *item)
{
	if (kind == TREND_DESCRIPTORS) {
		trend->limit = item_value(item, TASK_DESCRIPTOR_LIMIT);
		trend->room = trend->limit - trend->course.last;
	} else if (kind == TREND_FILESYSTEM) {
		trend->room = item_value(item, FILESYSTEM_AVAILABLE_KIB);
		trend->limit = trend->room + trend->course.last;
	} else {
		find_memory_room(trend, item->delta,
				 kind == TREND_SLABS
					 ? NULL
					 : item_string(item, kind == TREND_CGROUP_MEMORY
								     ? (int)CGROUP_NAME
								     : (int)TASK_CGROUP));
	}
}

static void make_key(struct buf *key, enum trend_kind kind, const struct item *item)
{
	const struct section_type *type = item->section->type;

	key->length = 0;
	buf_putc(key, (char)kind);
	for (int field = 0; field < type->key_count; field++) {
		int64_t number = item_integer(item, field);

		if (!type->fields[field].text)
			buf_add(key, &number, sizeof(number));
		else if (item_string(item, field))
			buf_puts(key, item_string(item, field));
	}
}

/* When the run first had a subject that has stood still until now. */
static double first_seen_s(const struct item *item, double interval_start_s)
{
	const struct delta *delta = item->delta;

	if (item->section != &delta->sections[SECTION_PROCESS])
		return 0;

	double age_s = clock_seconds(delta->end.uptime_ns - delta->covered_ns) -
		       item_value(item, TASK_START) / (double)delta->host.ticks_per_s;

	return fmax(interval_start_s - fmax(age_s, 0), 0);
}

static void follow(struct trends *trends, enum trend_kind kind, const struct item *item,
		   double start_s)
{
	struct level level = level_of(kind, item);

	if (level.growth == 0 || isnan(level.growth))
		return;
	make_key(&trends->key, kind, item);

	size_t number = intern_add(&trends->keys, trends->key.data, trends->key.length);

	if (number == trends->list.count)
		course_begin(&LIST_ADD(&trends->list)->course, first_seen_s(item, start_s),
			     level.value - level.growth);

	struct trend *trend = &trends->list.items[number];

	course_add(&trend->course, start_s, level.value - level.growth);
	course_add(&trend->course, trends->seconds, level.value);
	if (level.growth > 0)
		find_room(trend, kind, item);
}

/* Drops what has not moved for as long as it ever did, unless that was for long. */
static void weed(struct trends *trends)
{
	struct intern keys = { 0 };

	trends->kept = 0;
	for (size_t i = 0; i < trends->list.count; i++) {
		const struct course *course = &trends->list.items[i].course;
		double life_s = course->last_s - course->first_s;

		if (life_s < trends->seconds * LEAST_LIFE &&
		    trends->seconds - course->last_s > life_s)
			continue;
		intern_add(&keys, intern_key(&trends->keys, i), trends->keys.keys.items[i].length);
		trends->list.items[trends->kept++] = trends->list.items[i];
	}
	trends->list.count = trends->kept;
	intern_free(&trends->keys);
	trends->keys = keys;
}

void trends_follow(struct trends *trends, const struct delta *interval)
{
	double start_s = trends->seconds;

	trends->seconds += clock_seconds(interval->covered_ns);
	for (enum trend_kind kind = 0; kind < TREND_COUNT; kind++)
		ITEM_EACH(item, interval, trend_section(kind))
			if (delta_any_moved(item.section, item.row))
				follow(trends, kind, &item, start_s);
	if (trends->list.count > 2 * trends->kept + FEW_TRENDS)
		weed(trends);
}

void trends_free(struct trends *trends)
{
	intern_free(&trends->keys);
	free(trends->list.items);
	buf_free(&trends->key);
}

bool trends_find(struct trends *trends, enum trend_kind kind, const struct item *subject,
		 struct growth *growth)
{
	make_key(&trends->key, kind, subject);

	size_t number = intern_find(&trends->keys, trends->key.data, trends->key.length);
	double life_s =
		clock_seconds(delta_present_ns(subject->delta, subject->section, subject->row));

	if (number == INTERN_NONE || life_s < trends->seconds * LEAST_LIFE)
		return false;

	struct trend trend = trends->list.items[number];
	bool has_ended = delta_has_ended(subject->section, subject->row);
	struct rise rise;

	course_add(&trend.course, has_ended ? trend.course.first_s + life_s : trends->seconds,
		   trend.course.last);
	if (!course_rises_steadily(&trend.course, &rise))
		return false;
	*growth = (struct growth){ .from = rise.from,
				   .to = rise.to,
				   .seconds = rise.seconds,
				   .room = trend.room,
				   .limit = trend.limit,
				   .has_ended = has_ended };
	return true;
}
