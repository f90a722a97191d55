/* The network stack above the links: TCP, UDP, the CPUs' backlogs, and what sockets use up. */
#include "check/blame.h"
#include "figure/system.h"
#include "net/ports.h"

static void check_tcp(struct checker *checker)
{
	const struct delta *delta = checker->delta;
	struct check *check = checker_add(checker, "tcp");
	double retransmits_per_s = delta_system_rate(delta, SECTION_TCP, TCPSTAT_RETRANSMITS);
	/* A SYN is sent again when it meets a full queue or a host that is down, which is no loss.
	 */
	double lost_per_s =
		retransmits_per_s -
		known_or_zero(delta_system_rate(delta, SECTION_TCP, TCPSTAT_SYN_RETRANSMITS));
	struct finding overflows = {
		.kind = FINDING_LISTEN_OVERFLOWS,
		.figure = delta_system_rate(delta, SECTION_TCP, TCPSTAT_LISTEN_OVERFLOWS),
		.connections = delta_system_value(delta, SECTION_TCP, TCPSTAT_LISTEN_OVERFLOWS)
	};
	bool overflowed = checker_grade(checker, check, overflows, THRESHOLD_OVERFLOWS_BUSY,
					THRESHOLD_OVERFLOWS_SATURATED);

	check->saturation = overflowed ? overflows.figure : retransmits_per_s;
	check->saturation_unit = overflowed ? "overflows_per_s" : "retransmits_per_s";
	if (overflowed)
		blame_listeners(checker, check, false);
	if (checker_reaches(checker, lost_per_s, THRESHOLD_LINK_DROPS_PER_S) &&
	    checker_judge(checker, check,
			  (struct finding){ .kind = FINDING_RETRANSMITS,
					    .verdict = VERDICT_BUSY,
					    .figure = system_retransmit_pct(delta) * lost_per_s /
						      retransmits_per_s,
					    .threshold = THRESHOLD_RETRANSMIT_PCT }))
		blame_retransmits(checker, check);
	if (isnan(check->saturation))
		check_doubt(check);
}

/* As on a link, drops count from some rate on, and from some share of what got through. NULL if
 * they do not. */
static struct check *check_drops(struct checker *checker, const char *name, struct finding finding,
				 double passed_per_s)
{
	if (isnan(finding.figure))
		return NULL;

	struct check *check = checker_add(checker, name);

	check->saturation = finding.figure;
	check->saturation_unit = "drops_per_s";
	finding.verdict = VERDICT_SATURATED;
	finding.threshold = THRESHOLD_LINK_DROPS_PER_S;
	return checker_reaches(checker, finding.figure / known_or_zero(passed_per_s) * 100,
			       THRESHOLD_LINK_DROPS_PCT) &&
			       checker_judge(checker, check, finding)
		       ? check
		       : NULL;
}

static double udp_rate(const struct checker *checker, int field)
{
	return sum_known(delta_system_rate(checker->delta, SECTION_UDP, field),
			 delta_system_rate(checker->delta, SECTION_UDP6, field));
}

static void check_udp(struct checker *checker)
{
	double received = udp_rate(checker, UDP_RcvbufErrors),
	       sent = udp_rate(checker, UDP_SndbufErrors);
	struct check *check = check_drops(
		checker, "udp",
		(struct finding){ .kind = FINDING_UDP_DROPS,
				  .figure = sum_known(received, sent),
				  .udp_drops = { .received = received, .sent = sent } },
		udp_rate(checker, sent > received ? UDP_OutDatagrams : UDP_InDatagrams));

	if (check && sent > received)
		blame_udp_senders(checker, check);
	else if (check)
		blame_listeners(checker, check, true);
}

static void check_backlog(struct checker *checker)
{
	double dropped = NAN, processed = 0;

	ITEM_EACH(cpu, checker->delta, SECTION_SOFTNET) {
		dropped = sum_known(dropped, item_rate(&cpu, SOFTNET_DROPPED));
		processed = sum_known(processed, item_rate(&cpu, SOFTNET_PROCESSED));
	}

	struct check *check = check_drops(
		checker, "backlog",
		(struct finding){ .kind = FINDING_BACKLOG_DROPS, .figure = dropped }, processed);

	if (check)
		blame_traffic(checker, check, NULL);
}

