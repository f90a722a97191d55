/* The formats of tracepoints, copied from tracefs in the layout that perf and trace-cmd share. */
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "record/sampler.h"

static void put_name(struct buf *out, const char *name, size_t length)
{
	buf_add(out, name, length);
	buf_putc(out, '\0');
}

static void put_file(struct buf *out, const struct event_list *list, const char *path,
		     const char *suffix)
{
	char *whole = mem_format("%s/events/%s%s", list->tracefs, path, suffix);
	struct buf text = { 0 };

	file_read(AT_FDCWD, whole, &text);
	buf_u64(out, text.length);
	buf_add(out, text.data, text.length);
	buf_free(&text);
	free(whole);
}

/* A system may come more than once, so each tracepoint gets one of its own. */
void formats_put(struct buf *out, const struct event_list *list)
{
	static const char start[] = "\027\010\104tracing0.6";
	static const char *const headers[] = { "header_page", "header_event" };
	struct intern paths = { 0 };

	LIST_EACH(event, &list->events)
		if (event->tracepoint)
			intern_string(&paths, event->tracepoint);
	/* A probe has one for each function of its name. */
	LIST_EACH(probe, &list->probes)
		intern_string(&paths, *probe);
	if (!paths.keys.count)
		return;
	buf_add(out, start, sizeof(start));
	buf_putc(out, __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__);
	buf_putc(out, sizeof(long));
	buf_u32(out, (uint32_t)sysconf(_SC_PAGESIZE));
	for (size_t i = 0; i < ARRAY_LEN(headers); i++) {
		put_name(out, headers[i], strlen(headers[i]));
		put_file(out, list, headers[i], "");
	}
	buf_u32(out, 0); /* ftrace's own formats */
	buf_u32(out, (uint32_t)paths.keys.count);
	for (size_t i = 0; i < paths.keys.count; i++) {
		const char *path = intern_key(&paths, i);

		put_name(out, path, strcspn(path, "/"));
		buf_u32(out, 1);
		put_file(out, list, path, "/format");
	}
	buf_u32(out, 0); /* symbols */
	buf_u32(out, 0); /* printk's formats */
	buf_u64(out, 0); /* names of tasks */
	intern_free(&paths);
}
