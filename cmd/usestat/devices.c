/* Disks, links and TCP. Devices that have never been used get no check. */
#include "culprits.h"
#include "view/system.h"

static bool is_stuck(const struct survey *survey, const struct item *disk, double stalled)
{
	return item_value(disk, DISK_IN_FLIGHT) >= 1 &&
	       item_value(disk, DISK_READS) + item_value(disk, DISK_WRITES) == 0 &&
	       !(item_value(disk, DISK_DISCARDS) > 0 || item_value(disk, DISK_FLUSHES) > 0) &&
	       (reaches(survey, disk_busy_pct(disk), DISK_SATURATED_PCT) ||
		reaches(survey, stalled, IO_PRESSURE_PCT));
}

/* True if it found trouble. */
static bool check_disk(struct survey *survey, const struct item *disk)
{
	struct check *check = check_add(survey, "disk", disk_name(disk));
	double stalled = system_stalled_pct(survey->delta, PRESSURE_IO_SOME);
	double requests = item_rate(disk, DISK_READS) + item_rate(disk, DISK_WRITES);
	double await_ms =
		(item_rate(disk, DISK_READ_MS) + item_rate(disk, DISK_WRITE_MS)) / requests;
	struct buf evidence = { 0 };

	check->utilization_pct = disk_busy_pct(disk);
	check->saturation = disk_queue_length(disk);
	check->saturation_unit = "requests";
	if (is_stuck(survey, disk, stalled)) {
		check->saturation = item_value(disk, DISK_IN_FLIGHT);
		check_find(check, VERDICT_SATURATED,
			   "Disk %s is stuck: it completed no request, and holds %.0f", check->name,
			   check->saturation);
		check_suggest(survey, check, "journalctl -k -p warning", NULL, false);
		return true;
	}

	bool saturated = reaches(survey, check->utilization_pct, DISK_SATURATED_PCT) &&
			 (reaches(survey, check->saturation, DISK_QUEUE) ||
			  reaches(survey, stalled, IO_PRESSURE_PCT));

	if (!saturated && !reaches(survey, check->utilization_pct, DISK_BUSY_PCT)) {
		check->verdict = isnan(check->utilization_pct) ? VERDICT_UNKNOWN : VERDICT_OK;
		return false;
	}
	check->pressure_pct = stalled;

	if (!isnan(check->saturation))
		buf_printf(&evidence, ", %.1f requests at a time", check->saturation);
	if (isfinite(await_ms))
		buf_printf(&evidence, ", %.3g ms each", await_ms);
	if (stalled >= 1)
		buf_printf(&evidence, "; tasks stalled on I/O %.0f%% of the time", stalled);
	check_find(check, saturated ? VERDICT_SATURATED : VERDICT_BUSY,
		   "Disk %s %s: in use %.0f%% of the time%s", check->name,
		   saturated ? "saturated" : "busy", check->utilization_pct, buf_string(&evidence));
	check_blame(survey, check, "Mostly", weigh_io, NULL);
	check_suggest(survey, check, "pstat -d", NULL, true);
	buf_free(&evidence);
	return true;
}

static void check_other_stalls(struct survey *survey)
{
	double stalled = system_stalled_pct(survey->delta, PRESSURE_IO_SOME);

	if (!reaches(survey, stalled, IO_PRESSURE_PCT))
		return;

	struct check *check = check_add(survey, "disk", "all");

	check->pressure_pct = stalled;
	check_find(
		check, VERDICT_BUSY,
		"Tasks stalled on I/O %.0f%% of the time, though no disk is busy: perhaps on a network file system or a cgroup's limit",
		stalled);
	check_suggest(survey, check, "cgstat --sort io_pressure_pct --limit 5", NULL, true);
}

