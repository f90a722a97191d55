#include "record/hotspot.h"

#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include "base/file.h"
#include "base/scan.h"
#include "symbol/jit.h"

#define REPLY_BYTES 4096

/* Its own /tmp. A link there would lead into our root, so none is followed. */
static int open_folder(int64_t pid)
{
	char *path = mem_format("/proc/%" PRId64 "/root/tmp", pid);
	int folder = open(path, O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);

	free(path);
	return folder;
}

static const char *read_own(int64_t pid, const char *name, struct buf *text)
{
	char *path = mem_format("/proc/%" PRId64 "/%s", pid, name);

	text->length = file_read(AT_FDCWD, path, text) ? text->length : 0;
	free(path);
	return buf_string(text);
}

/* SIGQUIT ends a JVM that does not catch it, as under -Xrs. One that may not be attached to answers
 * it with a dump of its threads. */
static bool takes_the_signal(int64_t pid)
{
	static const char refusal[] = "+DisableAttachMechanism";
	static const char *const places[] = { "cmdline", "environ" };
	struct buf text = { 0 };
	const char *mask = scan_find_key(read_own(pid, "status", &text), "SigCgt:");
	uint64_t caught = 0;
	bool takes = scan_hex(&mask, &caught) && caught >> (SIGQUIT - 1) & 1;

	for (size_t i = 0; takes && i < ARRAY_LEN(places); i++) {
		const char *words = read_own(pid, places[i], &text);

		takes = !memmem(words, text.length, refusal, strlen(refusal));
	}
	buf_free(&text);
	return takes;
}

static char *trigger_name(int64_t pid)
{
	return mem_format(".attach_pid%" PRId64, jit_own_pid(pid));
}

bool hotspot_wake(int64_t pid)
{
	char *name = trigger_name(pid), *process = mem_format("/proc/%" PRId64, pid);
	int folder = open_folder(pid),
	    trigger = takes_the_signal(pid)
			      ? openat(folder, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600)
			      : -1;
	struct stat owner;
	bool woken = trigger >= 0 && stat(process, &owner) == 0 &&
		     fchown(trigger, owner.st_uid, (gid_t)-1) == 0 &&
		     kill((pid_t)pid, SIGQUIT) == 0;

	if (trigger >= 0 && !woken)
		unlinkat(folder, name, 0);
	file_close(&trigger);
	file_close(&folder);
	free(process);
	free(name);
	return woken;
}

void hotspot_tidy(int64_t pid)
{
	char *name = trigger_name(pid);
	int folder = open_folder(pid);

	unlinkat(folder, name, 0);
	file_close(&folder);
	free(name);
}

static int connect_to(int64_t pid)
{
	char *name = mem_format(".java_pid%" PRId64, jit_own_pid(pid));
	int folder = open_folder(pid),
	    place = openat(folder, name, O_PATH | O_NOFOLLOW | O_CLOEXEC),
	    fd = place < 0 ? -1 : socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
	struct sockaddr_un address = { .sun_family = AF_UNIX };
	struct ucred peer = { 0 };

	snprintf(address.sun_path, sizeof(address.sun_path), "/proc/self/fd/%d", place);
	if (fd >= 0 &&
	    (connect(fd, (const struct sockaddr *)&address, sizeof(address)) != 0 ||
	     getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){ sizeof(peer) }) != 0 ||
	     peer.pid != pid))
		file_close(&fd);
	file_close(&place);
	file_close(&folder);
	free(name);
	return fd;
}

/* A request is the protocol's version, the command and three arguments, each ended by a NUL. */
int hotspot_ask(int64_t pid, const char *command, const char *argument)
{
	const char *const words[] = { "1", command, argument, "", "" };
	struct buf request = { 0 };
	int fd = connect_to(pid);

	for (size_t i = 0; i < ARRAY_LEN(words); i++)
		buf_add(&request, words[i], strlen(words[i]) + 1);
	if (fd >= 0 &&
	    send(fd, request.data, request.length, MSG_NOSIGNAL) != (ssize_t)request.length)
		file_close(&fd);
	buf_free(&request);
	return fd;
}

bool hotspot_read(int socket, struct buf *reply)
{
	ssize_t got = 0;

	while (reply->length < REPLY_BYTES &&
	       (got = read(socket, buf_reserve(reply, REPLY_BYTES), REPLY_BYTES)) > 0)
		reply->length += (size_t)got;
	return got >= 0 || errno != EAGAIN;
}
