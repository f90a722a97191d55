/* Runs in the kernel, and counts the bytes that each process hands to sockets of IPv4 and IPv6, and
 * takes from them. Each program's arguments end with its function's result. */
#include "collect/kernel/traffic.h"
#include "bpf/kernel/sums.h"
#include "bpf/kernel/task.h"

#define FAMILY_IPV4 2
#define FAMILY_IPV6 10
/* MSG_PEEK and MSG_ERRQUEUE */
#define TAKES_NOTHING (0x2 | 0x2000)

static __always_inline int count(int sent, int received)
{
	struct task_struct *process = bpf_get_current_task_btf()->group_leader;
	struct sum_key key = { .pid = sent > 0 || received > 0 ? task_quick_id(process) : 0 };
	bool is_new = false;
	struct sum *sum = key.pid ? sum_of(&key, &is_new) : 0;

	if (!sum)
		return 0;
	if (is_new) {
		sum->uid = (__u32)bpf_get_current_uid_gid();
		sum->parent =
			task_id_in_namespace(BPF_CORE_READ(process, real_parent, group_leader));
		__builtin_memcpy(sum->name, process->comm, sizeof(sum->name));
	}
	if (sent > 0)
		ADD(sum->sent_bytes, sent);
	else
		ADD(sum->received_bytes, received);
	return 0;
}

struct transfer {
	struct sock *socket;
	__u64 bytes, flags;
};

static __always_inline bool is_internet(const struct transfer *transfer)
{
	__u16 family = transfer->socket->__sk_common.skc_family;

	return family == FAMILY_IPV4 || family == FAMILY_IPV6;
}

/* From Linux 6.3 on. */
SEC("tp_btf/sock_send_length")
int on_sock_send_length(struct transfer *transfer)
{
	return is_internet(transfer) ? count((int)transfer->bytes, 0) : 0;
}

SEC("tp_btf/sock_recv_length")
int on_sock_recv_length(struct transfer *transfer)
{
	return is_internet(transfer) && !(transfer->flags & TAKES_NOTHING)
		       ? count(0, (int)transfer->bytes)
		       : 0;
}

/* No tracepoint sees this one. */
SEC("fexit/tcp_splice_read")
int after_splice(const __u64 *arguments)
{
	return count(0, (int)arguments[5]);
}

/* The rest are for older kernels. */
SEC("fexit/inet_sendmsg")
int after_send(const __u64 *arguments)
{
	return count((int)arguments[3], 0);
}

SEC("fexit/inet6_sendmsg")
int after_send6(const __u64 *arguments)
{
	return count((int)arguments[3], 0);
}

SEC("fexit/inet_sendpage")
int after_send_page(const __u64 *arguments)
{
	return count((int)arguments[5], 0);
}

SEC("fexit/inet_recvmsg")
int after_receive(const __u64 *arguments)
{
	return arguments[3] & TAKES_NOTHING ? 0 : count(0, (int)arguments[4]);
}

SEC("fexit/inet6_recvmsg")
int after_receive6(const __u64 *arguments)
{
	return arguments[3] & TAKES_NOTHING ? 0 : count(0, (int)arguments[4]);
}
