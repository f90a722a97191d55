/* --info: what a recording says of itself. */
#include <inttypes.h>
#include <stdlib.h>

#include "base/clock.h"
#include "perfdata/perfdata.h"
#include "preport.h"

struct fact {
	const char *section, *name, *value;
};

const struct column info_columns[] = {
	COLUMN("section", "Section", 9, COLUMN_TEXT, "",
	       "header, event, records, lost, build_id or samples",
	       COLUMN_STRING(struct fact, section), .flags = COLUMN_LEFT),
	COLUMN("name", "Name", 22, COLUMN_TEXT, "", "which fact, event, type of record or file",
	       COLUMN_STRING(struct fact, name), .flags = COLUMN_LEFT),
	COLUMN("value", "Value", 0, COLUMN_TEXT, "", "what is known of it",
	       COLUMN_STRING(struct fact, value), .flags = COLUMN_LEFT),
	{ 0 },
};

PRINTF_LIKE(4, 5)
static void put(struct table *table, const char *section, const char *name, const char *format, ...)
{
	struct buf value = { 0 };
	va_list args;

	va_start(args, format);
	buf_vprintf(&value, format, args);
	va_end(args);
	if (!table->has_heading)
		table_heading(table);
	table_row(table,
		  &(struct fact){ .section = section, .name = name, .value = buf_string(&value) });
	buf_free(&value);
}

static void put_event(struct table *table, const struct recorded_event *event)
{
	static const char *const parts[] = { "IP",
					     "TID",
					     "TIME",
					     "ADDR",
					     "READ",
					     "CALLCHAIN",
					     "ID",
					     "CPU",
					     "PERIOD",
					     "STREAM_ID",
					     "RAW",
					     "BRANCH_STACK",
					     "REGS_USER",
					     "STACK_USER",
					     "WEIGHT",
					     "DATA_SRC",
					     "IDENTIFIER",
					     "TRANSACTION",
					     "REGS_INTR",
					     "PHYS_ADDR",
					     "AUX",
					     "CGROUP",
					     "DATA_PAGE_SIZE",
					     "CODE_PAGE_SIZE",
					     "WEIGHT_STRUCT" };
	const struct perf_event_attr *attr = &event->attr;
	struct buf more = { 0 };

	for (size_t bit = 0; bit < ARRAY_LEN(parts); bit++)
		if (attr->sample_type >> bit & 1)
			buf_printf(&more, "%s%s", more.length ? "|" : "", parts[bit]);
	if (attr->precise_ip)
		buf_printf(&more, " precise_ip=%d", (int)attr->precise_ip);
	if (attr->use_clockid)
		buf_printf(&more, " clockid=%d", attr->clockid);
	put(table, "event", event->name,
	    "type=%" PRIu32 " config=0x%" PRIx64 " %s=%" PRIu64 " sample_type=%s%s%s", attr->type,
	    (uint64_t)attr->config, attr->freq ? "freq" : "period", (uint64_t)attr->sample_period,
	    buf_string(&more), attr->exclude_kernel ? " exclude_kernel" : "",
	    attr->exclude_user ? " exclude_user" : "");
	buf_free(&more);
}

void info_inspect(void *loaded, const struct perfdata *file)
{
	struct table *table = &((struct loaded *)loaded)->self->table;
	const char *const strings[][2] = { { "host", file->host },
					   { "kernel", file->release },
					   { "machine", file->machine },
					   { "cpu", file->cpu },
					   { "recorder_version", file->version },
					   { "command", file->command } };

	put(table, "header", "format", "perf.data, %s mode%s", file->piped ? "pipe" : "file",
	    file->swapped ? ", of the other byte order" : "");
	for (size_t i = 0; i < ARRAY_LEN(strings); i++)
		if (strings[i][1] && strings[i][1][0])
			put(table, "header", strings[i][0], "%s", strings[i][1]);
	if (file->cpus != GAP)
		put(table, "header", "cpus", "%" PRId64, file->cpus);
	LIST_EACH(event, &file->events)
		put_event(table, event);
	for (uint32_t type = 0; type < PERFDATA_RECORD_TYPES; type++) {
		char *number = mem_format("type %" PRIu32, type);

		if (file->counts[type])
			put(table, "records",
			    perfdata_record_name(type) ? perfdata_record_name(type) : number,
			    "%" PRIu64, file->counts[type]);
		free(number);
	}
	put(table, "lost", "records", "%" PRIu64, file->lost_records);
	put(table, "lost", "samples", "%" PRIu64, file->lost_samples);
	for (size_t i = 0; i < file->build_ids.count; i++)
		put(table, "build_id", intern_key(&file->built_paths, i), "%s",
		    build_id_from(cursor_over(file->build_ids.items[i].bytes,
					      file->build_ids.items[i].length))
			    .hex);
}

void info_write(struct preport *self, const struct loaded *loaded)
{
	static const char *const formats[] = { [FORMAT_PPROF] = "pprof",
					       [FORMAT_SCRIPT] = "perf script",
					       [FORMAT_FOLDED] = "folded stacks",
					       [FORMAT_ARCHIVE] = "usekit archive" };
	const struct profile *profile = &loaded->profile;
	struct table *table = &self->table;

	if (profile->format != FORMAT_PERF_DATA)
		put(table, "header", "format", "%s", formats[profile->format]);
	if (profile->first_ns != GAP) {
		put(table, "header", "first_sample_s", "%.6f", clock_seconds(profile->first_ns));
		put(table, "header", "last_sample_s", "%.6f", clock_seconds(profile->last_ns));
	}
	LIST_EACH(event, &profile->events)
		put(table, "samples", profile_text(profile, event->name), "%" PRIu64,
		    event->samples);
}
