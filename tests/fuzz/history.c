/* An archive file, or one of sysstat's. Or else, since checksums would hide the decoder, what key
 * and delta frames hold: a description and samples, each after its length. */
#include "fuzz.h"

#include <stdio.h>

#include "archive/codec.h"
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
	}
	history_reader_close(&reader);
	fuzz_samples_free(&samples);
	input_close(&input);
	return 0;
}
