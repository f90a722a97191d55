#include "quantities.h"

/* The largest of five shares that make a whole is no less. Stalled cycles may be. */
#define LEAST_ADVISED_PCT 20

#define SHARE(name_, parent_, advice_)                                                             \
	{                                                                                          \
		.name = (name_), .unit = "%", .parent = (parent_), .advice = (advice_)             \
	}

const struct quantity quantities[] = {
	SHARE("retiring", NULL,
	      "the CPU is doing useful work; to gain, do less of it or vectorise it, where precord shows"),
	SHARE("light_operations", "retiring",
	      "simple instructions flow freely; to gain, run fewer or vectorise them, where precord shows"),
	SHARE("heavy_operations", "retiring",
	      "instructions take many operations each; look for divisions, gathers and denormals with pannotate"),
	SHARE("bad_speculation", NULL,
	      "work is thrown away after wrong guesses; find the branches with precord -e branch-misses"),
	SHARE("branch_mispredicts", "bad_speculation",
	      "branches are hard to predict; find them with precord -e branch-misses, and sort the data or go branchless"),
	SHARE("machine_clears", "bad_speculation",
	      "the pipeline restarts, but not for branches; look for false sharing and code that is rewritten"),
	SHARE("frontend_bound", NULL,
	      "instructions arrive too slowly; make the hot code smaller, or build with profile-guided optimisation"),
	SHARE("fetch_latency", "frontend_bound",
	      "the CPU waits for code; keep hot code together with profile-guided optimisation, or on huge pages"),
	SHARE("fetch_bandwidth", "frontend_bound",
	      "code is decoded too slowly; make hot loops smaller, with fewer taken branches"),
	SHARE("backend_bound", NULL,
	      "instructions wait for data or for a unit; pcount -M cache,tlb shows whether it is memory"),
	SHARE("memory_bound", "backend_bound",
	      "instructions wait for memory; find them with precord -e cache-misses, and make the data smaller or its use sequential"),
	SHARE("core_bound", "backend_bound",
	      "instructions wait for each other or for a unit; shorten chains of dependence, and avoid divisions"),
	SHARE("smt_contention", NULL,
	      "the core's other hardware thread takes the slots; give the work cores of its own, with taskset"),
	SHARE("frontend_stalled", NULL,
	      "cycles pass with no instruction to issue; pcount -M branch,tlb shows whether guesses or the TLB fail"),
	SHARE("backend_stalled", NULL,
	      "cycles pass waiting for data or for a unit; pcount -M cache,tlb shows whether it is memory"),
	{ .name = "ipc" },
	{ .name = "cache_miss_rate", .unit = "%" },
	{ .name = "l1d_miss_rate", .unit = "%" },
	{ .name = "llc_miss_rate", .unit = "%" },
	{ .name = "branch_miss_rate", .unit = "%" },
	{ .name = "branch_mpki", .unit = "MPKI" },
	{ .name = "dtlb_miss_rate", .unit = "%" },
	{ .name = "dtlb_mpki", .unit = "MPKI" },
	{ .name = "itlb_mpki", .unit = "MPKI" },
	{ 0 },
};

static bool is_share(const struct figure *figure, const char *cores, const char *parent)
{
	const struct quantity *quantity = figure->quantity;

	return quantity && quantity->advice && figure->cores == cores &&
	       (parent ? quantity->parent && strcmp(quantity->parent, parent) == 0
		       : !quantity->parent);
}

/* NULL if one that was not counted might have been larger. */
static struct figure *find_largest(const struct sheet *sheet, const char *cores, const char *parent)
{
	struct figure *largest = NULL;

	LIST_EACH(figure, &sheet->figures) {
		if (!is_share(figure, cores, parent) || figure->status == NOT_SUPPORTED)
			continue;
		if (figure->status == NOT_COUNTED)
			return NULL;
		if (!largest || figure->count > largest->count)
			largest = figure;
	}
	return largest;
}

static void advise(const struct sheet *sheet, const char *cores)
{
	struct figure *largest = find_largest(sheet, cores, NULL);

	if (!largest || largest->count < LEAST_ADVISED_PCT)
		return;

	struct figure *part = find_largest(sheet, cores, largest->quantity->name);

	largest = part ? part : largest;
	largest->advice = largest->quantity->advice;
}

/* Each kind of core has the first of the quantities once. */
void quantities_advise(struct results *results)
{
	LIST_EACH(sheet, &results->sheets)
		LIST_EACH(figure, &sheet->figures)
			if (figure->quantity == quantities)
				advise(sheet, figure->cores);
}
