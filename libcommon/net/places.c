#include "net/places.h"

#include <ifaddrs.h>
#include <netinet/in.h>

struct place {
	struct text *text, *link;
};

static struct place *place_of(struct places *places, const struct address *address)
{
	size_t number = intern_add(&places->addresses, address, sizeof(*address));

	return number == places->list.count ? LIST_ADD(&places->list) : &places->list.items[number];
}

void places_learn_links(struct places *places)
{
	struct ifaddrs *all = NULL;

	getifaddrs(&all);
	for (const struct ifaddrs *each = all; each; each = each->ifa_next) {
		const void *any = each->ifa_addr;
		int family = any ? each->ifa_addr->sa_family : AF_UNSPEC;

		if (family != AF_INET && family != AF_INET6)
			continue;

		struct address address =
			family == AF_INET
				? address_from(family, &((const struct sockaddr_in *)any)->sin_addr)
				: address_from(family,
					       &((const struct sockaddr_in6 *)any)->sin6_addr);
		struct place *place = place_of(places, &address);

		/* An alias is called eth0:1. */
		if (!place->link)
			place->link = text_new(each->ifa_name, strcspn(each->ifa_name, ":"));
	}
	freeifaddrs(all);
}

void places_free(struct places *places)
{
	LIST_EACH(place, &places->list) {
		text_release(place->text);
		text_release(place->link);
	}
	text_release(places->loopback);
	free(places->list.items);
	intern_free(&places->addresses);
}

struct text *places_text(struct places *places, const struct address *address)
{
	struct place *place = place_of(places, address);
	struct buf text = { 0 };

	if (!place->text) {
		address_put(&text, address);
		place->text = text_from(buf_string(&text));
		buf_free(&text);
	}
	return place->text;
}

struct text *places_link(struct places *places, const struct address *own,
			 const struct address *peer)
{
	if (!address_is_loopback(own) && !address_is_loopback(peer) &&
	    !place_of(places, peer)->link)
		return place_of(places, own)->link;
	if (!places->loopback)
		places->loopback = text_from("lo");
	return places->loopback;
}
