/* Reading a profile, and grafting its stacks onto the scene's. */
#include <inttypes.h>
#include <stdlib.h>

#include "pflame.h"
#include "profile/copier.h"
#include "profile/sums.h"
#include "profile/unresolved.h"

/* From this share on, it is said why functions have no names. */
#define UNRESOLVED_PCT 10

struct graft {
	struct pflame *self;
	enum diff_side side;
	struct profile from;
	struct sums sums;
	struct intern threads; /* with names among the strings of `from` */
	uint32_t *frames;      /* for each function, plus 1 */
	struct stack_copier copier;
};

void scene_init(struct scene *scene)
{
	profile_init(&scene->profile);
	scene->thread_object = profile_object(&scene->profile, "thread", NULL, OBJECT_NATIVE,
					      &(struct build_id){ .hex = "-" });
}

void scene_free(struct scene *scene)
{
	profile_free(&scene->profile);
	sums_free(&scene->sums[NOW]);
	sums_free(&scene->sums[BASE]);
	intern_free(&scene->threads);
	intern_free(&scene->names);
	free(scene->named.items);
}

struct scene_thread scene_thread(const struct scene *scene, uint32_t context)
{
	struct scene_thread thread;

	memcpy(&thread, intern_key(&scene->threads, context), sizeof(thread));
	return thread;
}

uint64_t scene_period(const struct scene *scene, enum diff_side side, uint32_t event)
{
	uint64_t period = 0;

	LIST_EACH(sum, &scene->sums[side].list)
		period += sum->event == event ? sum->period : 0;
	return period;
}

char *scene_title(const struct pflame *self)
{
	if (self->title)
		return mem_string(self->title);
	if (self->plan.command)
		return mem_string(basename(self->plan.command[0]));
	return mem_string(self->unnamed ? "Flame graph" : basename(self->options.path));
}

static bool take_sample(void *context, const struct sample *sample)
{
	struct graft *graft = context;
	struct scene_thread thread = {
		.pid = sample->pid, .tid = sample->tid, .comm = sample->comm, .side = graft->side
	};

	sums_add(&graft->sums, sample,
		 (uint32_t)intern_add(&graft->threads, &thread, sizeof(thread)));
	return true;
}

static uint32_t frame_for(struct pflame *self, uint32_t object, const char *name,
			  struct code_kind kind)
{
	struct scene *scene = &self->scene;
	size_t known = scene->profile.functions.count,
	       named = self->base ? intern_string(&scene->names, name) : INTERN_NONE;

	if (named < scene->named.count)
		return scene->named.items[named];

	uint32_t function = profile_function(&scene->profile, object, name),
		 frame = profile_frame(&scene->profile,
				       &(struct profile_frame){ .function = function });

	if (function == known)
		scene->profile.functions.items[function].kind = kind;
	if (self->base)
		*LIST_ADD(&scene->named) = frame;
	return frame;
}

/* A function without a name is called after its object. */
static uint32_t graft_function(struct graft *graft, uint32_t number)
{
	struct scene *scene = &graft->self->scene;
	const struct function *function = &graft->from.functions.items[number];
	const char *object = profile_object_name(&graft->from, number);
	enum object_kind where = graft->from.objects.items[function->object].kind;
	char *name = function->name	   ? mem_string(profile_function_name(&graft->from, number))
		     : where == OBJECT_JIT ? mem_string("[JIT]")
					   : mem_format(object[0] == '[' ? "%s" : "[%s]", object);
	uint32_t frame = frame_for(
		graft->self,
		function->object ? profile_object(&scene->profile, object, object, where, NULL)
				 : PROFILE_NONE,
		name, function->kind);

	free(name);
	return frame;
}

static uint32_t root_for(struct pflame *self, struct scene_thread thread)
{
	struct scene *scene = &self->scene;
	const char *comm = profile_text(&scene->profile, thread.comm);

	if (!comm[0] || self->html || self->thread_roots == THREADS_MERGED)
		return PROFILE_NONE;

	char *name = self->thread_roots == THREADS_APART && thread.tid != GAP
			     ? mem_format("%s %" PRId64, comm, thread.tid)
			     : mem_string(comm);
	uint32_t frame = frame_for(self, scene->thread_object, name,
				   (struct code_kind){ .tier = NULL, .category = "thread" });

	free(name);
	return profile_push(&scene->profile, PROFILE_NONE, frame);
}

static uint32_t graft_frame(void *context, uint32_t caller, uint32_t stack)
{
	struct graft *graft = context;
	uint32_t function = profile_top(&graft->from, stack)->function;

	if (!graft->frames[function])
		graft->frames[function] = graft_function(graft, function) + 1;
	return profile_push(&graft->self->scene.profile, caller, graft->frames[function] - 1);
}

