#include "base/clock.h"
#include "base/escape.h"
#include "words/parts.h"

static char *string_or_null(struct buf *words)
{
	if (words->length)
		return buf_string(words);
	buf_free(words);
	return NULL;
}

bool words_have_finding(const struct check *check)
{
	struct buf finding = { 0 };

	words_put_findings(&finding, check);

	bool any = finding.length;

	buf_free(&finding);
	return any;
}

struct words words_of_check(const struct check *check, const struct thresholds *thresholds,
			    const struct same_time *when)
{
	struct buf finding = { 0 }, culprits = { 0 }, next = { 0 }, cause = { 0 };

	words_put_findings(&finding, check);
	words_put_culprits(&culprits, check);
	words_put_next(&next, check, when);
	words_put_hottest(&culprits, &next, check, when);
	words_put_cause(&cause, check, thresholds);
	return (struct words){ .finding = string_or_null(&finding),
			       .culprits = string_or_null(&culprits),
			       .next = string_or_null(&next),
			       .cause = string_or_null(&cause) };
}

void words_put_range(struct buf *out, const struct range *range, int64_t from_ns, int64_t to_ns)
{
	if (range->path) {
		buf_puts(out, " --archive ");
		escape_shell(out, range->path);
	}
	buf_puts(out, " --from ");
	clock_put_utc(out, from_ns);
	buf_puts(out, " --to ");
	clock_put_utc(out, to_ns);
}

static struct words words_of_trouble(const struct incident *incident,
				     const struct thresholds *thresholds, const struct range *range)
{
	struct buf span = { 0 };

	words_put_range(&span, range, incident->start_ns, incident->end_ns);

	char *options = mem_format("%s --summary", buf_string(&span));
	struct words words =
		words_of_check(&incident->check, thresholds,
			       &(struct same_time){ .without_processes = !incident->has_processes,
						    .options = options,
						    .files = &range->files,
						    .range_options = span.data,
						    .from_ns = incident->start_ns,
						    .to_ns = incident->end_ns });

	if (incident->peak_is_gap && words.finding) {
		char *plain = words.finding;

		words.finding =
			mem_format("%s That is the mean over a gap in the recording.", plain);
		free(plain);
	}
	if (!words.next)
		words.next = mem_format("usestat%s", options);
	free(options);
	buf_free(&span);
	return words;
}

/* What led up to a silence is in the minutes before it. */
static char *command_for_lead_up(const struct incident *incident, const struct range *range)
{
	struct buf command = { 0 };

	buf_puts(&command, "usestat");
	words_put_range(&command, range, incident->start_ns - 600 * NS_PER_S, incident->start_ns);
	buf_puts(&command, " --summary");
	return buf_string(&command);
}

struct words words_of_incident(const struct incident *incident, const struct thresholds *thresholds,
			       const struct range *range)
{
	struct clock_words length = incident_length_words(incident);

	switch (incident->kind) {
	case INCIDENT_EPISODE:
	case INCIDENT_KILLS:
		return words_of_trouble(incident, thresholds, range);
	case INCIDENT_REBOOT:
		return (struct words){
			.finding = mem_format(
				"The machine started anew at %s, and nothing was recorded for %s.",
				clock_moment_words(incident->peak_ns).text, length.text),
			.next = command_for_lead_up(incident, range)
		};
	case INCIDENT_GAP:
		return (struct words){ .finding = mem_format(
					       incident->goes_on
						       ? "Nothing was recorded for the last %s."
						       : "Nothing was recorded for %s.",
					       length.text),
				       .next = command_for_lead_up(incident, range) };
	case INCIDENT_NOTE:
		break;
	}
	return (struct words){ .finding = mem_string(incident->note) };
}

void words_free(struct words *words)
{
	free(words->finding);
	free(words->culprits);
	free(words->next);
	free(words->cause);
}
