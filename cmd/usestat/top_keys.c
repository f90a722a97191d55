/* What each of the browser's keys does. */
#include <inttypes.h>
#include <sys/param.h>

#include "base/clock.h"
#include "history/moment.h"
#include "top.h"

const char keys_help[] = SCREEN_BOLD
	"Rows and tables\n"
	"  Up Down PgUp PgDn Home End   choose a finding or a row\n"
	"  Enter   go down: to a finding's culprit, a cgroup's processes, a disk's\n"
	"          users, a process's threads, and from those to the hottest functions\n"
	"  Esc     go back\n"
	"  Tab     the next of the tables that are listed above this one; also 1 to 7\n"
	"  < >     sort by the column to the left or right\n"
	"  /       show only the rows that have some text\n"
	"  r       sample the waits or the functions again\n" SCREEN_BOLD "Time\n"
	"  Left Right   one interval back or on; from live, Left enters the archive\n"
	"  n N     the next incident, or the one before\n"
	"  g       go to a time\n"
	"  + -     a longer or a shorter interval\n"
	"  Space   pause, or go on; history then plays an interval each second\n"
	"  l       back to live\n" SCREEN_BOLD "The strip shows the time around [this interval]\n"
	"  . calm   + busy   # saturated   ! errors   R reboot   N note   _ gap\n"
	"\n"
	"The command at the foot of the screen prints the table that you see.\n"
	"\n"
	"q quits. Any other key closes this help.\n";

static void forget_row(struct place *place)
{
	free(place->key);
	place->key = NULL;
}

static void move_cursor(struct top *top, long by)
{
	struct place *place = top_place(top);

	place->cursor += by;
	top_settle_cursor(top);
	forget_row(place);
	if (place->cursor >= 0 && place->cursor < (long)top->rows.count &&
	    top->rows.items[place->cursor].key)
		place->key = mem_string(top->rows.items[place->cursor].key);
}

static void sort_by_neighbour(struct top *top, int direction)
{
	struct place *place = top_place(top);
	struct table table;

	if (place->view->below == SUBJECT_MOMENT || !place->view->report) {
		notice("this table has one order");
		return;
	}
	view_open_table(place->view, &table, NULL);
	place->order = table_neighbour(&table, place->order, direction);
	table_free(&table);
	notice("sorted by %s", place->order->name);
	place->cursor = 0;
	forget_row(place);
	rows_refresh(top);
}

/* After any move in time. */
static void arrive(struct top *top, bool moved, const struct error *error)
{
	if (moved)
		top_take_interval(top);
	else
		top_tell(error);
}

static void go_live(struct top *top)
{
	if (top->time.range.path) {
		notice("this is the archive that --archive names; without that, l goes live");
		return;
	}
	top->time.is_paused = false;
	if (!top->time.is_live)
		live_start(&top->time);
}

static void step(struct top *top, int direction)
{
	struct timeline *time = &top->time;
	struct error error;

	if (time->is_live && direction > 0)
		return;

	bool moved = top_open_archive(top, &error) &&
		     (direction > 0 ? history_go_on : history_go_back)(time, &error);

	if (!moved && direction > 0 && !time->range.path)
		error_set_remedy(&error, "l goes live");
	arrive(top, moved, &error);
}

/* The caller frees it. */
static char *describe(const struct incident *incident)
{
	bool is_trouble = incident_is_trouble(incident);
	struct clock_words start = clock_moment_words(incident->start_ns);

	if (incident->kind == INCIDENT_NOTE)
		return mem_format("note at %s: %s", start.text, incident->note);
	return mem_format("%s%s%s from %s, for %s", incident_resource_name(incident),
			  is_trouble ? " " : "",
			  is_trouble ? verdict_name(incident->check.verdict) : "", start.text,
			  incident_length_words(incident).text);
}

/* A wide interval would average it away. The move may start the search anew, and so free it. */
static void go_to_incident(struct top *top, const struct incident *incident)
{
	int64_t place_ns = history_place_of(incident);
	char *words = describe(incident);
	struct error error;

	top->time.width_ns = 0;
	if (history_go(&top->time, place_ns, &error)) {
		top_take_interval(top);
		top->incident_ns = place_ns;
		top_place(top)->cursor = -(long)top->findings.count;
		forget_row(top_place(top));
		notice("%s", words);
	} else {
		top_tell(&error);
	}
	free(words);
}

