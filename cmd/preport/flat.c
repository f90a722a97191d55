/* The flat list: a row for each distinct set of keys. */
#include <stdlib.h>

#include "preport.h"

#include "profile/sums.h"

struct line {
	struct context key;
	uint64_t samples, self, total;
	size_t counted; /* the last sum that went into the total, plus 1 */
};

/* The line that a frame last belonged to. */
struct memo {
	uint32_t context, line; /* each plus 1 */
};

struct lines {
	struct loaded *loaded;
	struct intern keys;
	LIST(struct line) list;
	struct memo *memos;
};

static int64_t srcline_of(struct profile *profile, const struct profile_frame *frame)
{
	char *text = frame->file ? mem_format("%s:%u", basename(profile_text(profile, frame->file)),
					      frame->line)
				 : mem_string("[unknown]");
	uint32_t string = profile_string(profile, text);

	free(text);
	return string;
}

static int64_t frame_key(struct profile *profile, const struct profile_frame *frame,
			 enum key_kind kind)
{
	const struct function *function = &profile->functions.items[frame->function];

	switch (kind) {
	case KEY_DSO:
		return profile->objects.items[function->object].name;
	case KEY_SYMBOL:
		return function->name ? function->name : profile_string(profile, "[unknown]");
	case KEY_SRCLINE:
		return srcline_of(profile, frame);
	case KEY_TIER:
		return function->kind.tier ? (int64_t)profile_string(profile, function->kind.tier)
					   : GAP;
	default:
		return profile_string(profile, function->kind.category);
	}
}

static struct line *line_for(struct lines *lines, uint32_t context, uint32_t frame)
{
	struct loaded *loaded = lines->loaded;
	struct memo *memo = &lines->memos[frame];

	if (memo->context != context + 1) {
		struct context key;

		memcpy(&key, intern_key(&loaded->contexts, context), sizeof(key));
		for (size_t i = 0; i < loaded->self->keys.count; i++)
			if (loaded->self->keys.items[i].kind > KEY_FIELD)
				key.values[i] = frame_key(&loaded->profile,
							  &loaded->profile.frames.items[frame],
							  loaded->self->keys.items[i].kind);
		*memo = (struct memo){
			.context = context + 1,
			.line = (uint32_t)intern_add(&lines->keys, &key, sizeof(key)) + 1
		};
		if (memo->line > lines->list.count)
			LIST_ADD(&lines->list)->key = key;
	}
	return &lines->list.items[memo->line - 1];
}

static void add_sum(struct lines *lines, size_t number)
{
	const struct sum *sum = &lines->loaded->sums.list.items[number];
	const struct stack *stacks = lines->loaded->profile.stacks.items;
	struct line *line = line_for(lines, sum->context, stacks[sum->stack].frame);
	uint32_t stack = sum->stack;

	line->samples += sum->samples;
	line->self += sum->period;
	do {
		line = line_for(lines, sum->context, stacks[stack].frame);
		line->total += line->counted == number + 1 ? 0 : sum->period;
		line->counted = number + 1;
	} while (lines->loaded->self->options.callers && (stack = stacks[stack].caller));
}

static struct row row_of(const struct loaded *loaded, uint32_t event, const struct line *line)
{
	struct row row = row_empty(loaded, event);

	row.samples = (double)line->samples;
	row.period = (double)line->self;
	row.self_pct = row_pct(loaded, event, line->self);
	if (loaded->self->options.callers) {
		row.total_period = (double)line->total;
		row.total_pct = row_pct(loaded, event, line->total);
	}
	for (size_t i = 0; i < loaded->self->keys.count; i++) {
		enum key_kind kind = loaded->self->keys.items[i].kind;
		int64_t value = line->key.values[i];

		if (value == GAP || ((kind == KEY_COMM || kind == KEY_CGROUP || kind == KEY_HOST) &&
				     value == PROFILE_NONE))
			continue;
		if (kind == KEY_PID || kind == KEY_TID || kind == KEY_CPU)
			row.keys[kind] = cell_number((double)value);
		else
			*(kind == KEY_FIELD ? &row.fields[i] : &row.keys[kind]) =
				cell_text(profile_text(&loaded->profile, (uint32_t)value));
	}
	return row;
}

row_list flat_rows(struct loaded *loaded, uint32_t event)
{
	struct lines lines = { .loaded = loaded,
			       .memos = mem_alloc(loaded->profile.frames.count,
						  sizeof(struct memo)) };
	row_list rows = { 0 };

	for (size_t i = 0; i < loaded->sums.list.count; i++)
		if (loaded->sums.list.items[i].event == event)
			add_sum(&lines, i);
	LIST_EACH(line, &lines.list)
		*LIST_ADD(&rows) = row_of(loaded, event, line);
	intern_free(&lines.keys);
	free(lines.list.items);
	free(lines.memos);
	return rows;
}

static double self_pct(const struct row *row)
{
	return row->self_pct;
}

static double total_pct(const struct row *row)
{
	return row->total_pct;
}

static int heaviest_first(const void *a, const void *b, void *by_total)
{
	const struct row *left = a, *right = b;
	int by_self = COMPARE(right->period, left->period),
	    by_all = COMPARE(right->total_period, left->total_period);

	return *(bool *)by_total ? (by_all ? by_all : by_self) : (by_self ? by_self : by_all);
}

void flat_write(struct preport *self, struct loaded *loaded, uint32_t event)
{
	row_list rows = flat_rows(loaded, event);

	if (rows.count)
		qsort_r(rows.items, rows.count, sizeof(*rows.items), heaviest_first,
			&self->by_total);
	report_rows(self, rows.items, rows.count, self->by_total ? total_pct : self_pct);
	free(rows.items);
}
