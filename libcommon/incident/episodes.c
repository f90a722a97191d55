#include "incident/episodes.h"

#include <inttypes.h>
#include <sys/param.h>

#include "base/clock.h"

/* Trouble has passed after a calm of over a minute in two intervals or more, or of five minutes in
 * one. So a dip does not split an episode, at any pace of recording. */
#define CALM_NS (60 * NS_PER_S)
#define CALM_INTERVALS 2
#define SURE_CALM_NS (300 * NS_PER_S)

struct open_episode {
	size_t incident;
	int64_t calm_ns, calm_intervals;
	bool is_bad; /* in the interval in hand */
};

/* One side of a check. Kills stand apart from the shortage around them. */
struct trouble {
	enum incident_kind kind;
	const struct check *check;
	const struct finding *cause; /* NULL if there is no trouble of that kind */
};

static bool is_of_kind(const struct finding *finding, enum incident_kind kind)
{
	/* The recorder's own quota is a cgroup's, whose check tells of it. */
	if (finding->kind == FINDING_QUOTA_THROTTLED || finding->kind == FINDING_QUOTA_BUSY)
		return false;
	return (finding->kind == FINDING_OOM_KILLS || finding->kind == FINDING_CGROUP_OOM_KILLS) ==
	       (kind == INCIDENT_KILLS);
}

/* A file system that hangs has no figures, and so no verdict but unknown. */
static struct trouble trouble_in(const struct check *check, enum incident_kind kind)
{
	struct trouble trouble = { .kind = kind, .check = check };

	LIST_EACH(finding, &check->findings)
		if (is_of_kind(finding, kind) && finding->verdict > VERDICT_OK &&
		    (!trouble.cause || finding->verdict > trouble.cause->verdict))
			trouble.cause = finding;
	return trouble;
}

static struct trouble trouble_of(const struct incident *incident)
{
	return trouble_in(&incident->check, incident->kind);
}

/* A hot thread moves from CPU to CPU, and may grow into load on all of them. */
static bool is_same(struct trouble a, struct trouble b)
{
	return a.kind == b.kind && a.check->resource == b.check->resource &&
	       (a.check->resource == RESOURCE_CPU || strcmp(a.check->name, b.check->name) == 0);
}

static double excess(const struct finding *finding, const struct thresholds *thresholds)
{
	double threshold = thresholds->of[finding->threshold].value;

	return finding->figure / (threshold > 0 ? threshold : 1);
}

static bool is_worse(struct trouble a, struct trouble b, const struct thresholds *thresholds)
{
	if (!b.cause)
		return true;

	int order = COMPARE(a.cause->verdict, b.cause->verdict);

	if (!order)
		order = COMPARE(strcmp(a.check->name, CHECK_ALL) == 0,
				strcmp(b.check->name, CHECK_ALL) == 0);
	/* A finding falls back on a later threshold only where it misses the earlier one. */
	if (!order && a.cause->kind == b.cause->kind)
		order = COMPARE(b.cause->threshold, a.cause->threshold);
	return order ? order > 0 : excess(a.cause, thresholds) > excess(b.cause, thresholds);
}

static struct check check_of(struct trouble trouble)
{
	struct check check = check_copy(trouble.check);
	enum blame blame = check.culprits.blame;

	check.verdict = trouble.cause->verdict;
	check.findings.count = 0;
	LIST_EACH(finding, &trouble.check->findings)
		if (is_of_kind(finding, trouble.kind))
			*LIST_ADD(&check.findings) = *finding;
	if (trouble.kind != INCIDENT_KILLS &&
	    (blame == BLAME_OOM_VICTIM || blame == BLAME_LIKELY_VICTIM))
		culprits_free(&check.culprits);
	return check;
}

/* The machine counts the kills of its cgroups too. */
static bool is_told_by_cgroups(struct trouble trouble, const struct checklist *checklist)
{
	double left = trouble.cause->figure;

	if (trouble.cause->kind != FINDING_OOM_KILLS)
		return false;
	LIST_EACH(check, &checklist->checks)
		if (check->resource == RESOURCE_CGROUP)
			left -= known_or_zero(check->errors);
	return left <= 0;
}

static void set_peak(const struct episodes *episodes, struct incident *incident,
		     struct trouble trouble, const struct delta *delta)
{
	check_free(&incident->check);
	incident->check = check_of(trouble);
	incident->peak_ns = delta->end.wall_ns;
	incident->peak_length_ns = delta->covered_ns;
	incident->peak_is_gap = episodes->is_in_gap;
}

static bool has_clock_stepped(const struct delta *delta)
{
	return imaxabs(delta->end.wall_ns - delta->start_wall_ns - delta->covered_ns) > CALM_NS;
}