/* An episode's peak is known only once the search has passed it, so that waits for the end. */
void keys_resume_jump(struct top *top)
{
	struct timeline *time = &top->time;
	int direction = top->awaited_direction;

	if (!direction || (!time->search.is_blaming && !time->search.done))
		return;

	const struct incident *incident = history_find_incident(
		time, top->incident_ns ? top->incident_ns : time->delta.start_wall_ns, direction);

	if (!incident && direction < 0 && time->search.range.from_ns) {
		history_search_from(time, 0);
		rows_make(top);
		return;
	}
	top->awaited_direction = 0;
	if (incident)
		go_to_incident(top, incident);
	else
		notice("there is no %s incident", direction > 0 ? "later" : "earlier");
}

static void find_incident(struct top *top, int direction)
{
	struct error error;

	if (!top_open_archive(top, &error)) {
		top_tell(&error);
		return;
	}
	history_search_from(&top->time, top->time.delta.start_wall_ns);
	notice("searching the archive; any key gives up");
	top->awaited_direction = direction;
	keys_resume_jump(top);
}

/* A time of day alone is that of the day which is shown, or live the last such. */
static void go_to_typed(struct top *top)
{
	struct timeline *time = &top->time;
	int64_t now_ns = clock_now_ns(CLOCK_REALTIME), wall_ns;
	struct when_context context = {
		.now_ns = now_ns,
		.anchor_ns =
			MIN(clock_period_end(time->delta.start_wall_ns + 1, NS_PER_DAY) - 1, now_ns)
	};
	struct error error;
	bool moved = top_open_archive(top, &error) &&
		     moment_parse(prompt_text(&top->destination), "time", &time->range.files,
				  context, &wall_ns, &error) &&
		     history_go(time, wall_ns, &error);

	arrive(top, moved, &error);
	if (moved && imaxabs(time->delta.start_wall_ns - wall_ns) > time->delta.covered_ns)
		notice("nothing is recorded at %s%s", clock_moment_words(wall_ns).text,
		       time->range.to ? ", or it is after --to" : "");
}

/* The next of the usual lengths above or below that one; 0 if there is none. */
static int64_t length_beside(int64_t length_ns, int direction)
{
	static const int64_t usual_s[] = { 1, 2, 5, 10, 30, 60, 300, 900, 3600, 21600, S_PER_DAY };
	int64_t found_ns = 0;

	for (size_t i = 0; i < ARRAY_LEN(usual_s); i++)
		if (COMPARE(usual_s[i] * NS_PER_S, length_ns) == direction &&
		    (direction < 0 || !found_ns))
			found_ns = usual_s[i] * NS_PER_S;
	return found_ns;
}

static void widen(struct top *top, int direction)
{
	struct timeline *time = &top->time;
	int64_t beat_ns = time->delta.covered_ns / (int64_t)MAX(time->delta.intervals, 1);
	int64_t old_ns = time->is_live ? time->interval_ns : MAX(time->width_ns, beat_ns * 3 / 2);
	int64_t new_ns = length_beside(old_ns, direction);
	struct error error;

	if (time->is_live && new_ns) {
		time->due_ns += new_ns - old_ns;
		time->interval_ns = new_ns;
		notice("sampling every %s", clock_length_words(new_ns).text);
	} else if (!time->is_live && (new_ns || direction < 0)) {
		time->width_ns = new_ns > beat_ns * 3 / 2 ? new_ns : 0;
		arrive(top, history_go(time, time->delta.start_wall_ns, &error), &error);
	}
}

static void enter_finding(struct top *top, const struct check *check)
{
	static const char *const tables[RESOURCE_COUNT] = {
		[RESOURCE_DISK] = "disks", [RESOURCE_NETWORK] = "links"
	};
	const struct culprit *culprit = check_first_culprit(check);

	if (culprit && culprit->name)
		top_go_down(top, view_find(SUBJECT_PROCESS, NULL),
			    &(struct row){ .name = culprit->name->string,
					   .pid = (double)culprit->pid });
	else if (check->resource == RESOURCE_CGROUP)
		top_go_down(top, view_find(SUBJECT_CGROUP, NULL),
			    &(struct row){ .name = check->name });
	else
		top_go_down(top, view_find(SUBJECT_MACHINE, tables[check->resource]),
			    &(struct row){ 0 });
}

