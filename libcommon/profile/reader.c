#include "profile/reader.h"

#include <errno.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/trust.h"
#include "perfdata/perfdata.h"
#include "profile/import.h"

#define SNIFF_BYTES 4096

static bool read_recording(struct profile_import *import, struct error *error)
{
	struct machine *recording = recording_open(import, error);

	if (!recording)
		return false;
	recording_read(recording);
	recording_finish(recording);
	return true;
}

static bool read_any(struct profile_import *import, struct error *error)
{
	struct input *input = &import->input;

	/* A live recording may take long to fill more. */
	if (perfdata_recognises(input_peek(input, PIPE_HEADER_BYTES)))
		return read_recording(import, error);

	struct cursor start = input_peek(input, SNIFF_BYTES);

	if (!cursor_left(&start))
		return input->failure || fail(error, "cannot read %s: it is empty", input->name);

	return pprof_recognises(start) ? read_pprof(import, error) : read_text(import, error);
}

static bool open_input(const struct profile_options *options, const char *path, struct input *input,
		       struct error *error)
{
	if (options->input) {
		*input = *options->input;
		return true;
	}
	if (!options->has_path && path == options->path &&
	    !trust_check(path, TRUST_ENTRY, "read", error))
		return fail_remedy(error, "if you mean that file, name it with -i");
	if (perfdata_open_input(input, path, error))
		return true;
	if (errno == ENOENT && strcmp(path, "perf.data") == 0)
		fail_remedy(error,
			    "make one with precord, or name one with -i; - is standard input");
	return false;
}

bool profile_read(const struct profile_options *options, const char *path, struct profile *profile,
		  sample_visitor *visit, void *context, bool *damaged, struct error *error)
{
	struct profile_import import = {
		.options = options, .profile = profile, .visit = visit, .context = context
	};
	const struct period *period = profile_history_find(&options->history, path);

	import_begin(&import);
	if (period)
		import.input = input_over(cursor_over("", 0), path);
	else if (options->cgroups.count)
		return fail_usage(error, "cannot use --cgroups with %s: only an archive has them",
				  path);
	else if (!open_input(options, path, &import.input, error))
		return false;

	bool ok = import_end(
		&import, period ? read_shelved(&import, period, error) : read_any(&import, error),
		error);

	*damaged |= import.damaged;
	return ok;
}

struct profile_feed {
	struct profile_import import;
	struct machine *recording; /* NULL until the header has come */
};

struct profile_feed *profile_feed_open(const struct profile_options *options, const char *name,
				       struct profile *profile, sample_visitor *visit,
				       void *context)
{
	struct profile_feed *feed = mem_alloc(1, sizeof(*feed));

	feed->import = (struct profile_import){
		.options = options,
		.profile = profile,
		.input = input_over(cursor_over("", 0), name),
		.visit = visit,
		.context = context,
	};
	import_begin(&feed->import);
	return feed;
}

bool profile_feed(struct profile_feed *feed, struct buf *records, struct error *error)
{
	input_append(&feed->import.input, cursor_over(records->data, records->length));
	records->length = 0;
	if (!feed->recording && !(feed->recording = recording_open(&feed->import, error)))
		return false;
	recording_read(feed->recording);
	return true;
}

bool profile_feed_finish(struct profile_feed *feed, bool *damaged, struct error *error)
{
	if (feed->recording)
		recording_finish(feed->recording);

	bool ok = import_end(&feed->import, true, error);

	*damaged |= feed->import.damaged;
	free(feed);
	return ok;
}
