#include "net/diag.h"

#include <arpa/inet.h>
#include <errno.h>
#include <libmnl/libmnl.h>
#include <linux/inet_diag.h>
#include <linux/sock_diag.h>
#include <linux/tcp.h>
#include <sys/param.h>

#include "base/scan.h"

/* The kernel puts no more into one message, however much room there is. */
#define MESSAGE_BYTES 32768
#define EVERY_STATE 0xfffU
#define STATE(state) (1U << (state))

struct dump {
	diag_list *list;
	bool is_udp;
};

/* Older kernels send a shorter struct. */
static void take_info(struct diag_socket *socket, const struct nlattr *attribute)
{
	size_t bytes = mnl_attr_get_payload_len(attribute);
	struct tcp_info info = { 0 };

	if (bytes < offsetof(struct tcp_info, tcpi_delivery_rate))
		return;
	memcpy(&info, mnl_attr_get_payload(attribute), MIN(bytes, sizeof(info)));
	socket->sent_bytes = (int64_t)info.tcpi_bytes_acked;
	socket->received_bytes = (int64_t)info.tcpi_bytes_received;
	socket->segments = info.tcpi_data_segs_out;
	socket->retransmits = info.tcpi_total_retrans;
	socket->rtt_us = info.tcpi_rtt ? info.tcpi_rtt : GAP;
	socket->window = info.tcpi_snd_cwnd;
	socket->idle_ms = MIN(info.tcpi_last_data_sent, info.tcpi_last_data_recv);
}

static int take_attribute(const struct nlattr *attribute, void *context)
{
	struct diag_socket *socket = context;
	const uint32_t *memory = mnl_attr_get_payload(attribute);

	if (mnl_attr_get_type(attribute) == INET_DIAG_INFO && !socket->is_udp) {
		take_info(socket, attribute);
	} else if (mnl_attr_get_type(attribute) == INET_DIAG_SKMEMINFO &&
		   mnl_attr_get_payload_len(attribute) > SK_MEMINFO_DROPS * sizeof(*memory)) {
		socket->receive_buffer = memory[SK_MEMINFO_RCVBUF];
		socket->drops = memory[SK_MEMINFO_DROPS];
	}
	return MNL_CB_OK;
}

static int take_socket(const struct nlmsghdr *header, void *context)
{
	const struct dump *dump = context;
	const struct inet_diag_msg *message = mnl_nlmsg_get_payload(header);

	if (mnl_nlmsg_get_payload_len(header) < sizeof(*message))
		return MNL_CB_OK;

	struct diag_socket *socket = LIST_ADD(dump->list);

	*socket = (struct diag_socket){
		.cookie = (uint64_t)message->id.idiag_cookie[1] << 32 | message->id.idiag_cookie[0],
		.own = address_from(message->idiag_family, message->id.idiag_src),
		.peer = address_from(message->idiag_family, message->id.idiag_dst),
		.own_port = ntohs(message->id.idiag_sport),
		.peer_port = ntohs(message->id.idiag_dport),
		.state = message->idiag_state,
		.is_udp = dump->is_udp,
		.uid = message->idiag_uid,
		.inode = message->idiag_inode,
		.receive_queue = message->idiag_rqueue,
		.send_queue = message->idiag_wqueue,
		.receive_buffer = GAP,
		.drops = GAP,
		.sent_bytes = GAP,
		.received_bytes = GAP,
		.segments = GAP,
		.retransmits = GAP,
		.rtt_us = GAP,
		.window = GAP,
	};
	return mnl_attr_parse(header, sizeof(*message), take_attribute, socket);
}

/* A dump that fails ends as any other does, but with the cause. */
static int take_end(const struct nlmsghdr *header, void *context)
{
	const int *cause = mnl_nlmsg_get_payload(header);

	(void)context;
	errno = mnl_nlmsg_get_payload_len(header) >= sizeof(*cause) ? -*cause : 0;
	return errno ? MNL_CB_ERROR : MNL_CB_STOP;
}

/* A failure leaves its cause in errno. */
static bool run_dump(int fd, uint8_t family, uint32_t states, struct dump *dump)
{
	mnl_cb_t ends[] = { [NLMSG_ERROR] = take_end, [NLMSG_DONE] = take_end };
	_Alignas(struct nlmsghdr) char bytes[MESSAGE_BYTES];
	struct nlmsghdr *header = mnl_nlmsg_put_header(bytes);
	struct inet_diag_req_v2 *request = mnl_nlmsg_put_extra_header(header, sizeof(*request));
	int result = MNL_CB_OK;

	header->nlmsg_type = SOCK_DIAG_BY_FAMILY;
	header->nlmsg_flags = NLM_F_REQUEST | NLM_F_DUMP;
	request->sdiag_family = family;
	request->sdiag_protocol = dump->is_udp ? IPPROTO_UDP : IPPROTO_TCP;
	request->idiag_states = states;
	request->idiag_ext = 1 << (INET_DIAG_INFO - 1) | 1 << (INET_DIAG_SKMEMINFO - 1);
	if (send(fd, header, header->nlmsg_len, 0) < 0)
		return false;
	while (result > MNL_CB_STOP) {
		ssize_t got = TEMP_FAILURE_RETRY(recv(fd, bytes, sizeof(bytes), 0));

		result = got <= 0 ? MNL_CB_ERROR
				  : mnl_cb_run2(bytes, (size_t)got, 0, 0, take_socket, dump, ends,
						ARRAY_LEN(ends));
	}
	return result == MNL_CB_STOP;
}

/* A kernel may well lack IPv6. */
static bool dump_both_families(int fd, uint32_t states, struct dump dump)
{
	return run_dump(fd, AF_INET, states, &dump) &&
	       (run_dump(fd, AF_INET6, states, &dump) || errno == ENOENT);
}

bool diag_list_sockets(int fd, unsigned kinds, diag_list *list, struct error *error)
{
	uint32_t others = STATE(SOCKET_STATE_REQUESTED) | STATE(SOCKET_STATE_TIME_WAIT) |
			  STATE(SOCKET_STATE_CLOSED) | STATE(SOCKET_STATE_LISTENING);
	uint32_t states = (kinds & DIAG_LISTENING ? STATE(SOCKET_STATE_LISTENING) : 0) |
			  (kinds & DIAG_CONNECTED ? EVERY_STATE & ~others : 0) |
			  (kinds & DIAG_TIME_WAIT ? STATE(SOCKET_STATE_TIME_WAIT) : 0);

	if (dump_both_families(fd, states, (struct dump){ .list = list }) &&
	    (!(kinds & DIAG_UDP) ||
	     dump_both_families(fd, EVERY_STATE, (struct dump){ .list = list, .is_udp = true }) ||
	     errno == ENOENT))
		return true;
	if (errno != ENOENT)
		return fail_errno(error, errno, "cannot list the sockets");
	fail(error, "cannot list the sockets: the kernel has no sock_diag for TCP");
	return fail_remedy(error, "modprobe -a tcp_diag udp_diag");
}
