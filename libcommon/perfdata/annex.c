/* The annex: bytes of our own at the end of a finished file, which perf never looks at. */
#include <errno.h>
#include <unistd.h>
#include <zstd.h>

#include "base/file.h"
#include "perfdata/internal.h"
#include "perfdata/writer.h"

#define STEP_BYTES (128 << 10)

bool annex_append(int fd, const struct buf *annex)
{
	if (annex->length > ANNEX_MAX_BYTES) {
		errno = EFBIG;
		return false;
	}

	struct buf packed = { 0 };
	size_t room = ZSTD_compressBound(annex->length);
	ZSTD_CCtx *packer = ZSTD_createCCtx();
	off_t end = lseek(fd, 0, SEEK_END);
	bool ok = packer && end >= 0;

	if (ok) {
		ZSTD_CCtx_setParameter(packer, ZSTD_c_checksumFlag, 1);
		packed.length = ZSTD_compress2(packer, buf_reserve(&packed, room), room,
					       annex->data, annex->length);
		ok = !ZSTD_isError(packed.length);
	}
	errno = ENOMEM;
	if (ok) {
		buf_u64(&packed, packed.length);
		buf_puts(&packed, ANNEX_MAGIC);
		ok = file_write(fd, packed.data, packed.length);
	}

	int cause = errno;

	if (ok || ftruncate(fd, end) == 0)
		errno = cause;
	ZSTD_freeCCtx(packer);
	buf_free(&packed);
	return ok;
}

bool annex_inflate(struct buf *annex, struct cursor packed)
{
	ZSTD_DStream *inflater = ZSTD_createDStream();
	ZSTD_inBuffer in = { .src = packed.at, .size = cursor_left(&packed), .pos = 0 };
	/* zstd holds a frame to the size that it states. */
	bool going = inflater && ZSTD_getFrameContentSize(in.src, in.size) <= ANNEX_MAX_BYTES;
	size_t left = 1;

	while (going && left) {
		ZSTD_outBuffer out = { .dst = buf_reserve(annex, STEP_BYTES),
				       .size = STEP_BYTES,
				       .pos = 0 };

		left = ZSTD_decompressStream(inflater, &out, &in);
		annex->length += out.pos;
		going = !ZSTD_isError(left) && (out.pos || in.pos < in.size) &&
			annex->length <= ANNEX_MAX_BYTES;
	}
	if (left)
		annex->length = 0;
	ZSTD_freeDStream(inflater);
	return !left;
}
