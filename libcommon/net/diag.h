/* The kernel's list of TCP and UDP sockets, through sock_diag. Anyone may ask for it. */
#pragma once

#include "base/address.h"
#include "base/error.h"

/* Those of the kernel's states of TCP that have to be told apart. */
enum {
	SOCKET_STATE_SYN_SENT = 2,
	SOCKET_STATE_REQUESTED = 3,
	SOCKET_STATE_TIME_WAIT = 6,
	SOCKET_STATE_CLOSED = 7,
	SOCKET_STATE_LISTENING = 10,
};

/* What the kernel did not tell is GAP. */
struct diag_socket {
	uint64_t cookie;
	struct address own, peer;
	uint16_t own_port, peer_port;
	uint8_t state;
	bool is_udp;
	uint32_t uid;
	uint32_t inode; /* 0 if no process has it: it is not yet accepted, or closed already */
	/* In bytes; but for one that listens, the connections that wait and the most that may. */
	uint32_t receive_queue, send_queue;
	uint32_t idle_ms; /* since it last carried data */
	int64_t receive_buffer, drops;
	int64_t sent_bytes, received_bytes, segments, retransmits, rtt_us, window;
};

typedef LIST(struct diag_socket) diag_list;

enum diag_kind {
	DIAG_LISTENING = 1,
	DIAG_CONNECTED = 2,
	DIAG_TIME_WAIT = 4,
	DIAG_UDP = 8,
};

/* Appends the sockets of those kinds. `fd` is a netlink socket of NETLINK_SOCK_DIAG. */
bool diag_list_sockets(int fd, unsigned kinds, diag_list *list, struct error *error);
