#include "prune.h"

#include <stdlib.h>

#include "alias.h"

enum cost {
	COST_SITE = 1,
	COST_STACK = 2,
	COST_FUNCTION = 8,
};

/* A stack of the slice. */
struct node {
	uint64_t total;	  /* with that of what it calls */
	uint32_t in_page; /* or CALLS_NONE */
	uint32_t kept;	  /* the deepest on the way to it that stays */
	enum cost cost;	  /* of adding it to the page */
};

struct pruning {
	struct calls *page;
	const struct calls *slice;
	struct node *nodes;
	uint64_t *thread_totals;
	/* The slice's sites as they would be. A stack there is twice one that stays, plus 1 for the
	 * smaller calls below it. */
	struct calls trial;
};

static void weigh(struct pruning *pruning)
{
	const struct calls *slice = pruning->slice;

	for (size_t i = 0; i < slice->samples.count; i++) {
		struct site site = calls_site_at(slice, i);

		pruning->nodes[site.stack].total += slice->samples.items[i];
		pruning->thread_totals[site.thread] += slice->samples.items[i];
	}
	for (uint32_t stack = calls_stack_count(slice) - 1; stack; stack--)
		pruning->nodes[calls_call(slice, stack).caller].total +=
			pruning->nodes[stack].total;
}

static void price(struct pruning *pruning)
{
	const struct calls *slice = pruning->slice;
	uint32_t *functions = mem_alloc(slice->functions.keys.count, sizeof(*functions));

	for (uint32_t i = 0; i < slice->functions.keys.count; i++)
		functions[i] = calls_function(pruning->page, calls_callee(slice, i), false);
	for (uint32_t stack = 1; stack < calls_stack_count(slice); stack++) {
		struct call own = calls_call(slice, stack);
		struct call call = { .caller = pruning->nodes[own.caller].in_page,
				     .function = functions[own.function] };
		struct node *node = &pruning->nodes[stack];

		node->in_page = calls_stack(pruning->page, call, false);
		node->cost = call.function == CALLS_NONE ? COST_FUNCTION : COST_STACK;
	}
	free(functions);
}

/* The cost of keeping what has so many samples. It gives up once that is over the limit. */
static int64_t try_least(struct pruning *pruning, uint64_t least, int64_t limit)
{
	const struct calls *slice = pruning->slice;
	struct calls *trial = &pruning->trial;
	int64_t cost = 0;

	for (uint32_t stack = 1; stack < calls_stack_count(slice); stack++) {
		struct node *node = &pruning->nodes[stack];

		node->kept = node->total >= least
				     ? stack
				     : pruning->nodes[calls_call(slice, stack).caller].kept;
		cost += node->kept == stack && node->in_page == CALLS_NONE ? node->cost : 0;
	}
	calls_drop_sites(trial);
	for (size_t i = 0;
	     i < slice->samples.count && cost + COST_SITE * (int64_t)trial->samples.count <= limit;
	     i++) {
		struct site site = calls_site_at(slice, i);
		uint32_t kept = pruning->nodes[site.stack].kept;
		uint32_t number = calls_site(
			trial, (struct site){ .thread = pruning->thread_totals[site.thread] >= least
								? site.thread
								: CALLS_NONE,
					      .stack = 2 * kept + (kept != site.stack) });

		trial->samples.items[number] += slice->samples.items[i];
	}
	return cost + COST_SITE * (int64_t)trial->samples.count;
}

static uint32_t add_call(struct calls *page, uint32_t caller, struct callee callee)
{
	return calls_stack(
		page,
		(struct call){ .caller = caller, .function = calls_function(page, callee, true) },
		true);
}

static void adopt_trial(struct pruning *pruning)
{
	const struct callee smaller = { .name = SMALLER_CALLS, .object = "" };
	const struct calls *slice = pruning->slice;
	struct calls *page = pruning->page;

	for (uint32_t stack = 1; stack < calls_stack_count(slice); stack++) {
		struct node *node = &pruning->nodes[stack];
		struct call call = calls_call(slice, stack);

		if (node->kept == stack && node->in_page == CALLS_NONE)
			node->in_page = add_call(page, pruning->nodes[call.caller].in_page,
						 calls_callee(slice, call.function));
	}
	calls_drop_sites(page);
	for (size_t i = 0; i < pruning->trial.samples.count; i++) {
		struct site site = calls_site_at(&pruning->trial, i);
		uint32_t stack = pruning->nodes[site.stack / 2].in_page;

		site.stack = site.stack % 2 ? add_call(page, stack, smaller) : stack;
		site.thread = (uint32_t)intern_string(
			&page->threads, site.thread == CALLS_NONE
						? OTHERS_NAME
						: intern_key(&slice->threads, site.thread));

		uint32_t number = calls_site(page, site);

		page->samples.items[number] += pruning->trial.samples.items[i];
	}
}

int64_t prune_into(struct calls *page, const struct calls *slice, int64_t allowance,
		   double sure_share)
{
	struct pruning pruning = { .page = page,
				   .slice = slice,
				   .nodes =
					   mem_alloc(calls_stack_count(slice), sizeof(struct node)),
				   .thread_totals =
					   mem_alloc(slice->threads.keys.count, sizeof(uint64_t)) };
	int64_t cost;

	weigh(&pruning);
	price(&pruning);
	for (uint64_t least = 1;; least *= 2) {
		bool is_last = 2.0 * (double)least > sure_share * (double)pruning.nodes[0].total;

		cost = try_least(&pruning, least, is_last ? INT64_MAX : allowance);
		if (is_last || cost <= allowance)
			break;
	}
	adopt_trial(&pruning);
	calls_free(&pruning.trial);
	free(pruning.nodes);
	free(pruning.thread_totals);
	return cost;
}
