/* Who is behind the network's trouble, by their sockets. */
#include "base/address.h"
#include "check/blame.h"
#include "net/diag.h"

typedef double socket_weigher(const struct item *socket, const void *context);

/* A server is known by its port, and a client by the server that it talks to. The caller holds it.
 */
static struct text *describe(const struct item *socket)
{
	bool is_client = socket->section->type == &section_types[SECTION_CONNECTION] &&
			 item_value(socket, CONNECTION_ACCEPTED) == 0 &&
			 item_string(socket, CONNECTION_PEER);
	struct buf words = { 0 };

	if (is_client) {
		buf_puts(&words, "connected to ");
		address_put_endpoint(&words, item_string(socket, CONNECTION_PEER),
				     item_integer(socket, CONNECTION_PEER_PORT));
	} else {
		buf_printf(&words, "on port %.0f", item_value(socket, SOCKET_PORT));
	}

	struct text *text = text_from(buf_string(&words));

	buf_free(&words);
	return text;
}

static struct charges charge_sockets(const struct delta *sockets, enum section_id id,
				     socket_weigher *weigh, const void *context)
{
	struct charges charges = { 0 };

	ITEM_EACH(socket, sockets, id) {
		struct culprit charge = {
			.name = section_text(socket.section, socket.row, SOCKET_COMMAND),
			.pid = section_get(socket.section, socket.row, SOCKET_PID),
			.weight = weigh(&socket, context)
		};

		/* One that has no inode has been closed, or is not yet accepted. */
		if (!(charge.weight > 0) || !(item_value(&socket, SOCKET_INODE) > 0))
			continue;
		charge.detail = describe(&socket);
		charges_add(&charges, charge);
		text_release(charge.detail);
	}
	return charges;
}

static void blame_sockets(const struct checker *checker, struct culprits *culprits,
			  enum section_id id, enum blame blame, socket_weigher *weigh)
{
	if (culprits->blame != BLAME_NOBODY)
		return;

	struct charges charges =
		charge_sockets(checker_sockets(checker, NEED(id)), id, weigh, NULL);

	*culprits = charges_judge(&charges, blame);
}

/* `link` is a name, "" for any but the loopback, or NULL for any at all. */
static double weigh_traffic(const struct item *connection, const void *link)
{
	const char *own = item_string(connection, SOCKET_LINK), *wanted = link;
	bool passes = !wanted || (wanted[0] ? own && strcmp(own, wanted) == 0
					    : !own || strcmp(own, "lo") != 0);

	return passes ? item_rate(connection, CONNECTION_SENT_BYTES) +
				item_rate(connection, CONNECTION_RECEIVED_BYTES)
		      : 0;
}

static double weigh_udp_sender(const struct item *listener, const void *unused)
{
	(void)unused;
	return item_value(listener, LISTENER_SEND_QUEUE_BYTES);
}

static bool has_address(const struct delta *sockets, const char *link)
{
	ITEM_EACH(connection, sockets, SECTION_CONNECTION)
		if (item_string(&connection, SOCKET_LINK) &&
		    strcmp(item_string(&connection, SOCKET_LINK), link) == 0)
			return true;
	return false;
}

/* A link in a bond or a bridge has no address, and may carry any connection. UDP has no counters
 * for each socket, but what waits to be sent shows who fills a link. */
void blame_traffic(const struct checker *checker, struct check *check, const struct item *link)
{
	if (check->culprits.blame != BLAME_NOBODY)
		return;

	const struct delta *sockets =
		checker_sockets(checker, NEED(SECTION_CONNECTION) | NEED(SECTION_LISTENER));
	const char *name = link ? item_string(link, LINK_NAME) : NULL;
	struct charges charges = charge_sockets(
		sockets, SECTION_CONNECTION, weigh_traffic,
		!name || strcmp(name, "lo") == 0 || has_address(sockets, name) ? name : "");
	double bytes_per_s =
		link ? fmax(item_rate(link, LINK_RX_BYTES), item_rate(link, LINK_TX_BYTES)) : 0;
	double explained = charges_total(&charges);
	struct culprits by_tcp = charges_judge(&charges, BLAME_TRAFFIC);

	if (explained <= bytes_per_s / 2)
		blame_udp_senders(checker, check);
	if (check->culprits.blame == BLAME_NOBODY && explained > bytes_per_s / 10)
		check->culprits = by_tcp;
	else
		culprits_free(&by_tcp);
}

