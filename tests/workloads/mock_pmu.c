/* mock_pmu COUNTERS TYPE:CONFIG=COUNT... -- COMMAND...: runs a command on a PMU that is not there.
 *
 * Its calls of perf_event_open for anything but software events are answered here. An event of the
 * table counts COUNT between any two readings, and others do not exist. A group holds COUNTERS
 * events. Each event that is opened adds a line to the file `opened`: TYPE:CONFIG, after a + if it
 * joined a group. */
#include <fcntl.h>
#include <inttypes.h>
#include <linux/filter.h>
#include <linux/perf_event.h>
#include <linux/seccomp.h>
#include <poll.h>
#include <stdbool.h>
#include <stddef.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "work.h"

#define MAX_FDS 16384
#define MAX_MEMBERS 16
#define READINGS 100
#define NS_PER_READING 1000000000

/* The command's descriptor for a counter is a file that holds its readings, one after another. */
struct counter {
	int file;
	bool reads_group;
	size_t members;
	uint64_t counts[MAX_MEMBERS]; /* its own, then those of the members that it leads */
};

struct pmu {
	int listener;
	size_t width;
	char **table;
	FILE *log;
	struct counter *counters; /* by the command's descriptor */
};

static bool look_up(char **table, const struct perf_event_attr *attr, uint64_t *count)
{
	for (; strcmp(*table, "--") != 0; table++) {
		char *p = *table;

		if (strtoul(p, &p, 0) == attr->type && strtoull(p + 1, &p, 0) == attr->config) {
			*count = strtoull(p + 1, NULL, 10);
			return true;
		}
	}
	return false;
}

static void write_readings(const struct counter *counter)
{
	uint64_t words[READINGS * (3 + MAX_MEMBERS)], *word = words;

	for (uint64_t n = 1; n <= READINGS; n++) {
		*word++ = counter->reads_group ? counter->members : n * counter->counts[0];
		*word++ = n * NS_PER_READING;
		*word++ = n * NS_PER_READING;
		for (size_t i = 0; counter->reads_group && i < counter->members; i++)
			*word++ = n * counter->counts[i];
	}
	must(pwrite(counter->file, words, (size_t)(word - words) * sizeof(*word), 0) > 0);
}

/* The new descriptor, or a negative errno. */
static int open_event(struct pmu *pmu, const struct seccomp_notif *call,
		      const struct perf_event_attr *attr)
{
	int group = (int)call->data.args[3];
	struct counter *leader = group >= 0 ? &pmu->counters[group] : NULL;
	struct counter counter = { .reads_group = attr->read_format & PERF_FORMAT_GROUP,
				   .members = 1 };

	if (!look_up(pmu->table, attr, &counter.counts[0]))
		return -ENOENT;
	if (leader && leader->members == pmu->width)
		return -EINVAL;
	counter.file = memfd_create("counter", 0);
	write_readings(&counter);
	if (leader) {
		leader->counts[leader->members++] = counter.counts[0];
		write_readings(leader);
	}

	int fd = ioctl(pmu->listener, SECCOMP_IOCTL_NOTIF_ADDFD,
		       &(struct seccomp_notif_addfd){ .id = call->id,
						      .srcfd = (uint32_t)counter.file,
						      .newfd_flags = O_CLOEXEC });

	must(fd >= 0 && fd < MAX_FDS);
	if (pmu->counters[fd].members)
		close(pmu->counters[fd].file);
	pmu->counters[fd] = counter;
	fprintf(pmu->log, "%s%" PRIu32 ":%#" PRIx64 "\n", leader ? "+" : "", attr->type,
		(uint64_t)attr->config);
	return fd;
}

static void answer(struct pmu *pmu)
{
	struct seccomp_notif call = { 0 };
	struct perf_event_attr attr;

	if (ioctl(pmu->listener, SECCOMP_IOCTL_NOTIF_RECV, &call) != 0)
		return;

	struct iovec ours = { .iov_base = &attr, .iov_len = PERF_ATTR_SIZE_VER0 };
	/* NOLINTNEXTLINE(performance-no-int-to-ptr) */
	struct iovec theirs = { .iov_base = (void *)(uintptr_t)call.data.args[0],
				.iov_len = ours.iov_len };
	struct seccomp_notif_resp response = { .id = call.id };

	must(process_vm_readv((pid_t)call.pid, &ours, 1, &theirs, 1, 0) > 0);
	if (attr.type == PERF_TYPE_SOFTWARE) {
		response.flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE;
	} else {
		response.val = open_event(pmu, &call, &attr);
		response.error = response.val < 0 ? (int)response.val : 0;
	}
	ioctl(pmu->listener, SECCOMP_IOCTL_NOTIF_SEND, &response);
}

static int intercept(void)
{
	struct sock_filter rules[] = {
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_perf_event_open, 0, 1),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_USER_NOTIF),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
	};
	struct sock_fprog filter = { .len = sizeof(rules) / sizeof(*rules), .filter = rules };

	must(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0);
	return (int)syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_NEW_LISTENER,
			    &filter);
}

int main(int argc, char **argv)
{
	static struct counter counters[MAX_FDS];
	struct pmu pmu = { .listener = intercept(),
			   .width = (size_t)argument(argc, argv, 1),
			   .table = argv + 2,
			   .log = fopen("opened", "we"),
			   .counters = counters };
	int dashes = 2, status;

	while (dashes < argc && strcmp(argv[dashes], "--") != 0)
		dashes++;
	must(pmu.listener >= 0 && pmu.log && pmu.width <= MAX_MEMBERS && dashes + 1 < argc);

	pid_t child = fork();

	if (child == 0) {
		execvp(argv[dashes + 1], argv + dashes + 1);
		_exit(127);
	}

	struct pollfd fds[] = { { .fd = pmu.listener, .events = POLLIN },
				{ .fd = (int)syscall(SYS_pidfd_open, child, 0),
				  .events = POLLIN } };

	must(fds[1].fd >= 0);
	while (poll(fds, 2, -1) > 0 && !fds[1].revents)
		answer(&pmu);
	must(waitpid(child, &status, 0) == child && fclose(pmu.log) == 0);
	return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
