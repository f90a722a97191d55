/* A column is declared once. Every output format, --list-columns, the man page's list of fields
 * and the choice of which kernel files to read follow from the declaration. */
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

#include "base/error.h"
#include "base/needs.h"

enum column_type {
	COLUMN_TEXT,
	COLUMN_INTEGER,	 /* rounded to a whole number */
	COLUMN_REAL,	 /* `decimals` places */
	COLUMN_LEVEL,	 /* a count whose mean may have a fraction, which text rounds away */
	COLUMN_MOMENT,	 /* milliseconds since 1970, written as the time is */
	COLUMN_TIME,	 /* the end of the table's interval; has no getter */
	COLUMN_INTERVAL, /* the length of the table's interval; has no getter */
};

enum column_flag {
	COLUMN_LEFT = 1 << 0,	  /* aligned to the left in text */
	COLUMN_LAST = 1 << 1,	  /* of any length: added columns go before it in text */
	COLUMN_WHOLE = 1 << 2,	  /* text leaves out the decimals */
	COLUMN_DATED = 1 << 3,	  /* a time that has its date in text */
	COLUMN_IDENTITY = 1 << 4, /* says what the row is about, and is no measurement */
	COLUMN_EXACT = 1 << 5,	  /* a level or moment whose fraction text shows too */
	COLUMN_VARIANT = 1 << 6,  /* of another, which --sort prefers for a name that fits both */
};

/* A text column reads `text`, any other `number`. NULL and NaN are gaps. */
struct cell {
	double number;
	const char *text;
};

#define CELL_GAP ((struct cell){ NAN, NULL })

static inline struct cell cell_number(double number)
{
	return (struct cell){ .number = number, .text = NULL };
}

static inline struct cell cell_text(const char *text)
{
	return (struct cell){ .number = NAN, .text = text };
}

/* `row` is whatever the command passed to table_row; `arg` is the column's. */
typedef struct cell column_getter(const void *row, int arg);

/* Getter and argument for a row whose member, a double or a string pointer, is the value. */
#define COLUMN_NUMBER(type, member) .get = column_get_number, .arg = offsetof(type, member)
#define COLUMN_STRING(type, member) .get = column_get_string, .arg = offsetof(type, member)

column_getter column_get_number, column_get_string;

struct column {
	const char *name;
	const char *heading;
	int width;
	enum column_type type;
	const char *unit;
	const char *help;
	column_getter *get;
	int arg;
	struct needs needs; /* what must be collected for it; the table only gathers these */
	unsigned flags;
	int decimals;	    /* 0 means 2 */
	const char *metric; /* its name in OpenMetrics, if that is not `name` */
	const char *group;  /* a title that spans neighbours, above the headings */
};

/* A row of a catalogue: what every column has, and then its other members by name. */
#define COLUMN(name_, heading_, width_, type_, unit_, help_, ...)                                  \
	{                                                                                          \
		.name = (name_), .heading = (heading_), .width = (width_), .type = (type_),        \
		.unit = (unit_), .help = (help_), __VA_ARGS__                                      \
	}

/* A string of the row's, and a time with its date that the row has in ms. */
#define COLUMN_WORDS(name, heading, width, help, type, member)                                     \
	COLUMN(name, heading, width, COLUMN_TEXT, "", help, COLUMN_STRING(type, member),           \
	       .flags = COLUMN_LEFT)
#define COLUMN_DATE(name, heading, help, type, member)                                             \
	COLUMN(name, heading, 19, COLUMN_MOMENT, "", help, COLUMN_NUMBER(type, member),            \
	       .flags = COLUMN_LEFT | COLUMN_DATED)

#define COLUMNS_TIME_AND_INTERVAL                                                                  \
	COLUMN("time", NULL, 11, COLUMN_TIME, "",                                                  \
	       "end of the interval; local in text, otherwise UTC", .flags = COLUMN_LEFT),         \
		COLUMN("interval_s", "interval", 8, COLUMN_INTERVAL, "s",                          \
		       "measured length of the interval", .decimals = 3)

/* A catalogue is an array of columns that ends with one without a name. NULL if it has none of
 * that name. */
const struct column *column_find(const struct column *catalogue, const char *name, size_t length);
/* The usage error for a name that the catalogue lacks. */
bool column_refuse(const struct column *catalogue, const char *name, size_t length,
		   struct error *error);
