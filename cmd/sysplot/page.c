#include "page.h"

#include <inttypes.h>

#include "base/escape.h"
#include "flames.h"
#include "ranking.h"
#include "remarks.h"
#include "stories.h"
#include "strip.h"

/* The charts' columns: enough for each sample of a day at ten seconds, and more for incidents. */
#define COARSE_COLUMNS 12000
#define FINE_COLUMNS 9000
/* The slices of the tables and the flame graph, which take far more room each. */
#define COARSE_SLICES 600
#define FINE_SLICES 600

struct page {
	struct walk *walk;
	enum archive_part part; /* that is being read */
	struct host host;
	struct aliases aliases;
	struct remarks remarks;
	struct stories stories;
	struct timeline columns, slices;
	LIST(struct strip) strips;
	LIST(struct ranking) rankings;
	struct flames flames;
};

/* The machine's own samples come first, and say where time is cut. */
static void take_step(void *context, const struct step *step, const struct delta *delta)
{
	struct page *page = context;

	(void)step;
	if (!delta)
		return;
	if (page->part == ARCHIVE_SYSTEM) {
		int64_t end_ns = delta->end.wall_ns, start_ns = end_ns - MAX(delta->covered_ns, 1);

		page->host = delta->host;
		timeline_extend(&page->columns, start_ns, end_ns);
		timeline_extend(&page->slices, start_ns, end_ns);
	}
	LIST_EACH(strip, &page->strips)
		strip_add(strip, &page->columns, delta);
	LIST_EACH(ranking, &page->rankings)
		ranking_add(ranking, &page->slices, delta);
}

static bool read_part(struct page *page, enum archive_part part, struct error *error)
{
	uint64_t needs = NEED(SECTION_CGROUP_NAME);

	LIST_EACH(strip, &page->strips)
		needs |= strip->chart.type->needs;
	LIST_EACH(ranking, &page->rankings)
		needs |= NEED(ranking->type->section);
	page->part = part;
	return walk_part(page->walk, part, needs, take_step, page, error);
}

static void read_optional_part(struct page *page, enum archive_part part)
{
	struct error error;

	if (!walk_has_part(page->walk, part))
		remarks_explain(&page->remarks, page->walk, part, NULL);
	else if (!read_part(page, part, &error))
		remarks_explain(&page->remarks, page->walk, part, &error);
}

static void read_profiles(struct page *page)
{
	const struct range *range = page->walk->range;
	struct profile_walk walk = {
		.files = &range->files,
		.from_ns = page->slices.edges.items[0],
		.to_ns = page->slices.edges.items[timeline_pieces(&page->slices)],
		.visit = flames_add,
		.context = &page->flames
	};
	struct error error;

	flames_begin(&page->flames, &page->slices);

	bool ok = profiles_walk(&walk, &error);

	if (!ok || !walk.intervals)
		remarks_explain(&page->remarks, page->walk, ARCHIVE_PROFILE, ok ? NULL : &error);
	if (page->flames.lost)
		remarks_add(&page->remarks,
			    "The profiler lost %" PRIu64
			    " records, so the flame graph's shares may be skewed.",
			    page->flames.lost);
	if (walk.damaged && range->strict)
		page->walk->damaged =
			!fail(&page->walk->damage, "%s is damaged, and --strict was given",
			      range->files.path);
}

static void page_begin(struct page *page)
{
	const struct range *range = page->walk->range;
	int64_t from_ns = MAX(range->from_ns, range->files.span.first_ns);
	struct time_span span = { .first_ns = from_ns,
				  .last_ns = MAX(MIN(range->to_ns, range->files.span.last_ns),
						 from_ns) };

	page->stories = stories_find(range);
	page->columns = timeline_make(span, &page->stories.incidents, COARSE_COLUMNS, FINE_COLUMNS);
	page->slices = timeline_make(span, &page->stories.incidents, COARSE_SLICES, FINE_SLICES);
	for (const struct chart_type *type = chart_types; type->name; type++)
		chart_init(&LIST_ADD(&page->strips)->chart, type);
	for (const struct ranking_type *type = ranking_types; type->name; type++)
		ranking_init(LIST_ADD(&page->rankings), type);
	if (page->stories.left_out)
		remarks_add(
			&page->remarks,
			"Only the %d gravest incidents are listed; usestat --incidents has %zu more.",
			STORIES_MOST, page->stories.left_out);
	if (page->aliases.redact)
		remarks_add(
			&page->remarks,
			"Names, paths, addresses and notes were replaced with placeholders, by sysplot --redact.");
}

