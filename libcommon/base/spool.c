#include "base/spool.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"

#define MAX_HELD_BYTES (2 << 20)

/* In the file, each piece of a lane has this before it. */
struct link {
	int64_t next; /* the offset of the lane's next piece, or 0 */
	int64_t length;
};

struct spool_lane {
	struct buf held;
	bool in_file;
	int64_t first, last; /* offsets of pieces */
};

void spool_free(struct spool *spool)
{
	LIST_EACH(lane, &spool->lanes)
		buf_free(&lane->held);
	free(spool->lanes.items);
	if (spool->file_bytes)
		file_close(&spool->fd);
}

static bool write_out(struct spool *spool, struct spool_lane *lane)
{
	struct link link = { .next = 0, .length = (int64_t)lane->held.length };
	int64_t at = spool->file_bytes;

	if (!at && (spool->fd = file_temporary()) < 0)
		return false;
	spool->file_bytes += (int64_t)sizeof(link) + link.length;
	if (!file_write(spool->fd, &link, sizeof(link)) ||
	    !file_write(spool->fd, lane->held.data, lane->held.length) ||
	    (lane->in_file && pwrite(spool->fd, &at, sizeof(at), lane->last) != sizeof(at)))
		return false;
	lane->first = lane->in_file ? lane->first : at;
	lane->last = at;
	lane->in_file = true;
	return true;
}

void spool_add(struct spool *spool, size_t lane, const void *bytes, size_t length)
{
	while (spool->lanes.count <= lane)
		LIST_ADD(&spool->lanes)->in_file = false;
	buf_add(&spool->lanes.items[lane].held, bytes, length);
	spool->held_bytes += length;
	if (spool->held_bytes < MAX_HELD_BYTES)
		return;
	LIST_EACH(each, &spool->lanes) {
		if (each->held.length && !spool->failure && !write_out(spool, each))
			spool->failure = errno;
		buf_free(&each->held);
	}
	spool->held_bytes = 0;
}

bool spool_read(const struct spool *spool, size_t lane, spool_visitor *visit, void *context,
		struct error *error)
{
	const struct spool_lane *from = &spool->lanes.items[lane];
	struct link link = { .next = from->first };
	struct buf piece = { 0 };
	int failure = spool->failure;

	for (bool more = from->in_file; more && !failure; more = link.next) {
		int64_t at = link.next;

		if (pread(spool->fd, &link, sizeof(link), at) == sizeof(link) &&
		    pread(spool->fd, buf_reserve(&piece, (size_t)link.length), (size_t)link.length,
			  at + (int64_t)sizeof(link)) == link.length)
			visit(context, piece.data, (size_t)link.length);
		else
			failure = EIO;
	}
	buf_free(&piece);
	if (failure) {
		fail_errno(error, failure, "cannot use a temporary file in %s",
			   file_temporary_folder());
		return fail_remedy(error, "set TMPDIR to a folder with room");
	}
	visit(context, from->held.data, from->held.length);
	return true;
}
