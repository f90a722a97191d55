#include "flames.h"

#include <stdlib.h>

#include "prune.h"
#include "web/palette.h"

/* In the units of prune_into, for a range of up to a day and for the longest. */
#define DAY_BUDGET INT64_C(400000)
#define MOST_BUDGET INT64_C(1000000)
/* A slice within an incident gets so many times the share of any other. */
#define INCIDENT_SHARES 4
/* A call with this share of its slice stays whatever it costs, until the budget is spent twice. */
#define SURE_SHARE 0.02
#define MOST_HOTTEST 20

void flames_begin(struct flames *flames, const struct timeline *timeline)
{
	size_t slices = timeline_pieces(timeline);
	int64_t days = (timeline->edges.items[slices] - timeline->edges.items[0]) / NS_PER_DAY;
	uint32_t shares = 0;

	flames->timeline = timeline;
	flames->budget = MIN(DAY_BUDGET * MAX(days, 1), MOST_BUDGET);
	*LIST_ADD(&flames->shares_before) = 0;
	for (size_t slice = 0; slice < slices; slice++) {
		shares += timeline_is_troubled(timeline, slice) ? INCIDENT_SHARES : 1;
		*LIST_ADD(&flames->shares_before) = shares;
	}
}

/* Its own share, and half of what earlier slices left. The first ones, whose stacks are all new,
 * have an advance to draw on. */
static int64_t allowance_of(const struct flames *flames, size_t slice)
{
	const uint32_t *before = flames->shares_before.items;
	int64_t share = flames->budget / before[flames->shares_before.count - 1];
	int64_t saved = flames->budget / 8 + share * before[slice] - flames->spent;

	return share * (before[slice + 1] - before[slice]) + MAX(saved, 0) / 2;
}

/* Appends the functions with most samples of their own, each as its number plus 1 and those
 * samples. They are counted before pruning, which would hide one that many small callers share. */
static void put_hottest(struct flames *flames)
{
	const struct calls *slice = &flames->slice;
	uint64_t *samples = mem_alloc(slice->functions.keys.count + 1, sizeof(*samples));

	for (size_t i = 0; i < slice->samples.count; i++) {
		uint32_t stack = calls_site_at(slice, i).stack;

		if (stack)
			samples[calls_call(slice, stack).function] += slice->samples.items[i];
	}
	for (int left = MOST_HOTTEST; left; left--) {
		uint32_t most = 0;

		for (uint32_t function = 1; function < slice->functions.keys.count; function++)
			most = samples[function] > samples[most] ? function : most;
		if (!samples[most])
			break;
		buf_varint(&flames->sheets,
			   1 + calls_function(&flames->page, calls_callee(slice, most), true));
		buf_varint(&flames->sheets, samples[most]);
		samples[most] = 0;
	}
	buf_varint(&flames->sheets, 0);
	free(samples);
}

static void end_sheet(struct flames *flames)
{
	const struct calls *page = &flames->page;
	uint64_t last_stack = 0;

	if (!flames->sheet.covered_ns)
		return;
	flames->spent +=
		prune_into(&flames->page, &flames->slice, allowance_of(flames, flames->sheet.slice),
			   flames->spent < 2 * flames->budget ? SURE_SHARE : 1);
	sheet_put(&flames->sheets, &flames->sheet);
	buf_varint(&flames->sheets, flames->period_ns);
	buf_varint(&flames->sheets, page->samples.count);
	for (size_t i = 0; i < page->samples.count; i++)
		code_put_step(&flames->sheets, &last_stack, calls_site_at(page, i).stack);
	for (size_t i = 0; i < page->samples.count; i++)
		buf_varint(&flames->sheets, calls_site_at(page, i).thread);
	LIST_EACH(samples, &page->samples)
		buf_varint(&flames->sheets, *samples);
	put_hottest(flames);
	flames->sheet_count++;
	calls_free(&flames->slice);
	flames->stacks.count = flames->sites.count = 0;
}

static uint32_t function_of(struct flames *flames, const struct stack_decoder *record,
			    uint32_t number)
{
	const struct stored_function *function = &record->functions.items[number];
	const struct stored_object *object = &record->objects.items[function->object];

	return calls_function(&flames->slice,
			      (struct callee){ .name = stack_decoder_text(record, function->name),
					       .object = stack_decoder_text(record, object->name),
					       .where = object->kind <= OBJECT_JIT
								? object->kind
								: OBJECT_NATIVE },
			      true);
}

struct copying {
	struct flames *flames;
	const struct stack_decoder *record;
};

static uint32_t push_call(void *context, uint32_t caller, uint32_t stored)
{
	const struct copying *copying = context;
	uint32_t function = function_of(copying->flames, copying->record, stored);

	return calls_stack(&copying->flames->slice,
			   (struct call){ .caller = caller, .function = function }, true);
}

static uint32_t stack_of(struct flames *flames, const struct stack_decoder *record, uint32_t number)
{
	return stack_decoder_copy(record, number, flames->stacks.items, &flames->path, push_call,
				  &(struct copying){ .flames = flames, .record = record });
}

