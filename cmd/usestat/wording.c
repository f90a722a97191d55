/* A sentence for each kind of finding, and for culprits. */
#include "wording.h"

#include <inttypes.h>

static const char *plural(double count, const char *ending)
{
	return count == 1 ? "" : ending;
}

static void put_cpu_saturated(struct buf *out, const struct check *check,
			      const struct finding *finding)
{
	if (isnan(finding->cpus.runnable))
		buf_printf(out, "CPU saturated: %.0f%% busy", check->utilization_pct);
	else
		buf_printf(out, "CPU saturated: %.0f runnable on %.3g CPU%s",
			   finding->cpus.runnable, finding->cpus.usable,
			   plural(finding->cpus.usable, "s"));
	if (!isnan(check->pressure_pct))
		buf_printf(out, ", stalled %.0f%% of the time", check->pressure_pct);
}

static void put_cpu_busy(struct buf *out, const struct check *check, const struct finding *finding)
{
	buf_printf(out, "CPU busy: %.0f%% of %.3g CPU%s", finding->figure, finding->cpus.usable,
		   plural(finding->cpus.usable, "s"));
	if (!isnan(finding->cpus.runnable) || !isnan(check->pressure_pct))
		buf_puts(out, ", with little queueing");
}

static void put_disk_busy(struct buf *out, const struct check *check, const struct finding *finding)
{
	buf_printf(out, "Disk %s %s: in use %.0f%% of the time", check->name,
		   verdict_name(finding->verdict), finding->figure);
	if (!isnan(check->saturation))
		buf_printf(out, ", %.1f requests at a time", check->saturation);
	if (isfinite(finding->await_ms))
		buf_printf(out, ", %.3g ms each", finding->await_ms);
	if (check->pressure_pct >= 1)
		buf_printf(out, "; tasks stalled on I/O %.0f%% of the time", check->pressure_pct);
}