/* NULL unless it is nearly full. */
static struct check *check_stock(struct checker *checker, const char *name, struct finding finding)
{
	if (isnan(finding.figure))
		return NULL;

	struct check *check = checker_find(checker, name);

	check->utilization_pct = at_most_100(greater_known(check->utilization_pct, finding.figure));
	return checker_grade_fullness(checker, check, finding) ? check : NULL;
}

static void check_socket_memory(struct checker *checker, bool udp)
{
	struct item sockets = item_at(checker->delta, SECTION_SOCKETS, 0);
	double page_kib = host_page_kib(&checker->delta->host);
	struct finding pages = finding_of_stock(
		udp ? FINDING_UDP_MEMORY_FULL : FINDING_TCP_MEMORY_FULL, &sockets,
		udp ? SOCKETS_UDP_PAGES : SOCKETS_TCP_PAGES,
		item_value(&sockets, udp ? SOCKETS_MAX_UDP_PAGES : SOCKETS_MAX_TCP_PAGES));
	struct check *check =
		check_stock(checker, "socket_memory", finding_scaled(pages, page_kib));

	if (check)
		blame_queues(checker, check, udp);
}

static void check_conntrack(struct checker *checker)
{
	struct item sockets = item_at(checker->delta, SECTION_SOCKETS, 0);
	struct check *check =
		check_stock(checker, "conntrack",
			    finding_of_stock(FINDING_CONNTRACK_FULL, &sockets, SOCKETS_TRACKED,
					     item_value(&sockets, SOCKETS_MAX_TRACKED)));

	if (check)
		blame_connections(checker, check);
}

static bool is_most(const struct item *destination, int field)
{
	return item_value(destination, field) * 2 > item_value(destination, DESTINATION_PORTS);
}

static void blame_destination(struct check *check, const struct item *destination)
{
	const char *place = item_string(destination, DESTINATION_NAME);
	struct text *name =
		section_text(destination->section, destination->row, DESTINATION_COMMAND);
	char *words = mem_format("connected to %s", place ? place : "");

	check->culprits = culprits_one(!name || is_most(destination, DESTINATION_COMMANDS_PORTS)
					       ? BLAME_SUBJECT
					       : BLAME_SOME_PORTS,
				       name, item_integer(destination, DESTINATION_PID));
	check->culprits.list.items[0].detail = text_from(words);
	free(words);
}

/* The sockets are counted by destination only if there are enough of them to fill the range. */
static void check_ports(struct checker *checker)
{
	struct item sockets = item_at(checker->delta, SECTION_SOCKETS, 0);
	int64_t range = ports_in_range(sockets.section);
	double count = sum_known(delta_peak(sockets.section, 0, SOCKETS_TCP_ALLOCATED),
				 delta_peak(sockets.section, 0, SOCKETS_TCP_TIME_WAIT));

	if (range == GAP || !checker_is_full(checker, count / (double)range * 100))
		return;

	const struct delta *evidence = checker_sockets(checker, NEED(SECTION_DESTINATION));
	struct item worst = item_at(evidence, SECTION_DESTINATION, NO_ROW);

	ITEM_EACH(destination, evidence, SECTION_DESTINATION)
		if (item_string(&destination, DESTINATION_NAME) &&
		    !(delta_peak(destination.section, destination.row, DESTINATION_PORTS) <=
		      delta_peak(worst.section, worst.row, DESTINATION_PORTS)))
			worst = destination;

	struct finding finding =
		finding_of_stock(FINDING_PORTS_FULL, &worst, DESTINATION_PORTS, (double)range);

	finding.mostly_closed = is_most(&worst, DESTINATION_CLOSED_PORTS);

	struct check *check = check_stock(checker, "ports", finding);

	if (check)
		blame_destination(check, &worst);
}

void check_protocols(struct checker *checker)
{
	size_t first = checker->checks->count;

	check_tcp(checker);
	check_udp(checker);
	check_backlog(checker);
	check_conntrack(checker);
	check_socket_memory(checker, false);
	check_socket_memory(checker, true);
	check_ports(checker);
	while (first < checker->checks->count)
		checker->checks->items[first++].is_layer = true;
}
