#include "history/moment.h"

#include "base/strings.h"
#include "history/reader.h"

#define NOTE_PREFIX "note:"

struct note_search {
	const char *wanted;
	int64_t equal_ns, within_ns; /* GAP until one is found */
	char *latest;		     /* of any kind */
};

static void search_file(struct note_search *search, const char *path)
{
	bool later_within = search->within_ns != GAP, later_any = search->latest;
	struct history_reader reader;
	struct error ignored;

	if (!history_reader_open(&reader, path, 0, &ignored))
		return;
	for (struct entry entry; (entry = history_reader_next(&reader)).kind;) {
		if (entry.kind != ENTRY_NOTE)
			continue;
		if (strcmp(entry.text, search->wanted) == 0)
			search->equal_ns = entry.wall_ns;
		if (!later_within && strstr(entry.text, search->wanted))
			search->within_ns = entry.wall_ns;
		if (!later_any) {
			free(search->latest);
			search->latest = mem_string(entry.text);
		}
	}
	history_reader_close(&reader);
}

bool moment_parse(const char *text, const char *what, const struct history_files *files,
		  struct when_context context, int64_t *wall_ns, struct error *error)
{
	if (!string_starts_with(text, NOTE_PREFIX))
		return when_parse(text, what, context, wall_ns, error);

	struct note_search search = { .wanted = scan_blanks(text + strlen(NOTE_PREFIX)),
				      .equal_ns = GAP,
				      .within_ns = GAP };

	for (size_t day = files->days.count; day-- > 0 && search.equal_ns == GAP;)
		if (files->days.items[day].paths[ARCHIVE_SYSTEM])
			search_file(&search, files->days.items[day].paths[ARCHIVE_SYSTEM]);
	*wall_ns = search.equal_ns != GAP ? search.equal_ns : search.within_ns;
	if (*wall_ns == GAP) {
		fail(error, "cannot find %s '%s': the archive has no such note", what, text);
		if (search.latest)
			fail_remedy(error, "its latest is '%s'", search.latest);
		else
			fail_remedy(error, "sysrec --note TEXT makes one");
	}
	free(search.latest);
	return *wall_ns != GAP;
}
