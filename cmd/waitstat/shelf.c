/* What sysrec --waits runs: each sample goes to an archive, and a newline on standard output tells
 * sysrec of it. */
#include <unistd.h>

#include "archive/writer.h"
#include "base/file.h"
#include "waitstat.h"

/* Of a sample; the rest become one row. */
#define MOST_ROWS 1000

struct shelf {
	struct archive_writer *writer;
	struct snapshot sample;
};

static void write_nothing(void *self, struct monitor_table *shown, const struct delta *delta)
{
	(void)self, (void)shown, (void)delta;
}

/* Rows are kept apart by all that a reader can choose or group by, but for threads. */
bool shelf_prepare(struct waitstat *self, struct error *error)
{
	struct monitor *monitor = &self->monitor;
	struct monitor_table *shown =
		monitor_show(monitor, &wait_report, "threads", &self->view, error);
	struct archive_writer *writer = shown ? archive_writer_open(self->shelf_path, error) : NULL;

	if (!writer)
		return false;
	shown->write = write_nothing;
	shown->bare = monitor->no_banner = monitor->no_average = true;
	self->request.by_process = self->request.by_cgroup = self->view.idle_too = true;
	self->shelf = mem_alloc(1, sizeof(*self->shelf));
	self->shelf->writer = writer;
	snapshot_init(&self->shelf->sample);
	return true;
}

enum monitor_verdict shelf_add(struct shelf *shelf, const struct snapshot *snapshot,
			       struct error *error)
{
	struct section *waits = &shelf->sample.sections[SECTION_WAIT];

	shelf->sample.host = snapshot->host;
	shelf->sample.at = snapshot->at;
	section_copy(waits, &snapshot->sections[SECTION_WAIT]);
	if (section_cap(waits, MOST_ROWS))
		section_sort(waits);
	if (!archive_append(shelf->writer, &shelf->sample, error))
		return MONITOR_FAILED;
	return file_write(STDOUT_FILENO, "\n", 1) ? MONITOR_GO_ON : MONITOR_GONE;
}

bool shelf_close(struct shelf *shelf, struct error *error)
{
	bool ok = !shelf || archive_writer_close(shelf->writer, error);

	if (shelf)
		snapshot_free(&shelf->sample);
	free(shelf);
	return ok;
}
