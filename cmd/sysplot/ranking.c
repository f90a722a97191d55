#include "ranking.h"

#include "figure/known.h"

#define PID_BYTES sizeof(int64_t)

static size_t count_measures(const struct ranking_type *type)
{
	size_t count = 0;

	while (count < RANKING_MEASURES && type->measures[count].heading)
		count++;
	return count;
}

static void standings_free(struct standings *standings)
{
	intern_free(&standings->keys);
	free(standings->list.items);
	*standings = (struct standings){ 0 };
}

/* Adds figures to the row with the ranking's `key`. Those that are no peaks weigh so much. */
static void credit(const struct ranking *ranking, struct standings *standings,
		   const double *figures, double weight)
{
	size_t number = intern_add(&standings->keys, ranking->key.data, ranking->key.length);
	bool is_new = number == standings->list.count;
	struct standing *standing =
		is_new ? LIST_ADD(&standings->list) : &standings->list.items[number];

	standing->members++;
	for (size_t i = 0; i < RANKING_MEASURES; i++) {
		double old = is_new ? NAN : standing->figures[i];

		standing->figures[i] = ranking->type->measures[i].is_peak
					       ? greater_known(old, figures[i])
					       : sum_known(old, figures[i] * weight);
	}
}

void ranking_add_row(struct ranking *ranking, const struct ranking_row *row)
{
	ranking->key.length = 0;
	buf_add(&ranking->key, &row->pid, PID_BYTES);
	for (size_t i = 0; i < RANKING_LABELS && ranking->type->labels[i].heading; i++) {
		buf_puts(&ranking->key, row->labels[i] ? row->labels[i] : "");
		buf_putc(&ranking->key, '\0');
	}
	credit(ranking, &ranking->standings, row->figures, ranking->seconds);
}

static void mark_highest(struct standings *standings, size_t measure)
{
	struct standing *best[RANKING_MOST_BY_MEASURE] = { 0 };

	LIST_EACH(standing, &standings->list) {
		struct standing *carried = standing->figures[measure] > 0 ? standing : NULL;

		for (size_t i = 0; carried && i < ARRAY_LEN(best); i++)
			if (!best[i] || carried->figures[measure] > best[i]->figures[measure])
				SWAP(best[i], carried);
	}
	for (size_t i = 0; i < ARRAY_LEN(best) && best[i]; i++)
		best[i]->is_kept = true;
}

/* Appends the highest rows that stand for so many, each as its number plus 1 and its figures. */
static void put_highest(struct ranking *ranking, struct standings *standings, size_t least_members,
			double seconds)
{
	size_t measures = count_measures(ranking->type);

	for (size_t measure = 0; measure < measures; measure++)
		mark_highest(standings, measure);
	for (size_t row = 0; row < standings->list.count; row++) {
		const struct standing *standing = &standings->list.items[row];

		if (!standing->is_kept || standing->members < least_members)
			continue;
		buf_varint(&ranking->sheets,
			   1 + intern_add(&ranking->kept, intern_key(&standings->keys, row),
					  standings->keys.keys.items[row].length));
		for (size_t i = 0; i < measures; i++)
			buf_varint(
				&ranking->sheets,
				code_of_figure(standing->figures[i] /
					       (ranking->type->measures[i].is_peak ? 1 : seconds)));
	}
}

/* The processes that were not kept, by name: each compiler of a build is small, but not all. */
static struct standings gather_crowds(struct ranking *ranking)
{
	const struct standings *standings = &ranking->standings;
	struct standings crowds = { 0 };

	for (size_t row = 0; row < standings->list.count; row++) {
		if (standings->list.items[row].is_kept)
			continue;
		ranking->key.length = 0;
		buf_add(&ranking->key, intern_key(&standings->keys, row),
			standings->keys.keys.items[row].length);
		memset(ranking->key.data, 0, PID_BYTES);
		credit(ranking, &crowds, standings->list.items[row].figures, 1);
	}
	return crowds;
}

static void end_sheet(struct ranking *ranking)
{
	double seconds = clock_seconds(ranking->sheet.covered_ns);

	if (!ranking->sheet.covered_ns)
		return;
	sheet_put(&ranking->sheets, &ranking->sheet);
	put_highest(ranking, &ranking->standings, 1, seconds);

	struct standings crowds = gather_crowds(ranking);

	put_highest(ranking, &crowds, 2, seconds);
	buf_varint(&ranking->sheets, 0);
	ranking->sheet_count++;
	standings_free(&crowds);
	standings_free(&ranking->standings);
}

void ranking_add(struct ranking *ranking, const struct timeline *timeline,
		 const struct delta *delta)
{
	if (!delta->sections[ranking->type->section].collected || delta->covered_ns <= 0)
		return;

	size_t slice = timeline_find(timeline, delta->end.wall_ns - delta->covered_ns / 2);

	if (slice != ranking->sheet.slice)
		end_sheet(ranking);
	sheet_include(&ranking->sheet, slice, delta->end.wall_ns, delta->covered_ns);
	ranking->seconds = clock_seconds(delta->covered_ns);
	ranking->type->feed(ranking, delta);
}

static void pack_rows(const struct ranking *ranking, struct pack *pack, struct aliases *aliases)
{
	const struct ranking_label *labels = ranking->type->labels;

	pack_open(pack, "rows", '[');
	for (size_t row = 0; row < ranking->kept.keys.count; row++) {
		const char *key = intern_key(&ranking->kept, row);
		int64_t pid;

		memcpy(&pid, key, PID_BYTES);
		key += PID_BYTES;
		pack_open(pack, NULL, '{');
		pack_integer(pack, "pid", pid);
		pack_open(pack, "labels", '[');
		for (size_t i = 0; i < RANKING_LABELS && labels[i].heading;
		     i++, key += strlen(key) + 1)
			pack_text(pack, NULL, alias_of(aliases, labels[i].names, key));
		pack_close(pack, ']');
		pack_close(pack, '}');
	}
	pack_close(pack, ']');
}

void ranking_pack(struct ranking *ranking, struct pack *pack, struct aliases *aliases)
{
	const struct ranking_type *type = ranking->type;

	end_sheet(ranking);
	if (!ranking->sheet_count)
		return;
	pack_open(pack, NULL, '{');
	pack_text(pack, "name", type->name);
	pack_text(pack, "title", type->title);
	pack_open(pack, "labels", '[');
	for (size_t i = 0; i < RANKING_LABELS && type->labels[i].heading; i++)
		pack_text(pack, NULL, type->labels[i].heading);
	pack_close(pack, ']');
	pack_open(pack, "measures", '[');
	for (size_t i = 0; i < count_measures(type); i++) {
		pack_open(pack, NULL, '{');
		pack_text(pack, "heading", type->measures[i].heading);
		pack_integer(pack, "isPeak", type->measures[i].is_peak);
		pack_close(pack, '}');
	}
	pack_close(pack, ']');
	pack_rows(ranking, pack, aliases);
	pack_close(pack, '}');
	buf_varint(&pack->numbers, ranking->sheet_count);
	buf_add(&pack->numbers, ranking->sheets.data, ranking->sheets.length);
}

void ranking_init(struct ranking *ranking, const struct ranking_type *type)
{
	*ranking = (struct ranking){ .type = type };
	survey_open(&type->survey, &ranking->table);
}

void ranking_free(struct ranking *ranking)
{
	table_free(&ranking->table);
	standings_free(&ranking->standings);
	intern_free(&ranking->kept);
	buf_free(&ranking->key);
	buf_free(&ranking->sheets);
}
