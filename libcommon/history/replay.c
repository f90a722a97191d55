#include "history/replay.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/param.h>

#include "base/clock.h"
#include "base/strings.h"
#include "history/stream.h"
#include "proc/short_names.h"

/* An interval is a hole if it is this many times the median of the last few, and no mere jitter. */
#define HOLE_FACTOR 2.5
#define HOLE_MIN_NS (2 * NS_PER_S)
#define BEAT_INTERVALS 5
#define MAX_LOSS_NOTICES 5
#define NO_DATA "no data in "

/* Damage that waits for the next sample, which tells where it ends. */
struct loss {
	const char *path, *why;
	int64_t bytes;
};

struct replay {
	const struct range *range;
	int64_t from_ns; /* the range's, or that of the last seek */
	struct history_stream stream;
	struct snapshot snapshots[2], *before, *now;
	bool has_before, shift; /* `now` is to become `before` */
	bool restarted;
	size_t leaving_day; /* the one in which the range was first seen to have ended */
	bool ended;

	double beat_ns[BEAT_INTERVALS], slowest_beat_ns;
	size_t day;				 /* of `before` */
	int64_t first_steady_ns, last_steady_ns; /* since the last restart, in the range */
	bool told_of_borrowing;
	size_t beats, intervals, losses;
	struct loss loss;
	int64_t latest_ns; /* of the last sample of any kind, or GAP */
	uint64_t lacking;  /* essential sections, in samples of the range */
};

struct replay *replay_open(const struct range *range, uint64_t needs, uint64_t essential,
			   const struct idset *pids)
{
	struct replay *replay = mem_alloc(1, sizeof(*replay));

	needs |= essential;
	replay->range = range;
	replay->from_ns = range->from_ns;
	replay->stream = (struct history_stream){ .files = &range->files,
						  .sections = needs,
						  .essential = essential,
						  .pids = pids,
						  .keeps_last_rows = range->keeps_last_rows };
	replay->latest_ns = GAP;
	snapshot_init(replay->before = &replay->snapshots[0]);
	snapshot_init(replay->now = &replay->snapshots[1]);
	if (range->from || range->from_ns)
		replay_seek(replay, range->from_ns);
	return replay;
}

void replay_seek(struct replay *replay, int64_t wall_ns)
{
	replay->from_ns = MAX(wall_ns, replay->range->from_ns);
	replay->has_before = replay->shift = replay->restarted = replay->ended = false;
	replay->leaving_day = replay->beats = 0;
	replay->slowest_beat_ns = 0;
	replay->loss.bytes = 0;
	replay->latest_ns = GAP;
	history_stream_seek(&replay->stream, replay->from_ns);
}

void replay_want(struct replay *replay, uint64_t needs)
{
	replay->stream.sections = needs | replay->stream.essential;
}

void replay_close(struct replay *replay)
{
	if (!replay)
		return;
	history_stream_close(&replay->stream);
	snapshot_free(replay->before);
	snapshot_free(replay->now);
	free(replay);
}

static bool is_within(const struct replay *replay, int64_t wall_ns)
{
	return wall_ns >= replay->from_ns && wall_ns <= replay->range->to_ns;
}

/* `until_ns` is INT64_MAX at the end of the archive. */
static void report_loss(struct replay *replay, int64_t until_ns)
{
	struct loss loss = replay->loss;

	replay->loss.bytes = 0;
	if (!loss.bytes || until_ns < replay->from_ns ||
	    replay->latest_ns >= replay->range->to_ns || ++replay->losses > MAX_LOSS_NOTICES)
		return;
	history_tell_of_loss(loss.path, loss.bytes, loss.why, replay->latest_ns, until_ns);
}

/* It runs for every sample, and so few are sorted faster by insertion than by qsort. */
static double median_beat(const struct replay *replay)
{
	size_t count = MIN(replay->beats, BEAT_INTERVALS);
	double sorted[BEAT_INTERVALS] = { 0 };

	for (size_t i = 0; i < count; i++) {
		size_t place = i;

		for (; place && sorted[place - 1] > replay->beat_ns[i]; place--)
			sorted[place] = sorted[place - 1];
		sorted[place] = replay->beat_ns[i];
	}
	return (sorted[(count - 1) / 2] + sorted[count / 2]) / 2;
}

