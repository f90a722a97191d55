/* Links that have been used since boot. */
#include "check/blame.h"
#include "figure/link.h"

static double both_ways(const struct item *link, int in, int out)
{
	return item_rate(link, in) + item_rate(link, out);
}

static void check_link(struct checker *checker, const struct item *link)
{
	struct check *check = checker_add(checker, item_string(link, LINK_NAME));
	double packets_per_s = both_ways(link, LINK_RX_PACKETS, LINK_TX_PACKETS);
	double received = item_value(link, LINK_RX_ERRORS), sent = item_value(link, LINK_TX_ERRORS);

	check->utilization_pct = link_busy_pct(link);
	check->saturation = both_ways(link, LINK_RX_DROPS, LINK_TX_DROPS) +
			    both_ways(link, LINK_RX_FIFO, LINK_TX_FIFO);
	check->saturation_unit = "drops_per_s";
	check->errors = received + sent;
	checker_judge(checker, check,
		      (struct finding){ .kind = FINDING_LINK_ERRORS,
					.verdict = VERDICT_ERRORS,
					.figure = check->errors,
					.link_errors = { .received = received, .sent = sent } });
	if (checker_reaches(checker, check->saturation / packets_per_s * 100,
			    THRESHOLD_LINK_DROPS_PCT))
		checker_judge(checker, check,
			      (struct finding){ .kind = FINDING_LINK_DROPS,
						.verdict = VERDICT_SATURATED,
						.figure = check->saturation,
						.threshold = THRESHOLD_LINK_DROPS_PER_S,
						.packets_per_s = packets_per_s });
	checker_grade(checker, check,
		      (struct finding){ .kind = FINDING_LINK_BUSY,
					.figure = check->utilization_pct,
					.speed_mbit = item_value(link, LINK_SPEED_MBIT) },
		      THRESHOLD_LINK_BUSY_PCT, THRESHOLD_LINK_SATURATED_PCT);
	if (check->findings.count > (check->errors > 0))
		blame_traffic(checker, check, link);
	if (isnan(check->saturation))
		check_doubt(check);
}

void check_network(struct checker *checker)
{
	if (!checker_requires(checker, SECTION_LINK))
		return;
	ITEM_EACH(link, checker->delta, SECTION_LINK)
		if (item_value(&link, LINK_USED) > 0 || item_is_active(&link))
			check_link(checker, &link);
	check_protocols(checker);
}
