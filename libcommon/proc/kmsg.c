#include "proc/kmsg.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/scan.h"

/* The log has a clock of its own, which may drift from ours. */
#define SLACK_NS (2 * NS_PER_S)
#define KILLED "Killed process "

/* A record is `priority,sequence,microseconds,flags;text`. Programs can write to the log too, but
 * only with a facility, which makes the priority 8 or more. */
static bool is_from_kernel_since(const char *p, int64_t since_us)
{
	return scan_number(&p) < 8 && scan_prefix(&p, ",") && scan_number(&p) != GAP &&
	       scan_prefix(&p, ",") && scan_number(&p) >= since_us;
}

/* The text has `Killed process PID (NAME) total-vm:`. */
static struct text *victim_in(const char *record, int64_t *pid)
{
	const char *p = strstr(record, KILLED);
	const char *name = p ? strstr(p, " (") : NULL;
	const char *end = name ? strstr(name, ") total-vm") : NULL;

	if (!end)
		return NULL;
	p += strlen(KILLED);
	*pid = scan_number(&p);
	return text_new(name + 2, (size_t)(end - name - 2));
}

struct text *kmsg_last_oom_victim(int64_t within_ns, int64_t *pid)
{
	int64_t since_us = (clock_now_ns(CLOCK_MONOTONIC) - within_ns - SLACK_NS) / NS_PER_US;
	int fd = file_open(AT_FDCWD, "/dev/kmsg");
	struct text *last = NULL, *name;
	char record[8192];

	/* EPIPE means that records were overwritten, and reading goes on after them. */
	for (ssize_t got;
	     fd >= 0 && ((got = read(fd, record, sizeof(record) - 1)) > 0 || errno == EPIPE);) {
		record[got > 0 ? got : 0] = '\0';
		if (is_from_kernel_since(record, since_us) && (name = victim_in(record, pid))) {
			text_release(last);
			last = name;
		}
	}
	file_close(&fd);
	return last;
}
