#include "cli/signals.h"

#include "base/clock.h"

static const int caught[] = { SIGINT, SIGTERM, SIGCHLD, SIGPIPE, SIGXFSZ };

static volatile struct {
	sig_atomic_t stop, from_terminal, stop_ms, child;
} pending;

static void (*volatile last_rites)(void);

void signals_before_dying(void (*tidy)(void))
{
	last_rites = tidy;
}

static void note_stop(int number, const siginfo_t *info)
{
	const unsigned wrap = 0x7fffffff;
	unsigned now_ms = (unsigned)(clock_monotonic_ns() / NS_PER_MS) & wrap;

	if (!pending.stop) {
		pending.stop_ms = (sig_atomic_t)now_ms;
		pending.from_terminal = info->si_code == SI_KERNEL;
		pending.stop = number;
	} else if (((now_ms - (unsigned)pending.stop_ms) & wrap) > 1000) {
		if (last_rites)
			last_rites();
		signal(number, SIG_DFL);
		raise(number);
	}
}

static void on_signal(int number, siginfo_t *info, void *context)
{
	(void)context;
	if (number == SIGINT || number == SIGTERM)
		note_stop(number, info);
	else if (number == SIGCHLD)
		pending.child = 1;
}

static sigset_t caught_set(void)
{
	sigset_t set;

	sigemptyset(&set);
	for (size_t i = 0; i < ARRAY_LEN(caught); i++)
		sigaddset(&set, caught[i]);
	return set;
}

void signals_catch(struct signals *inherited)
{
	struct sigaction action = { .sa_sigaction = on_signal,
				    .sa_mask = caught_set(),
				    .sa_flags = SA_SIGINFO | SA_RESTART | SA_NOCLDSTOP };

	_Static_assert(ARRAY_LEN(caught) == ARRAY_LEN(inherited->actions), "one for each");
	for (size_t i = 0; i < ARRAY_LEN(caught); i++)
		sigaction(caught[i], &action, &inherited->actions[i]);
	sigprocmask(SIG_UNBLOCK, &action.sa_mask, &inherited->mask);
}

void signals_spare_writes(void)
{
	static const int numbers[] = { SIGPIPE, SIGXFSZ };
	struct sigaction action = { .sa_sigaction = on_signal,
				    .sa_flags = SA_SIGINFO | SA_RESTART },
			 inherited;

	for (size_t i = 0; i < ARRAY_LEN(numbers); i++)
		if (sigaction(numbers[i], NULL, &inherited) == 0 && inherited.sa_handler != SIG_IGN)
			sigaction(numbers[i], &action, NULL);
}

void signals_restore(const struct signals *inherited)
{
	for (size_t i = 0; i < ARRAY_LEN(caught); i++)
		sigaction(caught[i], &inherited->actions[i], NULL);
	sigprocmask(SIG_SETMASK, &inherited->mask, NULL);
}

struct stop_request signals_take_stop(void)
{
	struct stop_request request = { .signal = pending.stop, .from_terminal = false };

	if (request.signal) {
		request.from_terminal = pending.from_terminal;
		pending.stop = 0;
	}
	return request;
}

bool signals_sleep(int64_t deadline_ns, struct pollfd *fds, size_t fd_count)
{
	sigset_t set = caught_set(), open;
	bool due = false;

	sigprocmask(SIG_BLOCK, &set, &open);
	while (!due && !pending.stop && !pending.child) {
		int64_t left_ns = deadline_ns - clock_monotonic_ns();
		struct timespec left = { .tv_sec = (time_t)(left_ns / NS_PER_S),
					 .tv_nsec = (long)(left_ns % NS_PER_S) };

		due = left_ns <= 0;
		if (!due && ppoll(fds, fd_count, deadline_ns == SIGNALS_NO_DEADLINE ? NULL : &left,
				  &open) > 0)
			break;
	}
	pending.child = 0;
	sigprocmask(SIG_SETMASK, &open, NULL);
	return due;
}

int64_t signals_next_deadline(int64_t deadline_ns, int64_t interval_ns)
{
	int64_t now_ns = clock_monotonic_ns();

	return (now_ns - deadline_ns > interval_ns / 2 ? now_ns : deadline_ns) + interval_ns;
}
