#include "event/sweeper.h"

#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/idset.h"
#include "base/scan.h"

#define SYSTEM_PREFIX "usekit_"
/* A probe is busy until the kernel has closed the last of a dead process's counters. */
#define RETRY_US 20000
#define MAX_RETRIES 3000

struct sweeper {
	const char *tracefs;
	char *prefix; /* of our names. It has the time, since pids repeat among namespaces */
	size_t defined;
	pid_t pid;
	int lifeline; /* a pipe to it, on which nothing is written */
};

/* Frees the command. */
static bool tell(const struct sweeper *sweeper, const char *file, char *command)
{
	char *path = mem_format("%s/%s", sweeper->tracefs, file);
	int fd = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
	bool told = fd >= 0 && file_write(fd, command, strlen(command));

	file_close(&fd);
	free(path);
	free(command);
	return told;
}

typedef bool name_test(const struct sweeper *sweeper, const char *name);

static bool is_ours(const struct sweeper *sweeper, const char *name)
{
	return scan_prefix(&name, sweeper->prefix);
}

/* Of a run that was killed together with its sweeper. */
static bool is_stale(const struct sweeper *sweeper, const char *name)
{
	int64_t pid = scan_prefix(&name, SYSTEM_PREFIX) ? scan_number(&name) : GAP;

	(void)sweeper;
	return pid > 0 && pid <= IDSET_MAX_PID && kill((pid_t)pid, 0) != 0 && errno == ESRCH;
}

/* False if some are left: the kernel keeps any that is in use. */
static bool sweep(const struct sweeper *sweeper, name_test *is_due)
{
	static const char *const files[] = { UPROBE_EVENTS, KPROBE_EVENTS };
	struct buf text = { 0 };
	bool clean = true;

	for (size_t i = 0; i < ARRAY_LEN(files); i++) {
		char *path = mem_format("%s/%s", sweeper->tracefs, files[i]);

		for (const char *p = file_read(AT_FDCWD, path, &text); p && *p;
		     p = scan_next_line(p)) {
			p += strcspn(p, ":\n");
			if (scan_prefix(&p, ":") && is_due(sweeper, p))
				clean &= tell(sweeper, files[i],
					      mem_format("-:%.*s\n", (int)strcspn(p, " \n"), p));
		}
		free(path);
	}
	buf_free(&text);
	return clean;
}

/* Whoever waits for the end of one of our pipes must not wait for the sweeper too. */
static void close_all_but(int kept)
{
	string_list fds = file_list_sorted("/proc/self/fd");

	LIST_EACH(name, &fds)
		if (scan_whole_number(*name) != kept)
			close((int)scan_whole_number(*name));
	string_list_free(&fds);
}

/* It has a session and a name of its own, so that what kills our group, or all of our name, misses
 * it. */
static _Noreturn void be_sweeper(const struct sweeper *sweeper, const int lifeline[2])
{
	sigset_t all;
	char nothing;

	sigfillset(&all);
	sigprocmask(SIG_SETMASK, &all, NULL);
	setsid();
	prctl(PR_SET_NAME, "usekit-sweeper");
	close(lifeline[1]);
	close_all_but(lifeline[0]);
	TEMP_FAILURE_RETRY(read(lifeline[0], &nothing, 1));
	for (int retry = 0; !sweep(sweeper, is_ours) && retry < MAX_RETRIES; retry++)
		usleep(RETRY_US);
	_exit(EXIT_SUCCESS);
}

struct sweeper *sweeper_start(const char *tracefs)
{
	int lifeline[2];

	if (pipe2(lifeline, O_CLOEXEC) != 0)
		return NULL;

	struct sweeper *sweeper = mem_alloc(1, sizeof(*sweeper));

	*sweeper = (struct sweeper){ .tracefs = tracefs,
				     .prefix = mem_format(SYSTEM_PREFIX "%d/p%" PRId64 "_",
							  getpid(), clock_monotonic_ns()),
				     .lifeline = lifeline[1] };
	sweeper->pid = fork();
	if (sweeper->pid == 0)
		be_sweeper(sweeper, lifeline);
	close(lifeline[0]);
	if (sweeper->pid < 0) {
		sweeper_finish(sweeper);
		return NULL;
	}
	sweep(sweeper, is_stale);
	return sweeper;
}

/* What cannot be removed yet is left to the child. */
void sweeper_finish(struct sweeper *sweeper)
{
	if (!sweeper)
		return;

	bool clean = sweep(sweeper, is_ours);

	close(sweeper->lifeline);
	if (sweeper->pid > 0 && clean) {
		kill(sweeper->pid, SIGKILL);
		TEMP_FAILURE_RETRY(waitpid(sweeper->pid, NULL, 0));
	}
	free(sweeper->prefix);
	free(sweeper);
}

char *sweeper_define(struct sweeper *sweeper, const char *file, const char *kind, const char *where)
{
	char *name = mem_format("%s%zu", sweeper->prefix, sweeper->defined++);

	if (tell(sweeper, file, mem_format("%s:%s %s\n", kind, name, where)))
		return name;
	free(name);
	return NULL;
}