void blame_udp_senders(const struct checker *checker, struct check *check)
{
	blame_sockets(checker, &check->culprits, SECTION_LISTENER, BLAME_TRAFFIC, weigh_udp_sender);
}

static double weigh_retransmits(const struct item *connection, const void *unused)
{
	(void)unused;
	return item_integer(connection, CONNECTION_STATE) == SOCKET_STATE_SYN_SENT
		       ? 0
		       : item_rate(connection, CONNECTION_RETRANSMITS);
}

void blame_retransmits(const struct checker *checker, struct check *check)
{
	blame_sockets(checker, &check->further, SECTION_CONNECTION, BLAME_RETRANSMITS,
		      weigh_retransmits);
}

struct listener_sign {
	bool udp;
	int field;
	bool drops_go_on; /* in the sockets' own delta, which clears those that had none in it */
};

static double weigh_listener(const struct item *listener, const void *context)
{
	const struct listener_sign *sign = context;
	double value = item_value(listener, sign->field);

	if (item_value(listener, LISTENER_UDP) != sign->udp ||
	    (sign->drops_go_on && item_value(listener, LISTENER_DROPS) == 0 &&
	     !delta_has_ended(listener->section, listener->row)))
		return 0;
	return sign->field != LISTENER_QUEUE ||
			       value >= item_value(listener, LISTENER_BACKLOG) * 0.9
		       ? value
		       : 0;
}

/* The drops may have stopped by the time that we look. Then it is probably one that is still full,
 * or else one that has ever dropped any. */
void blame_listeners(const struct checker *checker, struct check *check, bool udp)
{
	static const int signs[] = { LISTENER_DROPS, LISTENER_QUEUE, LISTENER_ALL_DROPS };
	const struct delta *sockets = checker_sockets(checker, NEED(SECTION_LISTENER));
	double drops = udp ? sum_known(delta_system_value(sockets, SECTION_UDP, UDP_RcvbufErrors),
				       delta_system_value(sockets, SECTION_UDP6, UDP_RcvbufErrors))
			   : delta_system_value(sockets, SECTION_TCP, TCPSTAT_LISTEN_OVERFLOWS);

	for (size_t i = 0; check->culprits.blame == BLAME_NOBODY && i < ARRAY_LEN(signs); i++) {
		struct listener_sign sign = { .udp = udp,
					      .field = signs[i],
					      .drops_go_on = drops > 0 };
		struct charges charges =
			charge_sockets(sockets, SECTION_LISTENER, weigh_listener, &sign);
		bool is_measured =
			sign.field == LISTENER_DROPS && !(charges_total(&charges) < drops / 4);

		check->culprits = charges_judge(&charges, is_measured ? BLAME_LISTENER
								      : BLAME_LIKELY_LISTENER);
	}
}

static double weigh_one(const struct item *connection, const void *unused)
{
	(void)connection, (void)unused;
	return 1;
}

void blame_connections(const struct checker *checker, struct check *check)
{
	blame_sockets(checker, &check->culprits, SECTION_CONNECTION, BLAME_SOCKETS, weigh_one);
}

static double weigh_queues(const struct item *socket, const void *unused)
{
	(void)unused;
	if (socket->section->type == &section_types[SECTION_CONNECTION])
		return item_value(socket, CONNECTION_SEND_QUEUE_BYTES) +
		       item_value(socket, CONNECTION_RECEIVE_QUEUE_BYTES);
	return item_value(socket, LISTENER_UDP) * item_value(socket, LISTENER_QUEUE);
}

void blame_queues(const struct checker *checker, struct check *check, bool udp)
{
	if (udp)
		blame_sockets(checker, &check->further, SECTION_LISTENER, BLAME_UDP_QUEUES,
			      weigh_queues);
	else
		blame_sockets(checker, &check->culprits, SECTION_CONNECTION, BLAME_SOCKETS,
			      weigh_queues);
}
