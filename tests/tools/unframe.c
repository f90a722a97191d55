/* unframe FILE: what the frames of an archive file hold, or a recording's annex, without checksums
 * and compression. The fuzzers start from that. */
#include <stdlib.h>
#include <unistd.h>

#include "archive/codec.h"
#include "base/file.h"
#include "history/reader.h"
#include "perfdata/perfdata.h"

/* Only the first sample, which stands alone, and once more as its own successor. */
static void put_sample(struct buf *out, struct snapshot sample)
{
	uint64_t sections = snapshot_collected(&sample);
	struct snapshot empty, later = sample;
	struct buf parts[3] = { 0 };

	snapshot_init(&empty);
	later.at.steady_ns += 1000000000;
	encode_description(&parts[0], &sample.host, sections);
	encode_sample(&parts[1], &empty, &sample, sections);
	encode_sample(&parts[2], &sample, &later, sections);
	for (size_t i = 0; i < ARRAY_LEN(parts); i++) {
		buf_counted(out, parts[i].data, parts[i].length);
		buf_free(&parts[i]);
	}
	snapshot_free(&empty);
}

int main(int argc, char **argv)
{
	struct perfdata file = { 0 };
	struct input input = { .fd = -1 };
	struct history_reader reader = { 0 };
	struct error error;
	struct entry entry;

	if (argc == 2 && history_reader_open(&reader, argv[1], UINT64_MAX, &error) &&
	    (entry = history_reader_next(&reader)).kind == ENTRY_SAMPLE)
		put_sample(&file.annex, *entry.sample);
	else if (argc == 2 && input_open(&input, argv[1], &error))
		perfdata_open(&file, &input, &error);

	bool ok =
		file.annex.length && file_write(STDOUT_FILENO, file.annex.data, file.annex.length);

	perfdata_close(&file);
	input_close(&input);
	history_reader_close(&reader);
	return !ok;
}
