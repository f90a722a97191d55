/* What is made of a profile once it has been read. */
#include "profile/reader.h"

#include "base/clock.h"

bool profile_conclude(const struct profile_options *options, bool damaged, struct error *error)
{
	return !options->strict || !damaged ||
	       fail(error, "the input is damaged, and --strict was given");
}

bool profile_check_samples(const struct profile_options *options, const char *path,
			   const struct profile *profile, struct error *error)
{
	LIST_EACH(event, &profile->events)
		if (event->samples || event->period)
			return true;
	if (!profile->events.count || profile->has_passed)
		return fail(error, "nothing to show: %s has no samples%s", path,
			    profile->has_passed ? " that weigh anything" : "");
	fail(error, "nothing to show: no sample of %s passes the filters", path);
	if (options->cpus.word_count && profile->format == FORMAT_ARCHIVE)
		return fail_remedy(error, "an archive does not say on which CPUs they ran");
	if (options->cpus.word_count && !profile->has_cpus)
		return fail_remedy(
			error, "it does not say on which CPUs they ran; record with --sample-cpu");
	if (window_is_whole(&options->window))
		return false;
	if (profile->first_ns == GAP)
		return fail_remedy(error, "its samples have no times");
	return fail_remedy(error, "its samples run from %.6f to %.6f",
			   clock_seconds(profile->first_ns), clock_seconds(profile->last_ns));
}

uint32_t profile_main_event(const struct profile *profile)
{
	const struct profile_event *events = profile->events.items;
	uint32_t event = 0;

	if (events[profile->default_event].samples || events[profile->default_event].period)
		return profile->default_event;
	while (event + 1 < profile->events.count && !events[event].samples && !events[event].period)
		event++;
	return event;
}

uint32_t profile_sole_event(const struct profile *profile)
{
	uint32_t chosen = profile_main_event(profile);
	size_t count = 0;

	LIST_EACH(event, &profile->events)
		count += event->samples && !event->minor;
	if (count > 1)
		notice("of %zu events, this is %s; --event chooses another", count,
		       profile_text(profile, profile->events.items[chosen].name));
	return chosen;
}

/* Some tools fold periods and some fold samples, and the file does not say which. */
static void tell_of_folded_unit(const struct profile *other)
{
	const struct profile_event *event = &other->events.items[profile_main_event(other)];

	if (event->period != event->samples)
		notice("the counts of the folded stacks are taken as %s; if they count samples, only the shares compare",
		       profile_text(other, event->unit ? event->unit : event->name));
}

/* Events go by name. Folded stacks have none, and so go with the other side's main one. */
size_t profile_partner_event(const struct profile *now, uint32_t event, const struct profile *base)
{
	if (now->format != FORMAT_FOLDED && base->format != FORMAT_FOLDED)
		return profile_find_event(base, profile_text(now, now->events.items[event].name));
	if (event != profile_main_event(now))
		return INTERN_NONE;
	if (now->format != base->format)
		tell_of_folded_unit(now->format == FORMAT_FOLDED ? base : now);
	return profile_main_event(base);
}
