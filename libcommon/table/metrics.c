/* OpenMetrics. It wants each family whole and, within it, each series whole, while rows come in the
 * order of time. So rows are held by series, in a spool, and written at the end. */
#include "table/format.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/escape.h"
#include "base/intern.h"
#include "base/spool.h"

struct metrics {
	struct intern labels; /* its numbers are those of the series, and of the spool's lanes */
	LIST(double) latest_ms;
	struct spool spool;
	double *record; /* the time in milliseconds, then a value for each column */
	size_t record_bytes, left_out;
};

static bool is_label(const struct column *column)
{
	return column->type == COLUMN_TEXT || column->flags & COLUMN_IDENTITY;
}

static bool is_family(const struct column *column)
{
	return !is_label(column) && column->type != COLUMN_TIME && column->type != COLUMN_MOMENT;
}

/* A gap leaves its label out. */
static void put_labels(struct table *table, const void *row, struct buf *out)
{
	LIST_EACH(column, &table->columns) {
		if (!is_label(column))
			continue;

		struct cell cell = column->get(row, column->arg);
		if (column->type == COLUMN_TEXT ? !cell.text : !isfinite(cell.number))
			continue;
		buf_printf(out, "%c%s=\"", out->length ? ',' : '{', column->name);
		if (column->type == COLUMN_TEXT)
			escape_label(out, cell.text);
		else
			format_number(table, column, cell.number, out);
		buf_putc(out, '"');
	}
	if (out->length)
		buf_putc(out, '}');
}

static struct metrics *metrics_of(struct table *table)
{
	if (!table->metrics) {
		table->metrics = mem_alloc(1, sizeof(*table->metrics));
		table->metrics->record_bytes = (1 + table->columns.count) * sizeof(double);
		table->metrics->record = mem_alloc(1, table->metrics->record_bytes);
	}
	return table->metrics;
}

void format_metrics_row(struct table *table, const void *row)
{
	struct metrics *metrics = metrics_of(table);
	int64_t end_ms = table->end_ns / NS_PER_MS;
	double *value = metrics->record;

	table->scratch.length = 0;
	put_labels(table, row, &table->scratch);
	size_t series = intern_string(&metrics->labels, buf_string(&table->scratch));
	if (series == metrics->latest_ms.count)
		*LIST_ADD(&metrics->latest_ms) = -1;
	/* A series can only go forward, even if the clock did not. */
	if ((double)end_ms <= metrics->latest_ms.items[series]) {
		metrics->left_out++;
		return;
	}
	*value = metrics->latest_ms.items[series] = (double)end_ms;
	LIST_EACH(column, &table->columns)
		*++value = is_family(column) ? format_get_number(table, column, row) : NAN;
	spool_add(&metrics->spool, series, metrics->record, metrics->record_bytes);
}

struct family {
	struct table *table;
	const struct column *column;
	char *name;
	const char *labels; /* of the series in hand */
	bool begun;
};

static void put_sample(struct family *family, const double *record)
{
	struct table *table = family->table;
	const struct column *column = family->column;
	struct buf *out = &table->output->buf;
	double value = record[1 + (column - table->columns.items)];

	if (!isfinite(value))
		return;
	if (!family->begun)
		buf_printf(out, "# HELP %s %s\n# TYPE %s gauge\n", family->name, column->help,
			   family->name);
	family->begun = true;
	buf_puts(out, family->name);
	buf_puts(out, family->labels);
	buf_putc(out, ' ');
	format_number(table, column, value, out);
	if (table->style.timestamps)
		buf_printf(out, " %" PRId64 ".%03d", (int64_t)record[0] / 1000,
			   (int)((int64_t)record[0] % 1000));
	buf_putc(out, '\n');
	output_relieve(table->output);
}

static void put_samples(void *context, const void *records, size_t length)
{
	struct family *family = context;
	size_t size = family->table->metrics->record_bytes;

	for (size_t at = 0; at < length; at += size)
		put_sample(family, (const double *)records + at / sizeof(double));
}

bool format_metrics_finish(struct table *table, struct error *error)
{
	struct metrics *metrics = metrics_of(table);
	bool ok = true;

	LIST_EACH(column, &table->columns) {
		if (!is_family(column))
			continue;

		struct family family = { .table = table,
					 .column = column,
					 .name = mem_format("usekit_%s_%s", table->style.tool,
							    column->metric ? column->metric
									   : column->name) };
		for (size_t i = 0; ok && !table->output->failure && i < metrics->latest_ms.count;
		     i++) {
			family.labels = intern_key(&metrics->labels, i);
			ok = spool_read(&metrics->spool, i, put_samples, &family, error);
		}
		free(family.name);
	}
	if (metrics->left_out)
		notice("%zu rows are left out: their series already had that time or a later one",
		       metrics->left_out);
	if (ok)
		buf_puts(&table->output->buf, "# EOF\n");
	return ok;
}

void format_metrics_free(struct metrics *metrics)
{
	if (!metrics)
		return;
	intern_free(&metrics->labels);
	spool_free(&metrics->spool);
	free(metrics->latest_ms.items);
	free(metrics->record);
	free(metrics);
}
