/* What the reader and the writer of perf.data both know. The kernel's tree describes the format in
 * tools/perf/Documentation/perf.data-file-format.txt. */
#pragma once

#include <linux/perf_event.h>
#include <stdint.h>

#define PIPE_HEADER_BYTES 16
#define FILE_HEADER_BYTES 104
#define FEATURE_BITS 256
#define KERNEL_NAME "[kernel.kallsyms]"
#define UPDATE_NAME 2
#define MISC_BUILD_ID_SIZE (1 << 15)
/* From later kernels' headers. */
#define MISC_MMAP_BUILD_ID (1 << 14)
#define FORMAT_LOST (1 << 4)

/* Our own two additions lie where perf does not look. Until a file is finished, this is the offset
 * of its empty and obsolete section of event types. */
#define UNFINISHED_MARK UINT64_C(0x4853494e49464e55)
/* And a file may end in an annex: a zstd frame, its length, and this. */
#define ANNEX_MAGIC "USEKITA1"
#define ANNEX_FOOTER_BYTES 16
#define ANNEX_MAX_BYTES (256 << 20)

/* A call chain may hold addresses at which no code lies. The first ends one that is not whole. From
 * the second on, each Python function has so many, one for each line; a PERF_RECORD_KSYMBOL names
 * them. */
#define TRUNCATED_ADDRESS 0xbad
#define PYTHON_ADDRESSES (UINT64_C(1) << 62)
#define PYTHON_FUNCTION_ADDRESSES (UINT32_C(1) << 24)

/* Records that perf itself writes. */
enum {
	RECORD_ATTR = 64,
	RECORD_EVENT_TYPE,
	RECORD_TRACING_DATA,
	RECORD_BUILD_ID,
	RECORD_FINISHED_ROUND,
	RECORD_ID_INDEX,
	RECORD_AUXTRACE = 71,
	RECORD_EVENT_UPDATE = 78,
	RECORD_FEATURE = 80,
	RECORD_COMPRESSED,
	RECORD_COMPRESSED2 = 83,
};

enum feature {
	FEATURE_TRACING_DATA = 1,
	FEATURE_BUILD_ID,
	FEATURE_HOSTNAME,
	FEATURE_RELEASE,
	FEATURE_VERSION,
	FEATURE_MACHINE,
	FEATURE_CPU_COUNT,
	FEATURE_CPU,
	FEATURE_COMMAND = 11,
	FEATURE_EVENTS,
	FEATURE_FOLDER = 24,
	FEATURE_COMPRESSED = 27,
	FEATURE_CLOCK_DATA = 29,
	FEATURES_KNOWN,
};

struct extent {
	uint64_t offset, bytes;
};

/* In config2 of the event for context switches, which the kernel does not use: the recording is to
 * be shown as wall-clock time. */
#define SWITCHES_FOR_WALL_CLOCK UINT64_C(0x6c6c6177)
