#include "remarks.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "base/strings.h"
#include "history/replay.h"

#define MOST_WARNINGS 20

void remarks_take_warning(void *context, const char *line)
{
	struct remarks *remarks = context;
	size_t count = remarks->warnings.keys.count;

	if (intern_string(&remarks->warnings, line) == count)
		fprintf(stderr, "%s: %s\n", program_invocation_short_name, line);
}

void remarks_add(struct remarks *remarks, const char *format, ...)
{
	struct buf sentence = { 0 };
	va_list args;

	va_start(args, format);
	buf_vprintf(&sentence, format, args);
	va_end(args);
	intern_string(&remarks->sentences, buf_string(&sentence));
	buf_free(&sentence);
}

static bool is_forbidden(const struct history_files *files, enum archive_part part)
{
	LIST_EACH(day, &files->days)
		if (day->paths[part] && eaccess(day->paths[part], R_OK) != 0 && errno == EACCES)
			return true;
	return false;
}

void remarks_explain(struct remarks *remarks, const struct walk *walk, enum archive_part part,
		     const struct error *error)
{
	static const char *const recorders[] = {
		[ARCHIVE_TASKS] = "sysrec records them, unless it is given --no-tasks",
		[ARCHIVE_WAITS] = "sysrec --waits records them",
		[ARCHIVE_PROFILE] = "sysrec --profile records them"
	};
	const struct history_files *files = &walk->range->files;
	const char *contents = archive_parts[part].contents;

	/* A time without any is no fault, and a warning would read as if there were no page. */
	if (error && !replay_found_nothing(error))
		error_print(error);
	if (error && is_forbidden(files, part)) {
		remarks_add(remarks,
			    "The %s are missing: the user who made this page may not read them.",
			    contents);
	} else if (!files->has_ours) {
		remarks_add(remarks, "There are no %s: sysstat does not record them.", contents);
	} else {
		remarks_add(remarks, "There are no %s for this time: %s.", contents,
			    recorders[part]);
	}
}

void remarks_pack(struct remarks *remarks, struct pack *pack, bool redact)
{
	size_t count = remarks->warnings.keys.count;
	size_t shown = redact ? 0 : count < MOST_WARNINGS ? count : MOST_WARNINGS;

	if (count > shown)
		remarks_add(remarks,
			    "Reading the archive gave %zu warning%s that this page leaves out.",
			    count - shown, string_plural((double)(count - shown), "s"));
	pack_open(pack, "remarks", '[');
	for (size_t i = 0; i < remarks->sentences.keys.count; i++)
		pack_text(pack, NULL, intern_key(&remarks->sentences, i));
	pack_close(pack, ']');
	pack_open(pack, "warnings", '[');
	for (size_t i = 0; i < shown; i++)
		pack_verbatim(pack, NULL, intern_key(&remarks->warnings, i));
	pack_close(pack, ']');
}

void remarks_free(struct remarks *remarks)
{
	intern_free(&remarks->sentences);
	intern_free(&remarks->warnings);
}