void check_disks(struct survey *survey)
{
	const struct delta *delta = survey->delta;

	bool explained = false;

	if (!survey_sees(survey, SECTION_DISK, "disk", false))
		return;
	ITEM_EACH(disk, delta, SECTION_DISK)
		if (item_value(&disk, DISK_USED) > 0 && !item_string(&disk, DISK_PARENT))
			explained |= check_disk(survey, &disk);
	if (!explained)
		check_other_stalls(survey);
}

static double both_ways(const struct item *link, int in, int out)
{
	return item_rate(link, in) + item_rate(link, out);
}

static void check_link(struct survey *survey, const struct item *link)
{
	struct check *check = check_add(survey, "network", item_string(link, LINK_NAME));
	bool saturated = reaches(survey, link_busy_pct(link), LINK_SATURATED_PCT);
	double packets = both_ways(link, LINK_RX_PACKETS, LINK_TX_PACKETS);

	check->utilization_pct = link_busy_pct(link);
	check->saturation = both_ways(link, LINK_RX_DROPS, LINK_TX_DROPS) +
			    both_ways(link, LINK_RX_FIFO, LINK_TX_FIFO);
	check->saturation_unit = "drops_per_s";
	check->errors = item_value(link, LINK_RX_ERRORS) + item_value(link, LINK_TX_ERRORS);
	if (check->errors > 0)
		check_find(check, VERDICT_ERRORS,
			   "Link %s has errors: %.0f in receiving and %.0f in sending", check->name,
			   item_value(link, LINK_RX_ERRORS), item_value(link, LINK_TX_ERRORS));
	if (reaches(survey, check->saturation, LINK_DROPS_PER_S) &&
	    reaches(survey, check->saturation / packets * 100, LINK_DROPS_PCT))
		check_find(check, VERDICT_SATURATED,
			   "Link %s drops packets: %.0f a second, beside %.0f that it carries",
			   check->name, check->saturation, packets);
	if (saturated || reaches(survey, check->utilization_pct, LINK_BUSY_PCT))

		check_find(check, saturated ? VERDICT_SATURATED : VERDICT_BUSY,
			   "Link %s %s: %.0f%% of its %.0f Mbit/s", check->name,
			   saturated ? "saturated" : "busy", check->utilization_pct,
			   item_value(link, LINK_SPEED_MBIT));
	if (check->verdict)
		check_suggest(survey, check, "linkstat --iface=", check->name, true);
	else if (isnan(check->saturation))
		check->verdict = VERDICT_UNKNOWN;
}

static void check_tcp(struct survey *survey)
{
	const struct delta *delta = survey->delta;
	struct check *check = check_add(survey, "network", "tcp");
	double overflows = delta_system_value(delta, SECTION_TCP, TCPSTAT_LISTEN_OVERFLOWS);

	check->saturation = delta_system_rate(delta, SECTION_TCP, TCPSTAT_RETRANSMITS);
	check->saturation_unit = "retransmits_per_s";
	if (overflows > 0) {
		check_find(check, VERDICT_SATURATED,
			   "A server accepts too slowly: %.0f connections met a full listen queue",
			   overflows);
		if (survey->live)
			check_suggest(survey, check, "ss -ltnp", NULL, false);
	}
	if (reaches(survey, check->saturation, LINK_DROPS_PER_S) &&
	    reaches(survey, system_retransmit_pct(delta), RETRANSMIT_PCT))
		check_find(check, VERDICT_BUSY,
			   "TCP loses packets on the way: %.0f%% of segments were sent again",
			   system_retransmit_pct(delta));
	if (check->verdict)
		check_suggest(survey, check, "linkstat --tcp", NULL, true);
	else if (isnan(check->saturation))
		check->verdict = VERDICT_UNKNOWN;
}

void check_network(struct survey *survey)
{
	const struct delta *delta = survey->delta;

	if (!survey_sees(survey, SECTION_LINK, "network", false))
		return;
	ITEM_EACH(link, delta, SECTION_LINK)
		if (item_value(&link, LINK_USED) > 0 || item_is_active(&link))
			check_link(survey, &link);
	check_tcp(survey);
}