static uint32_t site_of(struct flames *flames, const struct stack_decoder *record, uint32_t number)
{
	if (!flames->sites.items[number]) {
		const struct stored_site *site = &record->sites.items[number];
		const char *thread =
			stack_decoder_text(record, record->tasks.items[site->task].name);

		flames->sites.items[number] =
			1 +
			calls_site(&flames->slice,
				   (struct site){ .thread = (uint32_t)intern_string(
							  &flames->slice.threads, thread),
						  .stack = stack_of(flames, record, site->stack) });
	}
	return flames->sites.items[number] - 1;
}

bool flames_add(void *context, const struct stack_decoder *record)
{
	struct flames *flames = context;
	const struct stored_interval *interval = &record->interval;
	size_t slice =
		timeline_find(flames->timeline, interval->end.wall_ns - interval->length_ns / 2);

	if (slice != flames->sheet.slice || interval->period_ns != flames->period_ns)
		end_sheet(flames);
	if (flames->chain != record->chains)
		flames->stacks.count = flames->sites.count = 0;
	flames->chain = record->chains;
	flames->period_ns = interval->period_ns;
	flames->lost += interval->lost;
	sheet_include(&flames->sheet, slice, interval->end.wall_ns, MAX(interval->length_ns, 1));
	number_list_at(&flames->stacks, record->stacks.count);
	number_list_at(&flames->sites, record->sites.count);
	LIST_EACH(count, &record->counts) {
		uint32_t site = site_of(flames, record, count->site);

		flames->slice.samples.items[site] += count->samples;
	}
	return true;
}

/* Other functions' names may hold their program's, or the path of a script. */
static const char *name_of(struct callee callee, struct aliases *aliases)
{
	bool is_public = (callee.where == OBJECT_KERNEL && !code_is_waiting(callee.name)) ||
			 strcmp(callee.name, SMALLER_CALLS) == 0 ||
			 strcmp(callee.name, CODE_TRUNCATED) == 0;

	return callee.name[0]
		       ? alias_of(aliases, is_public ? ALIAS_NONE : ALIAS_FUNCTION, callee.name)
		       : UNKNOWN_OBJECT;
}

static const char *object_of(struct callee callee, struct aliases *aliases)
{
	return strcmp(callee.object, UNKNOWN_OBJECT) == 0
		       ? ""
		       : alias_of(aliases,
				  callee.where == OBJECT_KERNEL ? ALIAS_NONE : ALIAS_BINARY,
				  callee.object);
}

static void pack_functions(const struct calls *page, struct pack *pack, struct aliases *aliases)
{
	size_t count = page->functions.keys.count;
	struct palette palette = { 0 };

	pack_open(pack, "names", '[');
	for (uint32_t function = 0; function < count; function++) {
		struct callee callee = calls_callee(page, function);
		const char *name = name_of(callee, aliases);

		pack_text(pack, NULL, name);
		palette_add(&palette,
			    shade_of_category(
				    callee.object[0]
					    ? code_kind_in(callee.name, callee.object, callee.where)
						      .category
					    : "unknown"),
			    name);
	}
	pack_close(pack, ']');
	pack_open(pack, "briefs", '[');
	for (uint32_t function = 0; function < count; function++)
		pack_brief(pack, name_of(calls_callee(page, function), aliases));
	pack_close(pack, ']');
	pack_open(pack, "objects", '[');
	for (uint32_t function = 0; function < count; function++)
		pack_text(pack, NULL, object_of(calls_callee(page, function), aliases));
	pack_close(pack, ']');
	pack_open(pack, "palettes", '[');
	palette_pack(&palette, pack);
	pack_close(pack, ']');
	palette_free(&palette);
}

void flames_pack(struct flames *flames, struct pack *pack, struct aliases *aliases)
{
	struct calls *page = &flames->page;
	struct buf *out = &pack->numbers;

	end_sheet(flames);

	/* It stands for samples without a stack. */
	uint32_t unknown =
		calls_function(page, (struct callee){ .name = "", .object = UNKNOWN_OBJECT }, true);

	pack_open(pack, "profile", '{');
	pack_functions(page, pack, aliases);
	pack_open(pack, "threads", '[');
	for (size_t thread = 0; thread < page->threads.keys.count; thread++)
		pack_text(pack, NULL,
			  alias_of(aliases, ALIAS_PROCESS, intern_key(&page->threads, thread)));
	pack_close(pack, ']');
	pack_close(pack, '}');
	buf_varint(out, calls_stack_count(page));
	for (uint32_t stack = 0; stack < calls_stack_count(page); stack++)
		buf_varint(out, stack - calls_call(page, stack).caller);
	for (uint32_t stack = 0; stack < calls_stack_count(page); stack++)
		buf_varint(out, stack ? calls_call(page, stack).function : unknown);
	buf_varint(out, flames->sheet_count);
	buf_add(out, flames->sheets.data, flames->sheets.length);
}

void flames_free(struct flames *flames)
{
	calls_free(&flames->slice);
	calls_free(&flames->page);
	free(flames->stacks.items);
	free(flames->sites.items);
	free(flames->path.items);
	free(flames->shares_before.items);
	buf_free(&flames->sheets);
}
