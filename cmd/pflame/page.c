/* The page: its markup, style and script, and the whole scene for web/main.js to read. */
#include <stdlib.h>

#include "pflame.h"

static void put_functions(struct pack *pack, const struct scene *scene)
{
	const struct profile *profile = &scene->profile;

	pack_open(pack, "names", '[');
	for (uint32_t function = 0; function < profile->functions.count; function++)
		pack_text(pack, NULL, profile_function_name(profile, function));
	pack_close(pack, ']');
	pack_open(pack, "objects", '[');
	for (uint32_t function = 0; function < profile->functions.count; function++)
		pack_text(pack, NULL,
			  profile->functions.items[function].object
				  ? profile_object_name(profile, function)
				  : "");
	pack_close(pack, ']');
	pack_open(pack, "briefs", '[');
	for (uint32_t function = 0; function < profile->functions.count; function++)
		pack_brief(pack, profile_function_name(profile, function));
	pack_close(pack, ']');
	pack_open(pack, "palettes", '[');
	for (int scheme = 0; scheme < SCHEME_COUNT; scheme++) {
		struct palette palette = palette_make(scene, (enum scheme)scheme);

		palette_pack(&palette, pack);
		palette_free(&palette);
	}
	pack_close(pack, ']');
}

static void put_threads_and_events(struct pack *pack, const struct scene *scene)
{
	pack_open(pack, "threads", '[');
	for (uint32_t context = 0; context < scene->threads.keys.count; context++) {
		struct scene_thread thread = scene_thread(scene, context);

		pack_open(pack, NULL, '{');
		pack_text(pack, "comm", profile_text(&scene->profile, thread.comm));
		pack_integer(pack, "tid", thread.tid == GAP ? -1 : thread.tid);
		pack_close(pack, '}');
	}
	pack_close(pack, ']');
	pack_open(pack, "events", '[');
	LIST_EACH(event, &scene->profile.events) {
		pack_open(pack, NULL, '{');
		pack_text(pack, "name", profile_text(&scene->profile, event->name));
		pack_text(pack, "unit", profile_text(&scene->profile, event->unit));
		pack_close(pack, '}');
	}
	pack_close(pack, ']');
}

static void put_defaults(struct pack *pack, const struct pflame *self)
{
	const struct profile *profile = &self->scene.profile;
	static const char *const schemes[] = { "kind", "tier", "dso" }, *const roots[] = {
		"merged", "by-name", "apart"
	};

	pack_open(pack, "defaults", '{');
	pack_text(pack, "event",
		  profile_text(profile, profile->events.items[profile->default_event].name));
	pack_text(pack, "color",
		  self->absolute ? "absolute"
		  : self->base	 ? "change"
				 : schemes[self->scheme]);
	pack_text(pack, "threads", roots[self->thread_roots]);
	pack_text(pack, "reverse", self->reverse ? "1" : "");
	pack_text(pack, "icicle", self->icicle ? "1" : "");
	pack_close(pack, '}');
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

void page_write(struct pflame *self)
{
	char *title = scene_title(self);
	struct pack pack = { 0 };

	pack_text(&pack, "base", self->base ? basename(self->base) : "");
	put_defaults(&pack, self);
	put_functions(&pack, &self->scene);
	put_threads_and_events(&pack, &self->scene);
	put_stacks_and_sums(&pack.numbers, &self->scene);
	pack_finish(&pack,
		    &(struct web_page){ .title = title,
					.style = page_style,
					.markup = page_markup,
					.script = page_script },
		    &self->output.buf);
	free(title);
}