static void enter_row(struct top *top, const struct row *row)
{
	enum subject below = top_place(top)->view->below;

	if (below == SUBJECT_MOMENT && row->number < top->time.search.episodes.incidents.count) {
		const struct incident *incident =
			&top->time.search.episodes.incidents.items[row->number];

		top_go_down(top, views, &(struct row){ 0 });
		go_to_incident(top, incident);
	} else if (below == SUBJECT_THREAD && isnan(row->tid)) {
		top_go_down(top, view_find(SUBJECT_PROCESS, "functions"), row);
	} else if (below == SUBJECT_NETWORK) {
		top_go_down(top, view_find(below, NULL), &(struct row){ 0 });
	} else if (below && below != SUBJECT_MOMENT && (below != SUBJECT_PROCESS || row->pid > 0)) {
		top_go_down(top, view_find(below, NULL), row);
	}
}

static void enter(struct top *top)
{
	long cursor = top_place(top)->cursor;

	if (cursor < 0)
		enter_finding(top, top->findings.items[(long)top->findings.count + cursor]);
	else if (cursor < (long)top->rows.count)
		enter_row(top, &top->rows.items[cursor]);
}

static void choose_by_number(struct top *top, int number)
{
	const struct view *first = view_find(top_place(top)->view->subject, NULL), *view = first;

	while (--number && (view = view_beside(view, 1)) != first)
		continue;
	if (!number)
		top_change_view(top, view);
}

static void take_row_key(struct top *top, int key)
{
	struct place *place = top_place(top);
	long all = (long)(top->rows.count + top->findings.count);

	switch (key) {
	case SCREEN_UP:
	case SCREEN_DOWN:
		move_cursor(top, key == SCREEN_UP ? -1 : 1);
		break;
	case SCREEN_PAGE_UP:
	case SCREEN_PAGE_DOWN:
		move_cursor(top, key == SCREEN_PAGE_UP ? -top->page_rows : top->page_rows);
		break;
	case SCREEN_HOME:
	case SCREEN_END:
		move_cursor(top, key == SCREEN_HOME ? -all : all);
		break;
	case SCREEN_ENTER:
		enter(top);
		break;
	case SCREEN_ESCAPE:
	case SCREEN_ERASE:
		top_go_back(top);
		break;
	case '\t':
	case SCREEN_BACK_TAB:
		top_change_view(top, view_beside(place->view, key == '\t' ? 1 : -1));
		break;
	case '1' ... '9':
		choose_by_number(top, key - '0');
		break;
	case '<':
	case '>':
		sort_by_neighbour(top, key == '>' ? 1 : -1);
		break;
	case '/':
		prompt_begin(&place->filter);
		place->cursor = 0;
		rows_make(top);
		break;
	case 'r':
		rows_refresh(top);
		break;
	}
}

static void take_time_key(struct top *top, int key)
{
	switch (key) {
	case SCREEN_LEFT:
	case SCREEN_RIGHT:
		step(top, key == SCREEN_RIGHT ? 1 : -1);
		break;
	case 'n':
	case 'N':
		find_incident(top, key == 'n' ? 1 : -1);
		break;
	case 'g':
		prompt_begin(&top->destination);
		break;
	case '+':
	case '=':
	case '-':
		widen(top, key == '-' ? -1 : 1);
		break;
	case ' ':
	case 'p':
		top->time.is_paused = !top->time.is_paused;
		break;
	case 'l':
		go_live(top);
		break;
	}
}

void keys_take(struct top *top, int key)
{
	struct prompt *filter = &top_place(top)->filter;

	if (key == SCREEN_REDRAW)
		return;
	top->awaited_direction = 0;
	if (key == SCREEN_CLOSED || (key == 'q' && !filter->typing && !top->destination.typing)) {
		top->has_quit = true;
	} else if (top->destination.typing) {
		prompt_take(&top->destination, key);
		if (key == SCREEN_ENTER && prompt_text(&top->destination))
			go_to_typed(top);
	} else if (filter->typing || (key == SCREEN_ESCAPE && prompt_text(filter))) {
		prompt_take(filter, key);
		rows_make(top);
	} else if (top->shows_help || key == '?' || key == 'h') {
		top->shows_help = !top->shows_help;
	} else {
		take_row_key(top, key);
		take_time_key(top, key);
	}
	top_settle_cursor(top);
}
