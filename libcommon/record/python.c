#include "record/python.h"

#include <stdlib.h>

/* A dso's note is this, or else the number of its interpreter plus 2. */
#define NO_INTERPRETER 1

struct interpreter {
	struct cpython about;
	char *path;
};

void python_free(struct python *python)
{
	LIST_EACH(interpreter, &python->interpreters)
		free(interpreter->path);
	free(python->interpreters.items);
	intern_free(&python->binaries);
}

static uint32_t examine(struct python *python, const struct dso *dso, struct binary *binary)
{
	struct cpython about;

	if (!binary || !binary->code || !cpython_describe(binary, &about))
		return NO_INTERPRETER;

	char *key = mem_format("%s %s", binary->id.hex, dso->path);
	size_t number = intern_string(&python->binaries, key);

	free(key);
	if (number == python->interpreters.count)
		LIST_ADD(&python->interpreters)->path = mem_string(dso->path);
	python->interpreters.items[number].about = about;
	return (uint32_t)number + 2;
}

static void watch(struct python *python, struct space_process *process, const struct cpython *about,
		  uint64_t shift)
{
	struct python_process entry = { .runtime = about->runtime + shift,
					.code_type = about->code_type + shift,
					.layout = about->layout };

	process->data = python;
	if (about->is_understood)
		companion_watch(python->companion, process->pid, &entry);
}

const struct cpython *python_notice(struct python *python, struct space *space,
				    struct space_process *process,
				    const struct space_mapping *mapping)
{
	struct dso *dso = mapping->dso;
	uint64_t address;

	if (!dso->note)
		dso->note = examine(python, dso,
				    space_binary_at(space, mapping, mapping->start, &address));
	if (dso->note == NO_INTERPRETER)
		return NULL;

	const struct cpython *about = &python->interpreters.items[dso->note - 2].about;

	if (process->data)
		return about;

	uint64_t offset = binary_offset(space_binary_at(space, mapping, mapping->start, &address),
					about->loop.start) -
			  mapping->offset;

	if (offset < mapping->end - mapping->start)
		watch(python, process, about, mapping->start + offset - about->loop.start);
	return about;
}

void python_forget(struct python *python, struct space_process *process)
{
	if (process->data)
		companion_watch(python->companion, process->pid, NULL);
	process->data = NULL;
}

void python_advise(const struct python *python)
{
	const struct error *refusal = &python->companion->refusal;
	bool told = false;

	LIST_EACH(interpreter, &python->interpreters) {
		if (!interpreter->about.is_understood)
			notice("Python functions are missing: %s is Python %s, and only 3.%d to 3.%d with the GIL are understood",
			       interpreter->path, interpreter->about.version, CPYTHON_OLDEST_MINOR,
			       CPYTHON_NEWEST_MINOR);
		else if (refusal->message[0] && !told)
			notice("Python functions are missing: %s%s", error_words(refusal).text,
			       interpreter->about.layout.minor >= 12
				       ? ", or start python with -X perf"
				       : "");
		told |= interpreter->about.is_understood;
	}
}
