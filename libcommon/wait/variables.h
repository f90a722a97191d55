/* Naming an address in a running process by the variable that holds it. */
#pragma once

#include "base/buf.h"

/* The caller sets the first, and the rest to zero. */
struct variables {
	const char *root; /* the folder that holds proc/; "" for this machine's */
	int64_t pid; /* whose mappings are in `maps`; the caller clears it when time has passed */
	struct buf maps;
	LIST(struct data_file) files;
};

/* NAME or NAME+0x28; for an address in no variable, 0x7f31c2a41038. The caller frees it. */
char *variables_name(struct variables *variables, int64_t pid, uint64_t address);
void variables_free(struct variables *variables);
