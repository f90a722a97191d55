#include "cli/cli.h"

#include <ctype.h>
#include <nss.h>
#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

#include "base/parse.h"
#include "base/scan.h"
#include "base/strings.h"

enum {
	OPT_CSV = OPTION_IDS_COMMON,
	OPT_JSON,
	OPT_COLUMNS,
	OPT_LIST_COLUMNS,
	OPT_LIST_OPTIONS,
	OPT_NO_HEADER,
	OPT_COLOR,
};

#define COLOR_CHOICES "auto|always|never"

/* A tool that has its own -h or -V hides these letters; the long names stay. */
static const struct option_spec common_options[] = {
	SHARED("output"),
	OPTION(OPT_CSV, "csv", NULL, "write CSV"),
	OPTION(OPT_JSON, "json", NULL, "write JSON Lines, an object for each row"),
	OPTION(OPT_COLUMNS, "columns", "COLUMNS",
	       "choose the columns, as in a,b, or add to the usual ones, as in +c"),
	OPTION(OPT_LIST_COLUMNS, "list-columns", NULL, "list the columns and their meanings"),
	OPTION(OPT_NO_HEADER, "no-header", NULL, "leave out the banner and the headings"),
	OPTION(OPT_COLOR, "color", COLOR_CHOICES,
	       "use colour always, never, or only on a terminal"),
	SHARED("help"),
	OPTION('h', "help", NULL, "show the help"),
	OPTION('V', "version", NULL, "show the version"),
	OPTION(OPT_LIST_OPTIONS, "list-options", NULL, NULL), /* for the generator of completions */
	{ 0 },
};

bool cli_choose(const char *value, const char *what, const char *choices, int *index,
		struct error *error)
{
	*index = 0;
	for (const char *choice = choices; *choice; ++*index) {
		size_t length = strcspn(choice, "|");

		if (strlen(value) == length && strncasecmp(value, choice, length) == 0)
			return true;
		choice += length + (choice[length] == '|');
	}
	return fail_usage(error, "bad %s '%s': expected %s", what, value, choices);
}

bool cli_choose_several(const char *list, const char *what, const char *choices, unsigned *chosen,
			struct error *error)
{
	string_list words = string_list_split(list, ",");
	bool ok = true;
	int index = 0;

	LIST_EACH(word, &words)
		if ((ok = ok && cli_choose(*word, what, choices, &index, error)))
			*chosen |= 1U << index;
	string_list_free(&words);
	return ok;
}

bool cli_set_format(struct cli *cli, enum table_format format, struct error *error)
{
	static const char *const names[] = { "", "--csv", "--json", "--openmetrics" };

	if (cli->style.format != TABLE_TEXT && cli->style.format != format)
		return fail_usage(error, "cannot use %s with %s: a stream has one format",
				  names[cli->style.format], names[format]);
	cli->style.format = format;
	return true;
}

/* A later `+c` adds to what an earlier --columns chose. */
static void set_columns(struct cli *cli, const char *value)
{
	if (value[0] == '+' && cli->chosen_columns.length) {
		buf_printf(&cli->chosen_columns, ",%s", value + 1);
	} else {
		cli->chosen_columns.length = 0;
		buf_puts(&cli->chosen_columns, value);
	}
	cli->style.columns = buf_string(&cli->chosen_columns);
}

static bool take_common(void *context, int id, const char *value, struct error *error)
{
	struct cli *cli = context;
	int color;

	switch (id) {
	case OPT_CSV:
		return cli_set_format(cli, TABLE_CSV, error);
	case OPT_JSON:
		return cli_set_format(cli, TABLE_JSON, error);
	case OPT_COLUMNS:
		set_columns(cli, value);
		break;
	case OPT_NO_HEADER:
		cli->style.no_header = true;
		break;
	case OPT_COLOR:
		if (!cli_choose(value, "--color", COLOR_CHOICES, &color, error))
			return false;
		cli->color = color;
		break;
	case OPT_LIST_COLUMNS:
		cli->request = CLI_LIST_COLUMNS;
		break;
	case OPT_LIST_OPTIONS:
		cli->request = CLI_LIST_OPTIONS;
		break;
	case 'h':
		cli->request = CLI_HELP;
		break;
	case 'V':
		cli->request = CLI_VERSION;
		break;
	}
	return true;
}

void cli_init(struct cli *cli, const struct tool *tool, option_handler *handler, void *context)
{
	*cli = (struct cli){ .tool = tool, .style.tool = tool->name };
	cli_add_family(cli, tool->options, handler, context);
#ifdef USEKIT_STATIC
	/* Any other source of users' names is a library, made for another machine's C library. */
	__nss_configure_lookup("passwd", "files");
#endif
}

void cli_add_family(struct cli *cli, const struct option_spec *options, option_handler *handler,
		    void *context)
{
	*LIST_ADD(&cli->families) = (struct option_family){ .options = options,
							    .handler = handler,
							    .context = context };
}

const struct column *cli_columns(const struct cli *cli)
{
	const struct tool *tool = cli->tool;

	return tool->columns ? tool->columns : tool->columns_of(cli->families.items[0].context);
}

struct match {
	const struct option_family *family;
	const struct option_spec *option;
	const char *typed; /* -x or --name */
};

static bool is_called(const struct option_spec *option, const char *typed)
{
	if (typed[1] != '-' || !typed[2])
		return option->id == (unsigned char)typed[1];
	return option->name && strcmp(option->name, typed + 2) == 0;
}

static bool find_option(const struct cli *cli, const char *typed, struct match *match,
			struct error *error)
{
	struct nearest nearest = { .word = typed + 2 };

