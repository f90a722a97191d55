/* Putting a probe into the kernel, and reading what it gathers. It lasts as long as this process's
 * descriptors, so nothing stays behind. kernel/ has what the probes' own sides share.
 *
 * Maps and programs go by their names in the kernel file. */
#pragma once

#include <stddef.h>

#include "base/buf.h"
#include "base/strings.h"
#include "bpf/kernel/shared.h"
#include "proc/task_filter.h"

struct probe_code {
	const char *start, *end;
};

/* In the reader DIR/NAME.c, this embeds the compiled DIR/kernel/NAME.c as `NAME_code`. */
#define PROBE_EMBED(name)                                                                          \
	__asm__(".pushsection .rodata." #name ",\"a\"\n.balign 8\n" #name "_start:\n"              \
		".incbin \"" #name ".o\"\n" #name "_end:\n.popsection");                           \
	extern const char name##_start[] __attribute__((visibility("hidden")));                    \
	extern const char name##_end[] __attribute__((visibility("hidden")));                      \
	static const struct probe_code name##_code = { .start = name##_start, .end = name##_end }

struct probe_map_size {
	const char *name;
	size_t entries; /* of a ring, its bytes: a power of two, and at least a page */
};

/* All but the code and the remedies may be left out. */
struct probe_spec {
	const struct probe_code *code;
	const void *settings; /* what the kernel file declares with SETTINGS */
	size_t settings_bytes;
	const struct probe_map_size *sizes; /* ended by one without a name */
	const char *const *unused_programs; /* not loaded; ended by NULL */
	const struct task_filter *filter;

	/* Gets what the probe puts into its rings, during probe_drain. */
	void (*take_event)(void *context, const void *event, size_t bytes);
	void *context;

	/* What to tell a user whose kernel rejects the probe, or has no room for its maps. */
	const char *kernel_remedy, *memory_remedy;
	bool verbose; /* what libbpf and the verifier say becomes notices */
};

struct probe;

/* Loads the probe and attaches its programs. NULL if that is refused, and the error says why. */
struct probe *probe_start(const struct probe_spec *spec, struct error *error);
/* It takes NULL too. */
void probe_stop(struct probe *probe);

/* Once a tool's probes have started, this gives up for good every capability but those in the set
 * `also`, and CAP_BPF on a kernel that asks for it to read them. Call it before the first reading.
 */
bool probes_drop_capabilities(uint64_t also, struct error *error);

/* The length of an array with an entry for each CPU that may ever come online. */
size_t probe_possible_cpus(void);

/* For each of these tracepoints that the kernel lacks, appends the name of its program, on_NAME.
 * `tracepoints` ends with NULL, and the caller has to end `unused` with one. */
void probe_find_missing(const char *const *tracepoints, string_list *unused);

/* Sets an entry of a map, or deletes it if `value` is NULL. A queue takes no key. */
bool probe_set(const struct probe *probe, const char *map, const void *key, const void *value);
/* Adds the entries that another probe has in its hash map of that name. */
void probe_copy_map(const struct probe *probe, const struct probe *from, const char *map);
/* A program of the kind "perf_event" is not attached at the start: the reader gives this to its
 * events. */
int probe_program_fd(const struct probe *probe, const char *program);
/* The entries of an array that has BPF_F_MMAPABLE, which the kernel goes on writing. */
void *probe_map_memory(const struct probe *probe, const char *map);
/* Hands over the events that lie in its rings. It does not wait for any. */
void probe_drain(struct probe *probe);
/* Hands over each entry of a hash map, and deletes it. */
typedef void probe_row_taker(void *context, const void *key, void *value);
void probe_empty_map(const struct probe *probe, const char *map, probe_row_taker *take,
		     void *context);
/* The same for what a probe has added up with kernel/sums.h since the last call. Returns how many
 * additions found no room. */
uint64_t probe_take_sums(const struct probe *probe, probe_row_taker *take, void *context);
/* Runs an iterator program, and replaces `out` with what it wrote. */
bool probe_iterate(const struct probe *probe, const char *program, struct buf *out,
		   struct error *error);

/* What bpf_ktime_get_ns gives now. */
int64_t probe_now_ns(const struct probe *probe);
/* What to add to a bpf_ktime_get_ns for the time of day. It changes when the clock is set. */
int64_t probe_wall_offset_ns(const struct probe *probe);
/* The path for a task_cgroup_id, or words that say it has gone; NULL for 0. A name has to be asked
 * for while the cgroup exists, and is then remembered. It is good until the next call. */
const char *probe_cgroup_name(struct probe *probe, uint64_t id);
