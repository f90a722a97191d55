/* perf.data, pprof, perf script and folded stacks: the input's start decides which reader gets it.
 */
#include "fuzz.h"

#include <stdio.h>

#include "perfdata/perfdata.h"
#include "profile/source.h"

static bool take_sample(void *context, const struct sample *sample)
{
	struct buf field = { 0 };

	if (sample->file)
		perfdata_put_field(sample->file, sample->file_event, sample->raw, "comm", &field);
	buf_free(&field);
	sums_add(context, sample, sample->comm);
	return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
	struct source source = { .symfs = "/nonexistent",
				 .kallsyms = "/nonexistent",
				 .start.ns = GAP,
				 .end.ns = GAP,
				 .callers = true,
				 .addresses = length % 2,
				 .lines = true };
	struct input input = fuzz_input(bytes, length);
	struct sums sums = { 0 };
	struct profile profile;
	struct error error;
	bool damaged = false;
	char path[32];

	snprintf(path, sizeof(path), "/proc/self/fd/%d", input.fd);
	source_read(&source, path, &profile, take_sample, &sums, &damaged, &error);
	profile_free(&profile);
	sums_free(&sums);
	input_close(&input);
	return 0;
}
