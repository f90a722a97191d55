/* Internet addresses, as people write them. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/buf.h"

/* Of either family: one of IPv4 has the form that IPv6 gives it, ::ffff:10.0.0.1. */
struct address {
	uint8_t bytes[16];
};

/* `bytes` are four for AF_INET, and otherwise sixteen. */
struct address address_from(int family, const void *bytes);
bool address_is_loopback(const struct address *address);

/* Appends 10.0.0.1 or ::1. */
void address_put(struct buf *out, const struct address *address);
/* Appends 10.0.0.1:80 or [::1]:80, given what address_put wrote. */
void address_put_endpoint(struct buf *out, const char *address, int64_t port);
