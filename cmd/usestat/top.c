/* The browser's life: its places, its intervals and its loop. */
#include "top.h"

#include <sys/param.h>

#include "base/clock.h"
#include "words/words.h"

#define DEFAULT_INTERVAL_NS (2 * NS_PER_S)
#define PLAYING_NS NS_PER_S
/* How often the screen follows the search for incidents. */
#define SEARCH_FRAME_NS (200 * NS_PER_MS)

void top_settle_cursor(struct top *top)
{
	struct place *place = top_place(top);

	place->cursor = MAX(MIN(place->cursor, MAX((long)top->rows.count - 1, 0)),
			    -(long)top->findings.count);
}

static void judge(struct top *top)
{
	struct timeline *time = &top->time;

	checklist_free(&time->checklist);
	time->checklist = checklist_make(
		&(struct check_input){ .delta = &time->delta,
				       .thresholds = time->thresholds,
				       .evidence = time->is_live ? time->evidence : NULL });
	if (time->is_live)
		episodes_add(&time->seen_live, &time->delta, &time->checklist);
	top->findings.count = 0;
	LIST_EACH(check, &time->checklist.checks)
		if (words_have_finding(check))
			*LIST_ADD(&top->findings) = check;
	check_rank(top->findings.items, top->findings.count);
}

/* What has to be sampled is not sampled again until the user asks. */
void top_take_interval(struct top *top)
{
	struct place *place = top_place(top);
	bool is_first = !top->time.checklist.checks.count;
	bool was_on_finding = place->cursor < 0;
	long finding = (long)top->findings.count + place->cursor;

	judge(top);
	if (is_first || was_on_finding)
		place->cursor = MIN(is_first ? 0 : finding, MAX((long)top->findings.count - 1, 0)) -
				(long)top->findings.count;
	top->incident_ns = 0;
	if (!top->time.is_live)
		history_search_from(
			&top->time,
			top->time.delta.start_wall_ns -
				strip_reach_ns(&top->time, MAX(top->screen.columns, 80)));
	if (!place->view->is_run || !top->time.is_live || !top->shows_live)
		rows_refresh(top);
	top->shows_live = top->time.is_live;
	top_settle_cursor(top);
}

void top_tell(const struct error *error)
{
	notice("%s", error_words(error).text);
}

static bool shows_incidents(const struct top *top)
{
	return top_place(top)->view->below == SUBJECT_MOMENT;
}

/* From live the files are looked for anew, since there may be another day's by now. */
bool top_open_archive(struct top *top, struct error *error)
{
	bool ok = (top->time.replay && !top->time.is_live) ||
		  history_open(&top->time, &top->monitor->range, error);

	if (ok && shows_incidents(top))
		history_search_from(&top->time, 0);
	if (shows_incidents(top))
		rows_make(top);
	return ok;
}

/* An interval that is paused stays, even if it lacks what the view needs. */
static void take_place(struct top *top)
{
	struct timeline *time = &top->time;
	struct needs needs = view_needs(top_place(top)->view);
	bool lacks = needs.sections & ~time->needs.sections || needs.details & ~time->needs.details;
	struct error error;

	top->printed.length = top->told.length = 0;
	time->needs = needs;
	if (shows_incidents(top) && !top_open_archive(top, &error))
		top_tell(&error);
	if (time->is_live && !time->is_paused && live_is_outdated(time))
		live_start(time);
	else if (!time->is_live && lacks && history_go(time, time->delta.start_wall_ns, &error))
		judge(top);
	rows_refresh(top);
}

static void set_view(struct place *place, const struct view *view)
{
	free(place->key);
	buf_free(&place->filter.text);
	*place = (struct place){
		.view = view, .name = place->name, .pid = place->pid, .tid = place->tid
	};
	if (view->order)
		place->order = column_find(view->report->columns, view->order, strlen(view->order));
}

void top_change_view(struct top *top, const struct view *view)
{
	set_view(top_place(top), view);
	take_place(top);
}

void top_go_down(struct top *top, const struct view *view, const struct row *subject)
{
	*LIST_ADD(&top->places) =
		(struct place){ .name = subject->name ? mem_string(subject->name) : NULL,
				.pid = subject->pid,
				.tid = subject->tid };
	top_change_view(top, view);
}

static void drop_place(struct top *top)
{
	set_view(top_place(top), views);
	free(top_place(top)->name);
	top->places.count--;
}

void top_go_back(struct top *top)
{
	if (top->places.count > 1) {
		drop_place(top);
		take_place(top);
	}
}

