/* Where the samples fell, and which function is meant. */
#include <stdlib.h>

#include "pannotate.h"
#include "profile/pick.h"
#include "profile/sums.h"

static int hottest_first(const void *a, const void *b)
{
	const struct site *left = a, *right = b;
	int order = COMPARE(right->weight.period, left->weight.period);

	return order ? order : COMPARE(left->body.start, right->body.start);
}

static int by_offset(const void *a, const void *b)
{
	return COMPARE(((const struct hit *)a)->offset, ((const struct hit *)b)->offset);
}

static void add_hit(struct pannotate *self, struct intern *keys, const struct sum *sum,
		    uint32_t stack)
{
	struct profile_frame frame = *profile_top(&self->profile, stack);
	uint64_t offset;
	const struct body *body =
		code_locate(&self->code, &self->profile, self->options.symfs, &frame, &offset);
	size_t key[] = { body ? (size_t)(body - self->code.bodies.items) : SIZE_MAX,
			 body ? 0 : frame.function };
	size_t number = intern_add(keys, key, sizeof(key));

	if (number == self->sites.count)
		LIST_ADD(&self->sites)->body =
			body ? *body : (struct body){ .function = frame.function };

	struct site *site = &self->sites.items[number];

	*LIST_ADD(&site->hits) =
		(struct hit){ .offset = offset,
			      .weight = { .samples = sum->samples, .period = sum->period } };
	site->weight.samples += sum->samples;
	site->weight.period += sum->period;
}

/* Most of what a line of Python does, native code does for it. */
static uint32_t innermost_python(const struct profile *profile, uint32_t stack)
{
	while (stack &&
	       profile->functions.items[profile_top(profile, stack)->function].role != ROLE_PYTHON)
		stack = profile->stacks.items[stack].caller;
	return stack;
}

void sites_gather(struct pannotate *self)
{
	struct profile *profile = &self->profile;
	struct intern keys = { 0 };

	LIST_EACH(sum, &self->sums.list) {
		if (sum->event != self->event)
			continue;

		uint32_t python =
			profile->has_python ? innermost_python(profile, sum->stack) : PROFILE_NONE;

		add_hit(self, &keys, sum, sum->stack);
		if (python && python != sum->stack)
			add_hit(self, &keys, sum, python);
	}
	intern_free(&keys);
	if (self->sites.count)
		qsort(self->sites.items, self->sites.count, sizeof(*self->sites.items),
		      hottest_first);
	LIST_EACH(site, &self->sites) {
		char *name =
			code_name_without_tier(profile_function_name(profile, site->body.function));

		site->name = intern_string(&self->names, name);
		free(name);
		qsort(site->hits.items, site->hits.count, sizeof(*site->hits.items), by_offset);
	}
}

static const struct object *object_of(const struct pannotate *self, const struct site *site)
{
	return &self->profile.objects
			.items[self->profile.functions.items[site->body.function].object];
}

bool site_fetch(const struct pannotate *self, const struct site *site, struct buf *out,
		struct error *error)
{
	const struct profile *profile = &self->profile;
	const struct object *object = object_of(self, site);
	const char *name = profile_function_name(profile, site->body.function);

	if (site->body.bytes)
		return code_fetch(&self->code, profile, &site->body, out, error);
	if (profile->format == FORMAT_PERF_DATA)
		return fail(error, "cannot annotate %s in %s: %s", name,
			    profile_text(profile, object->name),
			    object->trouble ? object->trouble : "its code was not recorded");
	if (profile->format == FORMAT_FOLDED || object->kind != OBJECT_NATIVE) {
		fail(error, "cannot annotate %s: this format does not lead to its code", name);
		return fail_remedy(error, "use the perf.data that it was made from");
	}
	fail(error, "cannot annotate %s: %s is not here, or is not the file that ran", name,
	     profile_text(profile, object->path));
	return fail_remedy(error, "see --symfs");
}

/* The kernel's code is often out of reach, and that should not hide the user's own. */
static size_t hottest_name(const struct pannotate *self)
{
	uint64_t *periods = mem_alloc(self->names.keys.count, sizeof(*periods));
	bool *reachable = mem_alloc(self->names.keys.count, sizeof(*reachable)),
	     kernel_tried = false, kernel_readable = false;
	size_t hottest = 0, best = SIZE_MAX;
	struct buf bytes = { 0 };
	struct error why;

	LIST_EACH(site, &self->sites) {
		bool kernel = object_of(self, site)->kind == OBJECT_KERNEL;

		if (kernel && site->body.bytes && !kernel_tried)
			kernel_readable = site_fetch(self, site, &bytes, &why);
		kernel_tried |= kernel && site->body.bytes;
		periods[site->name] += site->weight.period;
		reachable[site->name] |=
			kernel ? kernel_readable && site->body.bytes
			       : site->body.bytes || object_of(self, site)->kind == OBJECT_JIT;
	}
	for (size_t name = 0; name < self->names.keys.count; name++) {
		hottest = periods[name] > periods[hottest] ? name : hottest;
		best = reachable[name] && (best == SIZE_MAX || periods[name] > periods[best])
			       ? name
			       : best;
	}

	const struct site *skipped = self->sites.items;

	while (skipped->name != hottest)
		skipped++;
	if (best != SIZE_MAX && best != hottest && !site_fetch(self, skipped, &bytes, &why))
		notice("%s; showing the hottest that can be", why.message);
	buf_free(&bytes);
	free(reachable);
	free(periods);
	return best == SIZE_MAX ? hottest : best;
}

static const char *full_name(const struct pannotate *self, const struct site *site)
{
	return profile_function_name(&self->profile, site->body.function);
}

static bool explain_absence(const struct pannotate *self, struct error *error)
{
	const struct site *hottest = self->sites.items;
	const struct object *object = object_of(self, hottest);

	if (self->profile.functions.items[hottest->body.function].is_nameless && object->trouble)
		return fail_remedy(error, "the hottest code, in %s, has no names: %s",
				   profile_text(&self->profile, object->name), object->trouble);
	return fail_remedy(
		error,
		"a function needs samples in its own code; for its callees, use preport --pivot");
}

/* A name with the mark of a tier means that tier alone. */
static bool find_name(const struct pannotate *self, size_t *name, const char **tier,
		      struct error *error)
{
	struct intern full = { 0 };
	struct error later;
	size_t number;

	if (pick_name(&self->names, self->function, "annotate", name, error))
		return true;
	LIST_EACH(site, &self->sites)
		intern_string(&full, full_name(self, site));

	bool found = pick_name(&full, self->function, "annotate", &number, &later);

	LIST_EACH(site, &self->sites)
		if (found && intern_string(&full, full_name(self, site)) == number)
			*tier = full_name(self, site);
	intern_free(&full);
	return found || (!error->remedy[0] && explain_absence(self, error));
}

bool sites_choose(struct pannotate *self, struct error *error)
{
	const char *tier = NULL;
	size_t name = 0, count = 0;

	if (!self->function)
		name = hottest_name(self);
	else if (!find_name(self, &name, &tier, error))
		return false;
	LIST_EACH(site, &self->sites) {
		if (tier ? strcmp(full_name(self, site), tier) == 0 : site->name == name)
			self->sites.items[count++] = *site;
		else
			free(site->hits.items);
	}
	self->sites.count = count;
	return true;
}

void sites_free(struct pannotate *self)
{
	LIST_EACH(site, &self->sites)
		free(site->hits.items);
	free(self->sites.items);
	intern_free(&self->names);
}
