/* What kind of code a function is, going by its name. */
#pragma once

#include <stdbool.h>

enum object_kind {
	OBJECT_NATIVE,
	OBJECT_KERNEL,
	OBJECT_JIT,
};

#define UNKNOWN_OBJECT "[unknown]"

struct code_kind {
	const char *tier;     /* V8's compiler for it; NULL for other code */
	const char *category; /* js, wasm, wrapper, builtin, gc, compile, jit, python, interpreter,
				 native, kernel or waiting */
};

/* These stand in a stack for time in which no code ran. */
#define CODE_ASLEEP "[asleep]"
#define CODE_PREEMPTED "[waiting for a CPU]"
#define CODE_WAITING "[waiting: " /* the state and the object follow */
bool code_is_waiting(const char *name);
/* The root of a stack whose outer part is missing. */
#define CODE_TRUNCATED "[truncated]"
/* What a Python function's name starts with, here as under `python -X perf`. */
#define CODE_PYTHON "py::"
/* If it is a function of JavaScript, Wasm or Python, what follows the prefix that says so; or NULL.
 */
const char *code_script_name(const char *name);

bool code_is_python(const char *name);
/* Of a file's name: whether it is python3.12, libpython3.12.so.1.0 or the like. */
bool code_is_interpreter(const char *file);

/* A function's part in running Python. */
enum code_role {
	ROLE_NONE,
	ROLE_PYTHON,
	ROLE_INTERPRETER,
	ROLE_DISPATCH, /* of the interpreter, and it only runs instructions or passes a call on */
	ROLE_EXTENSION,
};

enum code_role code_role_of(const char *name, const char *file);

/* `jit` says that it was compiled as the program ran. */
struct code_kind code_kind_of(const char *name, bool jit);
/* The same, where the name of its object is known. */
struct code_kind code_kind_in(const char *name, const char *file, enum object_kind where);
/* One name for all of a function's tiers. The caller frees it. */
char *code_name_without_tier(const char *name);
/* Cuts the line and column off such a name, unless they are all that tells the function. */
void code_name_drop_line(char *name);
/* For a label: without a script's folders, or with only the last two parts of a qualified name. The
 * caller frees it. */
char *code_name_brief(const char *name);
