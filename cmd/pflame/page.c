/* The page: its markup, style and script, and the whole scene for web/data.js to unpack. That is
 * JSON and then columns of varints, compressed, in base64; so no name is ever part of the
 * markup. */
#include <inttypes.h>
#include <stdlib.h>
#include <zlib.h>

#include "base/escape.h"
#include "pflame.h"

/* As text shows it. */
static void put_string(struct buf *out, const char *text)
{
	struct buf shown = { 0 };

	escape_text(&shown, text);
	escape_json(out, buf_string(&shown));
	buf_free(&shown);
}

static void put_member(struct buf *out, const char *name, const char *text)
{
	buf_printf(out, "\"%s\":", name);
	put_string(out, text);
	buf_putc(out, ',');
}

/* Each item is written with a comma after it, and the last one's is taken back. */
static void end_list(struct buf *out, const char *closing)
{
	out->length -= out->data[out->length - 1] == ',';
	buf_printf(out, "%s,", closing);
}

static void put_numbers(struct buf *out, const char *name, const uint32_t *numbers, size_t count)
{
	buf_printf(out, "\"%s\":[", name);
	for (size_t i = 0; i < count; i++) {
		buf_integer(out, numbers[i]);
		buf_putc(out, ',');
	}
	end_list(out, "]");
}

static void put_functions(struct buf *out, const struct scene *scene)
{
	const struct profile *profile = &scene->profile;

	for (int objects = 0; objects < 2; objects++) {
		buf_puts(out, objects ? "\"objects\":[" : "\"names\":[");
		for (uint32_t function = 0; function < profile->functions.count; function++) {
			put_string(out, !objects ? profile_function_name(profile, function)
					: profile->functions.items[function].object
						? profile_object_name(profile, function)
						: "");
			buf_putc(out, ',');
		}
		end_list(out, "]");
	}
	buf_puts(out, "\"briefs\":[");
	for (uint32_t function = 0; function < profile->functions.count; function++) {
		char *brief = code_name_brief(profile_function_name(profile, function));

		put_string(out,
			   strcmp(brief, profile_function_name(profile, function)) ? brief : "");
		buf_putc(out, ',');
		free(brief);
	}
	end_list(out, "]");
	buf_puts(out, "\"palettes\":[");
	for (int scheme = 0; scheme < SCHEME_COUNT; scheme++) {
		struct palette palette = palette_make(scene, (enum scheme)scheme);

		buf_puts(out, "{\"labels\":[");
		for (size_t group = 0; group < palette.colors.count; group++) {
			put_string(out, intern_key(&palette.labels, group));
			buf_putc(out, ',');
		}
		end_list(out, "]");
		put_numbers(out, "colors", palette.colors.items, palette.colors.count);
		put_numbers(out, "groups", palette.groups, profile->functions.count);
		put_numbers(out, "fills", palette.fills, profile->functions.count);
		end_list(out, "}");
		palette_free(&palette);
	}
	end_list(out, "]");
}

static void put_threads_and_events(struct buf *out, const struct scene *scene)
{
	buf_puts(out, "\"threads\":[");
	for (uint32_t context = 0; context < scene->threads.keys.count; context++) {
		struct scene_thread thread = scene_thread(scene, context);

		buf_putc(out, '{');
		put_member(out, "comm", profile_text(&scene->profile, thread.comm));
		buf_printf(out, "\"tid\":%" PRId64 "},", thread.tid == GAP ? -1 : thread.tid);
	}
	end_list(out, "]");
	buf_puts(out, "\"events\":[");
	LIST_EACH(event, &scene->profile.events) {
		buf_putc(out, '{');
		put_member(out, "name", profile_text(&scene->profile, event->name));
		put_member(out, "unit", profile_text(&scene->profile, event->unit));
		end_list(out, "}");
	}
	end_list(out, "]");
}

static void put_description(struct buf *out, const struct pflame *self)
{
	const struct profile *profile = &self->scene.profile;
	static const char *const schemes[] = { "kind", "tier", "dso" }, *const roots[] = {
		"merged", "by-name", "apart"
	};

	buf_putc(out, '{');
	put_member(out, "base", self->base ? basename(self->base) : "");
	buf_puts(out, "\"defaults\":{");
	put_member(out, "event",
		   profile_text(profile, profile->events.items[self->scene.event].name));
	put_member(out, "color",
		   self->absolute ? "absolute"
		   : self->base	  ? "change"
				  : schemes[self->scheme]);
	put_member(out, "threads", roots[self->thread_roots]);
	put_member(out, "reverse", self->reverse ? "1" : "");
	put_member(out, "icicle", self->icicle ? "1" : "");
	end_list(out, "}");
	put_functions(out, &self->scene);
	put_threads_and_events(out, &self->scene);
	end_list(out, "}");
	out->length--;
}

static void put_stacks_and_sums(struct buf *out, const struct scene *scene)
{
	const struct profile *profile = &scene->profile;

	buf_varint(out, profile->stacks.count);
	for (uint32_t stack = 0; stack < profile->stacks.count; stack++)
		buf_varint(out, stack - profile->stacks.items[stack].caller);
	for (uint32_t stack = 0; stack < profile->stacks.count; stack++)
		buf_varint(out, profile_top(profile, stack)->function);
	for (int side = NOW; side <= BASE; side++) {
		uint32_t previous = 0;

		buf_varint(out, scene->sums[side].list.count);
		LIST_EACH(sum, &scene->sums[side].list) {
			buf_varint(out, zigzag((uint64_t)sum->stack - previous));
			previous = sum->stack;
		}
		LIST_EACH(sum, &scene->sums[side].list) {
			buf_varint(out, sum->event);
			buf_varint(out, sum->context);
			buf_varint(out, sum->samples);
			buf_varint(out, sum->period);
		}
	}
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

static void put_data(struct buf *out, const struct pflame *self)
{
	struct buf description = { 0 }, plain = { 0 }, packed = { 0 };

	put_description(&description, self);
	buf_counted(&plain, description.data, description.length);
	put_stacks_and_sums(&plain, &self->scene);

	uLongf length = compressBound(plain.length);

	if (compress((Bytef *)buf_reserve(&packed, length), &length, (const Bytef *)plain.data,
		     plain.length) != Z_OK)
		mem_exhausted();
	put_base64(out, cursor_over(packed.data, length));
	buf_free(&description);
	buf_free(&plain);
	buf_free(&packed);
}

void page_write(struct pflame *self)
{
	struct buf *out = &self->output.buf;
	char *title = scene_title(self);

	buf_puts(
		out,
		"<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
		"<meta name=\"viewport\" content=\"width=device-width\">\n"
		"<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n<title>");
	escape_markup(out, title);
	buf_printf(
		out,
		"</title>\n<style>\n%s</style></head><body>\n%s<script id=\"data\" type=\"application/octet-stream\">",
		page_style, page_markup);
	put_data(out, self);
	buf_printf(out, "</script>\n<script type=\"module\">\n%s</script></body></html>\n",
		   page_script);
	free(title);
}
