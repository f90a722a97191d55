/* The browser's screen, from its first line to its last. */
#include <sys/param.h>

#include "base/clock.h"
#include "base/escape.h"
#include "top.h"
#include "words/words.h"

#define LINES_A_FINDING 2
#define SHORT_KEYS "Enter down  Esc back  Left/Right step  n next incident  ? help  q quit"

struct frame {
	struct top *top;
	struct buf out;
	long cells;
	bool color;
};

static long count_lines(struct buf *text)
{
	long count = 0;

	for (const char *p = buf_string(text); (p = strchr(p, '\n')); p++)
		count++;
	return count;
}

/* How words are laid over several lines. */
struct wrapping {
	const char *first, *indent; /* before the first line, and before the others */
	const char *broken;	    /* after each line but the last */
	long most_lines;
};

/* The words are escaped already. It frees them. */
static void put_wrapped(struct buf *out, long cells, string_list words, struct wrapping how)
{
	long room = MAX(cells - 2 - (long)strlen(how.broken), 1), used = 0;

	buf_puts(out, how.first);
	LIST_EACH(word, &words) {
		long width = (long)escape_width(*word, strlen(*word));

		if (used && used + 1 + width > room && how.most_lines > 1) {
			buf_printf(out, "%s\n%s", how.broken, how.indent);
			how.most_lines--;
			used = 0;
		}

		const char *rest = *word;

		/* A shell joins a word again that a backslash has broken, outside of quotes. */
		while (*how.broken && !used && width > room && how.most_lines > 1 &&
		       width == (long)strlen(rest) && !strchr(rest, '\'')) {
			buf_printf(out, "%.*s\\\n", (int)room, rest);
			how.most_lines--;
			rest += room;
			width -= room;
		}
		buf_printf(out, "%s%s", used ? " " : "", rest);
		used += width + !!used;
	}
	buf_putc(out, '\n');
	string_list_free(&words);
}

static void put_title(struct frame *frame)
{
	const struct timeline *time = &frame->top->time;
	const struct delta *delta = &time->delta;
	struct buf *out = &frame->out;

	buf_puts(out, SCREEN_BOLD);
	clock_put_local(out, delta->start_wall_ns, "%F %T to ");
	clock_put_local(out, delta->end.wall_ns, "%T %Z");
	buf_printf(out, SCREEN_PLAIN "  %s  %s  ", clock_rough_length_words(delta->covered_ns).text,
		   time->is_live ? (time->is_paused ? "live, paused" : "live")
				 : (time->is_paused ? "history" : "history, playing"));
	escape_text(out, delta->host.name);
	buf_putc(out, '\n');
}

static const char *color_of(enum verdict verdict)
{
	return verdict >= VERDICT_SATURATED ? "\033[31m"
	       : verdict == VERDICT_BUSY    ? "\033[33m"
					    : "";
}

/* The resources after the network are named only when they are in trouble. */
static void put_verdicts(struct frame *frame)
{
	for (enum resource resource = 0; resource < RESOURCE_COUNT; resource++) {
		const struct check *worst = NULL;

		LIST_EACH(check, &frame->top->time.checklist.checks)
			if (check->resource == resource &&
			    (check->verdict != VERDICT_UNKNOWN || !worst) &&
			    (!worst || worst->verdict == VERDICT_UNKNOWN ||
			     check_compare(check, worst) < 0))
				worst = check;
		if (!worst || (resource > RESOURCE_NETWORK && worst->verdict < VERDICT_BUSY))
			continue;
		buf_printf(&frame->out, "%s%s ", frame->color ? color_of(worst->verdict) : "",
			   resource_name(resource));
		if (resource == RESOURCE_CPU && strcmp(worst->name, CHECK_ALL) != 0)
			buf_printf(&frame->out, "(%s) ", worst->name);
		if (!isnan(worst->utilization_pct))
			buf_printf(&frame->out, "%.0f%% ", worst->utilization_pct);
		buf_printf(&frame->out, "%s" SCREEN_PLAIN "  ", verdict_name(worst->verdict));
	}
	buf_putc(&frame->out, '\n');
}

/* Its words are cut short where they would leave no room for the culprits. */
static void put_finding(struct frame *frame, const struct check *check, bool is_chosen)
{
	struct words words = words_of_check(check, frame->top->time.thresholds,
					    &(struct same_time){ .options = "" });
	const char *culprits = words.culprits ? words.culprits : "";
	long room = MAX(LINES_A_FINDING * (frame->cells - 8) - (long)strlen(culprits),
			frame->cells / 2);
	long end = count_lines(&frame->out) + LINES_A_FINDING;
	struct buf text = { 0 };

	escape_text(&text, words.finding ? words.finding : "");
	if ((long)text.length > room) {
		const char *blank = memrchr(text.data, ' ', (size_t)room);

		text.length = blank ? (size_t)(blank - text.data) : 0;
		buf_puts(&text, "...");
	}
	buf_putc(&text, ' ');
	escape_text(&text, culprits);
	put_wrapped(&frame->out, frame->cells, string_list_split(buf_string(&text), " "),
		    (struct wrapping){ .first = is_chosen ? SCREEN_REVERSE "> " : "* ",
				       .indent = is_chosen ? SCREEN_REVERSE "  " : "  ",
				       .broken = "",
				       .most_lines = LINES_A_FINDING });
	buf_repeat(&frame->out, '\n', end - count_lines(&frame->out));
	buf_free(&text);
	words_free(&words);
}

