#include "history/files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/trust.h"
#include "history/reader.h"
#include "sysstat/safile.h"

/* Red Hat's and Debian's. */
static const char *const sysstat_folders[] = { "/var/log/sa", "/var/log/sysstat" };

struct listing {
	struct history_files *files;
	struct error *error; /* why the last file that was passed over could not be read */
};

/* saDD or saYYYYMMDD, and perhaps a suffix from compression. */
static bool is_sysstat_name(const char *name)
{
	size_t digits = scan_prefix(&name, "sa") ? strspn(name, "0123456789") : 0;

	return (digits == 2 || digits == 8) &&
	       (!name[digits] || !strcmp(name + digits, ".gz") || !strcmp(name + digits, ".xz") ||
		!strcmp(name + digits, ".bz2") || !strcmp(name + digits, ".zst"));
}

/* Takes over `path`. */
static bool add_lone_file(struct history_files *files, char *path, struct error *error)
{
	struct history_reader reader;
	bool ok = history_reader_open(&reader, path, 0, error);

	if (ok)
		*LIST_ADD(&files->days) = (struct history_day){
			.start_ns = reader.sysstat ? safile_start_ns(reader.sysstat) : 0,
			.paths = { path }
		};
	else
		free(path);
	files->has_ours |= reader.usekit != NULL;
	files->left_out |= reader.sysstat ? safile_left_out(reader.sysstat) : 0;
	history_reader_close(&reader);
	return ok;
}

/* A file has to be the folder's owner's, ours or root's; and a link one of the last two. */
static bool is_trusted(const char *folder, const char *name)
{
	char *path = mem_format("%s/%s", folder, name);
	struct stat about, around;
	bool trusted = lstat(path, &about) != 0 || trust_owner(&about) ||
		       (!S_ISLNK(about.st_mode) && stat(folder, &around) == 0 &&
			around.st_uid == about.st_uid);

	if (!trusted)
		notice("%s is left out: it is another user's %s", path,
		       S_ISLNK(about.st_mode) ? "link" : "file");
	free(path);
	return trusted;
}

static void add_entry(void *context, const char *name, uint64_t inode)
{
	struct listing *listing = context;
	struct history_files *files = listing->files;
	enum archive_part part;
	struct error error;
	int64_t date;

	(void)inode;
	if ((archive_parse_name(name, &date, &part) || is_sysstat_name(name)) &&
	    !is_trusted(files->path, name))
		return;
	if (archive_parse_name(name, &date, &part)) {
		struct history_day *day = LIST_ADD(&files->days);

		*day = (struct history_day){ .start_ns = date * NS_PER_DAY, .by_parts = true };
		files->has_ours = true;
		day->paths[part] = mem_format("%s/%s", files->path, name);
	} else if (is_sysstat_name(name) &&
		   !add_lone_file(files, mem_format("%s/%s", files->path, name), &error)) {
		if (files->unreadable++)
			error_print(listing->error);
		*listing->error = error;
	}
}

static int earliest_first(const void *a, const void *b)
{
	const struct history_day *left = a, *right = b;
	int order = COMPARE(left->start_ns, right->start_ns);

	return order ? order : COMPARE(left->by_parts, right->by_parts);
}

static void join_parts(struct history_files *files)
{
	struct history_day *last = files->days.items;

	qsort(last, files->days.count, sizeof(*last), earliest_first);
	for (size_t i = 1; i < files->days.count; i++) {
		struct history_day next = files->days.items[i];

		if (!last->by_parts || !next.by_parts || last->start_ns != next.start_ns)
			*++last = next;
		for (int part = 0; part < ARCHIVE_PARTS; part++)
			if (next.paths[part])
				last->paths[part] = next.paths[part];
	}
	files->days.count = (size_t)(last - files->days.items) + 1;
}

static bool add_entries(struct history_files *files, struct error *error)
{
	return file_list(AT_FDCWD, files->path, add_entry,
			 &(struct listing){ .files = files, .error = error });
}

/* A support bundle has sysstat's folder where its machine had it. */
static void look_into_bundle(struct history_files *files, struct error *error)
{
	char *root = files->path;

	for (size_t i = 0; i < ARRAY_LEN(sysstat_folders) && files->path == root; i++) {
		files->path = mem_format("%s%s", root, sysstat_folders[i]);
		if (trust_check(files->path, TRUST_LINKS, "read", &(struct error){ 0 }))
			add_entries(files, error);
		if (!files->days.count && !files->unreadable) {
			free(files->path);
			files->path = root;
		}
	}
	if (files->path != root)
		free(root);
}

static bool list_folder(struct history_files *files, struct error *error)
{
	if (!add_entries(files, error))
		return fail_errno(error, errno, "cannot read %s", files->path);
	if (!files->days.count && !files->unreadable)
		look_into_bundle(files, error);
	if (!files->days.count)
		return !files->unreadable &&
		       fail(error, "cannot read %s: it holds no archive files", files->path);
	if (files->unreadable)
		error_print(error);
	join_parts(files);
	return true;
}

