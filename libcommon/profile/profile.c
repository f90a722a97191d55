#include "profile/profile.h"

#include <stdlib.h>

#include "base/spread.h"
#include "base/strings.h"

/* Before the pid, as perf has it. */
#define JIT_PREFIX "[JIT] tid "

void profile_init(struct profile *profile)
{
	profile->first_ns = profile->last_ns = GAP;
	profile_string(profile, "");
	profile_object(profile, UNKNOWN_OBJECT, NULL, OBJECT_NATIVE, NULL);
	profile->objects.items[PROFILE_NONE].trouble = "no mapping is known for the address";
	profile_frame(profile, &(struct profile_frame){
				       .function = profile_function(profile, PROFILE_NONE, "") });
	*LIST_ADD(&profile->stacks) = (struct stack){ 0 };
}

void profile_free(struct profile *profile)
{
	struct intern *interns[] = { &profile->strings, &profile->event_names,
				     &profile->object_keys, &profile->function_keys,
				     &profile->frame_keys };
	void *lists[] = { profile->events.items,   profile->objects.items, profile->functions.items,
			  profile->mappings.items, profile->frames.items,  profile->stacks.items,
			  profile->stack_slots };

	for (size_t i = 0; i < ARRAY_LEN(interns); i++)
		intern_free(interns[i]);
	for (size_t i = 0; i < ARRAY_LEN(lists); i++)
		free(lists[i]);
}

uint32_t profile_string(struct profile *profile, const char *text)
{
	return (uint32_t)intern_string(&profile->strings, text);
}

uint32_t profile_event(struct profile *profile, const char *name)
{
	size_t number = intern_string(&profile->event_names, name);
	static const char *const clocks[] = { "cpu-clock", "task-clock", "wall-clock", "off-cpu",
					      "offcpu-time" };
	bool clock = false;

	for (size_t i = 0; number == profile->events.count && i < ARRAY_LEN(clocks); i++)
		clock |= string_starts_with(name, clocks[i]);

	if (number == profile->events.count)
		*LIST_ADD(&profile->events) = (struct profile_event){
			.name = profile_string(profile, name),
			.unit = profile_string(profile, clock ? "nanoseconds" : "")
		};
	return (uint32_t)number;
}

uint32_t profile_object(struct profile *profile, const char *path, const char *name,
			enum object_kind kind, const struct build_id *id)
{
	char *key = mem_format("%d %s %s", kind, id ? id->hex : "", path);
	size_t number = intern_string(&profile->object_keys, key);

	free(key);
	if (number == profile->objects.count) {
		uint32_t short_name = profile_string(profile, name ? name : basename(path));

		*LIST_ADD(&profile->objects) =
			(struct object){ .name = short_name,
					 .path = profile_string(profile, path),
					 .kind = kind,
					 .id = id ? *id : (struct build_id){ .hex = "" } };
	}
	return (uint32_t)number;
}

uint32_t profile_jit_object(struct profile *profile, const char *path, int64_t pid,
			    const struct build_id *id)
{
	char *name = mem_format(JIT_PREFIX "%lld", (long long)pid);
	uint32_t object = profile_object(profile, path, name, OBJECT_JIT, id);

	free(name);
	return object;
}

bool profile_is_jit_name(const char *name)
{
	return scan_prefix(&name, JIT_PREFIX) || scan_prefix(&name, "jitted-");
}

uint32_t profile_object_from_path(struct profile *profile, const char *path,
				  const struct build_id *id)
{
	const char *name = basename(path), *p = name, *suffix = strrchr(name, '.');
	int64_t pid = scan_prefix(&p, "perf-") ? scan_number(&p) : GAP;

	if (!path[0] || strcmp(path, "[unknown]") == 0)
		return PROFILE_NONE;
	if (strcmp(path, PYTHON_OBJECT) == 0)
		return profile_object(profile, path, NULL, OBJECT_JIT, id);
	if (pid != GAP && strcmp(p, ".map") == 0)
		return profile_jit_object(profile, path, pid, id);

	bool kernel = (path[0] == '[' && !string_starts_with(path, "[vdso") &&
		       strcmp(path, "[vsyscall]") != 0) ||
		      string_starts_with(name, "vmlinux") || (suffix && strcmp(suffix, ".ko") == 0);

	return profile_object(profile, path, NULL,
			      kernel			  ? OBJECT_KERNEL
			      : profile_is_jit_name(name) ? OBJECT_JIT
							  : OBJECT_NATIVE,
			      id);
}

static struct function describe_function(const struct profile *profile, uint32_t object,
					 const char *name)
{
	enum object_kind where = profile->objects.items[object].kind;
	const char *file = profile_text(profile, profile->objects.items[object].name);

	return (struct function){ .object = object,
				  .kind = code_kind_in(name, file, where),
				  .role = code_role_of(name, file),
				  .is_nameless = !name[0] ||
						 (string_starts_with(name, file) &&
						  strncmp(name + strlen(file), "+0x", 3) == 0) };
}

