#include "base/address.h"

#include <arpa/inet.h>

#define MAPPED_BYTES 12

static const struct address mapped = { .bytes = { [10] = 0xff, [11] = 0xff } };

struct address address_from(int family, const void *bytes)
{
	struct address address = mapped;
	size_t skipped = family == AF_INET ? MAPPED_BYTES : 0;

	memcpy(address.bytes + skipped, bytes, sizeof(address.bytes) - skipped);
	return address;
}

static bool is_ipv4(const struct address *address)
{
	return memcmp(address->bytes, mapped.bytes, MAPPED_BYTES) == 0;
}

bool address_is_loopback(const struct address *address)
{
	return is_ipv4(address)
		       ? address->bytes[MAPPED_BYTES] == IN_LOOPBACKNET
		       : memcmp(address->bytes, &in6addr_loopback, sizeof(address->bytes)) == 0;
}

void address_put(struct buf *out, const struct address *address)
{
	char text[INET6_ADDRSTRLEN] = "";
	bool four = is_ipv4(address);

	inet_ntop(four ? AF_INET : AF_INET6, address->bytes + (four ? MAPPED_BYTES : 0), text,
		  sizeof(text));
	buf_puts(out, text);
}

void address_put_endpoint(struct buf *out, const char *address, int64_t port)
{
	bool bracketed = strchr(address, ':');

	buf_puts(out, bracketed ? "[" : "");
	buf_puts(out, address);
	buf_puts(out, bracketed ? "]:" : ":");
	buf_integer(out, port);
}
