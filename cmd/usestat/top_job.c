/* A command whose output the browser shows. It writes to files in memory, so nobody waits. */
#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "cli/sibling.h"
#include "top.h"

/* In a session of its own, it can neither draw on the terminal nor get its Ctrl-Z. */
static _Noreturn void become(const struct job *job, const string_list *words)
{
	char **argv = mem_alloc(words->count + 1, sizeof(*argv));

	memcpy(argv, words->items, words->count * sizeof(*argv));
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	setsid();
	dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
	dup2(job->output, STDOUT_FILENO);
	dup2(job->messages, STDERR_FILENO);
	notice_set_sink((struct notice_sink){ 0 });
	sibling_become(argv);
}

bool job_start(struct job *job, const string_list *words, struct error *error)
{
	job_stop(job);
	job->output = memfd_create("output", MFD_CLOEXEC);
	job->messages = memfd_create("messages", MFD_CLOEXEC);

	pid_t child = job->output < 0 || job->messages < 0 ? -1 : fork();

	if (child == 0)
		become(job, words);
	if (child < 0) {
		file_close(&job->output);
		file_close(&job->messages);
		return fail_errno(error, errno, "cannot run %s", words->items[0]);
	}
	job->pid = child;
	return true;
}

static void forget(struct job *job)
{
	file_close(&job->output);
	file_close(&job->messages);
	job->pid = 0;
}

bool job_has_ended(struct job *job, struct buf *output, struct buf *messages)
{
	if (!job->pid || waitpid(job->pid, NULL, WNOHANG) == 0)
		return false;
	file_reread(job->output, output, false);
	file_reread(job->messages, messages, false);
	forget(job);
	return true;
}

void job_stop(struct job *job)
{
	if (!job->pid)
		return;
	kill(job->pid, SIGKILL);
	waitpid(job->pid, NULL, 0);
	forget(job);
}
