/* Making other people's text safe to print. Each function appends to `out`. */
#pragma once

#include "base/buf.h"

/* For terminals and line-based tools: \n, \t, \\, and \xNN for each byte of a control character,
 * a line separator, a bidirectional override or invalid UTF-8. */
void escape_text(struct buf *out, const char *text);

/* The same with backslashes left as they are, for text that is not read back. */
void escape_controls(struct buf *out, const char *text);
/* For formats that must be valid UTF-8: \xNN for each byte that is not. */
void escape_invalid(struct buf *out, const char *text);
/* One CSV cell: escaped as text, guarded against being taken for a formula, quoted if need be. */
void escape_csv(struct buf *out, const char *text);

/* One JSON string with its quotes. A byte that is not UTF-8 becomes U+FFFD. */
void escape_json(struct buf *out, const char *text);

/* Character data or an attribute's value in SVG and HTML: escaped as text, then as markup. */
void escape_markup(struct buf *out, const char *text);
/* A label's value in OpenMetrics, without its quotes: escaped as text, then for those quotes. */
void escape_label(struct buf *out, const char *text);

/* One word for a shell, quoted if need be. It is still to be escaped for where it is shown. */
void escape_shell(struct buf *out, const char *text);

/* The terminal cells that `length` bytes of valid UTF-8 take. */
size_t escape_width(const char *text, size_t length);

/* The bytes of the letter of UTF-8 that the text starts with; 1 to 4. */
size_t escape_letter_length(const char *text);
/* The length of its longest start that has at most so many bytes, and ends with a whole letter. */
size_t escape_cut_length(const char *text, size_t most_bytes);
