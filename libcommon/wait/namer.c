#include "wait/namer.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/param.h>

#include "base/file.h"
#include "wait/sockets.h"

#define MAX_OBJECTS 49152
/* Past that, there is still room for sites, which decide a wait's state. */
#define MAX_KEYS 65536
#define FEW_KEYS 4096

struct named {
	uint64_t key;
	enum object_type type;
	uint32_t used_in, held_in; /* epochs; the second is when the holder was sought */
	char *name;		   /* of a pipe or a futex, NULL until it is needed */
	struct wait_site *site;
	struct holder holder;
	union {
		uint64_t inode;
		struct described_pipe pipe;
		struct described_futex futex;
	};
};

void namer_init(struct namer *namer)
{
	*namer = (struct namer){ .epoch = 1, .holders.root = "", .variables.root = "" };
	calls_init(&namer->calls);
}

static void named_free(struct named *named)
{
	free(named->name);
	free(named->site);
}

void namer_free(struct namer *namer)
{
	LIST_EACH(named, &namer->named)
		named_free(named);
	free(namer->named.items);
	intern_free(&namer->keys);
	holders_free(&namer->holders);
	variables_free(&namer->variables);
	symtab_free(&namer->kernel_functions);
	symtab_free(&namer->kernel_variables);
}

static struct named *find(struct namer *namer, uint64_t key)
{
	size_t number = key ? intern_find(&namer->keys, &key, sizeof(key)) : INTERN_NONE;

	if (number == INTERN_NONE)
		return NULL;
	namer->named.items[number].used_in = namer->epoch;
	return &namer->named.items[number];
}

/* NULL if there is none. */
static const char *kernel_symbol(struct namer *namer, uint64_t address, bool is_variable)
{
	struct symtab *table = is_variable ? &namer->kernel_variables : &namer->kernel_functions;
	bool *is_read = is_variable ? &namer->has_variables : &namer->has_functions;

	if (!*is_read) {
		struct input input = input_from(file_open(AT_FDCWD, "/proc/kallsyms"), "");

		if (is_variable)
			symtab_read_kernel_variables(table, &input);
		else
			symtab_read_kallsyms(table, &input, "");
		input_close(&input);
		*is_read = true;
	}

	const struct symbol *symbol = symtab_find(table, address);

	/* With no sizes to go by, a distant symbol is no sign of anything. */
	return symbol && address - symbol->start < UINT16_MAX ? symtab_name(table, symbol) : NULL;
}

static struct wait_site *site_of(struct namer *namer, const struct described_site *about)
{
	struct wait_site *site = mem_alloc(1, sizeof(*site));

	for (int i = 0; i < SITE_FRAMES && about->frames[i]; i++) {
		const char *name = kernel_symbol(namer, about->frames[i] - 1, false);

		if (name)
			site_add_function(site, name);
	}
	if (about->has_lock)
		site_set_lock(site, about->lock_flags,
			      about->is_mmap_lock ? "mmap_lock"
			      : about->lock	  ? kernel_symbol(namer, about->lock, true)
						  : NULL);
	return site;
}

static char *path_of(const struct described_file *file, enum object_type type)
{
	const char *first = file->names, *end = first + MIN(file->bytes, sizeof(file->names));
	struct buf path = { 0 };

	buf_puts(&path, file->is_whole ? "" : "...");
	while (end > first) {
		const char *start = end - 1;

		while (start > first && start[-1])
			start--;
		buf_puts(&path, type == OBJECT_EVENTS ? "" : "/");
		buf_add(&path, start, (size_t)(end - start - 1));
		end = start;
	}
	buf_puts(&path, path.length ? "" : "/");
	return buf_string(&path);
}

