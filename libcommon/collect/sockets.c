#include "collect/sockets.h"

static bool start(void *self, struct error *error)
{
	struct sockets_collector *sockets = self;

	return sockets->reader.sources.count || socket_reader_add(&sockets->reader, 0, error) ||
	       sockets->optional;
}

static bool fill(void *self, const struct sample_in_hand *sample, struct error *error)
{
	struct sockets_collector *sockets = self;

	return !sockets->reader.sources.count ||
	       socket_reader_fill(&sockets->reader, sample->known, sample->now, error) ||
	       sockets->optional;
}

static void stop(void *self)
{
	socket_reader_free(&((struct sockets_collector *)self)->reader);
}

struct collector *sockets_collector(struct sockets_collector *sockets)
{
	sockets->collector =
		(struct collector){ .self = sockets, .start = start, .fill = fill, .stop = stop };
	return &sockets->collector;
}
