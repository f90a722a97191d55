/* --help, --version and the listings. */
#include "cli/cli.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/scan.h"

#define HELP_WIDTH 80
#define HELP_COLUMN 26
#define TOPIC_COLUMN 12

/* An option that --help and the completions offer. */
struct listed {
	const struct option_spec *option;
	const struct option_spec *group; /* the HEADING or SHARED row above it */
	int letter;			 /* or 0 */
};

typedef LIST(struct listed) listing;

/* The option's letter, unless it has none or an earlier family took it. */
static int letter_of(const struct cli *cli, size_t family, const struct option_spec *option)
{
	for (size_t i = 0; i < family; i++)
		for (const struct option_spec *o = cli->families.items[i].options; o->id; o++)
			if (o->id == option->id)
				return 0;
	return option->id < OPTION_IDS_TOOL ? option->id : 0;
}

static listing list_options(const struct cli *cli)
{
	const struct option_spec *group = NULL;
	listing list = { 0 };

	for (size_t i = 0; i < cli->families.count; i++) {
		for (const struct option_spec *o = cli->families.items[i].options; o->id; o++) {
			if (o->id == OPTION_ID_NONE)
				group = o;
			else if (group && o->help && o->kind != OPTION_REFUSED)
				*LIST_ADD(&list) =
					(struct listed){ o, group, letter_of(cli, i, o) };
		}
	}
	return list;
}

static long column_of(const struct buf *out)
{
	const char *newline = memrchr(out->data, '\n', out->length);

	return out->data + out->length - newline - 1;
}

/* Appends a piece of text after `gap` spaces, or on a new line if it does not fit. */
static void put_wrapping(struct buf *out, const char *text, long length, long gap, long indent)
{
	if (column_of(out) >= indent && column_of(out) + gap + length > HELP_WIDTH)
		buf_putc(out, '\n');
	buf_repeat(out, ' ', column_of(out) < indent ? indent - column_of(out) : gap);
	buf_printf(out, "%.*s", (int)length, text);
}

static void put_value(struct buf *out, const struct option_spec *option)
{
	if (option->value)
		buf_printf(out, option->kind == OPTION_OPTIONAL ? " [%s]" : " %s", option->value);
}

static void put_explained(struct buf *out, const struct listed *listed)
{
	const struct option_spec *option = listed->option;

	if (listed->letter)
		buf_printf(out, "  -%c%s", listed->letter, option->name ? ", " : "");
	else
		buf_puts(out, "      ");
	if (option->name)
		buf_printf(out, "--%s", option->name);
	put_value(out, option);
	if (column_of(out) > HELP_COLUMN - 2)
		buf_putc(out, '\n');
	for (const char *word = option->help; *word; word = scan_blanks(word + strcspn(word, " ")))
		put_wrapping(out, word, (long)strcspn(word, " "), 1, HELP_COLUMN);
	buf_putc(out, '\n');
}

/* Names the shared options of the topic that `first` has, and takes them off the list. */
static void put_topic(struct buf *out, const listing *list, const struct listed *first)
{
	const char *topic = first->group->help;
	struct buf name = { 0 };

	buf_printf(out, "  %s:", topic);
	LIST_EACH(listed, list) {
		if (!listed->option || strcmp(listed->group->help, topic) != 0)
			continue;
		name.length = 0;
		if (listed->option->name)
			buf_printf(&name, "--%s", listed->option->name);
		else
			buf_printf(&name, "-%c", listed->letter);
		put_value(&name, listed->option);
		put_wrapping(out, name.data, (long)name.length, 2, TOPIC_COLUMN);
		listed->option = NULL;
	}
	buf_putc(out, '\n');
	buf_free(&name);
}

static void put_options(struct buf *out, const struct cli *cli)
{
	const struct option_spec *heading = NULL;
	listing list = list_options(cli);

	LIST_EACH(listed, &list) {
		if (listed->group->kind == OPTION_SHARED)
			continue;
		if (listed->group != heading)
			buf_printf(out, "\n%s:\n", (heading = listed->group)->help);
		put_explained(out, listed);
		listed->option = NULL;
	}
	buf_puts(out, "\nShared with other usekit tools, and explained in man 7 usekit:\n");
	LIST_EACH(listed, &list)
		if (listed->option)
			put_topic(out, &list, listed);
	free(list.items);
}

/* A line for each option: letter, name, kind, value and help, with tabs between. */
static void put_records(struct buf *out, const struct cli *cli)
{
	static const char *const kinds[] = { "plain", "optional", "command" };
	listing list = list_options(cli);

	LIST_EACH(listed, &list) {
		const struct option_spec *option = listed->option;

		if (listed->letter)
			buf_putc(out, (char)listed->letter);
		buf_printf(out, "\t%s\t%s\t%s\t%s\n", option->name ? option->name : "",
			   kinds[option->kind], option->value ? option->value : "", option->help);
	}
	free(list.items);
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
	buf_printf(out, "%s\n", tool->summary);
	put_options(out, cli);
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
		put_records(&output.buf, cli);
		break;
	case CLI_RUN:
		break;
	}
	return output_close(&output, true, error);
}
