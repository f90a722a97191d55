/* The machine as a whole: /proc/stat, loadavg, meminfo and pressure. */
#include <sys/param.h>

#include "base/clock.h"
#include "proc/reader.h"

/* Takes `name value` and `name: value` lines into the fields of those names, and counts them. */
static int scan_named_fields(const char *text, struct section *section)
{
	const struct section_type *type = section->type;
	size_t row = section->rows ? 0 : section_add_row(section);
	uint64_t initials = 0; /* most lines are passed over by their first letter alone */
	int found = 0;

	for (int i = 0; i < type->field_count; i++)
		initials |= UINT64_C(1) << (type->fields[i].name[0] & 63);
	for (; *text && found < type->field_count; text = scan_next_line(text)) {
		for (int i = 0; initials >> (*text & 63) & 1 && i < type->field_count; i++) {
			const char *name = type->fields[i].name, *p = text;

			if (p[0] == name[0] && p[1] == name[1] && scan_prefix(&p, name) &&
			    (*p == ':' || *p == ' ')) {
				p++;
				section_set(section, row, i, scan_number(&p));
				found++;
				break;
			}
		}
	}
	return found;
}

/* The id on a `cpuN` line, or GAP. */
static int64_t scan_cpu_id(const char **cursor)
{
	int64_t id =
		scan_prefix(cursor, "cpu") && scan_is_digit(**cursor) ? scan_number(cursor) : GAP;

	return id <= IDSET_MAX_CPU ? id : GAP;
}

bool read_system(struct proc *proc, struct section *section)
{
	const char *text = reader_record(proc, "proc/stat");
	int64_t cpus = 0;

	if (!text)
		return false;
	for (const char *line = text; *line; line = scan_next_line(line))
		cpus += scan_cpu_id(&line) != GAP;

	bool any = scan_named_fields(text, section) > 0;

	section_set(section, 0, SYSTEM_CPUS, cpus ? cpus : GAP);
	if (proc->live && proc->request.needs.details & DETAIL_TIME_ZONE)
		section_set(section, 0, SYSTEM_UTC_OFFSET_S,
			    clock_offset_s(proc->now->at.wall_ns / NS_PER_S));
	return any || cpus;
}

/* The `cpu` total is left alone: it takes in CPUs that are offline, and jumps when they leave. */
bool read_cpus(struct proc *proc, struct section *section)
{
	for (const char *p = reader_record(proc, "proc/stat"); p && *p; p = scan_next_line(p)) {
		int64_t id = scan_cpu_id(&p);

		if (id == GAP)
			continue;

		size_t row = section_add_row(section);

		section_set(section, row, CPU_ID, id);
		for (int field = CPU_USER; field < CPU_FIELD_COUNT; field++)
			section_set(section, row, field, scan_number(&p));
		if (section_get(section, row, CPU_IDLE) == GAP) /* the line was cut short */
			section_truncate(section, row);
	}
	return section->rows > 0;
}

bool read_load(struct proc *proc, struct section *section)
{
	const char *p = reader_record(proc, "proc/loadavg");

	if (!p)
		return false;

	size_t row = section_add_row(section);

	for (int field = LOAD_1; field <= LOAD_15; field++)
		section_set(section, row, field, scan_fixed(&p, 2));

	int64_t runnable = scan_number(&p);

	if (runnable != GAP)
		section_set(section, row, LOAD_RUNNABLE, MAX(runnable - 1, 0));
	if (scan_prefix(&p, "/"))
		section_set(section, row, LOAD_TASKS, scan_number(&p));
	return section_get(section, row, LOAD_15) != GAP;
}

bool read_memory(struct proc *proc, struct section *section)
{
	const char *text = reader_record(proc, "proc/meminfo");

	return text && scan_named_fields(text, section) > 0;
}

/* some avg10=0.12 avg60=0.05 avg300=0.01 total=1234 */
int64_t pressure_total_us(const char *line)
{
	scan_skip_words(&line, 3);
	return scan_prefix(&line, "total=") ? scan_number(&line) : GAP;
}

/* `fields` are those of the averages over 10, 60 and 300 seconds, and of the total. */
static void scan_pressure(const char *line, const int fields[static 4], struct section *section)
{
	static const char *const averages[] = { "avg10=", "avg60=", "avg300=" };

	section_set(section, 0, fields[3], pressure_total_us(line));
	for (int i = 0; i < 3 && fields[i] && scan_prefix(&line, averages[i]); i++)
		section_set(section, 0, fields[i], scan_fixed(&line, 2));
}

bool read_pressure(struct proc *proc, struct section *section)
{
	static const struct {
		const char *path;
		int some[4], full[4];
	} files[] = {
		{ .path = "proc/pressure/cpu",
		  .some = { PRESSURE_CPU_AVG10, PRESSURE_CPU_AVG60, PRESSURE_CPU_AVG300,
			    PRESSURE_CPU_SOME },
		  .full = { [3] = PRESSURE_CPU_FULL } },
		{ .path = "proc/pressure/memory",
		  .some = { PRESSURE_MEMORY_AVG10, PRESSURE_MEMORY_AVG60, PRESSURE_MEMORY_AVG300,
			    PRESSURE_MEMORY_SOME },
		  .full = { PRESSURE_MEMORY_FULL_AVG10, PRESSURE_MEMORY_FULL_AVG60,
			    PRESSURE_MEMORY_FULL_AVG300, PRESSURE_MEMORY_FULL } },
		{ .path = "proc/pressure/io",
		  .some = { PRESSURE_IO_AVG10, PRESSURE_IO_AVG60, PRESSURE_IO_AVG300,
			    PRESSURE_IO_SOME },
		  .full = { PRESSURE_IO_FULL_AVG10, PRESSURE_IO_FULL_AVG60, PRESSURE_IO_FULL_AVG300,
			    PRESSURE_IO_FULL } },
	};
	size_t row = section_add_row(section);
	bool any = false;

	for (size_t i = 0; i < ARRAY_LEN(files); i++) {
		const char *text = reader_record(proc, files[i].path);

		if (!text)
			continue;
		scan_pressure(scan_find_key(text, "some"), files[i].some, section);
		scan_pressure(scan_find_key(text, "full"), files[i].full, section);
		any |= section_get(section, row, files[i].some[3]) != GAP;
	}
	return any;
}

/* The eighth figure on a `cpuN` line is the time that tasks waited, in versions 15 and later. */
bool read_runqueue(struct proc *proc, struct section *section)
{
	const char *p = reader_text(proc, "proc/schedstat");

	if (!p || scan_keyed_number(p, "version") < 15)
		return false;
	for (; *p; p = scan_next_line(p)) {
		int64_t id = scan_cpu_id(&p);

		if (id == GAP)
			continue;

		size_t row = section_add_row(section);

		scan_skip_words(&p, 7);
		section_set(section, row, RUNQUEUE_CPU, id);
		section_set(section, row, RUNQUEUE_WAIT_NS, scan_number(&p));
	}
	return true;
}
