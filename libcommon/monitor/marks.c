#include "monitor/marks.h"

#include <inttypes.h>

#include "base/clock.h"
#include "base/escape.h"

struct mark {
	int64_t wall_ns;
	char *line;    /* for text */
	char *warning; /* for standard error; NULL if it is not worth one */
};

static void add(struct marks *marks, int64_t wall_ns, char *line, char *warning)
{
	struct mark *mark = LIST_ADD(&marks->waiting);

	mark->wall_ns = wall_ns;
	mark->line = line;
	mark->warning = warning;
}

static void add_restart(struct marks *marks, const struct snapshot *after)
{
	int64_t cpus = section_get(&after->sections[SECTION_SYSTEM], 0, SYSTEM_CPUS);
	struct buf when = { 0 };

	clock_put_utc(&when, after->at.wall_ns);
	add(marks, after->at.wall_ns,
	    cpus == GAP ? mem_string("LINUX RESTART")
			: mem_format("LINUX RESTART\t(%" PRId64 " CPU)", cpus),
	    mem_format("the machine restarted before %s; nothing is paired across that",
		       buf_string(&when)));
	buf_free(&when);
}

static void add_note(struct marks *marks, int64_t wall_ns, const char *note)
{
	struct buf line = { 0 }, when = { 0 };

	buf_puts(&line, "NOTE ");
	escape_text(&line, note);
	clock_put_utc(&when, wall_ns);
	add(marks, wall_ns, buf_string(&line),
	    mem_format("note at %s: %s", buf_string(&when), note));
	buf_free(&when);
}

void marks_add(struct marks *marks, const struct step *step)
{
	const struct monitor *monitor = marks->monitor;

	if (step->kind == STEP_RESTART)
		add_restart(marks, step->now);
	else if (step->kind == STEP_NOTE && !monitor->summary)
		add_note(marks, step->note_ns, step->note);
	else if (step->hole && !monitor->summary)
		add(marks, step->before->at.wall_ns,
		    mem_format(
			    "NO SAMPLES for %s; the next figures span that time",
			    clock_length_words(step->now->at.steady_ns - step->before->at.steady_ns)
				    .text),
		    NULL);
	if (!monitor->recorded)
		marks_write(marks, INT64_MAX);
}

static void write_line(struct monitor *monitor, int64_t wall_ns, const char *line)
{
	struct buf *out = &monitor->output.buf;

	buf_puts(out, monitor->no_banner ? "" : "\n");
	clock_put_local(out, wall_ns, monitor->dated || monitor->no_banner ? "%F %T  " : "%T     ");
	buf_printf(out, "%s\n", line);
	if (!monitor->no_banner)
		LIST_EACH(shown, &monitor->tables)
			(*shown)->table.has_heading = false;
}

static bool has_room(const struct monitor *monitor)
{
	return monitor->text && !monitor->cli.style.no_header &&
	       (monitor->history || !monitor->no_banner);
}

void marks_write(struct marks *marks, int64_t before_ns)
{
	struct monitor *monitor = marks->monitor;
	size_t left = 0;

	LIST_EACH(mark, &marks->waiting) {
		if (mark->wall_ns >= before_ns) {
			marks->waiting.items[left++] = *mark;
			continue;
		}
		if (has_room(monitor)) {
			write_line(monitor, mark->wall_ns, mark->line);
		} else if (mark->warning) {
			output_flush(&monitor->output);
			notice("%s", mark->warning);
		}
		free(mark->line);
		free(mark->warning);
	}
	marks->waiting.count = left;
}

void marks_watch_clocks(struct marks *marks, int64_t wall_ns)
{
	struct monitor *monitor = marks->monitor;
	int64_t offset_s = clock_offset_s(wall_ns / NS_PER_S), old_s = marks->clock_offset_s;

	marks->clock_offset_s = offset_s;
	if (old_s == GAP || old_s == offset_s || !has_room(monitor))
		return;

	struct buf line = { 0 };

	buf_printf(&line, "CLOCKS WENT %s %s, to ", offset_s < old_s ? "BACK" : "FORWARD",
		   clock_length_words(imaxabs(offset_s - old_s) * NS_PER_S).text);
	clock_put_local(&line, wall_ns, "%Z");
	marks_write(marks, wall_ns);
	write_line(monitor, wall_ns, buf_string(&line));
	buf_free(&line);
}

void marks_init(struct marks *marks, struct monitor *monitor)
{
	*marks = (struct marks){ .monitor = monitor, .clock_offset_s = GAP };
}

void marks_free(struct marks *marks)
{
	LIST_EACH(mark, &marks->waiting) {
		free(mark->line);
		free(mark->warning);
	}
	free(marks->waiting.items);
}
