/* What is mapped: a file, a part of the kernel, or a process's code that has no file. All mappings
 * of the same thing share one of these, and with it the binary once that is open. */
#pragma once

#include "space/index.h"
#include "symbol/binary.h"

/* So many binaries that nothing maps stay open. A script runs the same few programs again and
 * again, and reading their symbols costs more than all of its samples. */
#define DSO_IDLE_BINARIES 32

enum dso_kind {
	DSO_FILE,
	DSO_ANONYMOUS, /* its path is that of its process's perf map */
	DSO_KERNEL,
	DSO_MODULE,
	DSO_KERNEL_FUNCTION, /* such as a BPF program; its path is its name */
};

struct dso {
	enum dso_kind kind;
	char *path;
	struct build_id id;    /* as recorded */
	int64_t pid;	       /* that mapped it last */
	uint64_t inode;	       /* 0 if unknown */
	struct binary *binary; /* NULL until it is needed */
	uint64_t mapped_in;    /* the last sweep that found it mapped */
	uint32_t note;	       /* for the user; 0 at first */
};

/* The one that is among `dsos`, or a new one. */
struct dso *dsos_get(struct space_index *dsos, enum dso_kind kind, const char *path,
		     const struct build_id *id);
/* Frees those that `sweep` did not find mapped. Of the ones with a binary, it spares `idle_limit`:
 * those that were mapped most lately. */
void dsos_sweep(struct space_index *dsos, uint64_t sweep, size_t idle_limit);
void dsos_free(struct space_index *dsos);
