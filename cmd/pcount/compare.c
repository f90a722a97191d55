/* --compare: commands run by turns, so that a machine that drifts treats them alike. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/stats.h"
#include "pcount.h"

#define DEFAULT_RUNS 20
/* High, because a comparison has many figures and each is a chance to cry wolf. */
#define CONFIDENCE 0.999
#define LEAST_CONFIDENCE 0.99

struct contender {
	const char *text;
	string_list argv;
	struct results first; /* gives the shape */
	double *samples;      /* by figure, then by run */
};

struct contest {
	struct pcount *self;
	LIST(struct contender) contenders;
	size_t runs, done;
	bool progress;
	size_t *order; /* of the round in hand */
	unsigned short seed[3];
};

static bool needs_shell(const char *command)
{
	static const char *const builtins[] = { ":",	".",	  "cd",	    "command", "eval",
						"exec", "exit",	  "export", "read",    "set",
						"type", "ulimit", "umask" };
	size_t first_word = strcspn(command, " \t");

	for (size_t i = 0; i < ARRAY_LEN(builtins); i++)
		if (strlen(builtins[i]) == first_word &&
		    strncmp(command, builtins[i], first_word) == 0)
			return true;

	return strpbrk(command, "|&;<>()$`\\\"'*?[]#~{}!\n") || memchr(command, '=', first_word);
}

/* A shell would add its own start-up to every figure, so there is one only if some command needs
 * it; and then all get one, to be fair. */
static string_list words_of(const char *command, bool shell)
{
	string_list pieces = string_list_split(shell ? "/bin/sh -c" : command, " \t"),
		    words = { 0 };

	LIST_EACH(piece, &pieces)
		if ((*piece)[0])
			*LIST_ADD(&words) = mem_string(*piece);
	if (shell)
		*LIST_ADD(&words) = mem_string(command);
	*LIST_ADD(&words) = NULL;
	string_list_free(&pieces);
	return words;
}

static bool enter_contenders(struct contest *contest, char *const *commands, struct error *error)
{
	bool shell = false;

	for (char *const *command = commands; *command; command++) {
		if (!(*command)[strspn(*command, " \t")] || (*command)[0] == '-')
			return fail_usage(
				error,
				"bad command '%s': give each whole, in quotes, after the options",
				*command);
		shell |= needs_shell(*command);
	}
	for (; *commands; commands++)
		*LIST_ADD(&contest->contenders) =
			(struct contender){ .text = *commands, .argv = words_of(*commands, shell) };
	return true;
}

static void record(const struct contest *contest, struct contender *contender, struct results *run)
{
	struct sheet sheet = run->sheets.items[0];

	if (!contender->samples) {
		contender->samples = mem_alloc(sheet.figures.count * contest->runs, sizeof(double));
		SWAP(contender->first, *run);
	}

	size_t figures = contender->first.sheets.items[0].figures.count;

	for (size_t f = 0; f < figures; f++)
		contender->samples[f * contest->runs + contest->done] =
			sheet.figures.count == figures ? sheet.figures.items[f].count : NAN;
}

/* A run inherits warm caches and a CPU from the one before, so none may always follow the same. */
static void shuffle(struct contest *contest)
{
	for (size_t i = 0; i < contest->contenders.count; i++) {
		size_t other = (size_t)nrand48(contest->seed) % (i + 1);

		contest->order[i] = contest->order[other];
		contest->order[other] = i;
	}
}

/* A negative round is a warm-up. */
static bool run_round(struct contest *contest, int64_t round, struct error *error)
{
	struct pcount *self = contest->self;
	size_t count = contest->contenders.count;

	if (contest->progress && round < 0)
		notice_progress("warming up");
	else if (contest->progress)
		notice_progress("round %zu of %zu", contest->done + 1, contest->runs);
	shuffle(contest);
	for (size_t turn = 0; turn < count && !self->interrupted; turn++) {
		struct contender *contender = &contest->contenders.items[contest->order[turn]];
		struct results run = { 0 };
		bool last = contest->done + 1 == contest->runs && turn + 1 == count;
		bool ok = run_once(self, contender->argv.items, last, &run, error);

		if (ok && self->status && !self->interrupted) {
			self->its_fault = true;
			fail(error, "cannot compare: '%s' failed with status %d", contender->text,
			     self->status);
			ok = fail_remedy(
				error,
				"run it alone, with no input, to see why; add '|| true' if that is expected");
		}
		if (ok && round >= 0)
			record(contest, contender, &run);
		results_free(&run);
		if (!ok)
			return false;
	}
	contest->done += round >= 0 && !self->interrupted;
	return true;
}

