/* What it takes to name the culprits of a disk, a file system or the network: the files and the
 * sockets of processes. An archive has those in each sample. On the live system they cost too much
 * for that, and are looked at only after a finding. */
#pragma once

#include "snapshot/delta.h"

/* The looks of one live run. */
struct evidence;

struct evidence *evidence_new(void);
/* It takes NULL too. */
void evidence_free(struct evidence *evidence);

/* Starts on a delta that has just ended. For that of a `whole_run`, earlier looks count too. */
void evidence_begin(struct evidence *evidence, const struct delta *delta, bool whole_run);

enum file_look {
	LOOK_AT_ACTIVE = 1, /* the processes that did I/O */
	LOOK_AT_ALL = 2,
	LOOK_FOR_FLUSHES = 4, /* this takes a moment */
};

/* Each gives a delta with those sections, which is good until the next call of the same function.
 * They may be not collected. Connections and listeners take a moment, for their rates, and
 * come with TCP's and UDP's counters over that moment. */
const struct delta *evidence_of_files(struct evidence *evidence, unsigned looks);
const struct delta *evidence_of_sockets(struct evidence *evidence, uint64_t sections);
/* SECTION_FILE_USE of those that write, over a time in which their files could grow. */
const struct delta *evidence_of_growth(struct evidence *evidence);