/* A close recording may interrupt a slow beat, whose return is then no hole. */
static bool is_hole(struct replay *replay, int64_t length_ns)
{
	double length = (double)length_ns,
	       last = replay->beat_ns[(replay->beats - 1) % BEAT_INTERVALS];
	double beat = replay->beats ? median_beat(replay) : length;

	if (replay->beats >= BEAT_INTERVALS && beat > replay->slowest_beat_ns)
		replay->slowest_beat_ns = beat;
	replay->beat_ns[replay->beats++ % BEAT_INTERVALS] = length;
	return length_ns >= HOLE_MIN_NS && length > HOLE_FACTOR * beat &&
	       length > 1.25 * replay->slowest_beat_ns &&
	       (length > 1.1 * last || length < 0.9 * last);
}

/* An interval belongs to a range that holds half of it, or of which it holds half. A hole says too
 * little about any part of it for the second. */
static bool belongs(const struct replay *replay, int64_t end_ns, int64_t length_ns, bool hole)
{
	int64_t from_ns = replay->from_ns, to_ns = replay->range->to_ns;
	int64_t shared_ns = MIN(end_ns, to_ns) - MAX(end_ns - length_ns, from_ns);

	if ((replay->range->exact_from && replay->before->at.wall_ns < from_ns) ||
	    (replay->range->exact_to && end_ns > to_ns))
		return false;
	return shared_ns > 0 &&
	       shared_ns >= (hole ? length_ns : MIN(length_ns, to_ns - from_ns)) / 2;
}

/* Without boot ids, an uptime shorter than the time between two samples shows a restart too. */
static bool has_restarted(const struct replay *replay)
{
	const struct snapshot *before = replay->before, *now = replay->now;

	return replay->restarted || snapshot_restarted(before, now) ||
	       now->at.steady_ns < before->at.steady_ns ||
	       (!now->host.boot_id[0] &&
		now->at.uptime_ns + NS_PER_S < now->at.wall_ns - before->at.wall_ns);
}

/* Files overlap where sysstat ends one day with the next one's first sample, where two tools
 * recorded at once, and where the clock was stepped to another day and back. */
static bool is_covered(const struct replay *replay)
{
	const struct snapshot *before = replay->before, *now = replay->now;
	int64_t boots_apart_ns =
		(now->at.wall_ns - now->at.uptime_ns) - (before->at.wall_ns - before->at.uptime_ns);
	bool same_boot = now->host.boot_id[0] && before->host.boot_id[0]
				 ? strcmp(now->host.boot_id, before->host.boot_id) == 0
				 : imaxabs(boots_apart_ns) < 2 * NS_PER_S;

	return same_boot && (now->at.steady_ns == before->at.steady_ns ||
			     (now->at.steady_ns < before->at.steady_ns &&
			      replay->day != replay->stream.next_day));
}

/* Whether the sample is not the nearest to a multiple of the range's beat. */
static bool is_off_beat(struct replay *replay, bool restarted)
{
	int64_t beat_s = replay->range->beat_s, now_ns = replay->now->at.steady_ns;
	int64_t step_s = (now_ns - replay->last_steady_ns + NS_PER_S / 2) / NS_PER_S;
	int64_t elapsed_s = (now_ns - replay->first_steady_ns + NS_PER_S / 2) / NS_PER_S;

	replay->last_steady_ns = now_ns;
	if (!replay->has_before || restarted || replay->before->at.wall_ns < replay->from_ns) {
		replay->first_steady_ns = now_ns;
		return false;
	}
	return beat_s > 1 && (elapsed_s + (step_s + 1) / 2 - 1) / beat_s * beat_s <
				     MAX(elapsed_s - step_s / 2, 1);
}

