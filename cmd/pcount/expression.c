#include "expression.h"

#include <stdlib.h>

#include "base/mem.h"
#include "base/scan.h"

struct evaluation {
	const char *at;
	expression_lookup *look_up;
	void *context;
};

/* NOLINTBEGIN(misc-no-recursion): it goes no deeper than our own parentheses. */
static double take_sum(struct evaluation *e);

static double take_operand(struct evaluation *e)
{
	double value;

	if (scan_prefix(&e->at, "(")) {
		value = take_sum(e);
		scan_prefix(&e->at, ")");
		return value;
	}

	const char *start = scan_blanks(e->at);
	char *word = mem_substring(start, strcspn(start, " )"));

	value = scan_is_digit(word[0]) ? strtod(word, NULL) : e->look_up(e->context, word);
	e->at = start + strlen(word);
	free(word);
	return value;
}

static double take_product(struct evaluation *e)
{
	for (double value = take_operand(e);;) {
		if (scan_prefix(&e->at, "*"))
			value *= take_operand(e);
		else if (scan_prefix(&e->at, "/"))
			value /= take_operand(e);
		else
			return value;
	}
}

static double take_sum(struct evaluation *e)
{
	for (double value = take_product(e);;) {
		if (scan_prefix(&e->at, "+"))
			value += take_product(e);
		else if (scan_prefix(&e->at, "-"))
			value -= take_product(e);
		else
			return value;
	}
}
/* NOLINTEND(misc-no-recursion) */

double expression_value(const char *text, expression_lookup *look_up, void *context)
{
	return take_sum(&(struct evaluation){ .at = text, .look_up = look_up, .context = context });
}
