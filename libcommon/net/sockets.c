#include "net/sockets.h"

#include <linux/netlink.h>

#include "base/file.h"
#include "base/idset.h"
#include "net/namespace.h"
#include "net/places.h"
#include "net/ports.h"
#include "snapshot/fold.h"

struct socket_source {
	uint64_t space;
	int fd;
};

/* A socket's row that waits for its owner. */
struct claim {
	struct section *section;
	size_t row, owner;
};

struct sample {
	struct socket_reader *reader;
	const struct snapshot *before;
	struct snapshot *now;
	diag_list sockets;
	bool is_cut;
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
	owner_clocks_free(&reader->clocks);
	intern_free(&reader->cookies);
	*reader = (struct socket_reader){ 0 };
}

static void set_owner(struct section *section, size_t row, const struct owner *owner)
{
	section_set(section, row, SOCKET_PID, owner->pid);
	section_set(section, row, SOCKET_DESCRIPTOR, owner->descriptor);
	section_set_text(section, row, SOCKET_COMMAND, owner->name);
}

static bool was_used(const struct diag_socket *socket, const struct section *known, size_t old)
{
	if (known->type == &section_types[SECTION_LISTENER])
		return socket->receive_queue ||
		       socket->drops != section_get(known, old, LISTENER_DROPS);
	return socket->sent_bytes != section_get(known, old, CONNECTION_SENT_BYTES) ||
	       socket->received_bytes != section_get(known, old, CONNECTION_RECEIVED_BYTES);
}

/* A server may hand a socket to a child, and then end, close it, or sleep on with it. */
static void find_owner(struct sample *sample, enum section_id id, size_t row,
		       const struct diag_socket *socket)
{
	struct section *section = &sample->now->sections[id];
	const struct section *known = sample->before ? &sample->before->sections[id] : NULL;
	size_t old = known ? section_find(known, (int64_t)socket->cookie) : NO_ROW;
	const struct owner *idle = NULL;
	struct owner last;

	if (known && section_get(known, old, SOCKET_INODE) == socket->inode) {
		last = (struct owner){ .pid = section_get(known, old, SOCKET_PID),
				       .descriptor = section_get(known, old, SOCKET_DESCRIPTOR),
				       .name = section_text(known, old, SOCKET_COMMAND) };
		if (last.pid == GAP)
			return;

		enum owner_state state = owner_clocks_ask(&sample->reader->clocks, last.pid);
		bool used = was_used(socket, known, old);
		bool holds =
			used || state == OWNER_ENDED ? owner_holds(&last, socket->inode) : true;

		if (holds && !(used && state == OWNER_IDLE && id == SECTION_CONNECTION)) {
			set_owner(section, row, &last);
			return;
		}
		idle = holds ? &last : NULL;
	}
	*LIST_ADD(&sample->claims) =
		(struct claim){ .section = section,
				.row = row,
				.owner = owners_want(&sample->owners, socket->inode, idle) };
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
	if (sample->reader->cookies.keys.count &&
	    intern_find(&sample->reader->cookies, &socket->cookie, sizeof(socket->cookie)) ==
		    INTERN_NONE)
		section_set(section, row, SOCKET_IS_NEW, true);
	if (socket->inode)
		find_owner(sample, id, row, socket);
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
		sample->is_cut = true;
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

/* By command, since a pool of workers has few in each process. */
static void name_chief_owner(struct sample *sample, const struct crowded_destination *destination,
			     struct section *section, size_t row)
{
	int64_t *counts = mem_alloc(destination->inodes.count, sizeof(*counts));
	struct intern names = { 0 };

	LIST_EACH(inode, &destination->inodes) {
		size_t number = owners_want(&sample->owners, *inode, NULL);
		const struct owner *owner = &sample->owners.list.items[number];
		int64_t count =
			++counts[intern_string(&names, owner->name ? owner->name->string : "")];

		if (count > section_get(section, row, DESTINATION_COMMANDS_PORTS)) {
			section_set(section, row, DESTINATION_COMMANDS_PORTS, count);
			section_set(section, row, DESTINATION_PID, owner->pid);
			section_set_text(section, row, DESTINATION_COMMAND, owner->name);
		}
	}
	intern_free(&names);
	free(counts);
}

static void add_destination(struct sample *sample, const struct crowded_destination *destination)
{
	struct section *section = &sample->now->sections[SECTION_DESTINATION];
	const struct diag_socket *socket = destination->example;
	size_t row = section_add_row(section);
	struct buf name = { 0 };

	address_put_endpoint(&name, places_text(&sample->places, &socket->peer)->string,
			     socket->peer_port);
	section_set_substring(section, row, DESTINATION_NAME, name.data, name.length);
	section_set(section, row, DESTINATION_PORTS, destination->ports);
	section_set(section, row, DESTINATION_CLOSED_PORTS, destination->closed_ports);
	name_chief_owner(sample, destination, section, row);
	buf_free(&name);
}

/* One search of the processes serves the sockets' rows and the destinations. */
static void settle_owners(struct sample *sample, bool counts_ports)
{
	destination_list crowded = { 0 };

	if (counts_ports)
		crowded = ports_find_crowded(&sample->sockets,
					     &sample->now->sections[SECTION_SOCKETS]);
	LIST_EACH(destination, &crowded)
		LIST_EACH(inode, &destination->inodes)
			owners_want(&sample->owners, *inode, NULL);
	owners_search(&sample->owners, &sample->reader->clocks);
	LIST_EACH(claim, &sample->claims)
		set_owner(claim->section, claim->row, &sample->owners.list.items[claim->owner]);
	LIST_EACH(destination, &crowded)
		add_destination(sample, destination);
	ports_free_crowded(&crowded);
}

static void remember_cookies(const struct sample *sample)
{
	struct intern *cookies = &sample->reader->cookies;

	intern_free(cookies);
	for (size_t i = 0; sample->is_cut && i < sample->sockets.count; i++)
		intern_add(cookies, &sample->sockets.items[i].cookie, sizeof(uint64_t));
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
	settle_owners(sample, counts_ports);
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

	owner_clocks_begin_sample(&reader->clocks);
	LIST_EACH(source, &reader->sources)
		ok = ok && diag_list_sockets(source->fd, kinds, &sample.sockets, error);
	if (ok)
		fill_sections(&sample, counts_ports);
	remember_cookies(&sample);
	free(sample.claims.items);
	owners_free(&sample.owners);
	places_free(&sample.places);
	idset_free(&sample.listening);
	free(sample.sockets.items);
	return ok;
}
