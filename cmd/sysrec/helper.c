#include "helper.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/param.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "archive/appender.h"
#include "base/clock.h"
#include "base/file.h"
#include "cli/sibling.h"

#define WATCH_NS NS_PER_S
/* It has hung if it is silent for so many intervals and this much more. */
#define SILENT_INTERVALS 3
#define GRACE_NS (10 * NS_PER_S)
/* After a failure; it doubles while each run is shorter than the longest. */
#define FIRST_PAUSE_NS NS_PER_S
#define LONGEST_PAUSE_NS (600 * NS_PER_S)
#define PARTING_MS 5000

static _Noreturn void become(const struct helper *helper, int beats, pid_t parent)
{
	prctl(PR_SET_PDEATHSIG, SIGTERM);
	/* A terminal's Ctrl-C is for sysrec, which passes it on. */
	setpgid(0, 0);
	signal(SIGTTOU, SIG_IGN);
	if (getppid() == parent && dup2(beats, STDOUT_FILENO) >= 0)
		sibling_become(helper->words.items);
	_exit(EXIT_FAILURE);
}

static void fall_back(struct helper *helper, const char *what_happened)
{
	bool ran_long = clock_monotonic_ns() - helper->started_ns >= LONGEST_PAUSE_NS;

	helper->pause_ns = ran_long || !helper->pause_ns
				   ? FIRST_PAUSE_NS
				   : MIN(2 * helper->pause_ns, LONGEST_PAUSE_NS);
	helper->retry_ns = clock_monotonic_ns() + helper->pause_ns;
	notice("the recorder of %s %s; the counters go on, and it starts again in %s",
	       archive_parts[helper->part].contents, what_happened,
	       clock_length_words(helper->pause_ns).text);
}

static void launch(struct helper *helper)
{
	pid_t parent = getpid();
	int ends[2] = { -1, -1 };
	pid_t child = pipe2(ends, O_CLOEXEC | O_NONBLOCK) == 0 ? fork() : -1;

	if (child == 0)
		become(helper, ends[1], parent);
	file_close(&ends[1]);
	helper->started_ns = helper->heard_ns = clock_monotonic_ns();
	helper->pid = MAX(child, 0);
	helper->beats.fd = ends[0];
	if (child > 0)
		return;
	file_close(&helper->beats.fd);
	fall_back(helper, "could not be started");
}

/* One that is stuck in the kernel cannot be waited for, and is left behind. */
static void abandon(struct helper *helper)
{
	kill(helper->pid, SIGKILL);
	for (int tries = 0; tries < 20 && waitpid(helper->pid, NULL, WNOHANG) == 0; tries++)
		clock_pause(5 * NS_PER_MS);
	file_close(&helper->beats.fd);
	helper->pid = 0;
}

/* Takes in what it has written. True if it has ended, and then *status says how. */
static bool has_ended(struct helper *helper, int *status)
{
	char beats[64];
	ssize_t got;

	while ((got = read(helper->beats.fd, beats, sizeof(beats))) > 0)
		helper->heard_ns = clock_monotonic_ns();
	if (got == 0)
		file_close(&helper->beats.fd);
	if (waitpid(helper->pid, status, WNOHANG) <= 0)
		return false;
	file_close(&helper->beats.fd);
	helper->pid = 0;
	return true;
}

static enum tend_outcome tend(void *context, struct error *error)
{
	struct helper *helper = context;
	int status = 0;

	(void)error;
	if (helper->pid && has_ended(helper, &status)) {
		/* One may end well after a while, to make way for another. */
		if (status || clock_monotonic_ns() - helper->started_ns < GRACE_NS)
			fall_back(helper,
				  WIFSIGNALED(status) ? "was killed by a signal" : "has failed");
	} else if (helper->pid && clock_monotonic_ns() - helper->heard_ns >
					  SILENT_INTERVALS * helper->interval_ns + GRACE_NS) {
		abandon(helper);
		fall_back(helper, "has hung, and was killed");
	}
	if (!helper->pid && clock_monotonic_ns() >= helper->retry_ns)
		launch(helper);
	return TEND_GO_ON;
}

/* It waits a little for the helper to be ready, so that a short run has all its intervals. */
static bool start(void *context, struct error *error)
{
	struct helper *helper = context;

	helper->claim = folder_claim(helper->folder, helper->part, error);
	if (helper->claim < 0)
		return false;
	*LIST_ADD(&helper->words) = NULL;
	launch(helper);
	if (helper->pid)
		poll(&helper->beats, 1, PARTING_MS);
	return true;
}

static void stop(void *context)
{
	struct helper *helper = context;
	int64_t deadline_ns = clock_monotonic_ns() + PARTING_MS * NS_PER_MS;
	int status = -1;

	if (helper->pid)
		kill(helper->pid, SIGTERM);
	while (helper->pid && !has_ended(helper, &status) && clock_monotonic_ns() < deadline_ns)
		poll(&helper->beats, 1, 10);
	if (helper->pid)
		abandon(helper);
	helper->has_failed = status != 0;
	file_close(&helper->claim);
}

struct collector *helper_collector(struct helper *helper)
{
	helper->beats = (struct pollfd){ .fd = -1, .events = POLLIN };
	helper->collector = (struct collector){ .self = helper,
						.start = start,
						.tend = tend,
						.stop = stop,
						.tend_ns = WATCH_NS,
						.watched = &helper->beats,
						.watched_count = 1 };
	return &helper->collector;
}
