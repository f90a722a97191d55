#include "cli/workload.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "base/strings.h"
#include "cli/cli.h"

enum {
	EXIT_CANNOT_RUN = 126,
	EXIT_NOT_FOUND = 127,
};

static void silence(void)
{
	int null = open("/dev/null", O_RDWR | O_CLOEXEC);

	for (int fd = STDIN_FILENO; null >= 0 && fd <= STDERR_FILENO; fd++)
		dup2(null, fd);
}

/* execvp says that permission is denied if any folder on PATH cannot be searched. A shell then says
 * that the command is not found, unless it has seen one. */
static bool is_anywhere(const char *command)
{
	const char *path = getenv("PATH");
	bool found = !path || strchr(command, '/');
	string_list folders = string_list_split(path ? path : "", ":");

	LIST_EACH(folder, &folders) {
		char *file = mem_format("%s/%s", (*folder)[0] ? *folder : ".", command);

		found |= access(file, F_OK) == 0;
		free(file);
	}
	string_list_free(&folders);
	return found;
}

static _Noreturn void be_child(const struct workload *workload, int gate)
{
	char go;

	if (workload->file_limit)
		setrlimit(RLIMIT_NOFILE, workload->file_limit);
	if (workload->quiet)
		silence();
	else if (workload->diverted)
		dup2(STDERR_FILENO, STDOUT_FILENO);
	signals_restore(workload->signals);
	if (TEMP_FAILURE_RETRY(read(gate, &go, 1)) != 1)
		_exit(EXIT_RUNNER);
	execvp(workload->argv[0], workload->argv);

	int cause = errno;

	if (cause == EACCES && !is_anywhere(workload->argv[0]))
		cause = ENOENT;
	send(gate, &cause, sizeof(cause), MSG_NOSIGNAL);
	_exit(cause == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN);
}

void workload_raise_file_limit(struct rlimit *inherited)
{
	getrlimit(RLIMIT_NOFILE, inherited);
	setrlimit(RLIMIT_NOFILE, &(struct rlimit){ .rlim_cur = inherited->rlim_max,
						   .rlim_max = inherited->rlim_max });
}

bool workload_start(struct workload *workload, struct error *error)
{
	int ends[2];

	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
		return fail_errno(error, errno, "cannot start %s", workload->argv[0]);

	pid_t pid = fork();

	if (pid == 0) {
		close(ends[0]);
		be_child(workload, ends[1]);
	}
	file_close(&ends[1]);
	if (pid < 0) {
		file_close(&ends[0]);
		return fail_errno(error, errno, "cannot start %s", workload->argv[0]);
	}
	workload->pid = pid;
	workload->gate = ends[0];
	return true;
}

bool workload_release(struct workload *workload, struct error *error)
{
	int cause = 0;

	/* A successful exec closes the other end. */
	if (send(workload->gate, "", 1, MSG_NOSIGNAL) == 1)
		TEMP_FAILURE_RETRY(recv(workload->gate, &cause, sizeof(cause), MSG_WAITALL));
	file_close(&workload->gate);
	if (!cause)
		return true;
	workload_reap(workload);
	if (cause == ENOENT && !strchr(workload->argv[0], '/'))
		return fail(error, "cannot run %s: command not found", workload->argv[0]);
	return fail_errno(error, cause, "cannot run %s", workload->argv[0]);
}

bool workload_has_ended(const struct workload *workload)
{
	siginfo_t info = { 0 };

	return waitid(P_PID, (id_t)workload->pid, &info, WEXITED | WNOHANG | WNOWAIT) != 0 ||
	       info.si_pid != 0;
}

void workload_forward(const struct workload *workload, struct stop_request request)
{
	if (!workload->pid || !request.signal)
		return;
	if (!request.from_terminal || getpgid(workload->pid) != getpgrp())
		kill(workload->pid, request.signal);
}

void workload_reap(struct workload *workload)
{
	int status = 0;

	if (!workload->pid)
		return;
	file_close(&workload->gate);
	while (wait4(workload->pid, &status, WNOHANG, &workload->usage) == 0) {
		signals_sleep(SIGNALS_NO_DEADLINE, NULL, 0);
		workload_forward(workload, signals_take_stop());
	}
	workload->pid = 0;
	workload->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
	workload->status = workload->signal ? 128 + workload->signal : WEXITSTATUS(status);
}

int workload_conclude(struct workload *workload, int own_status)
{
	/* A command that could not be run was reaped then, and its status says why. */
	bool never_ran = !workload->pid && workload->status;

	workload_reap(workload);
	return !own_status || never_ran ? workload->status : own_status;
}
