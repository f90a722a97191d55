/* Building records, and the features that describe a recording. */
#include <fcntl.h>
#include <stdlib.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/scan.h"
#include "perfdata/writer.h"
#include "proc/topology.h"

/* So that it fits in one record of a pipe. */
#define MAX_COMMAND_BYTES 32768

size_t record_begin(struct buf *out, uint32_t type, uint16_t misc)
{
	struct perf_event_header header = { .type = type, .misc = misc };

	buf_add(out, &header, sizeof(header));
	return out->length - sizeof(header);
}

void record_end(struct buf *out, size_t start)
{
	buf_repeat(out, '\0', (long)((start - out->length) % 8));

	uint16_t size = (uint16_t)(out->length - start);

	memcpy(out->data + start + offsetof(struct perf_event_header, size), &size, sizeof(size));
}

void record_put_string(struct buf *out, const char *string)
{
	buf_puts(out, string);
	buf_repeat(out, '\0', (long)(8 - strlen(string) % 8));
}

static void put_string(struct buf *out, const char *string)
{
	buf_u32(out, (uint32_t)(strlen(string) / 8 + 1) * 8);
	record_put_string(out, string);
}

static void put_cpu_name(struct buf *out)
{
	struct cpuinfo info = topology_cpuinfo("");
	const char *name = topology_cpuinfo_value(&info, "model name");
	char *line = mem_substring(name, strcspn(name, "\n"));

	if (line[0])
		put_string(out, line);
	free(line);
}

static void put_command(struct buf *out, char *const *argv)
{
	uint32_t count = 0;

	for (size_t bytes = 0;
	     argv[count] && (bytes += strlen(argv[count]) + 12) < MAX_COMMAND_BYTES;)
		count++;
	buf_u32(out, count);
	for (uint32_t i = 0; i < count; i++)
		put_string(out, argv[i]);
}

/* One id is enough to tell which event is meant. */
static void put_events(struct buf *out, const struct description *description)
{
	buf_u32(out, (uint32_t)description->events.count);
	buf_u32(out, sizeof(struct perf_event_attr));
	LIST_EACH(event, &description->events) {
		buf_add(out, &event->attr, sizeof(event->attr));
		buf_u32(out, 1);
		put_string(out, event->name);
		buf_u64(out, event->ids.items[0]);
	}
}

static void put_clock(struct buf *out, clockid_t clock)
{
	buf_u32(out, 1);
	buf_u32(out, (uint32_t)clock);
	buf_u64(out, (uint64_t)clock_now_ns(CLOCK_REALTIME));
	buf_u64(out, (uint64_t)clock_now_ns(clock));
}

void description_complete(struct description *description, char *const *argv, const char *version)
{
	struct buf *features = description->features;
	struct utsname names = { 0 };

	uname(&names);
	put_string(&features[FEATURE_HOSTNAME], names.nodename);
	put_string(&features[FEATURE_RELEASE], names.release);
	put_string(&features[FEATURE_VERSION], version);
	put_string(&features[FEATURE_MACHINE], names.machine);
	buf_u32(&features[FEATURE_CPU_COUNT], (uint32_t)sysconf(_SC_NPROCESSORS_CONF));
	buf_u32(&features[FEATURE_CPU_COUNT], (uint32_t)sysconf(_SC_NPROCESSORS_ONLN));
	put_cpu_name(&features[FEATURE_CPU]);
	put_command(&features[FEATURE_COMMAND], argv);
	put_events(&features[FEATURE_EVENTS], description);
	put_clock(&features[FEATURE_CLOCK_DATA], description->events.items[0].attr.clockid);
}

void description_put_build_id(struct buf *out, const char *path, struct cursor id)
{
	size_t start = record_begin(out, RECORD_BUILD_ID,
				    MISC_BUILD_ID_SIZE | (strcmp(path, KERNEL_NAME) == 0
								  ? PERF_RECORD_MISC_KERNEL
								  : PERF_RECORD_MISC_USER));
	unsigned char bytes[24] = { [20] = (unsigned char)cursor_left(&id) };

	memcpy(bytes, id.at, cursor_left(&id));
	buf_u32(out, UINT32_MAX); /* the host, and no guest */
	buf_add(out, bytes, sizeof(bytes));
	record_put_string(out, path);
	record_end(out, start);
}

void description_free(struct description *description)
{
	LIST_EACH(event, &description->events) {
		free(event->name);
		free(event->ids.items);
	}
	free(description->events.items);
	for (size_t i = 0; i < FEATURES_KNOWN; i++)
		buf_free(&description->features[i]);
}
