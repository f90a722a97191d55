/* Files from before sysstat 11.7 do not describe their structures, so this does. Most members were
 * aligned to 8 or 16 bytes, to lie at the same place on every machine. A structure that only grew
 * kept its magic, and its size tells which members it has. */
#include "sysstat/activity.h"

#define MAX_RUNS 5

/* The members from `first` on were so many of another type, so far apart. */
#define WERE(type_, first_, count_, old_type, offset_, stride_)                                    \
	{                                                                                          \
		.type = (type_), .first = (first_), .count = (count_), .stored_as = (old_type),    \
		.offset = (offset_), .stride = (stride_)                                           \
	}
#define LONGS(type, count) WERE(type, 0, count, LONG, 0, 8)
#define INTS(type, count) WERE(type, 0, count, INT, 0, 4)
#define PADDED(count) WERE(LONG_LONG, 0, count, LONG_LONG, 0, 16)

#define OLD(id_, magic_, new_magic_, text_offset_, ...)                                            \
	{                                                                                          \
		.id = (id_), .magic = (magic_), .new_magic = (new_magic_),                         \
		.text_offset = (text_offset_), .runs = {                                           \
			__VA_ARGS__                                                                \
		}                                                                                  \
	}
#define SAME(id, ...) OLD(id, 0x8a, 0x8a, 0, __VA_ARGS__)
#define WIDENED(id, count)                                                                         \
	OLD(id, 0x8a, 0x8c, 0, LONGS(LONG_LONG, count)), OLD(id, 0x8b, 0x8c, 0, PADDED(count))

static const struct {
	uint32_t id, magic, new_magic, text_offset;
	struct member_run runs[MAX_RUNS];
} old_shapes[] = {
	OLD(A_CPU, 0x8a, 0x8b, 0, PADDED(10)),
	OLD(A_SWITCHES, 0x8a, 0x8b, 0, PADDED(1), WERE(LONG, 0, 1, LONG, 16, 0)),
	OLD(A_IRQ, 0x8a, IRQ_TOTALS_MAGIC, 0, PADDED(1)),
	OLD(A_IO, 0x8a, 0x8b, 0, INTS(LONG_LONG, 5)),
	OLD(A_IO, 0x8b, 0x8b, 0, WERE(LONG_LONG, 0, 5, LONG_LONG, 0, 8)),
	OLD(A_MEMORY, 0x8a, 0x8b, 0, LONGS(LONG_LONG, 17)),
	OLD(A_HUGE_PAGES, 0x8a, 0x8b, 0, LONGS(LONG_LONG, 2)),
	OLD(A_TABLES, 0x8a, 0x8b, 0, INTS(LONG_LONG, 4)),
	OLD(A_QUEUE, 0x8a, 0x8c, 0, LONGS(LONG_LONG, 1), WERE(INT, 0, 3, INT, 8, 4),
	    WERE(LONG_LONG, 2, 1, INT, 20, 0)),
	OLD(A_QUEUE, 0x8b, 0x8c, 0, LONGS(LONG_LONG, 2), WERE(INT, 0, 3, INT, 16, 4),
	    WERE(LONG_LONG, 2, 1, INT, 28, 0)),
	OLD(A_DISK, 0x8a, 0x8c, 0, WERE(LONG, 0, 2, LONG_LONG, 0, 16), WERE(INT, 0, 4, LONG, 32, 8),
	    WERE(LONG_LONG, 0, 1, LONG, 64, 0), WERE(INT, 4, 2, INT, 72, 4)),
	OLD(A_DISK, 0x8b, 0x8c, 0, PADDED(1), WERE(LONG, 0, 2, LONG, 16, 8),
	    WERE(INT, 0, 6, INT, 32, 4)),
	OLD(A_LINK, 0x8a, 0x8d, 56, LONGS(LONG_LONG, 7)),
	OLD(A_LINK, 0x8b, 0x8d, 112, PADDED(7)),
	OLD(A_LINK, 0x8c, 0x8d, 116, PADDED(7), WERE(INT, 0, 1, INT, 112, 0)),
	OLD(A_LINK_ERRORS, 0x8a, 0x8c, 72, LONGS(LONG_LONG, 9)),
	OLD(A_LINK_ERRORS, 0x8b, 0x8c, 144, PADDED(9)),
	OLD(A_FILESYSTEM, 0x8a, 0x8b, 80, PADDED(5)),
	OLD(A_FILESYSTEM, 0x8b, 0x8b, 80, PADDED(5)),
	WIDENED(A_IP, 8),
	WIDENED(A_IP_ERRORS, 8),
	WIDENED(A_IP6, 10),
	WIDENED(A_IP6_ERRORS, 11),
	SAME(A_SWAP, LONGS(LONG, 2)),
	SAME(A_PAGING, LONGS(LONG, 8)),
	SAME(A_NFS, INTS(INT, 6)),
	SAME(A_NFSD, INTS(INT, 11)),
	SAME(A_SOCKETS, INTS(INT, 6)),
	SAME(A_SOCKETS6, INTS(INT, 4)),
	SAME(A_ICMP, LONGS(LONG, 14)),
	SAME(A_ICMP_ERRORS, LONGS(LONG, 12)),
	SAME(A_TCP, LONGS(LONG, 4)),
	SAME(A_TCP_ERRORS, LONGS(LONG, 5)),
	SAME(A_UDP, LONGS(LONG, 4)),
	SAME(A_ICMP6, LONGS(LONG, 17)),
	SAME(A_ICMP6_ERRORS, LONGS(LONG, 11)),
	SAME(A_UDP6, LONGS(LONG, 4)),
	SAME(A_CPU_MHZ, LONGS(LONG, 1)),
	SAME(A_SOFTNET, INTS(INT, 5)),
};

void activity_upgrade(struct activity *activity, bool short_longs)
{
	for (size_t i = 0; i < ARRAY_LEN(old_shapes); i++) {
		if (old_shapes[i].id != activity->id || old_shapes[i].magic != activity->magic)
			continue;
		activity->magic = old_shapes[i].new_magic;
		activity->shape.text_offset = old_shapes[i].text_offset;
		for (int run = 0; run < MAX_RUNS; run++)
			shape_add(&activity->shape, old_shapes[i].runs[run], short_longs);
		return;
	}
	activity->magic = 0;
}
