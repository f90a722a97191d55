#include "history/profiles.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>

#include "base/file.h"
#include "history/reader.h"

/* `after_ns` and `before_ns` are the times of the records around it, if there are any. */
static void tell_of_loss(struct profile_walk *walk, const char *path, struct log_entry loss,
			 int64_t after_ns, int64_t before_ns)
{
	if (!loss.lost_bytes || after_ns >= walk->to_ns || before_ns <= walk->from_ns)
		return;
	if (!walk->quiet)
		history_tell_of_loss(path, loss.lost_bytes, loss.text, after_ns ? after_ns : GAP,
				     before_ns);
	walk->damaged = true;
}

/* False once no more is wanted, of this file or of any later. */
static bool walk_log(struct profile_walk *walk, struct frame_log *log, const char *path)
{
	const struct stack_decoder *decoder = log->payload.state;
	bool is_ordered = !log_goes_back(log);
	struct log_entry loss = { 0 };
	int64_t last_ns = 0;

	log_seek(log, walk->from_ns);
	for (struct log_entry entry; (entry = log_next(log)).kind;) {
		if (entry.kind == LOG_LOSS)
			loss = entry;
		if (entry.kind != LOG_RECORD)
			continue;

		int64_t middle_ns = entry.wall_ns - decoder->interval.length_ns / 2;

		tell_of_loss(walk, path, loss, last_ns,
			     entry.wall_ns - decoder->interval.length_ns);
		loss.lost_bytes = 0;
		last_ns = entry.wall_ns;
		if (middle_ns >= walk->to_ns && is_ordered)
			return false;
		if (middle_ns < walk->from_ns || middle_ns >= walk->to_ns)
			continue;
		walk->intervals++;
		if (!walk->visit(walk->context, decoder))
			return false;
	}
	tell_of_loss(walk, path, loss, last_ns, INT64_MAX);
	return true;
}

/* An interval is in the file of the day on which it ended. */
bool profiles_walk(struct profile_walk *walk, struct error *error)
{
	struct stack_decoder decoder = { 0 };
	bool more = true, ok = true;

	LIST_EACH(day, &walk->files->days) {
		const char *path = day->paths[ARCHIVE_PROFILE];

		if (!more || !path || day->start_ns + NS_PER_DAY <= walk->from_ns ||
		    day->start_ns - NS_PER_DAY >= walk->to_ns)
			continue;

		int fd = file_open(AT_FDCWD, path), cause = errno;
		struct frame_log log;

		if (fd < 0) {
			more = ok = fail_errno(error, cause, "cannot read %s", path);
			if (cause == EACCES)
				fail_remedy(error, "profiles are recorded for the archive's owner "
						   "alone; try sudo");
			continue;
		}
		log_open(&log, fd, stack_decoder_payload(&decoder));
		more = walk_log(walk, &log, path);
		log_close(&log);
	}
	stack_decoder_free(&decoder);
	return ok;
}

static bool note_time(void *span, const struct stack_decoder *record)
{
	time_span_include(span, record->interval.end.wall_ns - record->interval.length_ns);
	time_span_include(span, record->interval.end.wall_ns);
	return true;
}

/* Of the first or the last day that has any. */
static struct time_span span_of_end(const struct history_files *files, bool last)
{
	struct time_span span = NO_TIME_SPAN;
	struct history_files one = { .days.count = 1 };

	for (size_t i = 0; i < files->days.count && span.first_ns == GAP; i++) {
		one.days.items = &files->days.items[last ? files->days.count - 1 - i : i];
		profiles_walk(&(struct profile_walk){ .files = &one,
						      .to_ns = INT64_MAX,
						      .visit = note_time,
						      .context = &span,
						      .quiet = true },
			      &(struct error){ 0 });
	}
	return span;
}

bool profiles_refuse_empty(const struct profile_walk *walk, struct error *error)
{
	int64_t first_ns = span_of_end(walk->files, false).first_ns;

	if (first_ns == GAP) {
		fail(error, "no profiles in %s: none were recorded", walk->files->path);
		return fail_remedy(error, "sysrec --profile 10 records them");
	}
	fail(error, "no profiles in %s for that time", walk->files->path);
	return fail_remedy(error, "they run from %s to %s", clock_moment_words(first_ns).text,
			   clock_moment_words(span_of_end(walk->files, true).last_ns).text);
}
