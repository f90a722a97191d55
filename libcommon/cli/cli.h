/* The command line. A tool declares its options once, in a table; parsing, --help and the shell
 * completions follow from it. */
#pragma once

#include "table/sort.h"
#include "table/table.h"

#define USEKIT_VERSION "0.2.0"

enum {
	EXIT_USAGE = 2,
	EXIT_RUNNER = 125, /* any failure of a tool that runs a command */
};

enum option_kind {
	OPTION_PLAIN,
	OPTION_OPTIONAL, /* takes the next word only if that is neither an option nor a number */
	OPTION_COMMAND,	 /* the rest of the line is a command */
	OPTION_REFUSED,	 /* the original tool has it and we do not; `help` says what to use */
	OPTION_HEADING,	 /* no option: in --help, it heads those that follow */
	OPTION_SHARED,	 /* no option: --help only names those that follow, at its end */
};

/* An option's id is its letter. One without a letter counts up from the start of its range. */
enum {
	OPTION_IDS_TOOL = 256,
	OPTION_IDS_FAMILY = 512,
	OPTION_IDS_SAMPLING = 576,
	OPTION_IDS_HISTORY = 640,
	OPTION_IDS_ORDER = 704,
	OPTION_IDS_COMMON = 768,
	OPTION_ID_NONE = 1024,
};

/* A table of options starts with a HEADING or SHARED row, and ends with one whose id is 0. */
struct option_spec {
	int id;
	const char *name;
	const char *value; /* NULL if it takes none. FILE, DIR and a|b tell shells what to offer */
	const char *help;
	enum option_kind kind;
};

/* A row of such a table, with any further members by name. Without `help`, it is not listed. */
#define OPTION(id_, name_, value_, help_, ...)                                                     \
	{                                                                                          \
		.id = (id_), .name = (name_), .value = (value_), .help = (help_), __VA_ARGS__      \
	}
#define REFUSED(id, name, value, instead) OPTION(id, name, value, instead, .kind = OPTION_REFUSED)
#define HEADING(text) OPTION(OPTION_ID_NONE, NULL, NULL, text, .kind = OPTION_HEADING)
#define SHARED(topic) OPTION(OPTION_ID_NONE, NULL, NULL, topic, .kind = OPTION_SHARED)

struct tool {
	const char *name;
	const char *usage; /* what follows the name; a line for each form */
	const char *summary;
	const char *examples;
	const struct option_spec *options;
	/* The catalogue that --columns and --list-columns are about. Where that depends on the
	 * options, `columns_of` stands in, and is given the context of the tool's option handler.
	 */
	const struct column *columns;
	const struct column *(*columns_of)(const void *context);
	bool runs_command;    /* the first operand starts a command */
	bool may_run_command; /* what follows -- is one */
};

/* `value` is NULL where there is none. */
typedef bool option_handler(void *context, int id, const char *value, struct error *error);

/* Options that several tools share, and who takes them. */
struct option_family {
	const struct option_spec *options;
	option_handler *handler;
	void *context;
};

enum cli_request {
	CLI_RUN,
	CLI_HELP,
	CLI_VERSION,
	CLI_LIST_COLUMNS,
	CLI_LIST_OPTIONS,
};

struct cli {
	const struct tool *tool;
	LIST(struct option_family) families; /* the tool's own come first, the common ones last */

	LIST(const char *) operands;
	char **command;	   /* NULL-terminated; NULL if none was given */
	const char *typed; /* the option that a handler is being given: -x or --name */
	enum cli_request request;
	struct table_style style;
	struct buf chosen_columns;
	enum {
		COLOR_AUTO,
		COLOR_ALWAYS,
		COLOR_NEVER,
	} color;
};

void cli_init(struct cli *cli, const struct tool *tool, option_handler *handler, void *context);
void cli_add_family(struct cli *cli, const struct option_spec *options, option_handler *handler,
		    void *context);
/* Adds --sort and --limit. */
void cli_add_order(struct cli *cli, struct row_order *order);
bool cli_parse(struct cli *cli, char **argv, struct error *error);

/* The catalogue that --columns and --list-columns are about, given the options so far. */
const struct column *cli_columns(const struct cli *cli);
/* Answers a request other than CLI_RUN on standard output. */
bool cli_answer(struct cli *cli, struct error *error);

/* It is a usage error if another was chosen before. */
bool cli_set_format(struct cli *cli, enum table_format format, struct error *error);
/* Takes the operands as [INTERVAL [COUNT]]. What is not given stays as it was. */
bool cli_take_interval(const struct cli *cli, int64_t *interval_ns, int64_t *count,
		       struct error *error);
/* The chosen style, with colour decided for this output. */
struct table_style cli_style(const struct cli *cli, const struct output *output);

/* Finds `value`, in any case, among `choices`, which is written a|b|c. */
bool cli_choose(const char *value, const char *what, const char *choices, int *index,
		struct error *error);
/* The same for each of a comma-separated list, adding 1 << index to *chosen. */
bool cli_choose_several(const char *list, const char *what, const char *choices, unsigned *chosen,
			struct error *error);

/* Prints the error unless it is NULL, frees `cli`, and returns the exit status. */
int cli_finish(struct cli *cli, const struct error *error);
