#include "record/spotcheck.h"

#include <inttypes.h>
#include <stdlib.h>

/* The first so many samples are all checked, and ever fewer of the later ones. */
#define FIRST_SAMPLES 256
#define LEAST_TO_JUDGE 20
#define BROKEN_PCT 33
#define NAMELESS_PCT 5

/* The innermost two of a sample's user addresses. They wait for the round's end, since a mapping
 * may be in another CPU's ring. */
struct stack_tip {
	uint64_t ip, caller;
	bool has_chain;
};

struct code_score {
	uint64_t checked, broken;
};

/* A sample starts with its id and its address. Its chain follows five words, perhaps the period,
 * and the chain's length; the user's part is last, after a mark. */
void spotcheck_take(struct spotcheck *check, const struct perf_event_header *record)
{
	const uint64_t *words = (const void *)(record + 1),
		       *end = (const void *)((const char *)record + record->size),
		       *mark = words + 6;
	bool user = (record->misc & PERF_RECORD_MISC_CPUMODE_MASK) == PERF_RECORD_MISC_USER;

	if (++check->samples < check->next_sample)
		return;
	check->next_sample = check->samples + 1 + check->samples / FIRST_SAMPLES;
	while (check->chains && mark < end && *mark != (uint64_t)PERF_CONTEXT_USER)
		mark++;

	ptrdiff_t depth = check->chains ? end - mark - 1 : 0;

	/* The C library's way into the kernel keeps no frame, so those chains are not judged. */
	if (user || depth > 0)
		*LIST_ADD(&check->waiting) =
			(struct stack_tip){ .ip = user ? words[1] : mark[1],
					    .caller = depth > 1 ? mark[2] : 0,
					    .has_chain = user && check->chains };
}

void spotcheck_end_round(struct spotcheck *check, struct mapped_files *files)
{
	files->rounds++;
	while (check->scores.count < files->codes.count)
		LIST_ADD(&check->scores)->checked = 0;
	LIST_EACH(tip, &check->waiting) {
		bool has_caller = mapped_visit(files, tip->caller);
		const struct mapped_code *code = mapped_visit(files, tip->ip);

		if (!code)
			continue;

		struct code_score *score = &check->scores.items[code - files->codes.items];

		check->checked++;
		score->checked++;
		score->broken += tip->has_chain && !has_caller && mapped_is_complete(files);
	}
	check->waiting.count = 0;
}

void spotcheck_advise(const struct spotcheck *check, const struct mapped_files *files)
{
	const struct code_score *scores = check->scores.items;
	const struct mapped_code *codes = files->codes.items;
	size_t most_broken = 0, most_nameless = SIZE_MAX;
	uint64_t broken = 0, nameless = 0;

	if (check->checked < LEAST_TO_JUDGE)
		return;
	for (size_t i = 0; i < check->scores.count; i++) {
		broken += scores[i].broken;
		if (scores[i].broken > scores[most_broken].broken)
			most_broken = i;
		if (!codes[i].jit_pid || codes[i].named)
			continue;
		nameless += scores[i].checked;
		if (most_nameless == SIZE_MAX || scores[i].checked > scores[most_nameless].checked)
			most_nameless = i;
	}
	if (broken * 100 >= check->checked * BROKEN_PCT)
		notice("many stacks break off in %s, which seems to lack frame pointers; use -g, or build it with -fno-omit-frame-pointer",
		       codes[most_broken].jit_pid
			       ? "compiled code"
			       : basename(mapped_path(files, &codes[most_broken])));
	if (most_nameless == SIZE_MAX || nameless * 100 < check->checked * NAMELESS_PCT)
		return;

	int64_t pid = codes[most_nameless].jit_pid;

	if (pid != check->explained_pid)
		notice("process %" PRId64 " runs compiled code that has no names; %s", pid,
		       idset_has(&files->nodes, pid) ? "start node with --perf-prof"
		       : idset_has(&files->jvms, pid)
			       ? "record with -g, or start java with " JAVA_MAP_FLAGS
			       : "have its runtime write a perf map or a jitdump, as node does with --perf-prof");
}

void spotcheck_free(struct spotcheck *check)
{
	free(check->waiting.items);
	free(check->scores.items);
}
