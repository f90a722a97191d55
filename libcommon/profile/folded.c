/* Folded stacks. The counts are offered at the end, when it is known whether any has a fraction. */
#include <inttypes.h>
#include <stdlib.h>

#include "base/strings.h"
#include "profile/text.h"

#define MILLION 1000000

/* Returns where the count starts, or NULL if the line does not end in one. */
static const char *find_count(const char *line, struct folded_count *count)
{
	const char *space = line + strlen(line);

	while (space > line && !text_ends_word(--space))
		continue;

	const char *p = space;
	int64_t whole = scan_number(&p);

	if (space == line || whole == GAP)
		return NULL;
	*count = (struct folded_count){ .whole = (uint64_t)whole };
	p += *p == '.';
	for (uint64_t unit = MILLION / 10; scan_is_digit(*p); unit /= 10)
		count->millionths += (uint64_t)(*p++ - '0') * unit;
	return *p ? NULL : space;
}

/* A thread's name may start with # too. */
static bool is_comment(const char *line)
{
	struct folded_count count;

	return line[0] == '#' &&
	       (text_ends_word(line + 1) || line[1] == '#' || !find_count(line, &count) ||
		(!strchr(line, ';') && strstr(line, ": ")));
}

bool folded_recognises(const char *line)
{
	struct folded_count count;

	/* perf script aligns a thread's name to the right. */
	return !is_comment(line) && find_count(line, &count) &&
	       (line[0] != ' ' || strchr(line, ';'));
}

static uint32_t take_frame(struct profile *profile, char *name)
{
	size_t length = strlen(name);
	int mark =
		length > 4 && name[length - 1] == ']' && string_starts_with(name + length - 4, "_[")
			? name[length - 2]
			: 0;
	uint32_t object = PROFILE_NONE;

	if (mark == 'k' || mark == 'j') {
		name[length - 4] = '\0';
		object = profile_object(profile, mark == 'k' ? "[kernel.kallsyms]" : "[JIT]", NULL,
					mark == 'k' ? OBJECT_KERNEL : OBJECT_JIT, NULL);
	}
	return profile_frame(profile, &(struct profile_frame){ .function = profile_function(
								       profile, object, name) });
}

static void add_count(struct folded_reader *reader, struct folded_count count)
{
	size_t number = intern_add(&reader->stacks, &count.stack, sizeof(count.stack));

	if (number == reader->counts.count)
		*LIST_ADD(&reader->counts) = (struct folded_count){ .stack = count.stack };

	struct folded_count *sum = &reader->counts.items[number];

	sum->whole += count.whole + (sum->millionths + count.millionths) / MILLION;
	sum->millionths = (sum->millionths + count.millionths) % MILLION;
}

enum line_result folded_take_line(struct folded_reader *reader, char *line)
{
	struct profile *profile = reader->import->profile;
	struct folded_count count;
	const char *space;
	size_t depth = 0;

	if (!line[0] || is_comment(line))
		return LINE_TAKEN;
	if (!(space = find_count(line, &count)))
		return LINE_STRANGE;
	line[space - line] = '\0';
	text_trim_end(line);
	space = strrchr(line, ' ');
	import_show_progress(reader->import, ++reader->lines);
	reader->lines_with_two_counts +=
		space && strchr(line, ';') && scan_whole_number(space + 1) != GAP;
	for (char *name; (name = strsep(&line, ";"));) {
		if (++depth > PROFILE_MAX_DEPTH)
			return LINE_TOO_DEEP;
		count.stack = profile_push(profile, count.stack, take_frame(profile, name));
	}
	add_count(reader, count);
	return LINE_TAKEN;
}

/* The least power of ten that makes every count whole, as far as their sum has room. */
static uint64_t choose_scale(const struct folded_reader *reader)
{
	uint64_t scale = 1;
	double total = 0;

	LIST_EACH(count, &reader->counts) {
		total += (double)count->whole + 1;
		while (count->millionths % (MILLION / scale))
			scale *= 10;
	}
	while (scale > 1 && total * (double)scale > 1e18)
		scale /= 10;
	return scale;
}

static void offer_counts(const struct folded_reader *reader)
{
	struct profile_import *import = reader->import;
	uint64_t scale = choose_scale(reader);

	LIST_EACH(count, &reader->counts) {
		struct sample sample = { .event = profile_event(import->profile, "samples"),
					 .stack = count->stack,
					 .pid = GAP,
					 .tid = GAP,
					 .cpu = GAP,
					 .time_ns = GAP,
					 .has_chain = true };

		sample.count = sample.period =
			count->whole * scale + count->millionths / (MILLION / scale);
		if (!import_offer(import, &sample))
			return;
	}
	if (scale > 1)
		import_warn(import,
			    "%s: its counts have fractions, so all are multiplied by %" PRIu64,
			    import->input.name, scale);
}

bool folded_finish(struct folded_reader *reader, struct error *error)
{
	bool is_diff = reader->lines > 1 && reader->lines_with_two_counts == reader->lines;

	intern_free(&reader->stacks);
	if (!is_diff)
		offer_counts(reader);
	free(reader->counts.items);
	if (!is_diff)
		return true;
	fail(error, "cannot read %s: its lines have two counts, as those of difffolded.pl do",
	     reader->import->input.name);
	return fail_remedy(error, "give the two profiles themselves, the earlier with --diff");
}
