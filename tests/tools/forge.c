/* forge DIR START_S STEP_S COUNT: fills an archive as if sysrec --no-tasks had run that often. It
 * takes one sample of this machine, and moves its figures on at random. */
#include "archive/folder.h"
#include "archive/writer.h"
#include "base/clock.h"
#include "proc/proc.h"

#include "../workloads/work.h"

static int64_t draw(int64_t limit)
{
	static uint64_t seed = 1;

	seed = seed * 6364136223846793005U + 1442695040888963407U;
	return (int64_t)((seed >> 16) % (uint64_t)limit);
}

/* Figures that have never moved on this machine stay. */
static void move_on(struct section *section)
{
	for (int field = 0; field < section->type->field_count; field++) {
		enum field_kind kind = section->type->fields[field].kind;

		for (size_t row = 0;
		     kind != FIELD_KEY && kind != FIELD_LABEL && row < section->rows; row++) {
			int64_t value = section_get(section, row, field);

			if (value > 100)
				section_set(section, row, field,
					    value + draw(101) - (kind == FIELD_GAUGE ? 50 : 0));
		}
	}
}

int main(int argc, char **argv)
{
	struct proc *proc = proc_new(&(struct proc_request){ .needs = archive_system_needs() });
	struct error error = { .message = "usage: forge DIR START_S STEP_S COUNT" };
	struct archive_writer *writer = argc == 5 ? archive_writer_open(argv[1], &error) : NULL;
	struct snapshot sample;

	snapshot_init(&sample);

	bool ok = writer && proc_sample(proc, NULL, NULL, &sample, &error) &&
		  archive_lock(writer, &error);

	/* Its steady times are not this boot's. */
	memcpy(sample.host.boot_id, "forged", sizeof("forged"));
	for (long i = 0; ok && i < argument(argc, argv, 4); i++) {
		sample.at.steady_ns = sample.at.uptime_ns =
			(i * argument(argc, argv, 3) + 1) * NS_PER_S + draw(NS_PER_MS);
		sample.at.wall_ns = sample.at.steady_ns + (argument(argc, argv, 2) - 1) * NS_PER_S;
		for (int id = 0; id < SECTION_COUNT; id++)
			move_on(&sample.sections[id]);
		ok = archive_append(writer, &sample, &error);
	}
	if (writer)
		ok &= archive_writer_close(writer, &error);
	if (!ok)
		error_print(&error);
	snapshot_free(&sample);
	proc_free(proc);
	return !ok;
}