static bool all_known(const double *samples, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (isnan(samples[i]))
			return false;
	return true;
}

static struct change change_between(const double *base, const double *other, size_t count)
{
	struct shift shift = stats_shift(base, other, count, CONFIDENCE);
	double median = stats_median(base, count), per_cent = median > 0 ? 100 / median : NAN;
	const char *verdict = shift.low > 0    ? "higher"
			      : shift.high < 0 ? "lower"
					       : "no clear difference";
	bool is_sure = shift.confidence >= LEAST_CONFIDENCE;

	/* Nothing falls by more than all of it. */
	return (struct change){ .verdict = is_sure ? verdict : "too few runs",
				.is_higher = is_sure && shift.low > 0,
				.pct = MAX(-median, shift.estimate) * per_cent,
				.low_pct = MAX(-median, shift.low) * per_cent,
				.high_pct = MAX(-median, shift.high) * per_cent,
				.confidence_pct = shift.confidence * 100 };
}

/* Moves the contender's sheet into the results, with medians for its figures. */
static void summarise(const struct contest *contest, struct contender *contender,
		      struct results *results)
{
	const struct contender *base = contest->contenders.items;
	struct sheet *sheet = LIST_ADD(&results->sheets);

	*sheet = contender->first.sheets.items[0];
	contender->first.sheets.count = 0;
	free(sheet->target);
	sheet->target = mem_string(contender->text);
	for (size_t f = 0; f < sheet->figures.count; f++) {
		struct figure *figure = &sheet->figures.items[f];
		const double *samples = contender->samples + f * contest->runs;
		const double *base_samples = base->samples + f * contest->runs;
		struct moments moments = { 0 };

		if (!all_known(samples, contest->done)) {
			figure->count = NAN;
			figure->status = figure->status == COUNTED ? NOT_COUNTED : figure->status;
			continue;
		}
		for (size_t run = 0; run < contest->done; run++)
			moments_add(&moments, samples[run]);
		figure->count = stats_median(samples, contest->done);
		figure->stddev_pct = moments_deviation_pct(&moments);
		if (contender != base &&
		    sheet->figures.count == results->sheets.items[0].figures.count &&
		    all_known(base_samples, contest->done))
			figure->change = change_between(base_samples, samples, contest->done);
	}
}

static bool report(struct contest *contest, int64_t started_ns, struct error *error)
{
	struct results results = { .runs = contest->done,
				   .end_wall_ns = clock_now_ns(CLOCK_REALTIME),
				   .elapsed_ns = (double)(clock_monotonic_ns() - started_ns) };

	LIST_EACH(contender, &contest->contenders)
		summarise(contest, contender, &results);
	report_results(contest->self, &results);
	output_flush(&contest->self->output);

	bool ok = gate_judge(contest->self, &results, error);

	results_free(&results);
	return ok;
}

bool compare_commands(struct pcount *self, struct error *error)
{
	struct contest contest = { .self = self,
				   .runs = self->runs ? (size_t)self->runs : DEFAULT_RUNS,
				   .progress =
					   isatty(STDERR_FILENO) && !report_forbids_notices(self) };
	int64_t started_ns = clock_monotonic_ns();
	bool ok = enter_contenders(&contest, self->cli.command, error);

	contest.order = mem_alloc(contest.contenders.count, sizeof(*contest.order));
	memcpy(contest.seed, &started_ns, sizeof(contest.seed));
	for (int64_t round = self->warmups < 0 ? -1 : -self->warmups;
	     ok && contest.done < contest.runs && !self->interrupted; round++)
		ok = run_round(&contest, round, error);
	notice_progress_clear();
	if (ok && contest.done < MIN_COMPARED_RUNS)
		ok = fail(error, "cannot compare: interrupted before %d rounds were complete",
			  MIN_COMPARED_RUNS);
	ok = ok && report(&contest, started_ns, error);
	LIST_EACH(contender, &contest.contenders) {
		string_list_free(&contender->argv);
		results_free(&contender->first);
		free(contender->samples);
	}
	free(contest.contenders.items);
	free(contest.order);
	return ok;
}