static bool list_file(struct history_files *files, struct error *error)
{
	const char *name = basename(files->path);
	enum archive_part named;
	int64_t date;

	if (!archive_parse_name(name, &date, &named))
		return add_lone_file(files, mem_string(files->path), error);

	char *folder = name == files->path
			       ? mem_string(".")
			       : mem_substring(files->path, (size_t)(name - files->path) - 1);
	struct history_day *day = LIST_ADD(&files->days);

	*day = (struct history_day){ .start_ns = date * NS_PER_DAY, .by_parts = true };
	files->has_ours = true;
	for (enum archive_part part = 0; part < ARCHIVE_PARTS; part++) {
		char *path = archive_path(folder, date, part);

		if (access(path, F_OK) == 0 &&
		    (part == named || is_trusted(folder, basename(path))))
			day->paths[part] = path;
		else
			free(path);
	}
	free(folder);
	return true;
}

static struct time_span span_of_day(const struct history_day *day)
{
	struct time_span span = NO_TIME_SPAN;

	for (int part = 0; part < ARCHIVE_PARTS && span.first_ns == GAP; part++) {
		struct history_reader reader;
		struct error ignored;

		if (!day->paths[part] ||
		    !history_reader_open(&reader, day->paths[part], 0, &ignored))
			continue;
		span = history_reader_span(&reader);
		history_reader_close(&reader);
	}
	return span;
}

/* From the first and the last day that have a sample. */
static struct time_span span_of_days(const struct history_day *days, size_t count)
{
	struct time_span span = NO_TIME_SPAN;
	size_t next = 0;

	while (next < count && span.first_ns == GAP)
		span = span_of_day(&days[next++]);
	while (count > next) {
		int64_t last_ns = span_of_day(&days[--count]).last_ns;

		if (last_ns != GAP)
			return (struct time_span){ .first_ns = span.first_ns, .last_ns = last_ns };
	}
	return span;
}

bool history_files_open(struct history_files *files, const char *path, struct error *error)
{
	struct stat about;

	*files = (struct history_files){ .path = path ? mem_string(path)
						      : archive_default_folder(true, error),
					 .span = NO_TIME_SPAN };
	if (!files->path || !trust_check(files->path, TRUST_LINKS, "read", error))
		return false;

	bool found = stat(files->path, &about) == 0 ||
		     fail_errno(error, errno, "cannot read %s", files->path);

	files->is_file = found && !S_ISDIR(about.st_mode);
	if (found && (files->is_file ? list_file : list_folder)(files, error)) {
		files->span = span_of_days(files->days.items, files->days.count);
		return true;
	}
	if (!path && !error->remedy[0])
		return fail_remedy(error, "sysrec(1) says how to start recording; --archive names "
					  "another archive, such as sysstat's");
	return false;
}

static void put_before(struct history_files *files, struct history_files *theirs, int64_t until_ns)
{
	struct history_files ours = *files;

	files->days = theirs->days;
	LIST_EACH(day, &files->days)
		day->until_ns = until_ns;
	while (files->days.count > 1 &&
	       files->days.items[files->days.count - 1].start_ns >= until_ns)
		for (int part = 0, last = (int)--files->days.count; part < ARCHIVE_PARTS; part++)
			free(files->days.items[last].paths[part]);
	LIST_EACH(day, &ours.days)
		*LIST_ADD(&files->days) = *day;
	free(ours.days.items);
	files->left_out |= theirs->left_out;
	files->span.first_ns = theirs->span.first_ns;
	if (ours.span.first_ns == GAP) {
		files->span = theirs->span;
		SWAP(files->path, theirs->path);
	}
	free(theirs->path);
}

static bool borrow_from(struct history_files *files, const char *folder)
{
	int64_t until_ns = files->span.first_ns == GAP ? INT64_MAX : files->span.first_ns;
	struct history_files theirs;
	struct error ignored;
	bool earlier = history_files_open(&theirs, folder, &ignored) &&
		       theirs.span.first_ns != GAP && theirs.span.first_ns < until_ns;

	if (earlier)
		put_before(files, &theirs, until_ns);
	else
		history_files_close(&theirs);
	return earlier;
}

bool history_files_borrow(struct history_files *files)
{
	const char *chosen = getenv("SA_DIR");

	if (chosen && chosen[0])
		return borrow_from(files, chosen);
	return borrow_from(files, sysstat_folders[0]) || borrow_from(files, sysstat_folders[1]);
}

void history_files_close(struct history_files *files)
{
	LIST_EACH(day, &files->days)
		for (int part = 0; part < ARCHIVE_PARTS; part++)
			free(day->paths[part]);
	free(files->days.items);
	free(files->path);
}
