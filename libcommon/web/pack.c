#include "web/pack.h"

#include <stdlib.h>
#include <zlib.h>

#include "base/escape.h"
#include "symbol/kind.h"

static void begin_value(struct pack *pack, const char *name)
{
	struct buf *out = &pack->description;

	if (out->length && !strchr("[{", out->data[out->length - 1]))
		buf_putc(out, ',');
	if (name)
		buf_printf(out, "\"%s\":", name);
}

void pack_open(struct pack *pack, const char *name, char bracket)
{
	begin_value(pack, name);
	buf_putc(&pack->description, bracket);
}

void pack_close(struct pack *pack, char bracket)
{
	buf_putc(&pack->description, bracket);
}

static void put_escaped(struct pack *pack, const char *name, const char *text,
			void (*escape)(struct buf *, const char *))
{
	struct buf shown = { 0 };

	escape(&shown, text ? text : "");
	begin_value(pack, name);
	escape_json(&pack->description, buf_string(&shown));
	buf_free(&shown);
}

void pack_text(struct pack *pack, const char *name, const char *text)
{
	put_escaped(pack, name, text, escape_text);
}

void pack_verbatim(struct pack *pack, const char *name, const char *text)
{
	put_escaped(pack, name, text, escape_controls);
}

void pack_brief(struct pack *pack, const char *function)
{
	char *brief = code_name_brief(function);

	pack_text(pack, NULL, strcmp(brief, function) != 0 ? brief : "");
	free(brief);
}

void pack_integer(struct pack *pack, const char *name, int64_t value)
{
	begin_value(pack, name);
	buf_integer(&pack->description, value);
}

void pack_integers(struct pack *pack, const char *name, const number_list *values)
{
	pack_open(pack, name, '[');
	LIST_EACH(value, values)
		pack_integer(pack, NULL, *value);
	pack_close(pack, ']');
}

static void put_base64(struct buf *out, struct cursor bytes)
{
	static const char digits[] =
		"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

	while (cursor_left(&bytes)) {
		size_t left = cursor_left(&bytes);
		uint32_t group = 0;

		for (int i = 0; i < 3; i++)
			group = group << 8 | cursor_u8(&bytes);
		for (size_t i = 0; i < 4; i++)
			buf_putc(out, (char)(i <= left ? digits[group >> (18 - 6 * i) & 63] : '='));
	}
}

static void put_data(struct buf *out, const struct pack *pack)
{
	struct buf plain = { 0 }, packed = { 0 };

	buf_varint(&plain, pack->description.length + 2);
	buf_putc(&plain, '{');
	buf_add(&plain, pack->description.data, pack->description.length);
	buf_putc(&plain, '}');
	buf_add(&plain, pack->numbers.data, pack->numbers.length);

	uLongf length = compressBound(plain.length);

	if (compress((Bytef *)buf_reserve(&packed, length), &length, (const Bytef *)plain.data,
		     plain.length) != Z_OK)
		mem_exhausted();
	buf_free(&plain);
	put_base64(out, cursor_over(packed.data, length));
	buf_free(&packed);
}

void pack_finish(struct pack *pack, const struct web_page *page, struct buf *out)
{
	buf_puts(
		out,
		"<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
		"<meta name=\"viewport\" content=\"width=device-width\">\n"
		"<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n<title>");
	escape_markup(out, page->title);
	buf_printf(
		out,
		"</title>\n<style>\n%s</style></head><body>\n%s<script id=\"data\" type=\"application/octet-stream\">",
		page->style, page->markup);
	put_data(out, pack);
	buf_printf(out, "</script>\n<script type=\"module\">\n%s</script></body></html>\n",
		   page->script);
	buf_free(&pack->description);
	buf_free(&pack->numbers);
}
