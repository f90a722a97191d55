#include "proc/mounts.h"

#include <stdlib.h>
#include <sys/sysmacros.h>

#include "base/intern.h"
#include "base/scan.h"
#include "base/strings.h"

/* Spaces and the like are written as \040. It ends at any of `ends`. The caller frees it. */
static char *unescape(const char *p, const char *ends)
{
	struct buf path = { 0 };

	for (const char *end = p + strcspn(p, ends); p < end; p++) {
		bool escaped = *p == '\\' && end - p > 3;

		buf_putc(&path,
			 (char)(escaped ? (p[1] & 3) << 6 | (p[2] & 7) << 3 | (p[3] & 7) : *p));
		p += escaped ? 3 : 0;
	}
	return buf_string(&path);
}

static void split_words(const char *p, const char **words, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		words[i] = p = scan_blanks(p);
		scan_skip_words(&p, 1);
	}
}

/* What follows the start of an option in a list of them, or NULL. */
static const char *find_option(const char *options, const char *start)
{
	do {
		if (scan_prefix(&options, start))
			return options;
		options += strcspn(options, ", \n");
	} while (*options++ == ',');
	return NULL;
}

/* From Linux 6.15 on, ext4 says emergency_ro after an error, and leaves "rw" as it was. */
static bool is_frozen(const char *options)
{
	return string_starts_with(options, "ro") || find_option(options, "emergency_ro") ||
	       find_option(options, "shutdown");
}

/* id parent major:minor root path options ... - type source options */
static struct mount parse_mount(const char *line, const char *after_dash)
{
	const char *words[6], *last[3];

	split_words(line, words, ARRAY_LEN(words));
	split_words(after_dash, last, ARRAY_LEN(last));

	const char *upper = find_option(last[2], "upperdir=");
	int64_t major = scan_number(&words[2]);
	int64_t minor = scan_prefix(&words[2], ":") ? scan_number(&words[2]) : 0;

	return (struct mount){ .id = scan_number(&words[0]),
			       .device = makedev((unsigned)major, (unsigned)minor),
			       .path = unescape(words[4], " \n"),
			       .type = unescape(last[0], " \n"),
			       .source = unescape(last[1], " \n"),
			       .upper = upper ? unescape(upper, ", \n") : NULL,
			       .writable = scan_prefix(&words[5], "rw"),
			       .frozen = is_frozen(last[2]) };
}

mount_list mounts_parse(const char *text)
{
	mount_list mounts = { 0 };
	LIST(size_t) latest = { 0 }; /* on each path */
	struct intern paths = { 0 };

	for (const char *p = text; *p; p = scan_next_line(p)) {
		const char *dash = memmem(p, strcspn(p, "\n"), " - ", 3);

		if (!dash)
			continue;

		struct mount mount = parse_mount(p, dash + 3);
		size_t path = intern_string(&paths, mount.path);

		if (path < latest.count)
			mounts.items[latest.items[path]].covered = true;
		*(path < latest.count ? &latest.items[path] : LIST_ADD(&latest)) = mounts.count;
		*LIST_ADD(&mounts) = mount;
	}
	intern_free(&paths);
	free(latest.items);
	return mounts;
}

void mounts_free(mount_list *mounts)
{
	LIST_EACH(mount, mounts) {
		free(mount->path);
		free(mount->type);
		free(mount->source);
		free(mount->upper);
	}
	free(mounts->items);
	*mounts = (mount_list){ 0 };
}
