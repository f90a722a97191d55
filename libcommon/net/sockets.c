#include "net/sockets.h"

#include <linux/netlink.h>

#include "base/file.h"
#include "base/idset.h"
#include "net/namespace.h"
#include "net/owners.h"
#include "net/places.h"
#include "net/ports.h"
#include "snapshot/fold.h"

struct socket_source {
	uint64_t space;
	int fd;
};

/* A row that waits for its owner. The field after that of the pid is the command's. */
struct claim {
	struct section *section;
	size_t row, owner;
	int field;
};

struct sample {
	const struct socket_reader *reader;
	const struct snapshot *before;
	struct snapshot *now;
	diag_list sockets;
	struct idset listening; /* ports */
	struct places places;
	struct owners owners;
	LIST(struct claim) claims;
};

typedef LIST(const struct diag_socket *) selection;

bool socket_reader_add(struct socket_reader *reader, int64_t pid, struct error *error)
{
	uint64_t space = namespace_of(pid);

	LIST_EACH(source, &reader->sources)
		if (source->space == space)
			return true;

	int fd = namespace_open_netlink(pid, NETLINK_SOCK_DIAG, error);

	if (fd >= 0)
		*LIST_ADD(&reader->sources) = (struct socket_source){ .space = space, .fd = fd };
	return fd >= 0;
}

void socket_reader_free(struct socket_reader *reader)
{
	LIST_EACH(source, &reader->sources)
		file_close(&source->fd);
	free(reader->sources.items);
	*reader = (struct socket_reader){ 0 };
}

static void claim(struct sample *sample, uint32_t inode, struct section *section, size_t row,
		  int field)
{
	if (inode)
		*LIST_ADD(&sample->claims) =
			(struct claim){ .section = section,
					.row = row,
					.owner = owners_want(&sample->owners, inode),
					.field = field };
}

static void settle_claims(struct sample *sample)
{
	owners_search(&sample->owners);
	LIST_EACH(each, &sample->claims) {
		const struct owner *owner = &sample->owners.list.items[each->owner];

		section_set(each->section, each->row, each->field, owner->pid);
		section_set_text(each->section, each->row, each->field + 1, owner->name);
	}
}

/* A server may hand a socket to a child and close it, so an owner that has ended is none. */
static bool copy_owner(const struct sample *sample, enum section_id id, size_t row)
{
	struct section *section = &sample->now->sections[id];
	const struct section *processes = &sample->now->sections[SECTION_PROCESS];
	const struct section *known = &sample->before->sections[id];
	size_t old = section_find(known, section_get(section, row, SOCKET_COOKIE));
	int64_t pid = section_get(known, old, SOCKET_PID);

	if (section_get(known, old, SOCKET_INODE) != section_get(section, row, SOCKET_INODE) ||
	    (pid != GAP && processes->collected && section_find(processes, pid) == NO_ROW))
		return false;
	section_set(section, row, SOCKET_PID, pid);
	section_copy_field(section, row, SOCKET_COMMAND, known, old);
	return true;
}

static size_t add_socket(struct sample *sample, enum section_id id,
			 const struct diag_socket *socket)
{
	struct section *section = &sample->now->sections[id];
	size_t row = section_add_row(section);

	section_set(section, row, SOCKET_COOKIE, (int64_t)socket->cookie);
	section_set(section, row, SOCKET_INODE, socket->inode);
	section_set(section, row, SOCKET_UID, socket->inode ? socket->uid : GAP);
	section_set_text(section, row, SOCKET_ADDRESS, places_text(&sample->places, &socket->own));
	section_set(section, row, SOCKET_PORT, socket->own_port);
	section_set_text(section, row, SOCKET_LINK,
			 places_link(&sample->places, &socket->own, &socket->peer));
	if (!sample->before || !copy_owner(sample, id, row))
		claim(sample, socket->inode, section, row, SOCKET_PID);
	return row;
}

static void add_connection(struct sample *sample, const struct diag_socket *socket)
{
	struct section *section = &sample->now->sections[SECTION_CONNECTION];
	size_t row = add_socket(sample, SECTION_CONNECTION, socket);

	section_set_text(section, row, CONNECTION_PEER,
			 places_text(&sample->places, &socket->peer));
	section_set(section, row, CONNECTION_PEER_PORT, socket->peer_port);
	section_set(section, row, CONNECTION_ACCEPTED,
		    idset_has(&sample->listening, socket->own_port));
	section_set(section, row, CONNECTION_STATE, socket->state);
	section_set(section, row, CONNECTION_SENT_BYTES, socket->sent_bytes);
	section_set(section, row, CONNECTION_RECEIVED_BYTES, socket->received_bytes);
	section_set(section, row, CONNECTION_SEGMENTS, socket->segments);
	section_set(section, row, CONNECTION_RETRANSMITS, socket->retransmits);
	section_set(section, row, CONNECTION_RTT_US, socket->rtt_us);
	section_set(section, row, CONNECTION_WINDOW, socket->window);
	section_set(section, row, CONNECTION_SEND_QUEUE_BYTES, socket->send_queue);
	section_set(section, row, CONNECTION_RECEIVE_QUEUE_BYTES, socket->receive_queue);
}

static void add_listener(struct sample *sample, const struct diag_socket *socket)
{
	struct section *section = &sample->now->sections[SECTION_LISTENER];
	size_t row = add_socket(sample, SECTION_LISTENER, socket);

	section_set(section, row, LISTENER_UDP, socket->is_udp);
	section_set(section, row, LISTENER_QUEUE, socket->receive_queue);
	section_set(section, row, LISTENER_BACKLOG,
		    socket->is_udp ? socket->receive_buffer : socket->send_queue);
	section_set(section, row, LISTENER_DROPS, socket->drops);
	section_set(section, row, LISTENER_ALL_DROPS, socket->drops);
	section_set(section, row, LISTENER_SEND_QUEUE_BYTES,
		    socket->is_udp ? socket->send_queue : GAP);
}

