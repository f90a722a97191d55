/* Changes are applied in place, so a sample costs what changed and not what it holds. */
#include "archive/codec.h"
#include "base/clock.h"

#define UNKNOWN (-1)
#define MAX_SECTIONS 1024
#define MAX_FIELDS 1024

struct stored_field {
	int field; /* ours, or UNKNOWN */
	bool text;
};

struct stored_section {
	int id; /* ours, or UNKNOWN */
	size_t first_field, field_count;
};

void decoder_init(struct decoder *decoder, uint64_t wanted)
{
	*decoder = (struct decoder){ .wanted = wanted };
	snapshot_init(&decoder->snapshot);
}

void decoder_free(struct decoder *decoder)
{
	snapshot_free(&decoder->snapshot);
	buf_free(&decoder->description);
	free(decoder->sections.items);
	free(decoder->fields.items);
}

static int find_section(const struct decoder *decoder, struct cursor name)
{
	for (int id = 0; id < SECTION_COUNT; id++)
		if (decoder->wanted & NEED(id) && !section_types[id].unarchived &&
		    cursor_equals(name, section_types[id].name))
			return id;
	return UNKNOWN;
}

static int find_field(const struct section_type *type, struct cursor name, bool text)
{
	for (int i = 0; type && i < type->field_count; i++)
		if (type->fields[i].text == text && type->fields[i].kind != FIELD_HISTOGRAM &&
		    cursor_equals(name, type->fields[i].name))
			return i;
	return UNKNOWN;
}

/* A section whose rows have another identity than ours is another section. */
static void take_type(struct decoder *decoder, struct cursor *in)
{
	struct stored_section stored = { .id = find_section(decoder, cursor_counted(in)),
					 .first_field = decoder->fields.count };
	const struct section_type *type = stored.id == UNKNOWN ? NULL : &section_types[stored.id];
	uint64_t count = cursor_varint(in);
	int keys = 0;

	if (count > MAX_FIELDS)
		cursor_fail(in);
	for (; stored.field_count < count && !in->failed; stored.field_count++) {
		struct cursor name = cursor_counted(in);
		bool key = cursor_u8(in) == 'k', text = cursor_u8(in) == 's';
		int field = find_field(type, name, text);

		*LIST_ADD(&decoder->fields) = (struct stored_field){ .field = field, .text = text };
		if (key && field != keys++)
			stored.id = UNKNOWN;
	}
	if (type && keys != type->key_count)
		stored.id = UNKNOWN;
	*LIST_ADD(&decoder->sections) = stored;
}

static bool take_description(struct decoder *decoder, struct cursor in)
{
	struct host *host = &decoder->snapshot.host;

	cursor_copy_string(cursor_counted(&in), host->name, sizeof(host->name));
	cursor_copy_string(cursor_counted(&in), host->release, sizeof(host->release));
	cursor_copy_string(cursor_counted(&in), host->machine, sizeof(host->machine));
	cursor_copy_string(cursor_counted(&in), host->boot_id, sizeof(host->boot_id));
	host->ticks_per_s = (int64_t)cursor_varint(&in);
	host->page_bytes = (int64_t)cursor_varint(&in);

	uint64_t count = cursor_varint(&in);

	decoder->sections.count = decoder->fields.count = 0;
	while (count <= MAX_SECTIONS && decoder->sections.count < count && !in.failed)
		take_type(decoder, &in);
	return !in.failed && count <= MAX_SECTIONS && host->ticks_per_s > 0 &&
	       host->ticks_per_s <= NS_PER_S && host->page_bytes > 0;
}

bool decoder_has_description(const struct decoder *decoder, struct cursor description)
{
	const struct buf *known = &decoder->description;

	return known->length && known->length == cursor_left(&description) &&
	       memcmp(description.at, known->data, known->length) == 0;
}

bool decode_description(struct decoder *decoder, struct cursor in)
{
	struct buf *known = &decoder->description;

	snapshot_clear(&decoder->snapshot);
	decoder->snapshot.at = (struct moment){ 0 };
	if (decoder_has_description(decoder, in))
		return true;
	known->length = 0;
	if (!take_description(decoder, in))
		return false;
	buf_add(known, in.at, cursor_left(&in));
	return true;
}