void namer_learn(struct namer *namer, const struct wait_description *about)
{
	if (find(namer, about->key) || namer->named.count >= (about->type ? MAX_OBJECTS : MAX_KEYS))
		return;
	intern_add(&namer->keys, &about->key, sizeof(about->key));

	struct named *named = LIST_ADD(&namer->named);

	*named = (struct named){ .key = about->key,
				 .type = (enum object_type)about->type,
				 .used_in = namer->epoch };
	switch (named->type) {
	case OBJECT_NONE:
		named->site = site_of(namer, &about->site);
		break;
	case OBJECT_PATH:
		if (about->path[0])
			named->name = mem_substring(about->path,
						    strnlen(about->path, sizeof(about->path)));
		break;
	case OBJECT_PIPE:
		named->pipe = about->pipe;
		break;
	case OBJECT_CONNECTION:
	case OBJECT_LISTENER:
		named->name = socket_name(&about->socket, named->type);
		break;
	case OBJECT_MUTEX:
		named->futex = about->futex;
		break;
	default:
		named->inode = about->file.inode;
		named->name = path_of(&about->file, named->type);
	}
}

static void drop_unused(struct namer *namer)
{
	intern_free(&namer->keys);
	namer->kept = 0;
	LIST_EACH(named, &namer->named) {
		if (named->used_in + 1 < namer->epoch) {
			named_free(named);
			continue;
		}
		intern_add(&namer->keys, &named->key, sizeof(named->key));
		namer->named.items[namer->kept++] = *named;
	}
	namer->named.count = namer->kept;
}

uint64_t namer_begin_epoch(struct namer *namer, const struct probe *probe)
{
	struct wait_epoch *epoch = probe_map_memory(probe, "epoch");

	if (namer->named.count >
	    MIN(namer->kept + namer->kept / 2 + FEW_KEYS, MAX_OBJECTS - FEW_KEYS))
		drop_unused(namer);
	namer->epoch++;
	holders_expire(&namer->holders);
	namer->variables.pid = 0;

	uint64_t start_ns = ((uint64_t)probe_now_ns(probe) & ~UINT64_C(1)) | (~epoch->start_ns & 1);

	__atomic_store_n(&epoch->start_ns, start_ns, __ATOMIC_SEQ_CST);
	return start_ns;
}

struct wait_reason namer_classify(struct namer *namer, const struct wait_cause *cause)
{
	const struct named *site = find(namer, cause->site), *object = find(namer, cause->object);

	return reason_of(&(struct wait_signs){ .manner = cause->manner,
					       .call = calls_about(&namer->calls, cause->call),
					       .object_type = cause->object_type,
					       .object = object		 ? object->name
							 : cause->object ? OTHER_OBJECTS
									 : NULL,
					       .site = site ? site->site : NULL });
}

/* Whoever first wakes a thread at one end is at the other, which spares a search. Later wakers may
 * be senders of signals. */
static void name_pipe(struct namer *namer, struct named *pipe, const struct holder *waker)
{
	if (waker && (!pipe->holder.name[0] || pipe->holder.pid == waker->pid))
		pipe->holder = *waker;
	else if (!pipe->held_in && !pipe->holder.name[0] &&
		 holders_of_pipe(&namer->holders, &pipe->pipe, &pipe->holder))
		pipe->held_in = namer->epoch;
	if (!pipe->name)
		pipe->name = mem_format("pipe:[%" PRIu64 "]", (uint64_t)pipe->pipe.inode);
}

static void name_lock_holder(struct namer *namer, struct named *file, const struct holder *waker)
{
	if (waker)
		file->holder = *waker;
	else if (file->held_in != namer->epoch)
		file->holder = holders_of_lock(&namer->holders, file->inode);
	file->held_in = waker ? 0 : namer->epoch;
}

void namer_name(struct namer *namer, const struct wait_cause *cause, const struct holder *waker,
		struct wait_reason *reason)
{
	struct named *object = reason->shows_object ? find(namer, cause->object) : NULL;

	if (!object)
		return;
	if (object->type == OBJECT_MUTEX && !object->name)
		object->name =
			variables_name(&namer->variables, object->futex.pid, object->futex.address);
	if (object->type == OBJECT_PIPE)
		name_pipe(namer, object, waker);
	else if (reason_is_file_lock(reason))
		name_lock_holder(namer, object, waker);
	reason->object = object->name;
	if (object->type == OBJECT_PIPE || reason_is_file_lock(reason))
		reason_set_holder(reason, &object->holder);
}
