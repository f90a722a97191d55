#include "cli/sibling.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/notice.h"
#include "base/strings.h"

void sibling_become(char *const *argv)
{
	char *own = realpath("/proc/self/exe", NULL);
	char *path = string_path_beside(own ? own : "", argv[0]);
	sigset_t none;

	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
	execv(path, argv);
	notice("cannot run %s: %s", path, strerror(errno));
	_exit(EXIT_FAILURE);
}
