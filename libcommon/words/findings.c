/* A sentence for each kind of finding. */
#include "words/parts.h"

#include "base/clock.h"
#include "base/strings.h"

static void put_cpu_saturated(struct buf *out, const struct check *check,
			      const struct finding *finding)
{
	if (isnan(finding->cpus.runnable))
		buf_printf(out, "CPU saturated: %.0f%% busy", check->utilization_pct);
	else
		buf_printf(out, "CPU saturated: %.0f runnable on %.3g CPU%s",
			   finding->cpus.runnable, finding->cpus.usable,
			   string_plural(finding->cpus.usable, "s"));
	if (!isnan(check->pressure_pct))
		buf_printf(out, ", stalled %.0f%% of the time", check->pressure_pct);
}

static void put_cpu_busy(struct buf *out, const struct check *check, const struct finding *finding)
{
	buf_printf(out, "CPU busy: %.0f%% of %.3g CPU%s", finding->figure, finding->cpus.usable,
		   string_plural(finding->cpus.usable, "s"));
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

static void put_amount(struct buf *out, double amount, bool is_kib)
{
	static const char *const units[] = { " KiB", " MiB", " GiB", " TiB" };
	size_t unit = 0;

	for (; is_kib && amount >= 1024 && unit + 1 < ARRAY_LEN(units); unit++)
		amount /= 1024;
	buf_printf(out, "%.*f%s", amount < 10 && amount != floor(amount) ? 1 : 0, amount,
		   is_kib ? units[unit] : "");
}

static const char *length_words(double seconds, struct clock_words *words)
{
	*words = clock_length_words(
		(int64_t)(fmin(seconds < 10 ? seconds : round(seconds), 1e9) * 1e9));
	return words->text;
}

static void put_growth(struct buf *out, const struct growth *growth, bool is_kib)
{
	double per_s = (growth->to - growth->from) / growth->seconds;
	bool is_slow = per_s < (is_kib ? 100 : 1);
	struct clock_words words;

	buf_printf(out, " %s steadily: from ", growth->has_ended ? "grew" : "grows");
	put_amount(out, growth->from, is_kib);
	buf_puts(out, " to ");
	put_amount(out, growth->to, is_kib);
	buf_printf(out, " in %s, or ", length_words(growth->seconds, &words));
	put_amount(out, is_slow ? per_s * 3600 : per_s, is_kib);
	buf_puts(out, is_slow ? " an hour" : " a second");
	if (growth->has_ended)
		buf_puts(out, ", until it ended");
	if (growth->has_ended || isnan(growth->room))
		return;
	if (isnan(growth->limit)) {
		buf_puts(out, ". At that rate the machine's memory runs out");
	} else {
		buf_puts(out, ". At that rate it reaches the limit of ");
		put_amount(out, growth->limit, is_kib);
	}
	buf_printf(out, " in %s", length_words(growth->room / per_s, &words));
}

static void put_met_limit(struct buf *out, const struct met_limit *limit)
{
	if (limit->kind == LIMIT_OF_MACHINE)
		buf_puts(out, ", as the machine ran out");
	else if (limit->kind == LIMIT_OF_CGROUP)
		buf_printf(out, ", at the limit of %s%s", limit->cgroup ? "cgroup " : "a cgroup",
			   limit->cgroup ? limit->cgroup : "");
	if (limit->kind != LIMIT_UNKNOWN && limit->kib > 0)
		buf_printf(out, "%s %.0f MiB", limit->kind == LIMIT_OF_MACHINE ? " of its" : ",",
			   limit->kib / 1024);
}

static void put_udp_drops(struct buf *out, const struct finding *finding)
{
	buf_printf(out, "UDP drops %.0f datagrams a second: ", finding->figure);
	buf_puts(out, finding->udp_drops.sent > finding->udp_drops.received
			      ? "they are sent faster than the link takes them"
			      : "they are read too slowly, and a socket's buffer is full");
}

/* It has no default, so that the compiler asks for the words of a new kind. */
static void put_sentence(struct buf *out, const struct check *check, const struct finding *finding)
{
	const char *name = check->short_name ? check->short_name : check->name,
		   *cgroup = check->own_cgroup ? "Our own cgroup" : "Cgroup";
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
	case FINDING_CPU_UNSEEN:
		buf_printf(
			out,
			"Short-lived processes use %.0f%% of a CPU, and end before a sample shows them",
			figure);
		if (finding->forks_per_s >= 1)
			buf_printf(out, "; %.0f start each second", finding->forks_per_s);
		break;

	case FINDING_OOM_KILLS:
		buf_printf(out, "Out of memory: %.0f process%s killed", figure,
			   string_plural(figure, "es"));
		put_met_limit(out, &check->met_limit);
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
	case FINDING_THRASHING:
		buf_printf(out, "Memory thrashes: %.1f MiB/s of what was evicted is read back",
			   figure / 1024);
		break;
	case FINDING_DIRECT_RECLAIM:
		buf_printf(out, "Tasks have to reclaim memory themselves, scanning %.0f pages/s",
			   figure);
		break;
	case FINDING_MEMORY_FULL:
		buf_printf(out, "Memory is nearly full: %.0f of %.0f MiB available",
			   stock->available / 1024, stock->total / 1024);
		break;
	case FINDING_PROCESS_GROWS:
	case FINDING_SLABS_GROW:
		buf_puts(out, finding->kind == FINDING_SLABS_GROW
				      ? "The kernel's own memory, in slabs,"
				      : "A process's memory");
		put_growth(out, &finding->growth, true);
		break;

	case FINDING_DISK_ERRORS:
		buf_printf(out, "Disk %s has errors: %.0f commands failed and %.0f timed out", name,
			   figure - known_or_zero(finding->timeouts),
			   known_or_zero(finding->timeouts));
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
		break;
	case FINDING_DISK_FLUSHES:
		buf_printf(out,
			   "Disk %s is busy with flushes of its cache: %.0f a second, %.3g ms each",
			   name, finding->flushes.per_s, finding->flushes.each_ms);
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
			   "A server accepts too slowly: %.0f connection%s met a full listen queue",
			   finding->connections, string_plural(finding->connections, "s"));
		break;
	case FINDING_RETRANSMITS:
		buf_printf(out, "TCP loses packets on the way: %.0f%% of segments were sent again",
			   figure);
		break;
	case FINDING_UDP_DROPS:
		put_udp_drops(out, finding);
		break;
	case FINDING_BACKLOG_DROPS:
		buf_printf(
			out,
			"Packets come faster than softirq takes them: %.0f a second are dropped beyond net.core.netdev_max_backlog",
			figure);
		break;
	case FINDING_CONNTRACK_FULL:
		buf_printf(
			out,
			"The firewall's conntrack table is filling: %.0f of the %.0f entries that net.netfilter.nf_conntrack_max allows",
			stock->used, stock->total);
		break;
	case FINDING_PORTS_FULL:
		buf_printf(
			out,
			"Ephemeral ports are running out: connections to one destination have %.0f of the %.0f in net.ipv4.ip_local_port_range%s",
			stock->used, stock->total,
			finding->mostly_closed ? ", most of them closed and in TIME_WAIT" : "");
		break;
	case FINDING_TCP_MEMORY_FULL:
	case FINDING_UDP_MEMORY_FULL:
		buf_printf(
			out,
			"Socket memory is running out: buffers have %.1f of the %.1f MiB that net.ipv4.%s_mem allows",
			stock->used / 1024, stock->total / 1024,
			finding->kind == FINDING_TCP_MEMORY_FULL ? "tcp" : "udp");
		break;

	case FINDING_FILESYSTEM_ERRORS:
		buf_printf(out, "File system %s met %.0f error%s", name, figure,
			   string_plural(figure, "s"));
		break;
	case FINDING_FILESYSTEM_READ_ONLY:
		buf_printf(
			out, "File system %s went read-only: %s", name,
			finding->forced
				? "it is mounted for writing and takes no writes, as after an error"
				: "it was mounted again that way");
		break;
	case FINDING_FILESYSTEM_GROWS:
		buf_printf(out, "File system %s", name);
		put_growth(out, &finding->growth, true);
		break;
	case FINDING_DELETED_FILES:
		buf_puts(out, "Deleted files that are still open take ");
		put_amount(out, figure, true);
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
	case FINDING_DESCRIPTORS_GROW:
		buf_puts(out, "A process's count of descriptors");
		put_growth(out, &finding->growth, false);
		break;

	case FINDING_CGROUP_OOM_KILLS:
		buf_printf(
			out,
			"%s %s is out of memory: %.0f process%s killed, under a limit of %.0f MiB",
			cgroup, name, figure, string_plural(figure, "es"),
			finding->limit_kib / 1024);
		break;
	case FINDING_CGROUP_MEMORY_STALLS:
		buf_printf(
			out,
			"%s %s is at its limit of %.0f MiB, and stalled for memory %.0f%% of the time",
			cgroup, name, finding->limit_kib / 1024, figure);
		break;
	case FINDING_CGROUP_THRASHING:
		buf_printf(
			out,
			"%s %s thrashes at its limit of %.0f MiB: %.1f MiB/s of what was evicted is read back",
			cgroup, name, finding->limit_kib / 1024, figure / 1024);
		break;
	case FINDING_CGROUP_GROWS:
		buf_printf(out, "%s %s", cgroup, name);
		put_growth(out, &finding->growth, true);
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

void words_put_findings(struct buf *out, const struct check *check)
{
	size_t start = out->length;

	LIST_EACH(finding, &check->findings) {
		size_t before = out->length;

		buf_puts(out, before > start ? " " : "");

		size_t sentence = out->length;

		put_sentence(out, check, finding);
		if (out->length > sentence)
			buf_puts(out, finding->is_peak ? ", at the peak." : ".");
		else
			out->length = before;
	}
}

/* Findings that any figure above 0 is enough for have no threshold to tell. */
const char *words_unit(const struct finding *finding, const struct thresholds *thresholds)
{
	if (finding->threshold != THRESHOLD_NONE)
		return thresholds->of[finding->threshold].unit;
	return finding->kind == FINDING_DISK_STUCK	   ? "stuck requests"
	       : finding->kind == FINDING_CGROUP_THROTTLED ? "throttled periods"
							   : "errors";
}

void words_put_cause(struct buf *out, const struct check *check,
		     const struct thresholds *thresholds)
{
	const struct finding *finding = check_cause(check);

	if (!finding || isnan(finding->figure))
		return;

	const struct threshold *threshold = &thresholds->of[finding->threshold];

	if (finding->threshold != THRESHOLD_NONE)
		buf_printf(out, "%s: %.*f >= %g", threshold->name, finding->figure < 100 ? 2 : 0,
			   finding->figure, threshold->value);
	else
		buf_printf(out, "%s: %.0f > 0", words_unit(finding, thresholds), finding->figure);
}
