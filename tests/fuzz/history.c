/* An archive file, or one of sysstat's. Or else, since checksums would hide the decoder, what key
 * and delta frames hold: a description and samples, each after its length. */
#include "fuzz.h"

#include <stdio.h>

#include "archive/codec.h"
#include "history/tape.h"
#include "samples.h"

static void decode(struct cursor in, struct fuzz_samples *samples)
{
	struct decoder decoder = { UINT64_MAX };

	snapshot_init(&decoder.snapshot);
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
	struct tape tape;
	char path[32];

	snprintf(path, sizeof(path), "/proc/self/fd/%d", input.fd);
	fuzz_samples_init(&samples);
	if (tape_open(&tape, path, UINT64_MAX, &error)) {
		tape_goes_back(&tape);
		tape_seek(&tape, length % 2 ? 0 : INT64_MAX);
		for (struct entry entry; (entry = tape_next(&tape)).kind;)
			if (entry.kind == ENTRY_SAMPLE)
				fuzz_samples_add(&samples, entry.sample);
	} else {
		decode(cursor_over(bytes, length), &samples);
	}
	tape_close(&tape);
	fuzz_samples_free(&samples);
	input_close(&input);
	return 0;
}
