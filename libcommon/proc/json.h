/* Reading the JSON files of container runtimes. Each function takes NULL for a value, and gives
 * NULL where there is none of the kind that it is asked for. */
#pragma once

#include <stddef.h>

struct json_t;
typedef struct json_t json;

/* `path` is taken from the folder `root`, even if it starts with a slash, and is freed. */
json *json_read_file(int root, char *path);
/* For what that gave; the rest are parts of it. */
void json_close(json *document);

const json *json_member(const json *object, const char *key);
const json *json_element(const json *array, size_t index);
/* An empty string is none. */
const char *json_text(const json *string);