static void end_all(struct episodes *episodes)
{
	LIST_EACH(open, &episodes->open)
		episodes->incidents.items[open->incident].goes_on = false;
	episodes->open.count = 0;
}

static struct open_episode *episode_for(struct episodes *episodes, struct trouble trouble,
					const struct delta *delta)
{
	LIST_EACH(open, &episodes->open)
		if (is_same(trouble_of(&episodes->incidents.items[open->incident]), trouble))
			return open;

	struct open_episode *open = LIST_ADD(&episodes->open);
	struct incident *incident = LIST_ADD(&episodes->incidents);

	open->incident = episodes->incidents.count - 1;
	incident->kind = trouble.kind;
	incident->start_ns = has_clock_stepped(delta)
				     ? delta->end.wall_ns - delta->covered_ns
				     : MIN(delta->start_wall_ns, delta->end.wall_ns);
	set_peak(episodes, incident, trouble, delta);
	return open;
}

static void add_trouble(struct episodes *episodes, struct trouble trouble,
			const struct delta *delta)
{
	struct open_episode *open = episode_for(episodes, trouble, delta);
	struct incident *incident = &episodes->incidents.items[open->incident];

	if (is_worse(trouble, trouble_of(incident), episodes->thresholds))
		set_peak(episodes, incident, trouble, delta);
	open->is_bad = true;
}

/* False once it is over. */
static bool carry_on(struct open_episode *open, struct incident *incident,
		     const struct delta *delta)
{
	incident->goes_on = open->is_bad;
	if (open->is_bad) {
		incident->end_ns = MAX(incident->end_ns, delta->end.wall_ns);
		incident->bad_ns += delta->covered_ns;
		*open = (struct open_episode){ .incident = open->incident };
		return true;
	}
	open->calm_ns += delta->covered_ns;
	return open->calm_ns < SURE_CALM_NS &&
	       (++open->calm_intervals < CALM_INTERVALS || open->calm_ns <= CALM_NS);
}

void episodes_add(struct episodes *episodes, const struct delta *delta,
		  const struct checklist *checklist)
{
	size_t kept = 0;

	if (has_clock_stepped(delta))
		end_all(episodes);
	LIST_EACH(check, &checklist->checks) {
		for (enum incident_kind kind = INCIDENT_EPISODE;
		     check->findings.count && kind <= INCIDENT_KILLS; kind++) {
			struct trouble trouble = trouble_in(check, kind);

			if (trouble.cause && !is_told_by_cgroups(trouble, checklist))
				add_trouble(episodes, trouble, delta);
		}
	}
	LIST_EACH(open, &episodes->open)
		if (carry_on(open, &episodes->incidents.items[open->incident], delta))
			episodes->open.items[kept++] = *open;
	episodes->open.count = kept;
}

static struct incident *add_silence(struct episodes *episodes, enum incident_kind kind,
				    const struct step *step)
{
	struct incident *incident = LIST_ADD(&episodes->incidents);

	incident->kind = kind;
	incident->end_ns = step->now->at.wall_ns;
	incident->start_ns = MIN(step->before->at.wall_ns, incident->end_ns);
	return incident;
}

void episodes_mark(struct episodes *episodes, const struct step *step)
{
	episodes->is_in_gap = step->hole;
	if (step->kind == STEP_NOTE) {
		*LIST_ADD(&episodes->incidents) =
			(struct incident){ .kind = INCIDENT_NOTE,
					   .start_ns = step->note_ns,
					   .end_ns = step->note_ns,
					   .note = mem_string(step->note) };
	} else if (step->kind == STEP_RESTART) {
		end_all(episodes);
		add_silence(episodes, INCIDENT_REBOOT, step)->peak_ns =
			step->now->at.wall_ns - step->now->at.uptime_ns;
	} else if (step->hole) {
		add_silence(episodes, INCIDENT_GAP, step);
	}
}

bool episodes_match(const struct incident *incident, const struct checklist *checklist,
		    const struct thresholds *thresholds, struct check *match)
{
	struct trouble worst = { 0 };

	LIST_EACH(check, &checklist->checks) {
		struct trouble trouble = trouble_in(check, incident->kind);

		if (trouble.cause && is_same(trouble, trouble_of(incident)) &&
		    is_worse(trouble, worst, thresholds))
			worst = trouble;
	}
	if (worst.cause)
		*match = check_of(worst);
	return worst.cause;
}

void episodes_free(struct episodes *episodes)
{
	incident_list_free(&episodes->incidents);
	free(episodes->open.items);
	*episodes = (struct episodes){ .thresholds = episodes->thresholds };
}
