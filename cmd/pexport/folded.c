/* Folded stacks, with the names that FlameGraph's own script gives. */
#include <inttypes.h>
#include <stdlib.h>

#include "base/escape.h"
#include "base/strings.h"
#include "pexport.h"
#include "profile/copier.h"

/* Stacks that read the same are one line. A node is a name under another. */
struct node {
	uint32_t parent, name;
	uint64_t weight;
	bool has_line;
};

/* What comes under a node: a child's own line, or all the lines through it. */
struct entry {
	uint32_t node;
	bool through;
};

struct folder {
	struct pexport *self;
	struct intern names, children;
	LIST(struct node) nodes;
	uint32_t *frame_names[2]; /* plus 1; the second are for Java */
	bool java;		  /* whether the stack in hand is of Java */
};

/* Only a name's characters are touched that would break a line or drive a terminal. */
static void put_plain(struct buf *out, const char *text, size_t length, bool tidy)
{
	char *part = mem_substring(text, length);
	size_t end = out->length;

	escape_controls(out, part);
	for (size_t i = end; i < out->length; i++)
		if (!tidy || (out->data[i] != '"' && out->data[i] != '\''))
			out->data[end++] = (char)(out->data[i] == ';' ? ':' : out->data[i]);
	out->length = end;
	free(part);
}

/* Parameters are noise. A Go method's receiver, an anonymous namespace, a call operator, and what
 * stands in a template's or lambda's brackets are not. */
static size_t length_without_parameters(const char *name)
{
	const char *receiver = strstr(name, ".("), *p = name;

	if (receiver && strstr(receiver, ")."))
		return strlen(name);
	for (int depth = 0; *p; p++) {
		depth += (*p == '<' || *p == '{') - (depth && (*p == '>' || *p == '}'));
		if (*p == '(' && !depth && p > name &&
		    !string_starts_with(p, "(anonymous namespace)") &&
		    (p - name < 8 || !string_starts_with(p - 8, "operator()")))
			break;
	}
	return (size_t)(p - name);
}

static void put_frame(const struct pexport *self, const struct profile_frame *frame, bool java,
		      struct buf *out)
{
	const struct profile *profile = &self->profile;
	const struct function *function = &profile->functions.items[frame->function];
	const struct object *object = &profile->objects.items[function->object];
	const char *name = profile_text(profile, function->name);
	bool tidy = profile->format != FORMAT_PPROF && profile->format != FORMAT_FOLDED;

	if (function->name) {
		size_t length = tidy ? length_without_parameters(name) : strlen(name);
		bool class = java && name[0] == 'L' && memchr(name, '/', length);

		put_plain(out, name + class, length - class, tidy);
	} else {
		const char *file = function->object ? basename(profile_text(profile, object->path))
						    : "unknown";

		buf_putc(out, '[');
		put_plain(out, file, strlen(file), tidy);
		if (self->marks & MARK_ADDRESSES)
			buf_printf(out, " <%" PRIx64 ">", frame->address);
		buf_putc(out, ']');
	}
	if (self->marks & MARK_KERNEL &&
	    (object->kind == OBJECT_KERNEL ||
	     strcmp(profile_text(profile, object->path), "[vdso]") == 0))
		buf_puts(out, "_[k]");
	else if (self->marks & MARK_JIT && object->kind == OBJECT_JIT)
		buf_puts(out, "_[j]");
}

static uint32_t child_of(struct folder *folder, uint32_t parent, uint32_t name)
{
	size_t node =
		intern_add(&folder->children, (uint32_t[]){ parent, name }, 2 * sizeof(name)) + 1;

	if (node == folder->nodes.count)
		*LIST_ADD(&folder->nodes) = (struct node){ .parent = parent, .name = name };
	return (uint32_t)node;
}

static uint32_t take_name(struct folder *folder)
{
	struct buf *name = &folder->self->scratch;
	uint32_t number = (uint32_t)intern_string(&folder->names, buf_string(name));

	name->length = 0;
	return number;
}

static void put_id(struct buf *out, char before, int64_t id)
{
	buf_putc(out, before);
	if (id == GAP)
		buf_putc(out, '?');
	else
		buf_integer(out, id);
}

/* 0 if the input names no threads. */
static uint32_t root_of(struct folder *folder, struct origin origin)
{
	struct pexport *self = folder->self;
	const char *comm = profile_text(&self->profile, (uint32_t)origin.comm);

	if (!comm[0])
		return 0;
	put_plain(&self->scratch, comm, strlen(comm), false);
	for (char *space; (space = strchr(buf_string(&self->scratch), ' '));)
		*space = '_';
	if (self->by_process)
		put_id(&self->scratch, '-', origin.pid);
	if (self->by_thread)
		put_id(&self->scratch, '/', origin.tid);
	return child_of(folder, 0, take_name(folder));
}

static uint32_t copy_frame(void *context, uint32_t caller, uint32_t stack)
{
	struct folder *folder = context;
	const struct profile *profile = &folder->self->profile;
	uint32_t *name = &folder->frame_names[folder->java][profile->stacks.items[stack].frame];

	if (!*name) {
		put_frame(folder->self, profile_top(profile, stack), folder->java,
			  &folder->self->scratch);
		*name = take_name(folder) + 1;
	}
	return child_of(folder, caller, *name - 1);
}

