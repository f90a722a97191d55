/* The victims of the OOM killer, from the kernel's log. Live only, and for those who may read it.
 */
#include <errno.h>
#include <poll.h>
#include <unistd.h>

#include "base/clock.h"
#include "proc/reader.h"

/* The log has a clock of its own, which may drift from ours. */
#define SLACK_NS (2 * NS_PER_S)
#define PATIENCE_MS 50
#define MAX_VICTIMS 16

/* What the lines before a kill said of it. When kills come fast, the kernel leaves those out. */
struct preamble {
	struct text *limit_cgroup, *cgroup;
	int64_t limit_kib;
};

/* A record is `priority,sequence,microseconds,flags;text`. Programs can write to the log too, but
 * only with a facility, which makes the priority 8 or more. GAP if it is not the kernel's. */
static int64_t time_of_record(const char *p)
{
	return scan_number(&p) < 8 && scan_prefix(&p, ",") && scan_number(&p) != GAP &&
			       scan_prefix(&p, ",")
		       ? scan_number(&p)
		       : GAP;
}

static int64_t number_after(const char *text, const char *start)
{
	const char *p = strstr(text, start);

	return p && scan_prefix(&p, start) ? scan_number(&p) : GAP;
}

/* The caller holds it. */
static struct text *text_between(const char *text, const char *start, const char *end)
{
	const char *p = strstr(text, start);
	const char *stop = p && scan_prefix(&p, start) ? strstr(p, end) : NULL;

	return stop ? text_new(p, (size_t)(stop - p)) : NULL;
}

static void forget(struct preamble *preamble)
{
	text_release(preamble->limit_cgroup);
	text_release(preamble->cgroup);
	*preamble = (struct preamble){ .limit_kib = GAP };
}

/* Memory cgroup out of memory: Killed process 12 (dd) total-vm:9kB, anon-rss:8kB, ...
 * The reason before the colon may have brackets too. */
static void add_victim(struct section *section, int64_t time_us, const char *text,
		       const struct preamble *preamble)
{
	struct text *name = text_between(strstr(text, "Killed process "), "(", ") total-vm");
	size_t row = section_add_row(section);

	section_set(section, row, VICTIM_UPTIME_US, time_us);
	section_set(section, row, VICTIM_PID, number_after(text, "Killed process "));
	section_set_text(section, row, VICTIM_NAME, name);
	section_set(section, row, VICTIM_RSS_KIB, number_after(text, "anon-rss:"));
	section_set(section, row, VICTIM_OF_CGROUP, scan_prefix(&text, "Memory cgroup"));
	section_set_text(section, row, VICTIM_CGROUP, preamble->cgroup);
	section_set_text(section, row, VICTIM_LIMIT_CGROUP, preamble->limit_cgroup);
	section_set(section, row, VICTIM_LIMIT_KIB, preamble->limit_kib);
	text_release(name);
}

static void take_record(struct section *section, int64_t time_us, const char *text,
			struct preamble *preamble)
{
	if (scan_prefix(&text, "memory: usage ")) {
		forget(preamble);
		preamble->limit_kib = number_after(text, "limit ");
	} else if (scan_prefix(&text, "oom-kill:")) {
		text_release(preamble->limit_cgroup);
		text_release(preamble->cgroup);
		preamble->limit_cgroup = text_between(text, "oom_memcg=", ",task_memcg=");
		preamble->cgroup = text_between(text, "task_memcg=", ",task=");
	} else if (strstr(text, ": Killed process ") && strstr(text, ") total-vm")) {
		add_victim(section, time_us, text, preamble);
		forget(preamble);
	}
}

/* EPIPE means that records were overwritten, and reading goes on after them. A kill is counted just
 * before it is logged, so it waits a little for any of those `expected` that are missing. */
static void read_log(int fd, int64_t since_us, int64_t expected, struct section *section)
{
	int64_t deadline_ns = clock_monotonic_ns() + PATIENCE_MS * NS_PER_MS;
	struct preamble preamble = { .limit_kib = GAP };
	char record[8192];

	do {
		for (ssize_t got;
		     (got = read(fd, record, sizeof(record) - 1)) > 0 || (got && errno == EPIPE);) {
			record[got > 0 ? got : 0] = '\0';

			const char *text = strchr(record, ';');

			if (text && time_of_record(record) >= since_us)
				take_record(section, time_of_record(record), text + 1, &preamble);
		}
	} while (((int64_t)section->rows < expected || preamble.cgroup) &&
		 clock_monotonic_ns() < deadline_ns &&
		 poll(&(struct pollfd){ .fd = fd, .events = POLLIN }, 1, PATIENCE_MS) == 1);
	forget(&preamble);
}

static void keep_last(struct section *section, size_t count)
{
	SECTION_KEEP(section, row, section->rows - row <= count);
}

/* The log is read only when the kernel has counted a kill. */
bool read_victims(struct proc *proc, struct section *section)
{
	int64_t kills = section_get(&proc->now->sections[SECTION_PAGING], 0, PAGING_OOM_KILLS);
	int64_t known = section_get(&proc->before->sections[SECTION_PAGING], 0, PAGING_OOM_KILLS);
	int64_t within_ns = proc->now->at.steady_ns - proc->before->at.steady_ns + SLACK_NS;

	if (!proc->live || kills <= 0 || kills == known || (known == GAP && !proc->request.alone))
		return proc->live;

	int fd = file_open(proc->root, "dev/kmsg");

	if (fd < 0)
		return false;
	read_log(fd, (clock_monotonic_ns() - within_ns) / NS_PER_US,
		 known == GAP ? 0 : kills - known, section);
	keep_last(section, MAX_VICTIMS);
	file_close(&fd);
	return true;
}