static void put_findings(struct frame *frame)
{
	const struct top *top = frame->top;
	long count = (long)top->findings.count, room = MAX(top->screen.rows / 12, 1);
	long chosen = top_place(top)->cursor < 0 ? count + top_place(top)->cursor : -1;
	long first = MAX(chosen + 1 - room, 0);

	if (!count)
		buf_puts(&frame->out, "  Nothing is busy, saturated or failing.\n\n");
	for (long i = first; i < count && i < first + room; i++)
		put_finding(frame, top->findings.items[i], i == chosen);
	if (count > room)
		buf_printf(&frame->out, "  (%ld findings in all; Up and Down reach the rest)\n",
			   count);
}

static void put_tabs(struct frame *frame)
{
	const struct place *place = top_place(frame->top);
	const struct view *first = view_find(place->view->subject, NULL);
	struct buf *out = &frame->out;

	if (place->name) {
		escape_text(out, place->name);
		buf_putc(out, ' ');
	}
	if (place->view->subject == SUBJECT_PROCESS)
		buf_printf(out, "(pid %.0f) ", place->pid);
	if (place->view->subject == SUBJECT_THREAD)
		buf_printf(out, "(tid %.0f) ", place->tid);
	for (const struct view *view = first; view->name && view->subject == first->subject; view++)
		buf_printf(out, view == place->view ? SCREEN_BOLD "[%s]" SCREEN_PLAIN : " %s ",
			   view->name);
	if (frame->top->job.pid)
		buf_puts(out, " running...");
	else if (place->view->is_run && frame->top->time.is_live)
		clock_put_local(out, frame->top->job_ns, " as of %T");
	buf_putc(out, '\n');
}

static void put_table(struct frame *frame, long lines)
{
	struct top *top = frame->top;
	struct place *place = top_place(top);
	struct buf remark = { 0 };
	string_list sentences = string_list_split(top->remark ? top->remark : "", "\n");

	LIST_EACH(sentence, &sentences)
		if (**sentence)
			put_wrapped(&remark, frame->cells, string_list_split(*sentence, " "),
				    (struct wrapping){ "  ", "  ", "", 3 });
	string_list_free(&sentences);
	top->page_rows = MAX(lines - 1 - MIN(count_lines(&remark), lines / 2), 1);
	place->scroll =
		MIN(place->scroll, MIN(place->cursor, (long)top->rows.count - top->page_rows));
	place->scroll = MAX(place->scroll, MAX(place->cursor + 1 - top->page_rows, 0));
	buf_printf(&frame->out, SCREEN_BOLD " %s\n", top->heading ? top->heading : "");
	for (long i = place->scroll;
	     i < (long)top->rows.count && i < place->scroll + top->page_rows; i++)
		buf_printf(&frame->out, "%s%s\n", i == place->cursor ? SCREEN_REVERSE ">" : " ",
			   top->rows.items[i].line);
	buf_puts(&frame->out, buf_string(&remark));
	buf_free(&remark);
}

/* It can be pasted as it stands. */
static void put_command(struct buf *out, const struct frame *frame)
{
	const struct place *place = top_place(frame->top);
	string_list words = view_command(place, &frame->top->time);
	size_t own_words = words.count;

	if (prompt_text(&place->filter)) {
		string_list_add_split(&words, "| grep -iFe", " ");
		*LIST_ADD(&words) = mem_string(prompt_text(&place->filter));
	}
	LIST_EACH(word, &words) {
		struct buf quoted = { 0 }, escaped = { 0 };

		if (word == words.items + own_words)
			continue;
		escape_shell(&quoted, *word);
		escape_controls(&escaped, buf_string(&quoted));
		free(*word);
		*word = buf_string(&escaped);
		buf_free(&quoted);
	}
	put_wrapped(out, frame->cells, words,
		    (struct wrapping){ "$ ", "  ", " \\", MAX(frame->top->screen.rows / 4, 1) });
}

static void put_status(struct buf *out, const struct top *top)
{
	const struct prompt *filter = &top_place(top)->filter;

	if (top->destination.typing) {
		prompt_put(out, &top->destination, "go to",
			   "03:10, yesterday 9:00, -2h or note:TEXT");
		return;
	}
	if (filter->typing || prompt_text(filter))
		prompt_put(out, filter, "filter", "Enter keeps it, Esc clears it");
	if (!filter->typing)
		buf_printf(out, "%s%s", top->screen.notice ? SCREEN_BOLD : SCREEN_DIM,
			   top->screen.notice ? top->screen.notice : SHORT_KEYS);
}

/* Makes it that many lines long. */
static void cut_or_fill(struct buf *text, long lines)
{
	const char *p = buf_string(text);

	for (long left = lines; left > 0 && *p; left--)
		p = scan_next_line(p);
	text->length = (size_t)(p - text->data);
	buf_repeat(text, '\n', lines - count_lines(text));
}

void top_draw(struct top *top)
{
	struct frame frame = { .top = top,
			       .cells = top->screen.columns,
			       .color =
				       cli_style(&top->monitor->cli, &top->monitor->output).color };
	struct buf foot = { 0 };

	if (top->shows_help || !top->time.delta.intervals) {
		screen_show(&top->screen, top->shows_help ? keys_help : "Sampling...");
		return;
	}
	put_command(&foot, &frame);
	put_status(&foot, top);

	long lines = top->screen.rows - count_lines(&foot) - 1;

	put_title(&frame);
	put_verdicts(&frame);
	strip_put(&frame.out, &top->time, frame.cells, frame.color);
	put_findings(&frame);
	put_tabs(&frame);
	put_table(&frame, lines - count_lines(&frame.out));
	cut_or_fill(&frame.out, lines);
	buf_puts(&frame.out, buf_string(&foot));
	screen_show(&top->screen, buf_string(&frame.out));
	buf_free(&frame.out);
	buf_free(&foot);
}
