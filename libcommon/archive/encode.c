#include <sys/param.h>

#include "archive/codec.h"

/* Changed cells are written in runs. Cells are numbered down each field in turn. */
struct runs {
	struct buf *out;
	struct buf values;
	size_t skipped, count;
};

static void put_type(struct buf *out, const struct section_type *type)
{
	static const char letters[] = {
		[FIELD_KEY] = 'k',	  [FIELD_TICKS] = 't',	   [FIELD_COUNTER] = 'c',
		[FIELD_GAUGE] = 'g',	  [FIELD_LABEL] = 'l',	   [FIELD_MAXIMUM] = 'm',
		[FIELD_AT_MAXIMUM] = 'a', [FIELD_HISTOGRAM] = 'h',
	};

	buf_counted_string(out, type->name);
	buf_varint(out, (uint64_t)type->field_count);
	for (int i = 0; i < type->field_count; i++) {
		buf_counted_string(out, type->fields[i].name);
		buf_putc(out, letters[type->fields[i].kind]);
		buf_putc(out, type->fields[i].text ? 's' : 'n');
	}
}

void encode_description(struct buf *out, const struct host *host, uint64_t sections)
{
	buf_counted_string(out, host->name);
	buf_counted_string(out, host->release);
	buf_counted_string(out, host->machine);
	buf_counted_string(out, host->boot_id);
	buf_varint(out, (uint64_t)host->ticks_per_s);
	buf_varint(out, (uint64_t)host->page_bytes);
	buf_varint(out, (uint64_t)__builtin_popcountll(sections));
	for (int id = 0; id < SECTION_COUNT; id++)
		if (sections & NEED(id))
			put_type(out, &section_types[id]);
}

/* Each edit carries some old rows over, drops some and adds some new. False if none was needed. */
static bool put_edits(struct buf *out, size_t old_rows, const size_t *partners, size_t rows)
{
	struct buf edits = { 0 };
	size_t count = 0;

	for (size_t row = 0, old = 0; row < rows || old < old_rows;) {
		size_t carried = 0, added = 0;

		for (; row < rows && partners[row] == old; row++, old++)
			carried++;
		for (; row < rows && partners[row] == NO_ROW; row++)
			added++;

		size_t dropped = (row < rows ? partners[row] : old_rows) - old;

		if (added || dropped) {
			buf_varint(&edits, carried);
			buf_varint(&edits, dropped);
			buf_varint(&edits, added);
			count++;
		}
		old += dropped;
	}
	buf_varint(out, count);
	buf_add(out, edits.data, edits.length);
	buf_free(&edits);
	return count;
}

static void end_run(struct runs *runs)
{
	if (!runs->count)
		return;
	buf_varint(runs->out, runs->skipped << 2 | MIN(runs->count - 1, 3));
	if (runs->count > 3)
		buf_varint(runs->out, runs->count - 4);
	buf_add(runs->out, runs->values.data, runs->values.length);
	runs->skipped = runs->count = runs->values.length = 0;
}

/* Each writes the cell's value and is true, unless it has not changed. */
static bool put_number(struct buf *out, int64_t old, int64_t above, int64_t value)
{
	if (value != old)
		buf_varint(out,
			   value == GAP ? 0 : zigzag((uint64_t)value - codec_base(old, above)));
	return value != old;
}

static bool put_text(struct buf *out, const struct text *old, const struct text *above,
		     const struct text *text)
{
	if (text_compare(text, old) == 0)
		return false;
	if (!text || text_compare(text, above) == 0) {
		buf_varint(out, text != NULL);
	} else {
		buf_varint(out, strlen(text->string) + 2);
		buf_puts(out, text->string);
	}
	return true;
}

static void put_field(struct runs *runs, const struct section *before, const size_t *partners,
		      const struct section *now, int field)
{
	/* No histogram is stored. */
	if (now->type->fields[field].kind == FIELD_HISTOGRAM) {
		end_run(runs);
		runs->skipped += now->rows;
		return;
	}
	for (size_t row = 0; row < now->rows; row++) {
		bool changed = now->type->fields[field].text
				       ? put_text(&runs->values,
						  section_text(before, partners[row], field),
						  section_text(now, row - 1, field),
						  section_text(now, row, field))
				       : put_number(&runs->values,
						    section_get(before, partners[row], field),
						    section_get(now, row - 1, field),
						    section_get(now, row, field));

		if (changed) {
			runs->count++;
		} else {
			end_run(runs);
			runs->skipped++;
		}
	}
}

static void put_section(struct buf *out, const struct section *before, const struct section *now)
{
	size_t *partners = mem_alloc(now->rows, sizeof(*partners)), cursor = 0;
	struct buf changes = { 0 };
	struct runs runs = { .out = &changes };

	for (size_t row = 0; row < now->rows; row++)
		partners[row] = section_seek(before, &cursor, now, row);

	bool edited = put_edits(&changes, before->rows, partners, now->rows);

	for (int field = 0; field < now->type->field_count; field++)
		put_field(&runs, before, partners, now, field);
	end_run(&runs);
	if (!edited && changes.length == 1)
		changes.length = 0;
	buf_varint(out, changes.length + 1);
	buf_add(out, changes.data, changes.length);
	buf_free(&runs.values);
	buf_free(&changes);
	free(partners);
}

void encode_sample(struct buf *out, const struct snapshot *before, const struct snapshot *now,
		   uint64_t sections)
{
	uint64_t steady_ns = (uint64_t)(now->at.steady_ns - before->at.steady_ns);

	buf_varint(out, zigzag(steady_ns));
	buf_varint(out, zigzag((uint64_t)(now->at.wall_ns - before->at.wall_ns) - steady_ns));
	buf_varint(out, zigzag((uint64_t)(now->at.uptime_ns - before->at.uptime_ns) - steady_ns));
	for (int id = 0; id < SECTION_COUNT; id++) {
		if (!(sections & NEED(id)))
			continue;
		if (now->sections[id].collected)
			put_section(out, &before->sections[id], &now->sections[id]);
		else
			buf_varint(out, 0);
	}
}
