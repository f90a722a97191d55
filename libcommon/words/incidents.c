#include "words/incidents.h"

static double in_ms(int64_t wall_ns)
{
	return floor((double)wall_ns / NS_PER_MS);
}

struct incident_row incident_row_of(const struct incident *incident,
				    const struct thresholds *thresholds, const struct range *range)
{
	const struct finding *cause = check_cause(&incident->check);
	const struct culprit *culprit = check_first_culprit(&incident->check);

	return (struct incident_row){
		.incident = incident,
		.kind = incident_kind_name(incident),
		.resource = incident_resource_name(incident),
		.name = incident->check.name,
		.verdict = cause ? verdict_name(cause->verdict) : NULL,
		.peak_unit = !cause || isnan(cause->figure)	? NULL
			     : incident->kind == INCIDENT_KILLS ? "killed"
								: words_unit(cause, thresholds),
		.culprit = culprit && culprit->name ? culprit->name->string : NULL,
		.start_ms = in_ms(incident->start_ns),
		.end_ms = in_ms(incident->end_ns),
		.peak_ms = incident->peak_ns ? in_ms(incident->peak_ns) : NAN,
		.length_s = clock_seconds(incident->end_ns - incident->start_ns),
		.length = incident_length_words(incident),
		.bad_s = cause ? clock_seconds(incident->bad_ns) : NAN,
		.peak = cause ? cause->figure : NAN,
		.pid = culprit && culprit->name ? (double)culprit->pid : NAN,
		.goes_on = incident->goes_on,
		.words = range ? words_of_incident(incident, thresholds, range)
			       : (struct words){ 0 },
	};
}

static struct cell get_length(const void *row, int unused)
{
	const struct incident_row *of = row;

	(void)unused;
	return cell_text(of->incident->kind == INCIDENT_NOTE ? NULL : of->length.text);
}

static struct cell get_short_name(const void *row, int unused)
{
	(void)unused;
	return cell_text(((const struct incident_row *)row)->incident->check.short_name);
}

#define MOMENT(name, heading, member, help)                                                        \
	COLUMN_DATE(name, heading, help, struct incident_row, member)
#define TEXT(name, heading, width, member, help)                                                   \
	COLUMN_WORDS(name, heading, width, help, struct incident_row, member)

static const struct column columns[] = {
	COLUMN("start", "START", 19, COLUMN_MOMENT, "",
	       "of its first interval; local in text, otherwise UTC",
	       COLUMN_NUMBER(struct incident_row, start_ms),
	       .flags = COLUMN_LEFT | COLUMN_DATED | COLUMN_IDENTITY),
	MOMENT("end", "END", end_ms, "of its last interval"),
	COLUMN("length", "LENGTH", 6, COLUMN_TEXT, "", "from start to end, such as 2h05m",
	       .get = get_length),
	COLUMN("length_s", "SECONDS", 8, COLUMN_REAL, "s", "the same as a number",
	       COLUMN_NUMBER(struct incident_row, length_s), .decimals = 3),
	COLUMN("bad_s", "BAD", 8, COLUMN_REAL, "s", "the same without the calm intervals within it",
	       COLUMN_NUMBER(struct incident_row, bad_s), .decimals = 3),
	COLUMN("goes_on", "GOES_ON", 7, COLUMN_INTEGER, "",
	       "1 if it had not ended when the range did",
	       COLUMN_NUMBER(struct incident_row, goes_on)),
	TEXT("kind", "KIND", 7, kind, "episode, oom, reboot, gap or note"),
	TEXT("resource", "RESOURCE", 11, resource, "as for a check; or reboot, gap or note"),
	COLUMN("name", "NAME", 4, COLUMN_TEXT, "", "all, or which one",
	       COLUMN_STRING(struct incident_row, name), .flags = COLUMN_LEFT | COLUMN_IDENTITY),
	TEXT("verdict", "VERDICT", 9, verdict, "that of its worst interval"),
	MOMENT("peak_time", "PEAK_TIME", peak_ms,
	       "the end of that interval; of a reboot, when the kernel started"),
	COLUMN("peak", "PEAK", 8, COLUMN_REAL, "", "the figure behind that verdict",
	       COLUMN_NUMBER(struct incident_row, peak)),
	TEXT("peak_unit", "UNIT", 13, peak_unit, "what that figure counts"),
	TEXT("culprit", "CULPRIT", 15, culprit,
	     "the process most to blame around the peak; of a kill, the victim"),
	COLUMN("pid", "PID", 7, COLUMN_INTEGER, "", "that process's id",
	       COLUMN_NUMBER(struct incident_row, pid)),
	TEXT("finding", "finding", 0, words.finding,
	     "the evidence at the peak, in words; or a note's text"),
	TEXT("culprits", "culprits", 0, words.culprits, "the processes behind it, in words"),
	TEXT("next", "next", 0, words.next, "the command that shows it"),
	TEXT("cause", "CAUSE", 0, words.cause, "the threshold that the peak reached"),
	COLUMN("cgroup_name", "cgroup_name", 0, COLUMN_TEXT, "",
	       "of a cgroup: its container's or its unit's name", .get = get_short_name,
	       .flags = COLUMN_LEFT),
	{ 0 },
};

static void put_incidents(struct table *table, const struct report_input *input)
{
	const struct incident_view *view = input->options;

	LIST_EACH(incident, view->list) {
		struct incident_row row = incident_row_of(incident, view->thresholds, NULL);

		table_row(table, &row);
	}
}

const struct report incident_report = {
	.name = "incidents",
	.columns = columns,
	.text_defaults = "start,end,length,resource,name,verdict,peak,peak_unit,culprit",
	.machine_defaults =
		"start,end,resource,name,verdict,culprit,pid,kind,length_s,bad_s,goes_on,peak_time,peak,"
		"peak_unit,finding,culprits,next,cause,cgroup_name",
	.rows = put_incidents,
	.section = SECTION_SYSTEM,
};
