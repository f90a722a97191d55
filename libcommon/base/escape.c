#include "base/escape.h"

#include <stdbool.h>
#include <stdlib.h>

#define NOT_UTF8 UINT32_MAX

/* Takes one character from *text, or one byte if it starts no valid sequence. */
static uint32_t next_character(const char **text)
{
	static const uint32_t smallest[] = { 0, 0, 0x80, 0x800, 0x10000 };
	const unsigned char *p = (const unsigned char *)(*text)++;

	if (p[0] < 0x80)
		return p[0];
	if (p[0] < 0xc0 || p[0] >= 0xf8)
		return NOT_UTF8;

	int length = 2 + (p[0] >= 0xe0) + (p[0] >= 0xf0);
	uint32_t code = p[0] & (0x7fU >> length);

	for (int i = 1; i < length; i++) {
		if ((p[i] & 0xc0) != 0x80)
			return NOT_UTF8;
		code = code << 6 | (p[i] & 0x3f);
	}
	if (code < smallest[length] || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff))
		return NOT_UTF8;
	*text += length - 1;
	return code;
}

static bool is_control(uint32_t code)
{
	return code < 0x20 || (code >= 0x7f && code <= 0x9f) ||
	       (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069) ||
	       code == 0xfffe || code == 0xffff;
}

/* The escapes that text and JSON have in common. */
static const char *short_escape(uint32_t code)
{
	switch (code) {
	case '\n':
		return "\\n";
	case '\t':
		return "\\t";
	case '\\':
		return "\\\\";
	default:
		return NULL;
	}
}

static void put_escaped(struct buf *out, const char *text, bool double_quotes)
{
	size_t plain = 0;

	/* Most text is all like this. */
	while (text[plain] >= ' ' && text[plain] <= '~' && text[plain] != '\\' &&
	       text[plain] != '"')
		plain++;
	buf_add(out, text, plain);
	for (text += plain; *text;) {
		const char *start = text;
		uint32_t code = next_character(&text);

		if (short_escape(code))
			buf_puts(out, short_escape(code));
		else if (code == '"' && double_quotes)
			buf_puts(out, "\"\"");
		else if (code != NOT_UTF8 && !is_control(code))
			buf_add(out, start, (size_t)(text - start));
		else
			for (; start < text; start++)
				buf_printf(out, "\\x%02x", (unsigned char)*start);
	}
}

void escape_text(struct buf *out, const char *text)
{
	put_escaped(out, text, false);
}

void escape_invalid(struct buf *out, const char *text)
{
	for (const char *start = text; *text; start = text) {
		if (next_character(&text) == NOT_UTF8)
			buf_printf(out, "\\x%02x", (unsigned char)*start);
		else
			buf_add(out, start, (size_t)(text - start));
	}
}

void escape_controls(struct buf *out, const char *text)
{
	for (size_t length;; text += length + 1) {
		char *piece = mem_substring(text, length = strcspn(text, "\\"));

		escape_text(out, piece);
		free(piece);
		if (!text[length])
			return;
		buf_putc(out, '\\');
	}
}

void escape_csv(struct buf *out, const char *text)
{
	bool quoted = strpbrk(text, ",\"");

	if (quoted)
		buf_putc(out, '"');
	if (text[0] && strchr("=+-@'", text[0]))
		buf_putc(out, '\'');
	put_escaped(out, text, true);
	if (quoted)
		buf_putc(out, '"');
}

void escape_json(struct buf *out, const char *text)
{
	buf_putc(out, '"');
	while (*text) {
		const char *start = text;
		uint32_t code = next_character(&text);

		if (short_escape(code))
			buf_puts(out, short_escape(code));
		else if (code == '"')
			buf_puts(out, "\\\"");
		else if (code == NOT_UTF8)
			buf_puts(out, "\xef\xbf\xbd");
		else if (is_control(code))
			buf_printf(out, "\\u%04x", code);
		else
			buf_add(out, start, (size_t)(text - start));
	}
	buf_putc(out, '"');
}

static void put_replacing(struct buf *out, const char *text, const char *letters,
			  const char *const *replacements)
{
	struct buf plain = { 0 };

	escape_text(&plain, text);
	for (const char *p = buf_string(&plain); *p; p++) {
		const char *letter = strchr(letters, *p);

		if (letter)
			buf_puts(out, replacements[letter - letters]);
		else
			buf_putc(out, *p);
	}
	buf_free(&plain);
}

void escape_markup(struct buf *out, const char *text)
{
	put_replacing(out, text, "&<>\"'",
		      (const char *[]){ "&amp;", "&lt;", "&gt;", "&quot;", "&#39;" });
}

void escape_label(struct buf *out, const char *text)
{
	put_replacing(out, text, "\\\"", (const char *[]){ "\\\\", "\\\"" });
}

void escape_shell(struct buf *out, const char *text)
{
	bool plain =
		text[0] &&
		!text[strspn(
			text,
			"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+.,:/@")];

	buf_puts(out, plain ? "" : "'");
	for (; *text; text++) {
		if (*text == '\'')
			buf_puts(out, "'\"'\"'");
		else
			buf_putc(out, *text);
	}
	buf_puts(out, plain ? "" : "'");
}

/* The main blocks only: wcwidth would need a locale, which costs more than a whole sample. */
static size_t cells(uint32_t code)
{
	if (code < 0x300)
		return 1;
	if (code <= 0x36f || (code >= 0x200b && code <= 0x200f))
		return 0;

	bool wide = (code >= 0x2e80 && code <= 0xa4cf) || (code >= 0xac00 && code <= 0xd7a3) ||
		    (code >= 0xff00 && code <= 0xff60) || (code >= 0x1f300 && code <= 0x3fffd);
	return wide ? 2 : 1;
}

size_t escape_width(const char *text, size_t length)
{
	size_t width = 0;

	while (width < length && (unsigned char)text[width] < 0x80)
		width++;
	const char *end = text + length;
	for (text += width; text < end;)
		width += cells(next_character(&text));
	return width;
}

static bool continues_letter(char byte)
{
	return (byte & 0xc0) == 0x80;
}

size_t escape_letter_length(const char *text)
{
	size_t length = 1;

	while (length < 4 && continues_letter(text[length]))
		length++;
	return length;
}

size_t escape_cut_length(const char *text, size_t most_bytes)
{
	size_t length = strnlen(text, most_bytes);

	while (length && continues_letter(text[length]))
		length--;
	return length;
}
