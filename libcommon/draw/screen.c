#include "draw/screen.h"

#define NCURSES_NOMACROS
#include <curses.h>
#include <errno.h>
#include <langinfo.h>
#include <locale.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "base/escape.h"
#include "base/file.h"
#include "base/library.h"
#include "base/scan.h"
#include "cli/signals.h"

#define SONAME "libncursesw.so.6"
/* How long the Escape key may be the start of another's sequence. */
#define ESCAPE_MS 50

#define FUNCTIONS(each)                                                                            \
	each(newterm) each(endwin) each(isendwin) each(resizeterm) each(cbreak) each(noecho)       \
		each(curs_set) each(set_escdelay) each(start_color) each(use_default_colors)       \
			each(init_pair) each(newwin) each(keypad) each(nodelay) each(wgetch)       \
				each(wmove) each(wclrtoeol) each(wattr_set) each(waddnstr)         \
					each(wrefresh)
#define DECLARE(name) LIBRARY_FUNCTION(, name);
#define LOAD(name) &&LIBRARY_FIND(&curses, library, , name)

static struct {
	FUNCTIONS(DECLARE)
} curses;

static void give_back(void)
{
	if (!curses.isendwin())
		curses.endwin();
}

static void on_fatal_signal(int number)
{
	give_back();
	raise(number);
}

static void measure(struct screen *screen)
{
	struct winsize size = { 0 };

	ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
	screen->rows = size.ws_row ? size.ws_row : 24;
	screen->columns = size.ws_col ? size.ws_col : 80;
	curses.resizeterm(screen->rows, screen->columns);
}

static sigset_t set_of(int first, int second, int third)
{
	sigset_t set;

	sigemptyset(&set);
	sigaddset(&set, first);
	sigaddset(&set, second);
	sigaddset(&set, third);
	return set;
}

/* The tools take the first four as requests or errors. */
static bool is_fatal(int number)
{
	static const int others[] = { SIGINT,  SIGTERM, SIGPIPE, SIGXFSZ, SIGCHLD, SIGCONT,
				      SIGTSTP, SIGTTIN, SIGTTOU, SIGURG,  SIGWINCH };
	struct sigaction old;

	for (size_t i = 0; i < ARRAY_LEN(others); i++)
		if (number == others[i])
			return false;
	return sigaction(number, NULL, &old) == 0 && old.sa_handler != SIG_IGN;
}

static bool watch_signals(struct screen *screen, struct error *error)
{
	sigset_t watched = set_of(SIGWINCH, SIGTSTP, SIGCONT);

	screen->signals = signalfd(-1, &watched, SFD_NONBLOCK | SFD_CLOEXEC);
	if (screen->signals < 0)
		return fail_errno(error, errno, "cannot watch the terminal");
	sigprocmask(SIG_BLOCK, &watched, NULL);
	for (int number = 1; number <= SIGRTMAX; number++)
		if (is_fatal(number))
			sigaction(number,
				  &(struct sigaction){ .sa_handler = on_fatal_signal,
						       .sa_flags = (int)SA_RESETHAND },
				  NULL);
	atexit(give_back);
	signals_before_dying(give_back);
	return true;
}

static bool start_curses(struct screen *screen, struct error *error)
{
	void *library = LIBRARY_OPEN(SONAME);

	if (!(library FUNCTIONS(LOAD))) {
		fail(error, "cannot redraw in place: that needs " SONAME);
		return fail_remedy(error, "install ncurses");
	}
	setlocale(LC_CTYPE, "");
	screen->is_unicode = strcmp(nl_langinfo(CODESET), "UTF-8") == 0;
	/* A server often has no entry for the terminal that logs in to it. */
	if (!curses.newterm(NULL, stdout, stdin) && !curses.newterm("xterm", stdout, stdin)) {
		fail(error, "cannot redraw in place: terminfo does not know this terminal");
		return fail_remedy(error,
				   "install ncurses-base, or set TERM to a type that it has");
	}
	curses.cbreak();
	curses.noecho();
	curses.curs_set(0);
	curses.set_escdelay(ESCAPE_MS);
	curses.start_color();
	curses.use_default_colors();
	for (short color = COLOR_RED; color <= COLOR_WHITE; color++)
		curses.init_pair(color, color, -1);
	screen->window = curses.newwin(0, 0, 0, 0);
	curses.keypad(screen->window, true);
	curses.nodelay(screen->window, true);
	return true;
}

static void keep_notice(void *context, const char *line)
{
	struct screen *screen = context;

	free(screen->notice);
	screen->notice = line ? mem_string(line) : NULL;
}

bool screen_enter(struct screen *screen, struct error *error)
{
	const char *kind = getenv("TERM");

	if (!isatty(STDOUT_FILENO) || !isatty(STDIN_FILENO) || (kind && strcmp(kind, "dumb") == 0))
		return fail_usage(
			error,
			"cannot redraw in place: that takes a terminal, for input and output");
	if (!start_curses(screen, error))
		return false;
	if (!watch_signals(screen, error)) {
		give_back();
		return false;
	}
	measure(screen);
	screen->usual_sink =
		notice_set_sink((struct notice_sink){ .write = keep_notice, .context = screen });
	screen->entered = true;
	return true;
}