static void pack_zone(struct pack *pack, int64_t from_s)
{
	struct buf name = { 0 };

	clock_put_local(&name, from_s * NS_PER_S, "%Z");
	pack_open(pack, NULL, '{');
	pack_integer(pack, "from", from_s * 1000);
	pack_integer(pack, "offset", clock_offset_s(from_s) * 1000);
	pack_text(pack, "name", buf_string(&name));
	pack_close(pack, '}');
	buf_free(&name);
}

/* Our local time, which the sentences have, with each change of its offset. The reader's may
 * differ.
 */
static void pack_zones(struct pack *pack, int64_t from_s, int64_t to_s)
{
	pack_open(pack, "zones", '[');
	pack_zone(pack, from_s);
	for (int64_t step_s = S_PER_DAY; from_s < to_s;) {
		bool changes = clock_offset_s(from_s + step_s) != clock_offset_s(from_s);

		if (changes && step_s > 1) {
			step_s /= 2;
			continue;
		}
		from_s += step_s;
		if (changes && from_s <= to_s)
			pack_zone(pack, from_s);
		step_s = changes ? S_PER_DAY : step_s;
	}
	pack_close(pack, ']');
}

static void pack_times(const struct timeline *columns, struct pack *pack)
{
	uint64_t last_ms = 0;

	pack_zones(pack, columns->edges.items[0] / NS_PER_S,
		   columns->edges.items[timeline_pieces(columns)] / NS_PER_S);
	buf_varint(&pack->numbers, columns->edges.count);
	LIST_EACH(edge_ns, &columns->edges)
		code_put_step(&pack->numbers, &last_ms, code_of_time(*edge_ns));
}

static void pack_source(const struct page *page, struct pack *pack)
{
	const char *path = page->walk->range->path;
	struct buf word = { 0 };

	if (path && !page->aliases.redact)
		escape_shell(&word, path);
	pack_verbatim(pack, "archive", buf_string(&word));
	pack_text(pack, "release", page->host.release);
	pack_text(pack, "machine", page->host.machine);
	buf_free(&word);
}

static void page_write(struct page *page, const char *title, struct buf *out)
{
	struct pack pack = { 0 };

	if (!title)
		title = page->host.name[0] && !page->aliases.redact ? page->host.name : "History";
	pack_source(page, &pack);
	pack_times(&page->columns, &pack);
	stories_pack(&page->stories, page->walk->range, &pack, &page->aliases);
	pack_open(&pack, "charts", '[');
	LIST_EACH(strip, &page->strips)
		strip_pack(strip, &pack, &page->aliases);
	pack_close(&pack, ']');
	pack_open(&pack, "rankings", '[');
	LIST_EACH(ranking, &page->rankings)
		ranking_pack(ranking, &pack, &page->aliases);
	pack_close(&pack, ']');
	flames_pack(&page->flames, &pack, &page->aliases);
	remarks_pack(&page->remarks, &pack, page->aliases.redact);
	pack_finish(&pack,
		    &(struct web_page){ .title = title,
					.style = page_style,
					.markup = page_markup,
					.script = page_script },
		    out);
}

static void page_free(struct page *page)
{
	LIST_EACH(strip, &page->strips)
		strip_free(strip);
	LIST_EACH(ranking, &page->rankings)
		ranking_free(ranking);
	free(page->strips.items);
	free(page->rankings.items);
	free(page->columns.edges.items);
	free(page->slices.edges.items);
	flames_free(&page->flames);
	incident_list_free(&page->stories.incidents);
	remarks_free(&page->remarks);
	aliases_free(&page->aliases);
}

bool page_put(struct buf *out, struct walk *walk, const struct page_options *options,
	      struct error *error)
{
	struct page page = { .walk = walk, .aliases.redact = options->redact };
	struct notice_sink sink = notice_set_sink(
		(struct notice_sink){ .write = remarks_take_warning, .context = &page.remarks });

	page_begin(&page);

	bool ok = read_part(&page, ARCHIVE_SYSTEM, error);

	if (ok) {
		read_optional_part(&page, ARCHIVE_TASKS);
		read_optional_part(&page, ARCHIVE_WAITS);
		read_profiles(&page);
		page_write(&page, options->title, out);
	}
	notice_set_sink(sink);
	page_free(&page);
	return ok;
}