	for (size_t i = 0; i < cli->families.count; i++) {
		for (const struct option_spec *o = cli->families.items[i].options; o->id; o++) {
			*match = (struct match){ .family = &cli->families.items[i],
						 .option = o,
						 .typed = typed };
			if (is_called(o, typed))
				return true;
			if (typed[1] == '-' && o->name && o->help && o->kind != OPTION_REFUSED)
				nearest_offer(&nearest, o->name);
		}
	}
	fail_usage(error, "bad option '%s': there is no such option", typed);
	if (nearest.best[0])
		return fail_remedy(error, "did you mean --%s?", nearest.best);
	return fail_remedy(error, "see %s --help", cli->tool->name);
}

static bool is_word(const char *word)
{
	return word && !strchr("-.,", word[0]) && !scan_is_digit(word[0]);
}

/* `value` is what was attached to the option; *rest is the words after it. */
static bool apply(struct cli *cli, const struct match *match, const char *value, char ***rest,
		  struct error *error)
{
	const struct option_spec *option = match->option;

	if (option->kind == OPTION_REFUSED) {
		fail_usage(error, "bad option '%s': %s does not have it", match->typed,
			   cli->tool->name);
		return fail_remedy(error, "%s", option->help);
	}
	if (value && (!option->value || option->kind == OPTION_COMMAND))
		return fail_usage(error, "bad option '%s': it takes no value after '='",
				  match->typed);
	if (option->kind == OPTION_COMMAND) {
		cli->command = *rest + (**rest && strcmp(**rest, "--") == 0);
		value = *cli->command;
	} else if (!value && option->value && **rest &&
		   (option->kind == OPTION_PLAIN || is_word(**rest))) {
		value = *(*rest)++;
	}
	if (!value && option->value && option->kind != OPTION_OPTIONAL)
		return fail_usage(error, "bad option '%s': it needs a value, %s", match->typed,
				  option->value);
	cli->typed = match->typed;
	return match->family->handler(match->family->context, option->id, value, error);
}

static bool take_long(struct cli *cli, const char *word, char ***rest, struct error *error)
{
	size_t length = strcspn(word, "=");
	char *typed = mem_substring(word, length);
	struct match match;
	bool ok = find_option(cli, typed, &match, error) &&
		  apply(cli, &match, word[length] ? word + length + 1 : NULL, rest, error);

	free(typed);
	return ok;
}

/* Whether what follows an optional value's letter is more options, as in -Urd or -Up1, and not the
 * value, as in -Uroot or -Upostgres. */
static bool are_letters(const struct cli *cli, const char *p)
{
	struct error ignored;
	struct match match;

	for (; *p; p++) {
		if (!find_option(cli, (char[]){ '-', *p, '\0' }, &match, &ignored) ||
		    match.option->kind == OPTION_REFUSED)
			return false;
		if (match.option->value)
			return !islower((unsigned char)p[0]) || !islower((unsigned char)p[1]);
	}
	return true;
}

static bool take_letters(struct cli *cli, const char *word, char ***rest, struct error *error)
{
	if (scan_is_digit(word[1]))
		return fail_usage(error, "bad argument '%s': it cannot be negative", word);
	for (const char *p = word + 1; *p; p++) {
		char typed[] = { '-', *p, '\0' };
		struct match match;

		if (!find_option(cli, typed, &match, error))
			return false;
		if (match.option->value && p[1] &&
		    (match.option->kind == OPTION_PLAIN ||
		     (match.option->kind == OPTION_OPTIONAL && !are_letters(cli, p + 1))))
			return apply(cli, &match, p + 1, rest, error);
		if (!apply(cli, &match, NULL, rest, error))
			return false;
	}
	return true;
}

bool cli_parse(struct cli *cli, char **argv, struct error *error)
{
	struct error later;
	bool ok = true, options_ended = false;

	cli_add_family(cli, common_options, take_common, cli);
	/* Parsing goes on after an error, since a command further on decides the exit status. */
	for (char **rest = argv + (argv[0] != NULL); *rest && !cli->command;) {
		const char *word = *rest++;

		if (options_ended || word[0] != '-' || !word[1]) {
			if (cli->tool->runs_command)
				cli->command = rest - 1;
			else
				*LIST_ADD(&cli->operands) = word;
		} else if (strcmp(word, "--") == 0) {
			options_ended = true;
			cli->command = cli->tool->may_run_command ? rest : NULL;
		} else if (word[1] == '-') {
			ok &= take_long(cli, word, &rest, ok ? error : &later);
		} else {
			ok &= take_letters(cli, word, &rest, ok ? error : &later);
		}
	}
	return ok;
}

struct table_style cli_style(const struct cli *cli, const struct output *output)
{
	struct table_style style = cli->style;
	const char *veto = getenv("NO_COLOR"), *terminal = getenv("TERM");

	if (cli->color == COLOR_AUTO)
		style.color = !(veto && veto[0]) && !(terminal && strcmp(terminal, "dumb") == 0) &&
			      isatty(output->fd);
	else
		style.color = cli->color == COLOR_ALWAYS;
	return style;
}

int cli_finish(struct cli *cli, const struct error *error)
{
	free(cli->families.items);
	free(cli->operands.items);
	buf_free(&cli->chosen_columns);
	if (!error)
		return EXIT_SUCCESS;
	error_print(error);
	if (cli->tool->runs_command || (cli->command && *cli->command))
		return EXIT_RUNNER;
	return error->usage ? EXIT_USAGE : EXIT_FAILURE;
}