void screen_leave(struct screen *screen)
{
	if (!screen->entered)
		return;
	give_back();
	file_close(&screen->signals);
	notice_set_sink(screen->usual_sink);
	keep_notice(screen, NULL);
	screen->entered = false;
}

void screen_descriptors(const struct screen *screen, struct pollfd fds[2])
{
	fds[0] = (struct pollfd){ .fd = STDIN_FILENO, .events = POLLIN };
	fds[1] = (struct pollfd){ .fd = screen->signals, .events = POLLIN };
}

static void suspend(void)
{
	sigset_t stop = set_of(SIGTSTP, SIGTSTP, SIGTSTP);

	give_back();
	signal(SIGTSTP, SIG_DFL);
	raise(SIGTSTP);
	sigprocmask(SIG_UNBLOCK, &stop, NULL);
	sigprocmask(SIG_BLOCK, &stop, NULL);
}

static int key_of(int code)
{
	static const int keys[][2] = {
		{ KEY_LEFT, SCREEN_LEFT },	 { KEY_RIGHT, SCREEN_RIGHT },
		{ KEY_UP, SCREEN_UP },		 { KEY_DOWN, SCREEN_DOWN },
		{ KEY_PPAGE, SCREEN_PAGE_UP },	 { KEY_NPAGE, SCREEN_PAGE_DOWN },
		{ KEY_HOME, SCREEN_HOME },	 { KEY_END, SCREEN_END },
		{ KEY_BTAB, SCREEN_BACK_TAB },	 { KEY_ENTER, SCREEN_ENTER },
		{ KEY_BACKSPACE, SCREEN_ERASE }, { 0x7f, SCREEN_ERASE },
	};

	for (size_t i = 0; i < ARRAY_LEN(keys); i++)
		if (keys[i][0] == code)
			return keys[i][1];
	return code < KEY_MIN ? code : SCREEN_REDRAW;
}

int screen_input(struct screen *screen)
{
	struct pollfd keyboard = { .fd = STDIN_FILENO, .events = POLLIN };
	struct signalfd_siginfo info;

	if (read(screen->signals, &info, sizeof(info)) == sizeof(info)) {
		if (info.ssi_signo == SIGTSTP)
			suspend();
		/* Whoever had the terminal meanwhile has changed it, and ncurses sets it up anew.
		 */
		if (info.ssi_signo == SIGCONT)
			give_back();
		measure(screen);
		return SCREEN_REDRAW;
	}

	int code = curses.wgetch(screen->window);

	if (code == ERR)
		return poll(&keyboard, 1, 0) == 1 && keyboard.revents & (POLLHUP | POLLERR)
			       ? SCREEN_CLOSED
			       : SCREEN_NOTHING;
	if (code != KEY_RESIZE)
		keep_notice(screen, NULL);
	return key_of(code);
}

struct pen {
	attr_t attributes;
	short color;
};

static void change_pen(struct pen *pen, long code)
{
	if (!code)
		*pen = (struct pen){ 0 };
	pen->attributes |= code == 1 ? A_BOLD : code == 2 ? A_DIM : code == 7 ? A_REVERSE : 0;
	if (code > 30 && code <= 30 + COLOR_WHITE)
		pen->color = (short)(code - 30);
}

/* Appends as much of the text as fits, and returns the cells that are then left. */
static long fit(const struct screen *screen, struct buf *out, const char *p, const char *end,
		long cells)
{
	for (size_t length; p < end; p += length) {
		length = escape_letter_length(p);

		long width = length == 1 ? 1 : (long)escape_width(p, length);

		if (width > cells)
			return 0;
		if (length == 1 || screen->is_unicode)
			buf_add(out, p, length);
		else
			buf_repeat(out, '?', width);
		cells -= width;
	}
	return cells;
}

static void show_line(const struct screen *screen, const char *p, struct buf *run)
{
	struct pen pen = { 0 };

	for (long cells = screen->columns; cells && *p && *p != '\n';) {
		if (*p == '\033') {
			change_pen(&pen, strtol(p + 2, NULL, 10));
			p += strcspn(p, "m") + 1;
			continue;
		}

		const char *end = p + strcspn(p, "\033\n");

		run->length = 0;
		cells = fit(screen, run, p, end, cells);
		if (*end != '\033' && pen.attributes & A_REVERSE)
			buf_repeat(run, ' ', cells);
		curses.wattr_set(screen->window, pen.attributes, pen.color, NULL);
		curses.waddnstr(screen->window, buf_string(run), (int)run->length);
		p = end;
	}
}

void screen_show(const struct screen *screen, const char *lines)
{
	struct buf run = { 0 };

	for (int row = 0; row < screen->rows; row++, lines = scan_next_line(lines)) {
		curses.wmove(screen->window, row, 0);
		curses.wclrtoeol(screen->window);
		show_line(screen, lines, &run);
	}
	curses.wrefresh(screen->window);
	buf_free(&run);
}