uint32_t profile_function(struct profile *profile, uint32_t object, const char *name)
{
	char *merged = profile->merging ? code_name_without_tier(name) : NULL;

	if (profile->merging == MERGE_RUNS)
		code_name_drop_line(merged);

	uint32_t key[] = { object, profile_string(profile, merged ? merged : name) };
	size_t number = intern_add(&profile->function_keys, key, sizeof(key));

	if (number == profile->functions.count) {
		struct function function = describe_function(profile, object, name);

		function.name = key[1];
		function.kind.tier = merged ? NULL : function.kind.tier;
		profile->has_python |= function.role == ROLE_PYTHON;
		*LIST_ADD(&profile->functions) = function;
	}
	free(merged);
	return (uint32_t)number;
}

uint32_t profile_frame(struct profile *profile, const struct profile_frame *frame)
{
	size_t number = intern_add(&profile->frame_keys, frame, sizeof(*frame));

	if (number == profile->frames.count)
		*LIST_ADD(&profile->frames) = *frame;
	return (uint32_t)number;
}

/* Stacks are the bulk of a profile, so they have a table of their own: 4 bytes to a slot. */
static uint32_t *slot_for(const struct profile *profile, struct stack stack)
{
	uint64_t hash = ((uint64_t)stack.caller << 32 | stack.frame) * SPREAD_FACTOR;

	for (size_t at = (size_t)(hash >> 32 ^ hash >> 13);; at++) {
		uint32_t *slot = &profile->stack_slots[at & (profile->stack_slot_count - 1)];

		if (!*slot || (profile->stacks.items[*slot].caller == stack.caller &&
			       profile->stacks.items[*slot].frame == stack.frame))
			return slot;
	}
}

uint32_t profile_push(struct profile *profile, uint32_t caller, uint32_t frame)
{
	if (2 * profile->stacks.count >= profile->stack_slot_count) {
		free(profile->stack_slots);
		profile->stack_slot_count =
			profile->stack_slot_count ? 2 * profile->stack_slot_count : 1024;
		profile->stack_slots = mem_alloc(profile->stack_slot_count, sizeof(uint32_t));
		for (uint32_t i = 1; i < profile->stacks.count; i++)
			*slot_for(profile, profile->stacks.items[i]) = i;
	}

	uint32_t *slot = slot_for(profile, (struct stack){ .caller = caller, .frame = frame });

	if (!*slot) {
		*slot = (uint32_t)profile->stacks.count;
		*LIST_ADD(&profile->stacks) = (struct stack){ .caller = caller, .frame = frame };
	}
	return *slot;
}

const char *profile_function_name(const struct profile *profile, uint32_t function)
{
	uint32_t name = profile->functions.items[function].name;

	return name ? profile_text(profile, name) : "[unknown]";
}

const char *profile_object_name(const struct profile *profile, uint32_t function)
{
	return profile_text(profile,
			    profile->objects.items[profile->functions.items[function].object].name);
}

/* Modifiers such as :u or :P aside. */
static bool is_same_event(const char *a, const char *b)
{
	const char *names[] = { a, b };
	size_t lengths[2];

	for (size_t i = 0; i < ARRAY_LEN(names); i++) {
		const char *colon = strrchr(names[i], ':');

		lengths[i] = colon && !colon[1 + strspn(colon + 1, "ukhpPGHS")]
				     ? (size_t)(colon - names[i])
				     : strlen(names[i]);
	}
	return lengths[0] == lengths[1] && strncmp(a, b, lengths[0]) == 0;
}

size_t profile_find_event(const struct profile *profile, const char *name)
{
	size_t found = intern_find(&profile->event_names, name, strlen(name));

	for (size_t i = 0; found == INTERN_NONE && i < profile->events.count; i++)
		if (is_same_event(name, profile_text(profile, profile->events.items[i].name)))
			found = i;
	return found;
}

/* It is built backwards, since a stack is known from its leaf. */
void profile_put_folded(const struct profile *profile, uint32_t leaf, struct buf *out)
{
	size_t length = 0;

	for (uint32_t stack = leaf; stack; stack = profile->stacks.items[stack].caller)
		length += strlen(profile_function_name(profile,
						       profile_top(profile, stack)->function)) +
			  (stack != leaf);

	char *end = buf_reserve(out, length) + length;

	for (uint32_t stack = leaf; stack; stack = profile->stacks.items[stack].caller) {
		const char *name =
			profile_function_name(profile, profile_top(profile, stack)->function);

		if (stack != leaf)
			*--end = ';';
		for (size_t i = strlen(name); i-- > 0;)
			*--end = (char)(name[i] == ';' ? ':' : name[i]);
	}
	out->length += length;
}