static void take_edits(struct section *section, struct cursor *in)
{
	uint64_t count = cursor_varint(in);
	struct section edited;
	size_t old = 0;

	if (!count)
		return;
	section_init(&edited, section->type);
	for (; count && !in->failed; count--) {
		uint64_t carried = cursor_varint(in), dropped = cursor_varint(in),
			 added = cursor_varint(in);
		/* A row with an identity takes at least a byte to tell it. */
		size_t most =
			section->type->key_count ? edited.rows + carried + cursor_left(in) : 1;

		if (carried > section->rows - old || dropped > section->rows - old - carried ||
		    added > CODEC_MAX_ROWS || edited.rows + carried + added > CODEC_MAX_ROWS ||
		    edited.rows + carried + added > most) {
			cursor_fail(in);
			break;
		}
		section_copy_rows(&edited, section, old, carried);
		old += carried + dropped;
		while (added--)
			section_add_row(&edited);
	}
	section_copy_rows(&edited, section, old, section->rows - old);
	section_free(section);
	*section = edited;
}

static void take_text(struct section *section, size_t row, int field, struct cursor *in)
{
	uint64_t code = cursor_varint(in);
	struct cursor bytes = cursor_take(in, code < 2 ? 0 : code - 2);

	if (field == UNKNOWN)
		return;
	if (code < 2)
		section_set_text(section, row, field,
				 code ? section_text(section, row - 1, field) : NULL);
	else
		section_set_substring(section, row, field, (const char *)bytes.at,
				      cursor_left(&bytes));
}

static void take_number(struct section *section, size_t row, int field, struct cursor *in)
{
	uint64_t code = cursor_varint(in);

	if (field == UNKNOWN)
		return;

	int64_t old = section_get(section, row, field);
	uint64_t value = codec_base(old, section_get(section, row - 1, field)) + unzigzag(code);

	section_set(section, row, field, old != GAP && !code ? GAP : (int64_t)value);
}

/* So many cells, down the rows from that one and on into the next fields. */
static void take_run(struct section *section, const struct stored_field *stored, size_t row,
		     uint64_t count, struct cursor *in)
{
	for (; count && !in->failed; count--) {
		if (stored->text)
			take_text(section, row, stored->field, in);
		else
			take_number(section, row, stored->field, in);
		if (++row == section->rows)
			row = 0, stored++;
	}
}

static bool take_section(struct section *section, const struct stored_field *fields,
			 size_t field_count, struct cursor in)
{
	take_edits(section, &in);

	uint64_t cells = (uint64_t)field_count * section->rows, cell = 0;

	while (cursor_left(&in)) {
		uint64_t head = cursor_varint(&in), skipped = head >> 2;
		uint64_t more = (head & 3) == 3 ? cursor_varint(&in) : 0,
			 count = (head & 3) + 1 + more;

		if (!fields || more > cells || skipped + count > cells - cell)
			return false;
		cell += skipped;
		take_run(section, &fields[cell / section->rows], cell % section->rows, count, &in);
		cell += count;
	}
	return !in.failed;
}

static bool advance(int64_t *clock_ns, uint64_t by_ns)
{
	*clock_ns = (int64_t)((uint64_t)*clock_ns + by_ns);
	return *clock_ns >= 0 && *clock_ns <= CLOCK_MAX_NS;
}

bool decode_sample(struct decoder *decoder, struct cursor in)
{
	struct moment *at = &decoder->snapshot.at;
	uint64_t steady_ns = unzigzag(cursor_varint(&in));

	if (!advance(&at->steady_ns, steady_ns) ||
	    !advance(&at->wall_ns, steady_ns + unzigzag(cursor_varint(&in))) ||
	    !advance(&at->uptime_ns, steady_ns + unzigzag(cursor_varint(&in))))
		return false;
	LIST_EACH(stored, &decoder->sections) {
		uint64_t code = cursor_varint(&in);
		struct cursor changes = cursor_take(&in, code ? code - 1 : 0);

		if (stored->id == UNKNOWN)
			continue;

		struct section *section = &decoder->snapshot.sections[stored->id];

		if (!code)
			section_truncate(section, 0);
		else if (code > 1 &&
			 !take_section(section,
				       stored->field_count
					       ? &decoder->fields.items[stored->first_field]
					       : NULL,
				       stored->field_count, changes))
			return false;
		section->collected = code;
	}
	return !in.failed;
}

static bool decode_record(void *state, bool key, struct cursor content, struct log_time *time)
{
	struct decoder *decoder = state;
	const struct moment *at = &decoder->snapshot.at;

	if ((key && !decode_description(decoder, cursor_counted(&content))) ||
	    !decode_sample(decoder, content))
		return false;
	*time = (struct log_time){ .wall_ns = at->wall_ns, .steady_ns = at->steady_ns };
	return true;
}

struct log_payload decoder_payload(struct decoder *decoder)
{
	return (struct log_payload){ .decode = decode_record, .state = decoder };
}
