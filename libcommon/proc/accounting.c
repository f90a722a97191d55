#include "proc/accounting.h"

#include <errno.h>
#include <fcntl.h>
#include <libmnl/libmnl.h>
#include <linux/genetlink.h>
#include <linux/taskstats.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/file.h"
#include "proc/exits.h"
#include "proc/proc.h"

#define MESSAGE_BYTES 8192
#define QUEUE_BYTES (16 << 20)
/* Linux 6.14 put new members amid the old, and its successor moved them to the end. */
#define MISLAID_VERSION 15

/* The last thread of its process; from version 12. */
#define FLAG_LAST_THREAD 0x20

/* What we use of struct taskstats, as every kernel but that one lays it out. A build against that
 * one's header would misread all the others. */
struct task_record {
	uint16_t version;
	uint32_t unused_exit_code;
	uint8_t ac_flag, unused_nice[7];
	uint64_t unused_cpu_count, cpu_delay_total;
	uint64_t unused_blkio_count, blkio_delay_total;
	uint64_t unused_swapin_count, swapin_delay_total;
	uint64_t unused_real_total, cpu_run_virtual_total;
	char ac_comm[32];
	uint64_t unused_policy;
	uint32_t ac_uid, unused_gid, ac_pid, ac_ppid;
	uint64_t unused_begin, ac_etime, ac_utime, ac_stime, ac_minflt, ac_majflt;
	uint64_t unused_memory[3], hiwater_vm;
	uint64_t unused_calls[4], read_bytes, write_bytes, cancelled_write_bytes;
	uint64_t nvcsw, nivcsw;
	uint64_t unused_scaled_times[3];
	uint64_t unused_freepages_count, freepages_delay_total;
	uint64_t unused_later_delays[5];
	uint32_t ac_tgid, unused_padding;
	uint64_t ac_tgetime;
};

