#include "calls.h"

#include <stdlib.h>

void calls_free(struct calls *calls)
{
	calls_drop_sites(calls);
	intern_free(&calls->threads);
	intern_free(&calls->functions);
	intern_free(&calls->stacks);
	buf_free(&calls->key);
	*calls = (struct calls){ 0 };
}

void calls_drop_sites(struct calls *calls)
{
	intern_free(&calls->sites);
	free(calls->samples.items);
	memset(&calls->sites, 0, sizeof(calls->sites));
	memset(&calls->samples, 0, sizeof(calls->samples));
}

uint32_t calls_function(struct calls *calls, struct callee callee, bool add)
{
	struct buf *key = &calls->key;

	key->length = 0;
	buf_putc(key, (char)callee.where);
	buf_add(key, callee.object, strlen(callee.object) + 1);
	buf_puts(key, callee.name);
	return (uint32_t)(add ? intern_add(&calls->functions, key->data, key->length)
			      : intern_find(&calls->functions, key->data, key->length));
}

struct callee calls_callee(const struct calls *calls, uint32_t function)
{
	const char *key = intern_key(&calls->functions, function), *object = key + 1;

	return (struct callee){ .where = (enum object_kind)key[0],
				.object = object,
				.name = object + strlen(object) + 1 };
}

uint32_t calls_stack(struct calls *calls, struct call call, bool add)
{
	size_t number = add ? intern_add(&calls->stacks, &call, sizeof(call))
			    : intern_find(&calls->stacks, &call, sizeof(call));

	return number == INTERN_NONE ? CALLS_NONE : (uint32_t)number + 1;
}

struct call calls_call(const struct calls *calls, uint32_t stack)
{
	struct call call = { 0 };

	if (stack)
		memcpy(&call, intern_key(&calls->stacks, stack - 1), sizeof(call));
	return call;
}

uint32_t calls_site(struct calls *calls, struct site site)
{
	size_t number = intern_add(&calls->sites, &site, sizeof(site));

	if (number == calls->samples.count)
		(void)LIST_ADD(&calls->samples);
	return (uint32_t)number;
}

struct site calls_site_at(const struct calls *calls, size_t number)
{
	struct site site;

	memcpy(&site, intern_key(&calls->sites, number), sizeof(site));
	return site;
}
