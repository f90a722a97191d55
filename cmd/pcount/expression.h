/* Arithmetic on names: + - * / and parentheses, with the usual precedence. A name may hold hyphens,
 * so a minus stands between blanks. The text is the program's own, and has to be well formed. */
#pragma once

/* Gives the value of a name. */
typedef double expression_lookup(void *context, const char *name);

double expression_value(const char *text, expression_lookup *look_up, void *context);
