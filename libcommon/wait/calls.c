#include "wait/calls.h"

#include <sys/syscall.h>

/* The Makefile lists the calls that the C library's headers have. */
static const struct {
	const char *name;
	int number;
} known[] = {
#define CALL(name) { #name, __NR_##name },
#include "call_list.h"
};

/* Each name has a space on both sides. Not every machine has them all. */
static const struct {
	enum call_subject subject;
	enum wait_state state;
	const char *names;
} kinds[] = {
	{ SUBJECT_NONE, STATE_POLL,
	  " poll ppoll select pselect6 epoll_wait epoll_pwait epoll_pwait2 io_uring_enter mq_timedreceive msgrcv " },
	{ SUBJECT_NONE, STATE_SLEEP,
	  " nanosleep clock_nanosleep pause rt_sigsuspend rt_sigtimedwait wait4 waitid vfork clone clone3 " },
	{ SUBJECT_NONE, STATE_LOCK, " semop semtimedop futex_waitv futex_wait " },
	{ SUBJECT_NONE, STATE_DISK, " sync msync io_getevents io_pgetevents " },
	{ SUBJECT_FUTEX, STATE_RUNNING, " futex " },
	{ SUBJECT_DESCRIPTOR, STATE_LOCK, " flock fcntl " },
	{ SUBJECT_DESCRIPTOR, STATE_RUNNING,
	  " read readv pread64 preadv preadv2 write writev pwrite64 pwritev pwritev2 sendfile splice vmsplice tee"
	  " copy_file_range fsync fdatasync sync_file_range syncfs fallocate ftruncate readahead fadvise64 getdents64"
	  " fstat fstatfs ioctl accept accept4 connect recvfrom recvmsg recvmmsg sendto sendmsg sendmmsg " },
	{ SUBJECT_FIRST_PATH, STATE_RUNNING,
	  " open creat stat lstat statfs access readlink truncate unlink rename link mkdir rmdir chdir chmod chown"
	  " getxattr lgetxattr execve umount2 " },
	{ SUBJECT_SECOND_PATH, STATE_RUNNING,
	  " openat openat2 newfstatat statx faccessat faccessat2 readlinkat unlinkat renameat renameat2 linkat"
	  " mkdirat fchmodat fchownat utimensat mount " },
};

static struct call_about describe(const char *name)
{
	size_t length = strlen(name);

	for (size_t i = 0; i < ARRAY_LEN(kinds); i++)
		for (const char *p = kinds[i].names; (p = strstr(p, name)); p++)
			if (p[-1] == ' ' && p[length] == ' ')
				return (struct call_about){ name, kinds[i].subject,
							    kinds[i].state };
	return (struct call_about){ .name = name };
}

void calls_init(struct calls *calls)
{
	*calls = (struct calls){ 0 };
	for (size_t i = 0; i < ARRAY_LEN(known); i++)
		if (known[i].number < CALL_NUMBERS)
			calls->by_number[known[i].number] = describe(known[i].name);
}

struct call_about calls_about(const struct calls *calls, int64_t number)
{
	if (number >= 0 && number < CALL_NUMBERS)
		return calls->by_number[number];
	return (struct call_about){ .name = number == CALL_FAULT ? "fault" : NULL };
}

struct call_subjects calls_subjects(const struct calls *calls)
{
	struct call_subjects subjects;

	for (int number = 0; number < CALL_NUMBERS; number++)
		subjects.of[number] = (uint8_t)calls->by_number[number].subject;
	return subjects;
}