static bool is_moving(const struct timeline *time)
{
	return !time->is_paused || time->is_starting;
}

static bool tick(struct top *top, struct error *error)
{
	struct timeline *time = &top->time;

	if (time->is_live) {
		if (!live_tick(time, error))
			return false;
		if (!time->is_starting)
			top_take_interval(top);
		top->has_quit |= !time->is_starting && top->frames_left && !--top->frames_left;
		return true;
	}
	time->due_ns = clock_monotonic_ns() + PLAYING_NS;
	time->is_paused = !history_go_on(time, error);
	if (time->is_paused)
		top_tell(error);
	else
		top_take_interval(top);
	return true;
}

static bool is_searching(const struct top *top)
{
	return top->time.search.replay && !top->time.search.done &&
	       (!top->time.is_live || top->awaited_direction || shows_incidents(top));
}

/* Until a key comes, or it is time to show what has been found. What keeps it from the archive,
 * a move there tells of. */
static void search_on(struct top *top, struct pollfd fds[2])
{
	int64_t until_ns = clock_monotonic_ns() + SEARCH_FRAME_NS;
	struct error ignored;

	do {
		incident_search_step(&top->time.search, &ignored);
		keys_resume_jump(top);
	} while (is_searching(top) && poll(fds, 2, 0) == 0 && clock_monotonic_ns() < until_ns);
	if (shows_incidents(top))
		rows_make(top);
}

static bool browse(struct top *top, struct error *error)
{
	struct timeline *time = &top->time;
	struct pollfd fds[2];

	screen_descriptors(&top->screen, fds);
	while (!top->has_quit && !signals_take_stop().signal) {
		top_draw(top);
		if (is_searching(top))
			search_on(top, fds);
		else
			signals_sleep(is_moving(time) ? time->due_ns : SIGNALS_NO_DEADLINE, fds, 2);
		for (int key;
		     !top->has_quit && (key = screen_input(&top->screen)) != SCREEN_NOTHING;)
			keys_take(top, key);
		if (job_has_ended(&top->job, &top->printed, &top->told))
			rows_make(top);
		if (is_moving(time) && clock_monotonic_ns() >= time->due_ns && !tick(top, error))
			return false;
	}
	return true;
}

/* Before the screen is entered, so that a refusal is not lost with it. */
static bool begin(struct top *top, struct error *error)
{
	const struct monitor *monitor = top->monitor;
	struct timeline *time = &top->time;

	if (!monitor->text || monitor->summary || monitor->cli.style.columns ||
	    monitor->roots.count)
		return fail_usage(
			error,
			"cannot use --top with another format, --columns, --summary or --sysroot");
	if (monitor->since_boot)
		return fail_usage(error, "cannot use --top with interval 0");
	time->interval_ns =
		monitor->cli.operands.count ? monitor->interval_ns : DEFAULT_INTERVAL_NS;
	time->width_ns = monitor->every_ns;
	time->needs = view_needs(views);
	time->is_paused = monitor->history;
	top->frames_left = monitor->unasked ? 0 : monitor->count;
	set_view(LIST_ADD(&top->places), views);
	if (monitor->live) {
		live_start(time);
		return live_tick(time, error);
	}
	if (!top_open_archive(top, error) || !history_go(time, monitor->range.from_ns, error))
		return false;
	top_take_interval(top);
	return true;
}

static void top_free(struct top *top)
{
	struct timeline *time = &top->time;

	job_stop(&top->job);
	rows_clear(top);
	while (top->places.count)
		drop_place(top);
	free(top->places.items);
	free(top->rows.items);
	free(top->findings.items);
	buf_free(&top->destination.text);
	buf_free(&top->printed);
	buf_free(&top->told);
	live_stop(time);
	history_close(time);
	episodes_free(&time->seen_live);
	evidence_free(time->evidence);
	checklist_free(&time->checklist);
	delta_free(&time->delta);
	delta_free(&time->scratch);
}

bool top_run(struct usestat *self, struct error *error)
{
	struct top top = { .monitor = &self->monitor,
			   .time = { .thresholds = &self->thresholds,
				     .seen_live.thresholds = &self->thresholds,
				     .evidence = evidence_new() } };

	delta_init(&top.time.delta);
	delta_init(&top.time.scratch);

	bool ok = begin(&top, error) && screen_enter(&top.screen, error) && browse(&top, error);

	screen_leave(&top.screen);
	top_free(&top);
	return ok;
}