/* As the whole lines would sort: a name is followed by a space or by a semicolon. */
static int in_line_order(const void *a, const void *b, void *context)
{
	const struct folder *folder = context;
	const struct entry *left = a, *right = b;
	const struct node *nodes = folder->nodes.items;
	const unsigned char *p = (const void *)intern_key(&folder->names, nodes[left->node].name);
	const unsigned char *q = (const void *)intern_key(&folder->names, nodes[right->node].name);

	while (*p && *p == *q) {
		p++;
		q++;
	}

	int first = *p		    ? *p
		    : left->through ? ';'
				    : ' ',
	    second = *q		      ? *q
		     : right->through ? ';'
				      : ' ';

	return first != second ? COMPARE(first, second) : COMPARE(*p, *q);
}

/* The entries under node N are those from starts[N] to starts[N + 1]. */
static struct entry *list_entries(struct folder *folder, uint32_t *starts)
{
	size_t count = folder->nodes.count;
	const struct node *nodes = folder->nodes.items;

	for (size_t i = count; i-- > 1;)
		starts[nodes[i].parent] += nodes[i].has_line + (starts[i] > 0);

	struct entry *entries = mem_alloc(2 * count, sizeof(*entries));
	bool *has_children = mem_alloc(count, sizeof(*has_children));

	for (size_t i = 0; i < count; i++) {
		has_children[i] = starts[i] > 0;
		starts[i] += i ? starts[i - 1] : 0;
	}
	starts[count] = starts[count - 1];
	for (uint32_t i = 1; i < count; i++) {
		if (nodes[i].has_line)
			entries[--starts[nodes[i].parent]] =
				(struct entry){ .node = i, .through = false };
		if (has_children[i])
			entries[--starts[nodes[i].parent]] =
				(struct entry){ .node = i, .through = true };
	}
	for (size_t i = 0; i < count; i++)
		if (starts[i + 1] - starts[i] > 1)
			qsort_r(entries + starts[i], starts[i + 1] - starts[i], sizeof(*entries),
				in_line_order, folder);
	free(has_children);
	return entries;
}

static void write_lines(struct folder *folder)
{
	struct level {
		uint32_t next, end;
		size_t prefix;
	};
	uint32_t *starts = mem_alloc(folder->nodes.count + 1, sizeof(*starts));
	struct entry *entries = list_entries(folder, starts);
	struct buf *line = &folder->self->scratch, *out = &folder->self->output.buf;
	LIST(struct level) levels = { 0 };

	*LIST_ADD(&levels) = (struct level){ .next = starts[0], .end = starts[1] };
	while (levels.count && output_is_ready(folder->self)) {
		struct level *level = &levels.items[levels.count - 1];

		if (level->next == level->end) {
			levels.count--;
			continue;
		}

		struct entry entry = entries[level->next++];

		line->length = level->prefix;
		buf_puts(line, intern_key(&folder->names, folder->nodes.items[entry.node].name));
		buf_putc(line, entry.through ? ';' : ' ');
		if (entry.through) {
			*LIST_ADD(&levels) = (struct level){ .next = starts[entry.node],
							     .end = starts[entry.node + 1],
							     .prefix = line->length };
		} else {
			buf_add(out, line->data, line->length);
			buf_printf(out, "%" PRIu64 "\n", folder->nodes.items[entry.node].weight);
		}
	}
	free(levels.items);
	free(entries);
	free(starts);
}

void folded_write(struct pexport *self)
{
	const struct profile *profile = &self->profile;
	struct folder folder = { .self = self };
	uint32_t event = profile_sole_event(&self->profile),
		 *roots = mem_alloc(self->origins.keys.count, sizeof(*roots));
	struct stack_copier copier = stack_copier_make(profile);

	for (size_t i = 0; i < ARRAY_LEN(folder.frame_names); i++)
		folder.frame_names[i] = mem_alloc(profile->frames.count, sizeof(uint32_t));
	LIST_ADD(&folder.nodes)->parent = 0;
	LIST_EACH(sum, &self->sums.list) {
		struct origin origin = origin_of(self, sum->context);

		if (sum->event != event)
			continue;
		if (!roots[sum->context])
			roots[sum->context] = root_of(&folder, origin);
		folder.java =
			string_starts_with(profile_text(profile, (uint32_t)origin.comm), "java");

		uint32_t node = stack_copier_copy(&copier, roots[sum->context], sum->stack,
						  copy_frame, &folder);

		if (!node) {
			buf_puts(&self->scratch, "[unknown]");
			node = child_of(&folder, 0, take_name(&folder));
		}
		folder.nodes.items[node].weight += sum->period;
		folder.nodes.items[node].has_line = true;
	}
	intern_free(&folder.children);
	stack_copier_free(&copier);
	for (size_t i = 0; i < ARRAY_LEN(folder.frame_names); i++)
		free(folder.frame_names[i]);
	write_lines(&folder);
	intern_free(&folder.names);
	free(folder.nodes.items);
	free(roots);
}
