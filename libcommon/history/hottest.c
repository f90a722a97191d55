#include "history/hottest.h"

#include "base/intern.h"
#include "history/profiles.h"

/* One with a smaller share explains nothing. */
#define LEAST_PCT 5

struct tally {
	int64_t pid;
	struct intern names;
	LIST(double) times_ns; /* by name */
	double total_ns;
};

static bool add_interval(void *context, const struct stack_decoder *record)
{
	struct tally *tally = context;

	LIST_EACH(count, &record->counts) {
		const struct stored_site *site = &record->sites.items[count->site];

		if (record->tasks.items[site->task].pid != tally->pid || !site->stack)
			continue;

		uint32_t function = record->stacks.items[site->stack].function;
		size_t number = intern_string(
			&tally->names,
			stack_decoder_text(record, record->functions.items[function].name));
		double time_ns = (double)(count->samples * record->interval.period_ns);

		if (number >= tally->times_ns.count)
			*LIST_ADD(&tally->times_ns) = 0;
		tally->times_ns.items[number] += time_ns;
		tally->total_ns += time_ns;
	}
	return true;
}

struct hottest hottest_find(const struct history_files *files, int64_t from_ns, int64_t to_ns,
			    int64_t pid)
{
	struct tally tally = { .pid = pid };

	profiles_walk(&(struct profile_walk){ .files = files,
					      .from_ns = from_ns,
					      .to_ns = to_ns,
					      .visit = add_interval,
					      .context = &tally,
					      .quiet = true },
		      &(struct error){ 0 });

	struct hottest hottest = { .has_profile = tally.total_ns > 0 };
	double *times_ns = tally.times_ns.items;

	while (hottest.has_profile && times_ns && hottest.count < MAX_HOTTEST) {
		size_t most = 0;

		for (size_t number = 1; number < tally.times_ns.count; number++)
			most = times_ns[number] > times_ns[most] ? number : most;

		const char *name = intern_key(&tally.names, most);
		double pct = times_ns[most] / tally.total_ns * 100;

		if (pct < LEAST_PCT)
			break;
		times_ns[most] = 0;
		if (!name[0])
			continue;
		hottest.functions[hottest.count].name = mem_string(name);
		hottest.functions[hottest.count++].pct = pct;
	}
	intern_free(&tally.names);
	free(times_ns);
	return hottest;
}

void hottest_free(struct hottest *hottest)
{
	while (hottest->count)
		free(hottest->functions[--hottest->count].name);
}
