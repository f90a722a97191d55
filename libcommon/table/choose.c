/* Which columns a table has, and telling the user which there are. */
#include "table/format.h"

#include <stdlib.h>
#include <sys/param.h>

#include "base/parse.h"
#include "base/scan.h"

const struct column *column_find(const struct column *catalogue, const char *name, size_t length)
{
	for (; catalogue->name; catalogue++)
		if (strncmp(catalogue->name, name, length) == 0 && !catalogue->name[length])
			return catalogue;
	return NULL;
}

struct column *table_column(struct table *table, const char *name)
{
	LIST_EACH(column, &table->columns)
		if (strcmp(column->name, name) == 0)
			return column;
	return NULL;
}

struct needs table_needs(const struct table *table)
{
	struct needs needs = { 0 };

	LIST_EACH(column, &table->columns)
		needs_add(&needs, column->needs);
	return needs;
}

bool column_refuse(const struct column *catalogue, const char *name, size_t length,
		   struct error *error)
{
	char *word = mem_substring(name, length);
	struct nearest nearest = { .word = word };

	for (; catalogue->name; catalogue++)
		nearest_offer(&nearest, catalogue->name);
	fail_usage(error, "bad column '%s': there is none of that name", word);
	free(word);
	if (nearest.best[0])
		return fail_remedy(error, "did you mean %s? --list-columns shows all",
				   nearest.best);
	return fail_remedy(error, "--list-columns shows all");
}

static void add_column(struct table *table, const struct column *column, bool extra)
{
	if (table_column(table, column->name))
		return;

	struct column *added = LIST_ADD(&table->columns);

	*added = *column;
	if (extra && table->style.format == TABLE_TEXT && table->columns.count > 1 &&
	    added[-1].flags & COLUMN_LAST)
		SWAP(added[-1], added[0]);
}

static bool add_columns(struct table *table, const struct column *catalogue, const char *names,
			bool extra, struct error *error)
{
	do {
		if (extra)
			scan_prefix(&names, "+");
		names = scan_blanks(names);

		size_t length = strcspn(names, ",");
		const struct column *column = column_find(catalogue, names, length);

		if (column)
			add_column(table, column, extra);
		else if (!extra || !table->style.one_of_several)
			return column_refuse(catalogue, names, length, error);
		names += length;
	} while (*names++);
	return true;
}

/* Without their labels, the samples of a metric could not be told apart. */
static void drop_defaults(struct table *table)
{
	size_t count = 0;

	LIST_EACH(column, &table->columns)
		if (table->style.format == TABLE_OPENMETRICS && column->flags & COLUMN_IDENTITY)
			table->columns.items[count++] = *column;
	table->columns.count = count;
}

const struct column *table_neighbour(struct table *table, const struct column *column,
				     int direction)
{
	const struct column *shown = column ? table_column(table, column->name) : NULL;
	ptrdiff_t next = shown ? shown - table->columns.items + direction : 0;

	if (next < 0 || (size_t)next >= table->columns.count || !table->columns.items[next].get)
		return column;

	const char *name = table->columns.items[next].name;

	return column_find(table->catalogue, name, strlen(name));
}

bool table_choose(struct table *table, const struct column *catalogue, const char *defaults,
		  struct error *error)
{
	const char *chosen = table->style.columns;

	table->catalogue = catalogue;
	if (!add_columns(table, catalogue, defaults, false, error))
		return false;
	if (chosen && chosen[0] != '+')
		drop_defaults(table);
	return !chosen || add_columns(table, catalogue, chosen, chosen[0] == '+', error);
}

static struct cell get_member(const void *row, int offset)
{
	const char *text = column_get_string(row, offset).text;

	return cell_text(text && text[0] ? text : NULL);
}

void table_list_columns(struct output *output, const struct table_style *style,
			const struct column *catalogue)
{
	static const struct column about[] = {
		{ .name = "name",
		  .heading = "NAME",
		  .width = 4,
		  .get = get_member,
		  .arg = offsetof(struct column, name) },
		{ .name = "heading",
		  .heading = "HEADING",
		  .width = 10,
		  .get = get_member,
		  .arg = offsetof(struct column, heading) },
		{ .name = "unit",
		  .heading = "UNIT",
		  .width = 6,
		  .get = get_member,
		  .arg = offsetof(struct column, unit) },
		{ .name = "meaning",
		  .heading = "MEANING",
		  .width = 0,
		  .get = get_member,
		  .arg = offsetof(struct column, help) },
	};
	struct table table;

	table_init(&table, output, style);
	for (size_t i = 0; i < ARRAY_LEN(about); i++) {
		*LIST_ADD(&table.columns) = about[i];
		table.columns.items[i].flags = COLUMN_LEFT;
	}
	for (const struct column *column = catalogue; column->name; column++)
		table.columns.items[0].width =
			MAX(table.columns.items[0].width, (int)strlen(column->name));
	table_heading(&table);
	for (const struct column *column = catalogue; column->name; column++)
		table_row(&table, column);
	table_free(&table);
}