#if TASKSTATS_VERSION >= 12 && TASKSTATS_VERSION != MISLAID_VERSION
#define SAME_PLACE(member)                                                                         \
	_Static_assert(offsetof(struct task_record, member) == offsetof(struct taskstats, member), \
		       #member " is not where the kernel has it")
SAME_PLACE(ac_flag);
SAME_PLACE(swapin_delay_total);
SAME_PLACE(ac_comm);
SAME_PLACE(ac_ppid);
SAME_PLACE(ac_majflt);
SAME_PLACE(hiwater_vm);
SAME_PLACE(nivcsw);
SAME_PLACE(freepages_delay_total);
SAME_PLACE(ac_tgetime);
#endif

struct accounting {
	struct mnl_socket *asking, *listening;
	uint16_t family;
	bool delays_counted;
	struct exits exits;
	_Alignas(struct nlmsghdr) char message[MESSAGE_BYTES];
};

bool accounting_counts_delays(void)
{
	return file_read_number(AT_FDCWD, "/proc/sys/kernel/task_delayacct") != 0;
}

static struct mnl_socket *open_socket(void)
{
	struct mnl_socket *socket = mnl_socket_open2(NETLINK_GENERIC, SOCK_CLOEXEC);

	if (socket && mnl_socket_bind(socket, 0, MNL_SOCKET_AUTOPID) != 0) {
		mnl_socket_close(socket);
		return NULL;
	}
	return socket;
}

/* The kernel answers before the call returns. NULL with errno if it refused; an acknowledgement is
 * an answer only to a request that has no other. */
static const struct nlmsghdr *request(struct accounting *self, struct mnl_socket *socket,
				      uint16_t family, uint8_t command, uint16_t attribute,
				      const void *value, size_t length)
{
	struct nlmsghdr *header = mnl_nlmsg_put_header(self->message);

	header->nlmsg_type = family;
	header->nlmsg_flags = NLM_F_REQUEST | (socket == self->listening ? NLM_F_ACK : 0);
	*(struct genlmsghdr *)mnl_nlmsg_put_extra_header(header, sizeof(struct genlmsghdr)) =
		(struct genlmsghdr){ .cmd = command, .version = 1 };
	mnl_attr_put(header, attribute, length, value);
	if (mnl_socket_sendto(socket, header, header->nlmsg_len) < 0 ||
	    mnl_socket_recvfrom(socket, self->message, sizeof(self->message)) < 0)
		return NULL;
	errno = header->nlmsg_type == NLMSG_ERROR
			? -((const struct nlmsgerr *)mnl_nlmsg_get_payload(header))->error
			: 0;
	return errno ? NULL : header;
}

static const struct nlattr *find_attribute(const void *start, const void *end, uint16_t type)
{
	for (const struct nlattr *each = start;
	     mnl_attr_ok(each, (int)((const char *)end - (const char *)each));
	     each = mnl_attr_next(each))
		if (mnl_attr_get_type(each) == type)
			return each;
	return NULL;
}

static const struct nlattr *find_in_message(const struct nlmsghdr *header, uint16_t type)
{
	if (!header || header->nlmsg_type == NLMSG_ERROR)
		return NULL;
	return find_attribute(mnl_nlmsg_get_payload_offset(header, sizeof(struct genlmsghdr)),
			      mnl_nlmsg_get_payload_tail(header), type);
}

/* The kernel's structure may be shorter than ours, or longer. */
static bool take_stats(const struct nlmsghdr *header, uint16_t wrapper, struct task_record *record)
{
	const struct nlattr *outer = find_in_message(header, wrapper);
	const char *start = outer ? mnl_attr_get_payload(outer) : NULL;
	const struct nlattr *stats =
		start ? find_attribute(start, start + mnl_attr_get_payload_len(outer),
				       TASKSTATS_TYPE_STATS)
		      : NULL;

	*record = (struct task_record){ 0 };
	if (stats)
		memcpy(record, mnl_attr_get_payload(stats),
		       MIN(mnl_attr_get_payload_len(stats), sizeof(*record)));
	return stats;
}

static bool ask_about(struct accounting *self, bool thread, uint32_t id, struct task_record *record)
{
	return take_stats(request(self, self->asking, self->family, TASKSTATS_CMD_GET,
				  thread ? TASKSTATS_CMD_ATTR_PID : TASKSTATS_CMD_ATTR_TGID, &id,
				  sizeof(id)),
			  thread ? TASKSTATS_TYPE_AGGR_PID : TASKSTATS_TYPE_AGGR_TGID, record);
}

static bool connect_to_kernel(struct accounting *self, struct error *error)
{
	struct task_record own;

	if (!(self->asking = open_socket()))
		return fail_errno(error, errno, "cannot open a netlink socket");

	const struct nlattr *id = find_in_message(
		request(self, self->asking, GENL_ID_CTRL, CTRL_CMD_GETFAMILY, CTRL_ATTR_FAMILY_NAME,
			TASKSTATS_GENL_NAME, sizeof(TASKSTATS_GENL_NAME)),
		CTRL_ATTR_FAMILY_ID);
	if (!id)
		return fail(
			error,
			"cannot use taskstats: this kernel or network namespace does not have it");
	self->family = mnl_attr_get_u16(id);
	if (ask_about(self, true, (uint32_t)getpid(), &own))
		return own.version != MISLAID_VERSION ||
		       fail(error, "cannot use taskstats: Linux 6.14 has a layout of its own");
	if (errno != EPERM)
		return fail_errno(error, errno, "cannot use taskstats");
	fail(error, "cannot use taskstats: it takes CAP_NET_ADMIN");
	return fail_remedy(error, "run as root, outside any user namespace");
}

static bool listen_for_exits(struct accounting *self, struct error *error)
{
	struct buf text = { 0 };
	char *cpus = file_read(AT_FDCWD, "/sys/devices/system/cpu/possible", &text)
			     ? mem_substring(text.data, strcspn(text.data, "\n"))
			     : mem_format("0-%ld", sysconf(_SC_NPROCESSORS_CONF) - 1);
	bool ok = (self->listening = open_socket()) &&
		  setsockopt(mnl_socket_get_fd(self->listening), SOL_SOCKET, SO_RCVBUFFORCE,
			     &(int){ QUEUE_BYTES }, sizeof(int)) == 0 &&
		  request(self, self->listening, self->family, TASKSTATS_CMD_GET,
			  TASKSTATS_CMD_ATTR_REGISTER_CPUMASK, cpus, strlen(cpus) + 1);

	if (!ok && errno == EINVAL)
		fail(error,
		     "cannot listen for exits: the kernel tells only the first PID and user namespaces");
	else if (!ok)
		fail_errno(error, errno, "cannot listen for exits");
	buf_free(&text);
	free(cpus);
	return ok;
}

struct accounting *accounting_open(bool exits, struct error *error)
{
	struct accounting *self = mem_alloc(1, sizeof(*self));

	self->delays_counted = accounting_counts_delays();
	if (connect_to_kernel(self, error) && (!exits || listen_for_exits(self, error)))
		return self;
	accounting_close(self);
	return NULL;
}

void accounting_close(struct accounting *self)
{
	if (!self)
		return;
	if (self->asking)
		mnl_socket_close(self->asking);
	if (self->listening)
		mnl_socket_close(self->listening);
	exits_free(&self->exits);
	free(self);
}

static int64_t figure(uint64_t value)
{
	return (int64_t)(value & (INT64_MAX >> 1));
}

static void take_delays(const struct accounting *self, const struct task_record *record,
			int64_t fields[TASK_FIELD_COUNT])
{
	fields[TASK_CPU_DELAY_NS] = figure(record->cpu_delay_total);
	fields[TASK_BLOCK_DELAY_NS] =
		self->delays_counted ? figure(record->blkio_delay_total) : GAP;
	fields[TASK_SWAP_DELAY_NS] =
		self->delays_counted ? figure(record->swapin_delay_total) : GAP;
	fields[TASK_RECLAIM_DELAY_NS] =
		self->delays_counted ? figure(record->freepages_delay_total) : GAP;
}

/* The kernel's total stops at the last tick or switch, which leaves out most of a short life. What
 * is left of the thread's age was spent running, if it never slept or that is a mere moment. */
static double run_time_us(const struct task_record *record)
{
	double run_us = (double)record->cpu_run_virtual_total / 1e3;
	double rest_us = (double)record->ac_etime - run_us - (double)record->cpu_delay_total / 1e3;

	return run_us + (rest_us > 0 && rest_us < (record->nvcsw ? 1e3 : 1e4) ? rest_us : 0);
}

/* User and system time are sampled by the tick. As in /proc, they share out the exact total. */
static void take_exit(struct accounting *self, const struct task_record *record)
{
	double sampled_us = (double)record->ac_utime + (double)record->ac_stime;
	double run_us = run_time_us(record);
	double system_us = sampled_us > 0 ? run_us * (double)record->ac_stime / sampled_us : 0;
	struct ended_thread thread = { .pid = record->ac_pid,
				       .tid = record->ac_pid,
				       .parent = record->ac_ppid,
				       .uid = record->ac_uid,
				       .age_us = figure(record->ac_etime),
				       .last = true };

	if (record->version >= 12) {
		thread.pid = record->ac_tgid;
		thread.age_us = figure(record->ac_tgetime);
		thread.last = record->ac_flag & FLAG_LAST_THREAD;
	}
	thread.kernel = !record->hiwater_vm && record->ac_ppid == KTHREADD_PID;
	snprintf(thread.name, sizeof(thread.name), "%.15s", record->ac_comm);
	thread.counters[TASK_USER_REST_US] = (int64_t)(run_us - system_us);
	thread.counters[TASK_SYSTEM_REST_US] = (int64_t)system_us;
	thread.counters[TASK_RUN_NS] = figure(record->cpu_run_virtual_total);
	thread.counters[TASK_WAIT_NS] = figure(record->cpu_delay_total);
	thread.counters[TASK_VOLUNTARY] = figure(record->nvcsw);
	thread.counters[TASK_INVOLUNTARY] = figure(record->nivcsw);
	thread.counters[TASK_READ_BYTES] = figure(record->read_bytes);
	thread.counters[TASK_WRITE_BYTES] = figure(record->write_bytes);
	thread.counters[TASK_CANCELLED_BYTES] = figure(record->cancelled_write_bytes);
	thread.counters[TASK_MINOR_FAULTS] = figure(record->ac_minflt);
	thread.counters[TASK_MAJOR_FAULTS] = figure(record->ac_majflt);
	thread.counters[TASK_GUEST_TICKS] = thread.counters[TASK_IO_DELAY_TICKS] = GAP;
	take_delays(self, record, thread.counters);
	exits_add(&self->exits, &thread);
}

void accounting_drain(struct accounting *self)
{
	struct task_record record;

	while (self->listening) {
		ssize_t got = recv(mnl_socket_get_fd(self->listening), self->message,
				   sizeof(self->message), MSG_DONTWAIT);

		if (got < 0 && errno != ENOBUFS)
			break;
		self->exits.lost |= got < 0;
		if (got > 0 && mnl_nlmsg_ok((const void *)self->message, (int)got) &&
		    take_stats((const void *)self->message, TASKSTATS_TYPE_AGGR_PID, &record))
			take_exit(self, &record);
	}
}

bool accounting_add_exits(struct accounting *self, const struct snapshot *before,
			  struct snapshot *now, const struct idset *pids)
{
	accounting_drain(self);

	bool lost = self->exits.lost;

	exits_settle(&self->exits, before, now, pids);
	return lost;
}

void accounting_add_delays(struct accounting *self, struct section *tasks)
{
	for (size_t row = 0; row < tasks->rows; row++) {
		int64_t tid = section_get(tasks, row, TASK_TID), fields[TASK_FIELD_COUNT];
		struct task_record record;

		if (!ask_about(self, tid != 0,
			       (uint32_t)(tid ? tid : section_get(tasks, row, TASK_PID)), &record))
			continue;
		take_delays(self, &record, fields);
		for (int field = TASK_CPU_DELAY_NS; field <= TASK_RECLAIM_DELAY_NS; field++)
			section_set(tasks, row, field, fields[field]);
	}
}