static void graft_event(struct graft *graft, uint32_t from, uint32_t to)
{
	struct scene *scene = &graft->self->scene;
	struct {
		uint32_t context, root; /* the first is plus 1 */
	} *threads = mem_alloc(graft->threads.keys.count, sizeof(*threads));

	LIST_EACH(sum, &graft->sums.list) {
		if (sum->event != from)
			continue;
		if (!threads[sum->context].context) {
			struct scene_thread thread;

			memcpy(&thread, intern_key(&graft->threads, sum->context), sizeof(thread));
			thread.comm = profile_string(&scene->profile,
						     profile_text(&graft->from, thread.comm));
			threads[sum->context].context =
				(uint32_t)intern_add(&scene->threads, &thread, sizeof(thread)) + 1;
			threads[sum->context].root = root_for(graft->self, thread);
		}

		uint32_t stack = stack_copier_copy(&graft->copier, threads[sum->context].root,
						   sum->stack, graft_frame, graft);

		*LIST_ADD(&scene->sums[graft->side].list) =
			(struct sum){ .event = to,
				      .context = threads[sum->context].context - 1,
				      .stack = stack,
				      .next = 0,
				      .samples = sum->samples,
				      .period = sum->period };
	}
	free(threads);
}

static void tell_of_unresolved(const struct graft *graft, uint32_t event)
{
	struct unresolved unresolved = profile_unresolved(&graft->from, &graft->sums, event);
	const struct unresolved_object *most = &unresolved.objects[0];

	if (unresolved.pct >= UNRESOLVED_PCT)
		notice("%.2f%% is unresolved: %.2f%% in %s: %s", unresolved.pct, most->pct,
		       most->name, most->cause);
}

static void graft_now(struct graft *graft)
{
	struct pflame *self = graft->self;
	struct profile *to = &self->scene.profile;
	uint32_t chief =
		self->html ? profile_main_event(&graft->from) : profile_sole_event(&graft->from);

	for (uint32_t number = 0; number < graft->from.events.count; number++) {
		const struct profile_event *event = &graft->from.events.items[number];

		if (number != chief && (!self->html || event->minor || !event->period))
			continue;

		uint32_t own = profile_event(to, profile_text(&graft->from, event->name)),
			 unit = profile_string(to, profile_text(&graft->from, event->unit));

		to->events.items[own] = (struct profile_event){ .name = to->events.items[own].name,
								.unit = unit,
								.samples = event->samples,
								.period = event->period };
		to->default_event = number == chief ? own : to->default_event;
		graft_event(graft, number, own);
	}
	to->format = graft->from.format;
	tell_of_unresolved(graft, chief);
}

static bool graft_base(struct graft *graft, const char *path, struct error *error)
{
	struct scene *scene = &graft->self->scene;
	const struct profile *to = &scene->profile;

	for (uint32_t own = 0; own < to->events.count; own++) {
		size_t same = profile_partner_event(to, own, &graft->from);

		if (same != INTERN_NONE)
			graft_event(graft, (uint32_t)same, own);
	}
	if ((to->format == FORMAT_FOLDED) != (graft->from.format == FORMAT_FOLDED) &&
	    (graft->self->html || graft->self->thread_roots == THREADS_MERGED))
		notice("folded stacks that start with a thread's name match only in a picture with --threads by-name");
	if (scene_period(scene, BASE, to->default_event))
		return true;
	fail(error, "cannot compare with %s: it has no samples of %s", path,
	     profile_text(to, to->events.items[to->default_event].name));
	return fail_remedy(error, "choose an event that both have with --event");
}

bool scene_read(struct pflame *self, const char *path, enum diff_side side, struct error *error)
{
	struct graft graft = { .self = self, .side = side };
	bool ok = profile_read(&self->options, path, &graft.from, take_sample, &graft,
			       &self->damaged, error) &&
		  profile_check_samples(&self->options, path, &graft.from, error);

	graft.frames = mem_alloc(graft.from.functions.count, sizeof(uint32_t));
	graft.copier = stack_copier_make(&graft.from);
	if (ok && side == NOW) {
		graft_now(&graft);
		ok = scene_period(&self->scene, NOW, self->scene.profile.default_event) ||
		     fail(error, "nothing to show: %s has no samples that weigh anything", path);
	} else if (ok) {
		ok = graft_base(&graft, path, error);
		self->scene.gone_function =
			frame_for(self, self->scene.thread_object, "[gone]",
				  (struct code_kind){ .tier = NULL, .category = "thread" });
	}
	free(graft.frames);
	stack_copier_free(&graft.copier);
	intern_free(&graft.threads);
	sums_free(&graft.sums);
	profile_free(&graft.from);
	return ok;
}
