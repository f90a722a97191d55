/* One file of history, ours or sysstat's, told apart by its content. All zero is a closed one,
 * which has no entries. */
#pragma once

#include "base/error.h"
#include "snapshot/entry.h"

struct history_reader {
	const char *path; /* borrowed */
	struct archive_reader *usekit;
	struct safile *sysstat;
	int refusal; /* errno, if it could not even be opened */
};

/* Only the sections in the NEED mask are decoded. */
bool history_reader_open(struct history_reader *reader, const char *path, uint64_t sections,
			 struct error *error);
void history_reader_close(struct history_reader *reader);
/* As archive_seek. It has to come before any reading. */
int64_t history_reader_seek(struct history_reader *reader, int64_t wall_ns);
bool history_reader_goes_back(struct history_reader *reader);
struct entry history_reader_next(struct history_reader *reader);
/* In place of any reading. */
struct time_span history_reader_span(struct history_reader *reader);

/* The notice of damage between two samples. GAP and INT64_MAX stand for the ends of the archive. */
void history_tell_of_loss(const char *path, int64_t bytes, const char *why, int64_t after_ns,
			  int64_t before_ns);
