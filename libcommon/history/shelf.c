#include "history/shelf.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/trust.h"
#include "history/tape.h"
#include "sysstat/safile.h"

struct listing {
	struct shelf *shelf;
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
static bool add_lone_file(struct shelf *shelf, char *path, struct error *error)
{
	struct tape tape;
	bool ok = tape_open(&tape, path, 0, error);

	if (ok)
		*LIST_ADD(&shelf->volumes) =
			(struct volume){ tape.theirs ? safile_start_ns(tape.theirs) : 0, { path } };
	else
		free(path);
	tape_close(&tape);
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
	struct shelf *shelf = listing->shelf;
	enum archive_part part;
	struct error error;
	int64_t day;

	(void)inode;
	if ((archive_parse_name(name, &day, &part) || is_sysstat_name(name)) &&
	    !is_trusted(shelf->path, name))
		return;
	if (archive_parse_name(name, &day, &part)) {
		struct volume *volume = LIST_ADD(&shelf->volumes);

		*volume = (struct volume){ day * NS_PER_DAY, .parted = true };
		volume->paths[part] = mem_format("%s/%s", shelf->path, name);
	} else if (is_sysstat_name(name) &&
		   !add_lone_file(shelf, mem_format("%s/%s", shelf->path, name), &error)) {
		if (shelf->unreadable++)
			error_print(listing->error);
		*listing->error = error;
	}
}

static int earliest_first(const void *a, const void *b)
{
	const struct volume *left = a, *right = b;
	int order = COMPARE(left->start_ns, right->start_ns);

	return order ? order : COMPARE(left->parted, right->parted);
}

static void join_parts(struct shelf *shelf)
{
	struct volume *last = shelf->volumes.items;

	qsort(last, shelf->volumes.count, sizeof(*last), earliest_first);
	for (size_t i = 1; i < shelf->volumes.count; i++) {
		struct volume next = shelf->volumes.items[i];
		enum archive_part part = next.paths[ARCHIVE_TASKS] ? ARCHIVE_TASKS : ARCHIVE_SYSTEM;

		if (last->parted && next.parted && last->start_ns == next.start_ns)
			last->paths[part] = next.paths[part];
		else
			*++last = next;
	}
	shelf->volumes.count = (size_t)(last - shelf->volumes.items) + 1;
}

static bool list_folder(struct shelf *shelf, struct error *error)
{
	if (!file_list(AT_FDCWD, shelf->path, add_entry, &(struct listing){ shelf, error }))
		return fail_errno(error, errno, "cannot read %s", shelf->path);
	if (!shelf->volumes.count)
		return !shelf->unreadable &&
		       fail(error, "cannot read %s: it holds no archive files", shelf->path);
	if (shelf->unreadable)
		error_print(error);
	join_parts(shelf);
	return true;
}

static bool list_file(struct shelf *shelf, struct error *error)
{
	const char *name = basename(shelf->path);
	enum archive_part named;
	int64_t day;

	if (!archive_parse_name(name, &day, &named))
		return add_lone_file(shelf, mem_string(shelf->path), error);

	char *folder = name == shelf->path
			       ? mem_string(".")
			       : mem_substring(shelf->path, (size_t)(name - shelf->path) - 1);
	struct volume *volume = LIST_ADD(&shelf->volumes);

	*volume = (struct volume){ day * NS_PER_DAY, .parted = true };
	for (enum archive_part part = 0; part < ARCHIVE_PARTS; part++) {
		char *path = archive_path(folder, day, part);

		if (access(path, F_OK) == 0 &&
		    (part == named || is_trusted(folder, basename(path))))
			volume->paths[part] = path;
		else
			free(path);
	}
	free(folder);
	return true;
}

bool shelf_open(struct shelf *shelf, const char *path, struct error *error)
{
	struct stat about;

	*shelf = (struct shelf){ path ? mem_string(path) : archive_default_folder(true, error) };
	if (!shelf->path || !trust_check(shelf->path, TRUST_LINKS, "read", error))
		return false;

	bool found = stat(shelf->path, &about) == 0 ||
		     fail_errno(error, errno, "cannot read %s", shelf->path);

	shelf->is_file = found && !S_ISDIR(about.st_mode);
	if (found && (shelf->is_file ? list_file : list_folder)(shelf, error))
		return true;
	if (!path && !error->remedy[0])
		return fail_remedy(error, "sysrec(1) says how to start recording; --archive names "
					  "another archive, such as sysstat's");
	return false;
}

void shelf_close(struct shelf *shelf)
{
	LIST_EACH(volume, &shelf->volumes)
		for (int part = 0; part < ARCHIVE_PARTS; part++)
			free(volume->paths[part]);
	free(shelf->volumes.items);
	free(shelf->path);
}

static int64_t edge_of(const struct volume *volume, bool last)
{
	int64_t edge_ns = GAP;

	for (int part = 0; part < ARCHIVE_PARTS && edge_ns == GAP; part++) {
		struct error ignored;
		struct tape tape;

		if (!volume->paths[part] || !tape_open(&tape, volume->paths[part], 0, &ignored))
			continue;

		bool ordered = !tape_goes_back(&tape);

		if (last && ordered)
			tape_seek(&tape, INT64_MAX);
		for (struct entry entry;
		     (last || !ordered || edge_ns == GAP) && (entry = tape_next(&tape)).kind;)
			if (entry.kind == ENTRY_SAMPLE &&
			    (edge_ns == GAP || (entry.wall_ns > edge_ns) == last))
				edge_ns = entry.wall_ns;
		tape_close(&tape);
	}
	return edge_ns;
}

int64_t shelf_first_ns(const struct shelf *shelf)
{
	int64_t first_ns = GAP;

	for (size_t i = 0; i < shelf->volumes.count && first_ns == GAP; i++)
		first_ns = edge_of(&shelf->volumes.items[i], false);
	return first_ns;
}

int64_t shelf_last_ns(const struct shelf *shelf)
{
	int64_t last_ns = GAP;

	for (size_t i = shelf->volumes.count; i > 0 && last_ns == GAP; i--)
		last_ns = edge_of(&shelf->volumes.items[i - 1], true);
	return last_ns;
}
