/* perf.data, pprof, perf script and folded stacks: the input's start decides which reader gets
 * it. */
#include "fuzz.h"

#include "perfdata/perfdata.h"
#include "profile/code.h"
#include "profile/reader.h"
#include "profile/sums.h"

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
	struct input input = fuzz_input(bytes, length);
	struct code code = { 0 };
	struct profile_options options = { .symfs = "/nonexistent",
					   .kallsyms = "/nonexistent",
					   .callers = true,
					   .addresses = length % 2,
					   .lines = true,
					   .all_events = true,
					   .code = length % 4 == 1 ? &code : NULL,
					   .input = &input };
	struct sums sums = { 0 };
	struct profile profile;
	struct error error;
	bool damaged = false;

	profile_read(&options, "input", &profile, take_sample, &sums, &damaged, &error);
	code_free(&code);
	profile_free(&profile);
	sums_free(&sums);
	return 0;
}
