/* What the readers in this folder share. Private to it. */
#pragma once

#include <sys/types.h>

#include "base/file.h"
#include "proc/proc.h"

/* A file that is read at every sample. */
struct sampled_file {
	const char *path;
	int fd; /* stays open on the live system, where reading again costs half of what opening
		   does */
	struct buf text;
	int failure;	 /* errno, or 0 */
	uint64_t sample; /* the number of the one in which it was last read */
	bool whole;
};

struct proc {
	struct proc_request request;
	int root;  /* a folder */
	bool live; /* the root is this machine's */
	struct host host;
	LIST(struct sampled_file) files;
	uint64_t sample;       /* counts from 1 */
	struct buf scratch;    /* for any other file; no reader may expect anything in it */
	struct buf landing;    /* where a sampled file is read to */
	const char *last_path; /* for the message, if a reader that is essential fails */
	int last_errno;
	bool refreshing; /* in this sample, what rarely changes is read and not copied from the last
			  */
	int64_t refreshed_ns;
	LIST(pid_t) statfs_children; /* killed, and not yet reaped */
	struct task_scanner *tasks;

	/* During a sample. Without an earlier snapshot, `before` is an empty one. */
	const struct snapshot *before;
	struct snapshot *now;
	struct snapshot empty;
};

/* The text of a file that is read at every sample, or NULL. `path` is a literal. Readers that ask
 * for the same file in one sample get the same text, and it is read once. Those in proc/net are
 * of the network namespace that was requested. */
const char *reader_text(struct proc *proc, const char *path);
/* The same in one system call, for a file that the kernel writes in one piece. Of any other it
 * gives the first page or so, in whole lines. */
const char *reader_record(struct proc *proc, const char *path);

/* The number that such a file starts with, or GAP. */
int64_t reader_number(struct proc *proc, const char *path);

/* Each fills its section, which is empty, and says whether it could be read. */
typedef bool section_reader(struct proc *proc, struct section *section);

section_reader read_system, read_cpus, read_load, read_memory, read_paging, read_pressure;
section_reader read_capacity, read_topology, read_frequency, read_runqueue;
section_reader read_irqs, read_softirqs, read_tasks;
section_reader read_disks, read_links, read_tcp, read_cgroups, read_filesystems;
section_reader read_udp, read_ip, read_icmp, read_udp6, read_ip6, read_icmp6, read_nfs, read_nfsd;
section_reader read_softnet, read_sockets;
section_reader read_limits, read_hardware, read_victims;

void ext4_add_errors(struct proc *proc, struct section *filesystems, size_t row);

/* Of a line in a pressure file, after its first word. */
int64_t pressure_total_us(const char *line);

void task_scanner_free(struct task_scanner *scanner);
/* proc_process_of, for the root that `prefix` leads to from `dir`. */
int64_t task_process_of(int dir, const char *prefix, int64_t tid);

/* A cgroup's own CPU quota, or GAP. `folder` is the cgroup's, and open. `unified` says which
 * version's files it has. */
int64_t cgroup_quota_millicpus(struct proc *proc, int folder, bool unified);