/* Counted from 1, as the stream does. */
static const struct history_day *day_of(const struct replay *replay, size_t number)
{
	return &replay->range->files.days.items[number - 1];
}

static void count_interval(struct replay *replay)
{
	const struct history_day *day = day_of(replay, replay->day);

	replay->intervals++;
	if (!day->until_ns || replay->told_of_borrowing)
		return;

	const char *path = day->paths[ARCHIVE_SYSTEM];
	int length = (int)(basename(path) - path) - 1;

	replay->told_of_borrowing = true;
	if (day->until_ns == INT64_MAX)
		notice("sysrec has recorded nothing, so this is from sysstat's files in %.*s",
		       length, path);
	else
		notice("sysrec's archive begins at %s; before that, this is from sysstat's files in %.*s",
		       clock_moment_words(day->until_ns).text, length, path);
}

/* STEP_END means that there is nothing to tell of this one. */
static struct step pair(struct replay *replay)
{
	struct step step = { .kind = STEP_END, .before = replay->before, .now = replay->now };
	int64_t length_ns = step.now->at.steady_ns - step.before->at.steady_ns;

	/* Two recorders' clocks and counters need not agree. */
	if (replay->has_before && day_of(replay, replay->day)->until_ns !=
					  day_of(replay, replay->stream.next_day)->until_ns)
		replay->has_before = false;

	bool restarted = replay->has_before && has_restarted(replay);

	bool marked = replay->restarted && replay->day == replay->stream.next_day;

	if (replay->has_before && !marked && (is_covered(replay) || (!restarted && !length_ns))) {
		replay->restarted = false;
		return step;
	}
	if (replay->range->beat_s && is_off_beat(replay, restarted))
		return step;
	if (restarted) {
		bool told = replay->restarted && replay->range->tells_boots;

		if (!told && is_within(replay, step.now->at.wall_ns))
			step.kind = STEP_RESTART;
	} else if (replay->has_before) {
		step.hole = is_hole(replay, length_ns);

		/* A sample of waits tells of its own interval alone, so it cannot span a hole. */
		if (!(step.hole && replay->stream.essential & NEED(SECTION_WAIT)) &&
		    belongs(replay, step.now->at.wall_ns, length_ns,
			    step.hole && length_ns > REPLAY_SURE_HOLE_NS))
			step.kind = STEP_INTERVAL;
	}
	replay->has_before = replay->shift = true;
	replay->day = replay->stream.next_day;
	replay->restarted = false;
	if (step.kind == STEP_INTERVAL)
		count_interval(replay);
	return step;
}

/* Past the range, only the rest of a file whose clock went back is still read. */
static void note_progress(struct replay *replay, int64_t wall_ns)
{
	if (wall_ns >= replay->range->to_ns && !replay->leaving_day) {
		replay->leaving_day = replay->stream.next_day;
		replay->ended = history_stream_leave_if_ordered(&replay->stream);
	}
}

static struct step take_sample(struct replay *replay)
{
	int64_t wall_ns = replay->now->at.wall_ns;
	uint64_t lacking = replay->stream.essential & ~snapshot_collected(replay->now);

	if (lacking) {
		replay->lacking |= is_within(replay, wall_ns) ? lacking : 0;
		/* No interval that ends this late could belong to the range. */
		if (!replay->has_before || (wall_ns - NS_PER_DAY) >= replay->range->to_ns)
			note_progress(replay, wall_ns);
		return (struct step){ .kind = STEP_END };
	}
	/* Where the runtimes' names were not recorded, the paths still tell something. */
	if (replay->stream.sections & NEED(SECTION_CGROUP_NAME) &&
	    !replay->now->sections[SECTION_CGROUP_NAME].collected)
		short_names_fill(replay->now, replay->before, NULL, -1);
	report_loss(replay, wall_ns);
	replay->latest_ns = wall_ns;
	note_progress(replay, wall_ns);
	return pair(replay);
}

