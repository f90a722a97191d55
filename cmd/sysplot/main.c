/* sysplot: a range of history as a page of charts. */
#include <stdlib.h>
#include <unistd.h>

#include "cli/signals.h"
#include "draw/svg.h"
#include "page.h"
#include "plot.h"

struct sysplot {
	struct cli cli;
	struct range range;
	const char *path;
	struct svg_page page;
	struct plot plot;
	struct walk walk;
	bool redact;
};

/* One column of one series. */
struct row {
	const char *chart, *series, *unit;
	double mean, peak;
};

enum {
	OPT_TITLE = OPTION_IDS_TOOL,
	OPT_REDACT,
};

static const struct option_spec options[] = {
	HEADING("Output"),
	OPTION('o', "output", "FILE", "write a page to this .html file, or a picture to this .svg"),
	OPTION(OPT_TITLE, "title", "TEXT", "head the page with TEXT, not the host's name"),
	OPTION(OPT_REDACT, "redact", NULL,
	       "leave names, paths, addresses and notes out of the page"),
	REFUSED('g', NULL, NULL, "it always draws; name the file with -o"),
	REFUSED('s', NULL, "TIME", "use --from"),
	REFUSED('e', NULL, "TIME", "use --to"),
	{ 0 },
};

static const struct column columns[] = {
	COLUMNS_TIME_AND_INTERVAL,
	COLUMN("chart", "chart", 14, COLUMN_TEXT, "", "which chart",
	       COLUMN_STRING(struct row, chart)),
	COLUMN("series", "series", 15, COLUMN_TEXT, "", "its line, area or row",
	       COLUMN_STRING(struct row, series)),
	COLUMN("unit", "unit", 5, COLUMN_TEXT, "", "the unit of its figures",
	       COLUMN_STRING(struct row, unit)),
	COLUMN("mean", "mean", 9, COLUMN_REAL, "", "the average over time in one column",
	       COLUMN_NUMBER(struct row, mean)),
	COLUMN("peak", "peak", 9, COLUMN_REAL, "", "the highest interval that touches the column",
	       COLUMN_NUMBER(struct row, peak)),
	{ 0 },
};

static const struct tool sysplot = {
	.name = "sysplot",
	.usage = "[options] -o FILE",
	.summary =
		"Draw history as one page with its incidents; --csv and --json give the points instead.",
	.examples = "  sysplot --from today -o day.html\n"
		    "  sysplot --from -2h --redact -o for-the-vendor.html\n"
		    "  sysplot --from -7d -o week.svg\n"
		    "  sysplot --archive /var/log/sysstat/sa07 -o old.html\n",
	.options = options,
	.columns = columns,
};

static bool take_option(void *context, int id, const char *value, struct error *error)
{
	struct sysplot *self = context;

	(void)error;
	if (id == OPT_REDACT)
		self->redact = true;
	else
		*(id == 'o' ? &self->path : &self->page.title) = value;
	return true;
}

static void write_track(struct table *table, const struct plot *plot, const struct chart_type *type,
			const struct track *track)
{
	for (int i = 0; i < PLOT_COLUMNS; i++) {
		int64_t start_ns = plot_time(plot, i), end_ns = plot_time(plot, i + 1);

		table_set_interval(table, start_ns, end_ns, end_ns - start_ns, NULL);
		if (!isnan(track->means[i]))
			table_row(table, &(struct row){ .chart = type->name,
							.series = track->name,
							.unit = type->unit,
							.mean = track->means[i],
							.peak = track->peaks[i] });
	}
}

static void write_points(struct table *table, const struct plot *plot)
{
	table_heading(table);
	LIST_EACH(plotted, &plot->charts) {
		track_list tracks = plot_tracks(plotted);

		LIST_EACH(track, &tracks)
			write_track(table, plot, plotted->chart.type, track);
		free(tracks.items);
	}
}

static void write_picture(struct sysplot *self, struct output *output)
{
	struct buf body = { 0 };

	if (!self->page.title)
		self->page.title = self->plot.host.name[0] ? self->plot.host.name : "History";
	self->page.width = PICTURE_WIDTH;
	self->page.height = picture_put(&body, &self->plot, self->page.title);
	svg_put_page(&output->buf, &self->page, &body);
	buf_free(&body);
}

static bool write_plot(struct sysplot *self, struct table *table, struct error *error)
{
	bool ok = plot_gather(&self->plot, &self->walk, error) &&
		  output_open(table->output, self->path, OUTPUT_WHOLE, error);

	if (ok && table->style.format == TABLE_TEXT)
		write_picture(self, table->output);
	else if (ok)
		write_points(table, &self->plot);
	plot_free(&self->plot);
	return ok;
}

static bool write_page(struct sysplot *self, struct output *output, struct error *error)
{
	struct page_options choices = { .title = self->page.title, .redact = self->redact };
	struct buf page = { 0 };
	bool ok = page_put(&page, &self->walk, &choices, error) &&
		  output_open(output, self->path, OUTPUT_WHOLE, error);

	if (ok)
		SWAP(output->buf, page);
	buf_free(&page);
	return ok;
}

/* The file is not touched unless there is something to put in it. */
static bool plot_range(struct sysplot *self, struct table *table, struct error *error)
{
	self->walk.range = &self->range;
	if (!(self->page.html ? write_page(self, table->output, error)
			      : write_plot(self, table, error)) ||
	    !output_close(table->output, true, error))
		return false;
	if (self->walk.damaged)
		*error = self->walk.damage;
	return !self->walk.damaged;
}

static bool check_output(const struct sysplot *self, struct error *error)
{
	LIST_EACH(day, &self->range.files.days)
		for (int part = 0; part < ARCHIVE_PARTS; part++)
			if (!output_check_apart(self->path, day->paths[part], error))
				return false;
	return true;
}

static bool act(struct sysplot *self, struct error *error)
{
	const struct cli *cli = &self->cli;
	bool picture = cli->style.format == TABLE_TEXT;
	struct output output;
	struct table table;

	if (cli->request != CLI_RUN)
		return cli_answer(&self->cli, error);
	if (cli->operands.count) {
		fail_usage(error, "bad argument '%s': none is expected", cli->operands.items[0]);
		return fail_remedy(
			error, "name an archive with --archive, and quote a time that has a space");
	}
	if (picture && cli->style.columns)
		return fail_usage(error, "cannot use --columns without --csv or --json");
	if (picture && strcmp(self->path, "-") == 0 && isatty(STDOUT_FILENO)) {
		fail_usage(error, "cannot draw on a terminal");
		return fail_remedy(error, "name a file: -o day.html");
	}
	if (picture && !svg_page_for(&self->page, self->path, error))
		return false;
	if (self->redact && !self->page.html)
		return fail_usage(error, "cannot use --redact for anything but an .html page");
	table_init(&table, &output, &cli->style);

	bool ok = table_choose(&table, columns, "time,interval_s,chart,series,unit,mean,peak",
			       error) &&
		  range_settle(&self->range, error) && check_output(self, error) &&
		  plot_range(self, &table, error);

	table_free(&table);
	range_free(&self->range);
	return ok;
}

int main(int argc, char **argv)
{
	struct sysplot self = { .path = "-" };
	struct error error;

	(void)argc;
	signals_spare_writes();
	cli_init(&self.cli, &sysplot, take_option, &self);
	range_add_options(&self.range, &self.cli);

	bool ok = cli_parse(&self.cli, argv, &error) && act(&self, &error);

	return cli_finish(&self.cli, ok ? NULL : &error);
}
