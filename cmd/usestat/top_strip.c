/* The browser's strip of time: a character for each stretch, with the incidents marked. */
#include <sys/param.h>

#include "base/clock.h"
#include "top.h"

/* On history a cell is this long at least, so that the strip shows an hour. */
#define SHORTEST_CELL_NS (60 * NS_PER_S)

/* From what matters least to what matters most. */
enum mark {
	MARK_UNKNOWN,
	MARK_CALM,
	MARK_BUSY,
	MARK_NOTE,
	MARK_SATURATED,
	MARK_GAP,
	MARK_ERRORS,
	MARK_REBOOT,
};

static enum mark mark_of(const struct incident *incident)
{
	switch (incident->kind) {
	case INCIDENT_REBOOT:
		return MARK_REBOOT;
	case INCIDENT_GAP:
		return MARK_GAP;
	case INCIDENT_NOTE:
		return MARK_NOTE;
	default:
		return incident->check.verdict == VERDICT_ERRORS      ? MARK_ERRORS
		       : incident->check.verdict == VERDICT_SATURATED ? MARK_SATURATED
								      : MARK_BUSY;
	}
}

struct strip {
	int64_t start_ns, cell_ns;
	long cells;
	unsigned char *marks;
};

static void paint(struct strip *strip, int64_t from_ns, int64_t to_ns, enum mark mark)
{
	if (to_ns < strip->start_ns)
		return;

	int64_t first = MAX(from_ns - strip->start_ns, 0) / strip->cell_ns;
	int64_t last = MAX((to_ns - 1 - strip->start_ns) / strip->cell_ns, first);

	for (int64_t cell = first; cell <= last && cell < strip->cells; cell++)
		strip->marks[cell] = (unsigned char)MAX(strip->marks[cell], mark);
}

static void put_mark(struct buf *out, enum mark mark, bool color)
{
	static const char *const colors[] = { "",	  "", "\033[33m", "\033[36m",
					      "\033[31m", "", "\033[31m", "\033[31m" };

	buf_printf(out, "%s%c" SCREEN_PLAIN, color ? colors[mark] : "", " .+N#_!R"[mark]);
}

static int64_t cell_ns_of(const struct timeline *time)
{
	return time->is_live ? time->interval_ns
			     : MAX(time->width_ns, MAX(time->search.beat_ns, SHORTEST_CELL_NS));
}

int64_t strip_reach_ns(const struct timeline *time, long cells)
{
	return cells / 2 * cell_ns_of(time);
}

void strip_put(struct buf *out, const struct timeline *time, long cells, bool color)
{
	const struct episodes *episodes = time->is_live ? &time->seen_live : &time->search.episodes;
	struct strip strip = { .cell_ns = cell_ns_of(time) };
	const char *format = strip.cell_ns >= 15 * SHORTEST_CELL_NS ? "%m-%d" : "%H:%M";

	/* Two labels, and the brackets around the cell that is shown. */
	strip.cells = MAX(cells - 14, 1);
	strip.marks = mem_alloc((size_t)strip.cells, 1);

	long shown = time->is_live ? strip.cells - 1 : strip.cells / 2;
	int64_t middle_ns = time->delta.end.wall_ns - time->delta.covered_ns / 2;

	strip.start_ns = middle_ns - shown * strip.cell_ns - strip.cell_ns / 2;
	if (time->is_live)
		paint(&strip, time->live_since_ns, time->delta.end.wall_ns, MARK_CALM);
	else if (time->search.span.first_ns != GAP)
		paint(&strip, time->search.span.first_ns, time->search.span.last_ns, MARK_CALM);
	LIST_EACH(incident, &episodes->incidents)
		paint(&strip, incident->start_ns, incident->end_ns, mark_of(incident));
	clock_put_local(out, strip.start_ns, format);
	buf_putc(out, ' ');
	for (long cell = 0; cell < strip.cells; cell++) {
		buf_puts(out, cell == shown ? "[" : "");
		put_mark(out, strip.marks[cell], color);
		buf_puts(out, cell == shown ? "]" : "");
	}
	buf_putc(out, ' ');
	clock_put_local(out, strip.start_ns + strip.cells * strip.cell_ns, format);
	buf_putc(out, '\n');
	free(strip.marks);
}
