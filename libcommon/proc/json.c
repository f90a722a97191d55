#include "proc/json.h"

#include <jansson.h>
#include <unistd.h>

#include "base/file.h"
#include "base/library.h"

#define SONAME "libjansson.so.4"
/* Above the list of some thousand containers. A user's own file may be of any size. */
#define MAX_BYTES (16 << 20)

#define FUNCTION(name) LIBRARY_FUNCTION(json_, name)
#define LOAD(name) LIBRARY_FIND(&jansson, library, json_, name)

static struct {
	FUNCTION(loadb);
	FUNCTION(delete);
	FUNCTION(object_get);
	FUNCTION(array_get);
	FUNCTION(string_value);
} jansson;

static bool load_library(void)
{
	void *library = jansson.loadb ? NULL : LIBRARY_OPEN(SONAME);

	return jansson.loadb || (library && LOAD(delete) && LOAD(object_get) && LOAD(array_get) &&
				 LOAD(string_value) && LOAD(loadb));
}

json *json_read_file(int root, char *path)
{
	int fd = file_open(root, path + strspn(path, "/"));
	off_t bytes = fd < 0 ? 0 : lseek(fd, 0, SEEK_END);
	struct buf text = { 0 };
	json *document =
		bytes > 0 && bytes <= MAX_BYTES && file_reread(fd, &text, false) && load_library()
			? jansson.loadb(text.data, text.length, JSON_DECODE_INT_AS_REAL, NULL)
			: NULL;

	buf_free(&text);
	file_close(&fd);
	free(path);
	return document;
}

void json_close(json *document)
{
	if (document)
		jansson.delete(document);
}

const json *json_member(const json *object, const char *key)
{
	return object ? jansson.object_get(object, key) : NULL;
}

const json *json_element(const json *array, size_t index)
{
	return array ? jansson.array_get(array, index) : NULL;
}

const char *json_text(const json *string)
{
	const char *text = string ? jansson.string_value(string) : NULL;

	return text && text[0] ? text : NULL;
}