/* It has no default, so that the compiler asks for the words of a new kind. */
static void put_sentence(struct buf *out, const struct check *check, const struct finding *finding)
{
	const char *name = check->name, *cgroup = check->own_cgroup ? "Our own cgroup" : "Cgroup";
	const struct stock *stock = &finding->stock;
	double figure = finding->figure;

	switch (finding->kind) {
	case FINDING_MACHINE_CHECKS:
		buf_printf(out, "CPU errors: %.0f machine check exceptions", figure);
		break;
	case FINDING_THERMAL_THROTTLES:
		buf_printf(out, "CPUs too hot: slowed down %.0f times", figure);
		break;
	case FINDING_CPU_STEAL:
		buf_printf(out, "The host is short of CPUs: it held ours back %.0f%% of the time",
			   figure);
		break;
	case FINDING_CPU_SATURATED:
		put_cpu_saturated(out, check, finding);
		break;
	case FINDING_CPU_BUSY:
		put_cpu_busy(out, check, finding);
		break;
	case FINDING_QUOTA_THROTTLED: /* the cgroup's own check tells of it */
		break;
	case FINDING_QUOTA_BUSY:
		buf_printf(out, "CPU busy: %.0f%% of our quota of %.3g CPUs", figure,
			   finding->cpus.usable);
		break;
	case FINDING_HOT_CPU:
		buf_printf(out,
			   "One hot CPU: CPU %s is %.0f%% busy while the machine is %.0f%% busy",
			   name, check->utilization_pct, finding->machine_busy_pct);
		break;
	case FINDING_QUEUE_BESIDE_IDLE:
		buf_printf(out,
			   "Tasks queue although other CPUs are idle, stalled %.0f%% of the time",
			   figure);
		break;
	case FINDING_HOT_THREAD:
		buf_printf(
			out,
			"%s hot thread: a process uses all of one CPU and no more, while others are idle",
			finding->threads > 1 ? "Perhaps one" : "One");
		break;

	case FINDING_OOM_KILLS:
		buf_printf(out, "Out of memory: %.0f process%s killed", figure,
			   plural(figure, "es"));
		break;
	case FINDING_MEMORY_ERRORS:
		buf_printf(out, "Faulty memory: %.0f errors corrected, %.0f not",
			   finding->ecc.corrected, finding->ecc.uncorrected);
		break;
	case FINDING_MEMORY_STALLS:
		buf_printf(out, "Memory saturated: tasks stalled for it %.0f%% of the time",
			   figure);
		break;
	case FINDING_SWAPPING:
		buf_printf(out, "Memory is being swapped, at %.1f MiB/s", figure / 1024);
		break;
	case FINDING_DIRECT_RECLAIM:
		buf_printf(out, "Tasks have to reclaim memory themselves, scanning %.0f pages/s",
			   figure);
		break;
	case FINDING_MEMORY_FULL:
		buf_printf(out, "Memory is nearly full: %.0f of %.0f MiB available",
			   stock->available / 1024, stock->total / 1024);
		break;

	case FINDING_DISK_STUCK:
		buf_printf(out, "Disk %s is stuck: it completed no request, and holds %.0f", name,
			   figure);
		break;
	case FINDING_DISK_BUSY:
		put_disk_busy(out, check, finding);
		break;
	case FINDING_DISK_STALLS:
		buf_printf(
			out,
			"Tasks stalled on I/O %.0f%% of the time, most likely on disk %s, which was in use %.0f%% of it",
			figure, name, check->utilization_pct);
		if (finding->flushes_per_s >= 1)
			buf_printf(out, " and flushed its cache %.0f times a second",
				   finding->flushes_per_s);
		break;
	case FINDING_IO_STALLS:
		buf_printf(
			out,
			"Tasks stalled on I/O %.0f%% of the time, though no disk is busy: perhaps on a network file system or a cgroup's limit",
			figure);
		break;

	case FINDING_LINK_ERRORS:
		buf_printf(out, "Link %s has errors: %.0f in receiving and %.0f in sending", name,
			   finding->link_errors.received, finding->link_errors.sent);
		break;
	case FINDING_LINK_DROPS:
		buf_printf(out, "Link %s drops packets: %.0f a second, beside %.0f that it carries",
			   name, figure, finding->packets_per_s);
		break;
	case FINDING_LINK_BUSY:
		buf_printf(out, "Link %s %s: %.0f%% of its %.0f Mbit/s", name,
			   verdict_name(finding->verdict), figure, finding->speed_mbit);
		break;
	case FINDING_LISTEN_OVERFLOWS:
		buf_printf(out,
			   "A server accepts too slowly: %.0f connections met a full listen queue",
			   figure);
		break;
	case FINDING_RETRANSMITS:
		buf_printf(out, "TCP loses packets on the way: %.0f%% of segments were sent again",
			   figure);
		break;

	case FINDING_FILESYSTEM_HUNG:
		buf_printf(out, "File system %s does not answer", name);
		break;
	case FINDING_FILESYSTEM_FULL:
		buf_printf(out, "File system %s is %.0f%% full, with %.0f MiB left", name, figure,
			   stock->available / 1024);
		break;
	case FINDING_INODES_FULL:
		buf_printf(out, "File system %s has used %.0f%% of its inodes, with %.0f left",
			   name, figure, stock->available);
		break;
	case FINDING_TASKS_STUCK:
		buf_printf(out, "%.0f process%s stuck in uninterruptible sleep for all of %.3g s",
			   finding->processes, finding->processes == 1 ? " is" : "es are", figure);
		break;
	case FINDING_PIDS_FULL:
	case FINDING_THREADS_FULL:
		buf_printf(out, "Tasks are running out: %.0f of the %.0f that kernel.%s allows",
			   stock->used, stock->total,
			   finding->kind == FINDING_PIDS_FULL ? "pid_max" : "threads-max");
		break;
	case FINDING_FILES_FULL:
		buf_printf(out,
			   "Open files are running out: %.0f of the %.0f that fs.file-max allows",
			   stock->used, stock->total);
		break;
	case FINDING_DESCRIPTORS_FULL:
		buf_printf(out,
			   "A process is running out of descriptors: %.0f of its %.0f are open",
			   stock->used, stock->total);
		break;

	case FINDING_CGROUP_OOM_KILLS:
		buf_printf(
			out,
			"%s %s is out of memory: %.0f process%s killed, under a limit of %.0f MiB",
			cgroup, name, figure, plural(figure, "es"), finding->limit_kib / 1024);
		break;
	case FINDING_CGROUP_MEMORY_STALLS:
		buf_printf(
			out,
			"%s %s is at its limit of %.0f MiB, and stalled for memory %.0f%% of the time",
			cgroup, name, finding->limit_kib / 1024, figure);
		break;
	case FINDING_CGROUP_THROTTLED:
		buf_printf(
			out,
			"%s %s is throttled: it used up its quota of %.3g CPUs in %.0f of %.0f periods",
			cgroup, name, finding->quota.cpus, finding->quota.throttled_periods,
			finding->quota.periods);
		break;
	case FINDING_CGROUP_TASKS_FULL:
		buf_printf(out, "%s %s has %.0f of the %.0f tasks that it may have", cgroup, name,
			   stock->used, stock->total);
		break;
	case FINDING_COUNT:
		break;
	}
}

void put_findings(struct buf *out, const struct check *check)
{
	size_t start = out->length;

	LIST_EACH(finding, &check->findings) {
		size_t before = out->length;

		buf_puts(out, before > start ? " " : "");

		size_t sentence = out->length;

		put_sentence(out, check, finding);
		if (out->length > sentence)
			buf_putc(out, '.');
		else
			out->length = before;
	}
}

static const char *opening_of(const struct check *check)
{
	switch (check->culprits.blame) {
	case BLAME_MEMORY:
		return check->resource == RESOURCE_CGROUP ? "The largest in it is"
							  : "The largest is";
	case BLAME_WRITES:
		return "Writing most, to any disk:";
	case BLAME_STUCK:
		return "Stuck:";
	case BLAME_SUBJECT:
		return "It is";
	case BLAME_OOM_VICTIM:
		return "The last victim was";
	case BLAME_INTERRUPTS:
		return "Mostly interrupts";
	default:
		return "Mostly";
	}
}

void put_culprits(struct buf *out, const struct check *check)
{
	const struct culprits *culprits = &check->culprits;

	if (culprits->blame == BLAME_NOBODY)
		return;
	buf_puts(out, opening_of(check));
	for (size_t i = 0; i < culprits->list.count; i++) {
		const struct culprit *culprit = &culprits->list.items[i];

		buf_printf(out, "%s %s",
			   i == 0   ? ""
			   : i == 1 ? ", then"
				    : " and",
			   culprit->name->string);
		if (culprit->processes == 1)
			buf_printf(out, " (pid %" PRId64 ")", culprit->pid);
		else
			buf_printf(out, " (%zu processes)", culprit->processes);
	}
	buf_putc(out, '.');
}