static struct step take_entry(struct replay *replay, struct entry entry)
{
	switch (entry.kind) {
	case ENTRY_SAMPLE:
		return take_sample(replay);
	case ENTRY_NOTE:
		if (is_within(replay, entry.wall_ns))
			return (struct step){ .kind = STEP_NOTE,
					      .note_ns = entry.wall_ns,
					      .note = entry.text };
		break;
	case ENTRY_RESTART:
		replay->restarted = true;
		if (replay->range->tells_boots && is_within(replay, entry.wall_ns))
			return (struct step){ .kind = STEP_BOOT,
					      .note_ns = entry.wall_ns,
					      .cpus = entry.cpus };
		break;
	case ENTRY_LOSS:
		if (replay->loss.path != replay->stream.path)
			report_loss(replay, INT64_MAX);
		replay->loss = (struct loss){ .path = replay->stream.path,
					      .why = entry.text,
					      .bytes = replay->loss.bytes + entry.lost_bytes };
		break;
	case ENTRY_END:
		replay->ended = true;
		break;
	}
	return (struct step){ .kind = STEP_END };
}

static bool refuse_empty(const struct replay *replay, struct error *error)
{
	const struct range *range = replay->range;
	int64_t first_ns = range->files.span.first_ns, last_ns = range->files.span.last_ns;
	struct buf when = { 0 };

	if (range->from)
		buf_printf(&when, " from %s", clock_moment_words(range->from_ns).text);
	if (range->to)
		buf_printf(&when, " up to %s", clock_moment_words(range->to_ns).text);
	if (range->beat_s > 1)
		buf_printf(&when, " at intervals of %" PRId64 " s", range->beat_s);
	if (replay->lacking & NEED(SECTION_PROCESS))
		fail(error,
		     NO_DATA "%s%s: processes were not recorded, as with sysstat or --no-tasks",
		     range->files.path, buf_string(&when));
	else if (replay->lacking)
		fail(error, NO_DATA "%s%s: the %s section was not recorded", range->files.path,
		     buf_string(&when), section_types[__builtin_ctzll(replay->lacking)].name);
	else
		fail(error, NO_DATA "%s%s: no two samples make an interval there",
		     range->files.path, buf_string(&when));
	buf_free(&when);
	if (replay->lacking & NEED(SECTION_WAIT))
		return fail_remedy(error, "sysrec --waits 10 records it");
	if (first_ns == GAP || replay->lacking)
		return false;
	if (first_ns == last_ns)
		return fail_remedy(error, "its one sample is of %s%s",
				   clock_moment_words(first_ns).text,
				   range->files.has_ours ? "; run sysrec again" : "");
	return fail_remedy(error, "its samples run from %s to %s",
			   clock_moment_words(first_ns).text, clock_moment_words(last_ns).text);
}

bool replay_found_nothing(const struct error *error)
{
	return string_starts_with(error->message, NO_DATA);
}

struct step replay_next(struct replay *replay, struct error *error)
{
	while (!replay->ended) {
		if (replay->shift)
			SWAP(replay->before, replay->now);
		replay->shift = false;

		struct entry entry = history_stream_next(&replay->stream, replay->now);
		if (replay->leaving_day && replay->leaving_day != replay->stream.next_day)
			break;

		struct step step = take_entry(replay, entry);
		if (step.kind != STEP_END)
			return step;
	}
	report_loss(replay, INT64_MAX);
	if (replay->losses > MAX_LOSS_NOTICES)
		notice("there is damage in %zu more places; sysrec --verify lists them",
		       replay->losses - MAX_LOSS_NOTICES);
	if (replay->stream.failed)
		*error = replay->stream.error;
	bool ok = !replay->stream.failed && (replay->intervals || refuse_empty(replay, error));
	return (struct step){ .kind = ok ? STEP_END : STEP_FAILED };
}

bool replay_was_whole(const struct replay *replay, struct error *error)
{
	return !replay->range->strict || !(replay->losses || replay->range->files.unreadable) ||
	       fail(error, "%s is damaged, and --strict was given", replay->range->files.path);
}
