#include "draw/screen.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/signalfd.h>
#include <termios.h>
#include <unistd.h>

#include "base/escape.h"
#include "base/file.h"
#include "base/scan.h"

/* The other screen, without a cursor or wrapping; and back. */
#define ENTER "\033[?1049h\033[?25l\033[?7l"
#define LEAVE "\033[m\033[?7h\033[?25h\033[?1049l"

/* A signal handler has nowhere else to find it. */
static struct {
	struct termios modes;
	volatile sig_atomic_t changed;
} terminal;

static void give_back(void)
{
	if (!terminal.changed)
		return;
	terminal.changed = false;
	file_write(STDOUT_FILENO, LEAVE, strlen(LEAVE));
	tcsetattr(STDIN_FILENO, TCSANOW, &terminal.modes);
}

static void take_over(void)
{
	struct termios raw = terminal.modes;

	raw.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
	raw.c_cc[VMIN] = 1;
	raw.c_cc[VTIME] = 0;
	tcsetattr(STDIN_FILENO, TCSANOW, &raw);
	terminal.changed = true;
	file_write(STDOUT_FILENO, ENTER, strlen(ENTER));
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

bool screen_enter(struct screen *screen, struct error *error)
{
	static const int fatal[] = { SIGHUP,  SIGQUIT, SIGILL,	SIGABRT, SIGBUS, SIGFPE,
				     SIGSEGV, SIGUSR1, SIGUSR2, SIGALRM, SIGXCPU };
	sigset_t watched = set_of(SIGWINCH, SIGTSTP, SIGCONT);
	const char *kind = getenv("TERM");

	if (!isatty(STDOUT_FILENO) || tcgetattr(STDIN_FILENO, &terminal.modes) != 0 ||
	    (kind && strcmp(kind, "dumb") == 0))
		return fail_usage(
			error,
			"cannot redraw in place: that takes a terminal, for input and output");
	screen->signals = signalfd(-1, &watched, SFD_NONBLOCK | SFD_CLOEXEC);
	if (screen->signals < 0)
		return fail_errno(error, errno, "cannot watch the terminal");
	sigprocmask(SIG_BLOCK, &watched, NULL);
	for (size_t i = 0; i < ARRAY_LEN(fatal); i++)
		sigaction(fatal[i],
			  &(struct sigaction){ .sa_handler = on_fatal_signal,
					       .sa_flags = (int)SA_RESETHAND },
			  NULL);
	atexit(give_back);
	take_over();
	measure(screen);
	screen->entered = true;
	return true;
}

void screen_leave(struct screen *screen)
{
	if (!screen->entered)
		return;
	give_back();
	file_close(&screen->signals);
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
	raise(SIGTSTP);
	sigprocmask(SIG_UNBLOCK, &stop, NULL);
	sigprocmask(SIG_BLOCK, &stop, NULL);
}

static int next_byte(void)
{
	unsigned char byte;

	if (poll(&(struct pollfd){ .fd = STDIN_FILENO, .events = POLLIN }, 1, 0) != 1)
		return SCREEN_NOTHING;
	return read(STDIN_FILENO, &byte, 1) == 1 ? byte : SCREEN_CLOSED;
}

int screen_input(struct screen *screen)
{
	struct signalfd_siginfo info;

	if (read(screen->signals, &info, sizeof(info)) == sizeof(info)) {
		if (info.ssi_signo == SIGTSTP)
			suspend();
		if (info.ssi_signo != SIGWINCH)
			take_over();
		measure(screen);
		return SCREEN_REDRAW;
	}

	int key = next_byte(), next = key == '\033' ? next_byte() : SCREEN_NOTHING;

	if (next != '[' && next != 'O')
		return key;
	while ((key = next_byte()) >= ' ' && key < '@')
		continue;
	return key == 'D' ? SCREEN_LEFT : key == 'C' ? SCREEN_RIGHT : SCREEN_REDRAW;
}

static void put_line(struct buf *out, const char *p, size_t cells)
{
	for (size_t used = 0; *p && *p != '\n';) {
		size_t length = *p == '\033' ? strcspn(p, "m\n") + 1 : 1;

		while (*p != '\033' && (p[length] & 0xc0) == 0x80)
			length++;
		used += *p == '\033' ? 0 : escape_width(p, length);
		if (used <= cells || *p == '\033')
			buf_add(out, p, length);
		p += length;
	}
}

void screen_put(const struct screen *screen, struct buf *out, const char *lines)
{
	for (int row = 1; row <= screen->rows; row++, lines = scan_next_line(lines)) {
		buf_printf(out, "\033[%dH\033[K", row);
		put_line(out, lines, (size_t)screen->columns);
	}
}
