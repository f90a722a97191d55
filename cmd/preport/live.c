/* --live: a recorder feeds the usual reader from memory, and reports are written in between. */
#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/escape.h"
#include "draw/screen.h"
#include "preport.h"
#include "profile/sums.h"

#define DEFAULT_INTERVAL_NS (2 * NS_PER_S)
#define FIRST_FRAME_NS (500 * NS_PER_MS)
#define NAME "the live recording"
#define KEYS "q quit  a add up  z start anew  p pause"

struct live {
	struct preport *self;
	struct loaded loaded;
	struct screen screen;
	bool redraws, adding, paused;
	int64_t interval_ns, count, start_ns, due_ns;
	size_t reports;
	struct buf frame, records;
};

static void start_anew(struct live *live, int64_t now_ns)
{
	sums_free(&live->loaded.sums);
	live->loaded.sums = (struct sums){ 0 };
	LIST_EACH(event, &live->loaded.profile.events)
		event->samples = event->period = 0;
	live->start_ns = now_ns;
}

static size_t shown_events(const struct live *live)
{
	size_t count = 0;

	for (uint32_t event = 0; event < live->loaded.profile.events.count; event++)
		count += loaded_shows(&live->loaded, event);
	return count;
}

/* The views write to the tool's output, so the frame is taken back from there. */
static void compose(struct live *live)
{
	struct preport *self = live->self;
	struct output real = self->output;
	int64_t limit = self->limit,
		room = (live->screen.rows - 1) / (int64_t)MAX(shown_events(live), 1) - 5;

	self->output = (struct output){ .buf = live->frame, .fd = -1 };
	self->output.buf.length = 0;
	self->limit = MAX(limit > 0 ? MIN(limit, room) : room, 1);
	self->table.has_heading = true;
	views_write(self, &live->loaded);
	live->frame = self->output.buf;
	self->output = real;
	self->limit = limit;
}

static void draw(struct live *live)
{
	struct preport *self = live->self;
	struct buf lines = { 0 };

	clock_put_local(&lines, live->loaded.end_wall_ns, "%T");
	buf_printf(&lines, "  %s %.1f s%s, %llu lost  %s\n", live->adding ? "all of" : "the last",
		   clock_seconds(live->loaded.length_ns), live->paused ? ", paused" : "",
		   (unsigned long long)self->recorder.counts.lost,
		   live->screen.notice ? live->screen.notice : KEYS);
	buf_puts(&lines, live->frame.length ? buf_string(&live->frame) : "\nno samples\n");
	screen_show(&live->screen, buf_string(&lines));
	buf_free(&lines);
}

static void report(struct live *live)
{
	struct preport *self = live->self;
	int64_t now_ns = clock_monotonic_ns();

	live->due_ns = signals_next_deadline(live->due_ns, live->interval_ns);
	if (live->paused)
		return;
	live->loaded.end_wall_ns = clock_now_ns(CLOCK_REALTIME);
	live->loaded.length_ns = now_ns - live->start_ns;
	if (live->redraws) {
		compose(live);
		draw(live);
	} else {
		if (table_is_spacious(&self->table.style)) {
			buf_puts(&self->output.buf, live->reports ? "\n" : "");
			clock_put_local(&self->output.buf, live->loaded.end_wall_ns,
					shown_events(live) ? "%T " : "%T no samples\n");
			self->table.has_heading = false;
		}
		views_write(self, &live->loaded);
	}
	live->reports++;
	if (!live->adding)
		start_anew(live, now_ns);
}

/* False to quit. */
static bool take_keys(struct live *live)
{
	for (int key; live->redraws && (key = screen_input(&live->screen)) != SCREEN_NOTHING;) {
		if (key == SCREEN_CLOSED || key == 'q')
			return false;
		live->adding ^= key == 'a';
		live->paused ^= key == 'p';
		if (key == 'z')
			start_anew(live, clock_monotonic_ns());
		draw(live);
	}
	return true;
}

static bool is_done(const struct live *live)
{
	return (live->count && (int64_t)live->reports >= live->count) || live->self->output.failure;
}

/* Sleeps a moment at most, and is false once the recording should end. */
static bool step(struct live *live)
{
	struct recorder *recorder = &live->self->recorder;
	struct pollfd fds[2];

	if (clock_monotonic_ns() >= live->due_ns)
		report(live);
	output_flush(&live->self->output);
	if (is_done(live) || !take_keys(live)) {
		recorder_end_command(recorder);
		return false;
	}
	screen_descriptors(&live->screen, fds);
	return recorder_step(recorder, live->due_ns, fds, live->redraws ? ARRAY_LEN(fds) : 0);
}

static bool follow(struct live *live, struct profile_feed *feed, struct error *error)
{
	struct recorder *recorder = &live->self->recorder;

	recorder->writer.memory = &live->records;
	if (!recorder_start(recorder, NAME, error) ||
	    (live->redraws && !screen_enter(&live->screen, error)))
		return false;
	live->start_ns = recorder->start_ns;
	live->due_ns = live->start_ns +
		       (live->redraws ? MIN(live->interval_ns, FIRST_FRAME_NS) : live->interval_ns);
	do {
		if (!profile_feed(feed, &live->records, error))
			return false;
	} while (step(live));
	return recorder_finish(recorder, NAME, error) && profile_feed(feed, &live->records, error);
}

static bool settle(struct live *live, struct error *error)
{
	struct preport *self = live->self;
	struct plan *plan = &self->plan;

	if (self->view > VIEW_BOTTOM_UP)
		return fail_usage(error, "cannot use --%s with --live", self->view_option);
	if (!cli_take_interval(&self->cli, &live->interval_ns, &live->count, error))
		return false;
	if (!live->interval_ns)
		return fail_usage(error, "bad interval '0': nothing is sampled since boot");
	/* Even the list needs them, since the Python function that ran is among the callers. */
	plan_want_callers(plan);
	live->redraws = table_is_spacious(&self->table.style) && isatty(STDOUT_FILENO) &&
			isatty(STDIN_FILENO);
	self->recorder.writer.piped = true;
	self->recorder.workload.quiet = live->redraws;
	self->recorder.workload.diverted = true;
	return sampling_settle(&self->options, plan, self->cli.command, true, error);
}

bool live_run(struct preport *self, struct error *error)
{
	struct live live = { .self = self, .interval_ns = DEFAULT_INTERVAL_NS };
	struct error later;

	if (!settle(&live, error) || !recorder_open(&self->recorder, &self->plan, error))
		return false;
	self->options.pinned = &self->recorder.mapped.pinned;
	self->options.streams = self->options.quiet = true;

	struct profile_feed *feed = loaded_open_feed(&live.loaded, self, NAME);
	bool ok = follow(&live, feed, error);

	screen_leave(&live.screen);
	ok &= loaded_finish_feed(&live.loaded, feed, NAME, ok ? error : &later);
	/* What a screen showed last stays, and so does what came after the last report. */
	if (ok && live.redraws && !shown_events(&live))
		buf_puts(&self->output.buf, buf_string(&live.frame));
	if (ok && shown_events(&live) && (live.redraws || !is_done(&live))) {
		live.redraws = live.paused = false;
		report(&live);
	}
	output_flush(&self->output);
	recorder_advise(&self->recorder);
	loaded_free(&live.loaded);
	buf_free(&live.frame);
	buf_free(&live.records);
	return ok;
}
