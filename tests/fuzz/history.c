/* An archive file, or one of sysstat's. Or else, since checksums would hide the decoder, what key
 * and delta frames hold: a description and samples, or a profile's records, each after its length.
 */
#include "fuzz.h"

#include <stdio.h>

#include "archive/codec.h"
#include "archive/stacks.h"
#include "history/reader.h"
#include "samples.h"

static void decode(struct cursor in, struct fuzz_samples *samples)
{
	struct decoder decoder;

	decoder_init(&decoder, UINT64_MAX);
	if (decode_description(&decoder, cursor_counted(&in)))
		while (cursor_left(&in) && decode_sample(&decoder, cursor_counted(&in)))
			fuzz_samples_add(samples, &decoder.snapshot);
	decoder_free(&decoder);
}

/* Every number that a record gives has to be a place in its table. */
static void decode_stacks(struct cursor in)
{
	struct stack_decoder decoder = { 0 };
	struct log_payload payload = stack_decoder_payload(&decoder);
	struct log_time time;

	for (bool key = true; payload.decode(&decoder, key, cursor_counted(&in), &time);
	     key = false) {
		LIST_EACH(count, &decoder.counts)
			if (count->site >= decoder.sites.count)
				abort();
		LIST_EACH(site, &decoder.sites)
			if (site->task >= decoder.tasks.count ||
			    site->stack >= decoder.stacks.count ||
			    (site->stack &&
			     decoder.stacks.items[site->stack].function >= decoder.functions.count))
				abort();
	}
	stack_decoder_free(&decoder);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
	struct input input = fuzz_input(bytes, length);
	struct fuzz_samples samples;
	struct error error;
	struct history_reader reader;
	char path[32];

	snprintf(path, sizeof(path), "/proc/self/fd/%d", input.fd);
	fuzz_samples_init(&samples);
	if (history_reader_open(&reader, path, UINT64_MAX, &error)) {
		history_reader_goes_back(&reader);
		history_reader_seek(&reader, length % 2 ? 0 : INT64_MAX);
		for (struct entry entry; (entry = history_reader_next(&reader)).kind;)
			if (entry.kind == ENTRY_SAMPLE)
				fuzz_samples_add(&samples, entry.sample);
	} else {
		decode(cursor_over(bytes, length), &samples);
		decode_stacks(cursor_over(bytes, length));
	}
	history_reader_close(&reader);
	fuzz_samples_free(&samples);
	input_close(&input);
	return 0;
}