static bool is_connection(const struct diag_socket *socket)
{
	return !socket->is_udp && socket->state != SOCKET_STATE_LISTENING &&
	       socket->state != SOCKET_STATE_TIME_WAIT;
}

/* A client's UDP socket is of interest only while it holds something up. */
static bool is_listener(const struct diag_socket *socket)
{
	if (!socket->is_udp)
		return socket->state == SOCKET_STATE_LISTENING;
	return !socket->peer_port || socket->drops > 0 || socket->receive_queue ||
	       socket->send_queue;
}

static double activity_of(const struct diag_socket *socket)
{
	if (!is_connection(socket))
		return (double)socket->drops + socket->receive_queue;
	return ((double)socket->sent_bytes + (double)socket->received_bytes) /
		       (socket->idle_ms / 1000.0 + 1) +
	       socket->receive_queue + socket->send_queue;
}

static int busiest_first(const void *a, const void *b)
{
	return COMPARE(activity_of(*(const struct diag_socket *const *)b),
		       activity_of(*(const struct diag_socket *const *)a));
}

static int by_cookie(const void *a, const void *b)
{
	return COMPARE((*(const struct diag_socket *const *)a)->cookie,
		       (*(const struct diag_socket *const *)b)->cookie);
}

static void fill_section(struct sample *sample, enum section_id id)
{
	struct section *section = &sample->now->sections[id];
	size_t most = sample->reader->most_rows, left_out = 0;
	selection chosen = { 0 };

	LIST_EACH(socket, &sample->sockets)
		if (id == SECTION_CONNECTION ? is_connection(socket) : is_listener(socket))
			*LIST_ADD(&chosen) = socket;
	if (most && chosen.count > most) {
		qsort(chosen.items, chosen.count, sizeof(struct diag_socket *), busiest_first);
		left_out = chosen.count - most;
		chosen.count = most;
	}
	if (chosen.count)
		qsort(chosen.items, chosen.count, sizeof(struct diag_socket *), by_cookie);
	LIST_EACH(socket, &chosen)
		(id == SECTION_CONNECTION ? add_connection : add_listener)(sample, *socket);
	if (left_out) {
		size_t row = section_add_row(section);

		section_set(section, row, SOCKET_COOKIE, OTHERS_NUMBER);
		section_set(section, row, SOCKET_LEFT_OUT, (int64_t)left_out);
	}
	free(chosen.items);
}

static void fill_destinations(struct sample *sample)
{
	struct section *section = &sample->now->sections[SECTION_DESTINATION];
	destination_list crowded =
		ports_find_crowded(&sample->sockets, &sample->now->sections[SECTION_SOCKETS]);
	struct buf name = { 0 };

	LIST_EACH(destination, &crowded) {
		const struct diag_socket *socket = destination->example;
		size_t row = section_add_row(section);

		name.length = 0;
		address_put_endpoint(&name, places_text(&sample->places, &socket->peer)->string,
				     socket->peer_port);
		section_set_string(section, row, DESTINATION_NAME, name.data, name.length);
		section_set(section, row, DESTINATION_PORTS, destination->ports);
		claim(sample, socket->inode, section, row, DESTINATION_PID);
	}
	buf_free(&name);
	free(crowded.items);
}

static void fill_sections(struct sample *sample, bool counts_ports)
{
	static const enum section_id ids[] = { SECTION_CONNECTION, SECTION_LISTENER,
					       SECTION_DESTINATION };
	const struct socket_reader *reader = sample->reader;

	LIST_EACH(socket, &sample->sockets)
		if (!socket->is_udp && socket->state == SOCKET_STATE_LISTENING)
			idset_add(&sample->listening, socket->own_port);
	if (sample->sockets.count && reader->sources.count == 1 &&
	    reader->sources.items[0].space == namespace_of(0))
		places_learn_links(&sample->places);
	if (reader->sections & NEED(SECTION_CONNECTION))
		fill_section(sample, SECTION_CONNECTION);
	if (reader->sections & NEED(SECTION_LISTENER))
		fill_section(sample, SECTION_LISTENER);
	if (counts_ports)
		fill_destinations(sample);
	settle_claims(sample);
	/* A list that changes while it is read may have a socket twice. */
	for (size_t i = 0; i < ARRAY_LEN(ids); i++) {
		sample->now->sections[ids[i]].collected = reader->sections & NEED(ids[i]);
		section_sort(&sample->now->sections[ids[i]]);
	}
}

bool socket_reader_fill(struct socket_reader *reader, const struct snapshot *before,
			struct snapshot *now, struct error *error)
{
	struct sample sample = { .reader = reader, .before = before, .now = now };
	bool counts_ports = reader->sections & NEED(SECTION_DESTINATION) &&
			    ports_may_be_short(&now->sections[SECTION_SOCKETS]);
	unsigned kinds = DIAG_LISTENING | (counts_ports ? DIAG_CONNECTED | DIAG_TIME_WAIT : 0) |
			 (reader->sections & NEED(SECTION_CONNECTION) ? DIAG_CONNECTED : 0) |
			 (reader->sections & NEED(SECTION_LISTENER) ? DIAG_UDP : 0);
	bool ok = true;

	LIST_EACH(source, &reader->sources)
		ok = ok && diag_list_sockets(source->fd, kinds, &sample.sockets, error);
	if (ok)
		fill_sections(&sample, counts_ports);
	free(sample.claims.items);
	owners_free(&sample.owners);
	places_free(&sample.places);
	idset_free(&sample.listening);
	free(sample.sockets.items);
	return ok;
}
