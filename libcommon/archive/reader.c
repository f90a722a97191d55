#include "archive/reader.h"

#include <stdio.h>
#include <stdlib.h>

#include "archive/codec.h"
#include "archive/stacks.h"

struct archive_reader {
	struct frame_log log;
	struct decoder decoder;
	struct stack_decoder stacks;
};

bool archive_recognises(const char *start, size_t length)
{
	return log_recognises(start, length);
}

struct archive_reader *archive_reader_new(int fd, uint64_t sections)
{
	struct archive_reader *reader = mem_alloc(1, sizeof(*reader));

	decoder_init(&reader->decoder, sections);
	log_open(&reader->log, fd, decoder_payload(&reader->decoder));
	return reader;
}

struct archive_reader *archive_reader_of_profile(int fd)
{
	struct archive_reader *reader = archive_reader_new(fd, 0);

	reader->log.payload = stack_decoder_payload(&reader->stacks);
	return reader;
}

void archive_reader_free(struct archive_reader *reader)
{
	if (!reader)
		return;
	log_close(&reader->log);
	decoder_free(&reader->decoder);
	stack_decoder_free(&reader->stacks);
	free(reader);
}

int64_t archive_seek(struct archive_reader *reader, int64_t wall_ns)
{
	return log_seek(&reader->log, wall_ns);
}

bool archive_goes_back(struct archive_reader *reader)
{
	return log_goes_back(&reader->log);
}

struct entry archive_next(struct archive_reader *reader)
{
	static const enum entry_kind kinds[] = {
		[LOG_END] = ENTRY_END,
		[LOG_RECORD] = ENTRY_SAMPLE,
		[LOG_NOTE] = ENTRY_NOTE,
		[LOG_LOSS] = ENTRY_LOSS,
	};
	struct log_entry entry = log_next(&reader->log);
	const struct stack_decoder *stacks = &reader->stacks;
	struct snapshot *sample = &reader->decoder.snapshot;

	if (entry.kind == LOG_RECORD && stacks->chains) {
		snprintf(sample->host.name, sizeof(sample->host.name), "%s",
			 stack_decoder_text(stacks, stacks->host));
		sample->at = (struct moment){ .wall_ns = entry.wall_ns,
					      .steady_ns = stacks->interval.end.steady_ns,
					      .uptime_ns = stacks->interval.end.steady_ns };
	}
	return (struct entry){
		.kind = kinds[entry.kind],
		.wall_ns = entry.wall_ns,
		.sample = entry.kind == LOG_RECORD ? sample : NULL,
		.text = entry.text,
		.lost_bytes = entry.lost_bytes,
	};
}

struct time_span archive_span(struct archive_reader *reader)
{
	struct time_span span = NO_TIME_SPAN;
	bool may_skip = !log_goes_back(&reader->log);

	for (struct log_entry entry; (entry = log_next(&reader->log)).kind;) {
		if (entry.kind != LOG_RECORD)
			continue;
		time_span_include(&span, entry.wall_ns);
		if (may_skip)
			log_seek(&reader->log, INT64_MAX);
		may_skip = false;
	}
	return span;
}
