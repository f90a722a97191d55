#include "net/namespace.h"

#include <errno.h>
#include <inttypes.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "proc/proc.h"

uint64_t namespace_of(int64_t pid)
{
	char *path =
		pid ? mem_format("/proc/%" PRId64 "/ns/net", pid) : mem_string("/proc/self/ns/net");
	struct stat about;
	bool seen = stat(path, &about) == 0;

	free(path);
	return seen ? about.st_ino : 0;
}

static int open_netlink(int protocol)
{
	return socket(AF_NETLINK, SOCK_RAW | SOCK_CLOEXEC, protocol);
}

/* In a child that shares our descriptors: it puts its socket in the place of `fd`. Whoever made a
 * user namespace has every right inside it. Returns errno, or 0. */
static int replace_socket(int fd, int protocol, int network, int user)
{
	if (setns(network, CLONE_NEWNET) != 0 &&
	    (setns(user, CLONE_NEWUSER) != 0 || setns(network, CLONE_NEWNET) != 0))
		return EPERM;

	int inner = open_netlink(protocol);
	int failure = inner < 0 || dup3(inner, fd, O_CLOEXEC) < 0 ? errno : 0;

	file_close(&inner);
	return failure;
}

/* A socket stays in the namespace where it was made. A child goes there, since there may be no way
 * back. Returns errno, or 0. */
static int move_socket(int fd, int protocol, int64_t pid)
{
	int dir = proc_open_process(pid), user = file_open(dir, "ns/user");
	int network = file_open(dir, "ns/net"), status = 0;
	long child = network < 0 ? -1 : syscall(SYS_clone, CLONE_FILES | SIGCHLD, 0, 0, 0, 0);

	if (child == 0)
		_exit(replace_socket(fd, protocol, network, user));

	int failure = dir < 0 ? ESRCH
		      : child < 0 || TEMP_FAILURE_RETRY(waitpid((pid_t)child, &status, 0)) < 0
			      ? errno
		      : WIFEXITED(status) ? WEXITSTATUS(status)
					  : EINTR;

	file_close(&network);
	file_close(&user);
	file_close(&dir);
	return failure;
}

int namespace_open_netlink(int64_t pid, int protocol, struct error *error)
{
	int fd = open_netlink(protocol);

	if (fd < 0) {
		error_set(error, false, errno, "cannot ask the kernel for its sockets");
		return -1;
	}

	int failure =
		pid && namespace_of(pid) != namespace_of(0) ? move_socket(fd, protocol, pid) : 0;

	if (!failure)
		return fd;
	error_set(error, false, failure, "cannot enter the network namespace of process %" PRId64,
		  pid);
	if (failure == EPERM || failure == EACCES)
		error_set_remedy(error, "that takes CAP_SYS_ADMIN; try sudo");
	file_close(&fd);
	return -1;
}
