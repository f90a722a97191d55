/* --help, --version and the listings. */
#include "cli/cli.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/scan.h"

#define HELP_COLUMN 28

/* The option's letter, unless it has none or an earlier family took it. */
static int letter_of(const struct cli *cli, size_t family, const struct option_spec *option)
{
	for (size_t i = 0; i < family; i++)
		for (const struct option_spec *o = cli->families.items[i].options; o->id; o++)
			if (o->id == option->id)
				return 0;
	return option->id < OPTION_IDS_TOOL ? option->id : 0;
}

static void put_help_line(struct buf *out, int letter, const struct option_spec *option)
{
	size_t start = out->length;

	if (letter)
		buf_printf(out, "  -%c%s", letter, option->name ? ", " : "");
	else
		buf_puts(out, "      ");
	if (option->name)
		buf_printf(out, "--%s", option->name);
	if (option->value)
		buf_printf(out, option->kind == OPTION_OPTIONAL ? " [%s]" : " %s", option->value);
	buf_repeat(out, ' ', HELP_COLUMN - 2 - (long)(out->length - start));
	buf_printf(out, "  %s\n", option->help);
}

/* letter|name|kind|value|help, with tabs between */
static void put_record(struct buf *out, int letter, const struct option_spec *option)
{
	static const char *const kinds[] = { "plain", "optional", "command" };

	if (letter)
		buf_putc(out, (char)letter);
	buf_printf(out, "\t%s\t%s\t%s\t%s\n", option->name ? option->name : "", kinds[option->kind],
		   option->value ? option->value : "", option->help);
}

static void put_options(struct buf *out, const struct cli *cli,
			void (*put)(struct buf *, int, const struct option_spec *))
{
	for (size_t i = 0; i < cli->families.count; i++)
		for (const struct option_spec *o = cli->families.items[i].options; o->id; o++)
			if (o->help && o->kind != OPTION_REFUSED)
				put(out, letter_of(cli, i, o), o);
}

static bool collide(const struct option_spec *earlier, const struct option_spec *later)
{
	bool may_be_hidden = later->name && (later->id == 'h' || later->id == 'V');

	return (earlier->id == later->id && later->id < OPTION_IDS_TOOL && !may_be_hidden) ||
	       (earlier->name && later->name && strcmp(earlier->name, later->name) == 0);
}

/* Of two options of one name or letter, the later could never be typed. The tests list every
 * tool's options, and so come here. */
static bool check_duplicates(const struct cli *cli, struct error *error)
{
	LIST(const struct option_spec *) seen = { 0 };
	bool ok = true;

	LIST_EACH(family, &cli->families) {
		for (const struct option_spec *o = family->options; o->id; o++) {
			LIST_EACH(earlier, &seen)
				if (collide(*earlier, o))
					ok = o->name ? fail(error, "--%s is declared twice",
							    o->name)
						     : fail(error, "-%c is declared twice", o->id);
			*LIST_ADD(&seen) = o;
		}
	}
	free(seen.items);
	return ok;
}

static void put_help(struct buf *out, const struct cli *cli)
{
	const struct tool *tool = cli->tool;

	for (const char *form = tool->usage; *form; form = scan_next_line(form))
		buf_printf(out, "%6s %s %.*s\n", form == tool->usage ? "Usage:" : "", tool->name,
			   (int)strcspn(form, "\n"), form);
	buf_printf(out, "%s\n\n", tool->summary);
	put_options(out, cli, put_help_line);
	buf_printf(out, "\nExamples:\n%s", tool->examples);
}

bool cli_answer(struct cli *cli, struct error *error)
{
	struct output output = output_standard(STDOUT_FILENO);
	struct table_style style = cli_style(cli, &output);

	switch (cli->request) {
	case CLI_HELP:
		put_help(&output.buf, cli);
		break;
	case CLI_VERSION:
		buf_printf(&output.buf, "%s (usekit) " USEKIT_VERSION "\n", cli->tool->name);
		break;
	case CLI_LIST_COLUMNS:
		table_list_columns(&output, &style, cli_columns(cli));
		break;
	case CLI_LIST_OPTIONS:
		if (!check_duplicates(cli, error))
			return false;
		put_options(&output.buf, cli, put_record);
		break;
	case CLI_RUN:
		break;
	}
	return output_close(&output, true, error);
}
