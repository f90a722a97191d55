#include "symbol/kind.h"

#include <string.h>

#include "base/mem.h"

#include "base/strings.h"

#define V8 "v8::internal::"

/* Older V8 says how a function came to be compiled. */
static const char *const script_prefixes[] = {
	"JS:",	 "LazyCompile:", "Function:", "InterpretedFunction:",
	"Eval:", "Script:",	 CODE_PYTHON, NULL
};

static const char *const collector_parts[] = { "Heap::",
					       "Scaveng",
					       "MarkCompact",
					       "MinorMark",
					       "Marking",
					       "Sweep",
					       "Evacuat",
					       "MarkBit",
					       "RememberedSet",
					       "PointersUpdating",
					       "PagedSpace",
					       "NewSpace",
					       "SemiSpace",
					       "GCTracer",
					       "MemoryChunk",
					       "MemoryAllocator",
					       "FreeList",
					       "LargeObjectSpace",
					       "HeapAllocator",
					       "RecordMigratedSlot",
					       "BodyDescriptor",
					       "GlobalHandles",
					       NULL };

static const char *const compiler_parts[] = {
	"compiler::",	 "maglev::",	   "baseline::",
	"interpreter::", "wasm::Liftoff",  "wasm::WasmFullDecoder",
	"Compiler",	 "CompilationJob", "Parser",
	"Scanner",	 "Assembler",	   "Deoptimizer",
	"AstValue",	 "Scope::",	   NULL
};

static const char *const dispatch_parts[] = { "_PyEval_",      "_TAIL_CALL_",  "ectorcall",
					      "PyObject_Call", "MakeTpCall",   "cfunction_call",
					      "call_function", "do_call_core", NULL };

static const char *after(const char *name, const char *prefix)
{
	return string_starts_with(name, prefix) ? name + strlen(prefix) : NULL;
}

static bool has_any(const char *name, const char *const *parts)
{
	while (*parts && !strstr(name, *parts))
		parts++;
	return *parts;
}

const char *code_script_name(const char *name)
{
	for (const char *const *prefix = script_prefixes; *prefix; prefix++)
		if (after(name, *prefix))
			return after(name, *prefix);
	return NULL;
}

static struct code_kind kind_of_script(const char *name)
{
	static const char marks[] = "~^+*";
	static const char *const tiers[] = { "interpreter", "sparkplug", "maglev", "turbofan" };
	const char *mark = name[0] ? strchr(marks, name[0]) : NULL;

	if (mark)
		return (struct code_kind){ .tier = tiers[mark - marks], .category = "js" };
	if (string_ends_with(name, "-liftoff") || string_ends_with(name, "-turbofan"))
		return (struct code_kind){ .tier = string_ends_with(name, "-liftoff")
							   ? "liftoff"
							   : "wasm-turbofan",
					   .category = "wasm" };
	return (struct code_kind){ .tier = NULL, .category = "js" };
}

bool code_is_waiting(const char *name)
{
	return strcmp(name, CODE_ASLEEP) == 0 || strcmp(name, CODE_PREEMPTED) == 0 ||
	       string_starts_with(name, CODE_WAITING);
}

bool code_is_python(const char *name)
{
	return after(name, CODE_PYTHON);
}

bool code_is_interpreter(const char *file)
{
	const char *rest = after(file, "lib") ? after(file, "libpython") : after(file, "python");

	return rest && (!*rest || strchr("23. ", *rest));
}

enum code_role code_role_of(const char *name, const char *file)
{
	if (code_is_python(name))
		return ROLE_PYTHON;
	if (code_is_interpreter(file))
		return has_any(name, dispatch_parts) ? ROLE_DISPATCH : ROLE_INTERPRETER;
	/* A library that the linker loads is libNAME.so, and a module is called after itself. */
	return strstr(file, ".cpython-") || (string_ends_with(file, ".so") && !after(file, "lib") &&
					     !after(file, "ld-"))
		       ? ROLE_EXTENSION
		       : ROLE_NONE;
}

struct code_kind code_kind_of(const char *name, bool jit)
{
	const char *builtin =
		after(name, "Builtin:") ? after(name, "Builtin:") : after(name, "Builtins_");
	const char *script = code_script_name(name), *own = strstr(name, V8);

	if (code_is_waiting(name))
		return (struct code_kind){ .tier = NULL, .category = "waiting" };
	if (code_is_python(name))
		return (struct code_kind){ .tier = NULL, .category = "python" };
	if (strstr(name, ":wasm-to-js") || strstr(name, ":js-to-wasm") ||
	    (builtin && (strstr(builtin, "JSToWasm") || strstr(builtin, "WasmToJs"))))
		return (struct code_kind){ .tier = NULL, .category = "wrapper" };
	if (script)
		return kind_of_script(script);
	if (after(name, "BytecodeHandler:") || (builtin && (string_ends_with(builtin, "Handler") ||
							    after(builtin, "InterpreterEntry"))))
		return (struct code_kind){ .tier = "interpreter", .category = "js" };
	if (builtin || after(name, "Stub:") || after(name, "Handler:"))
		return (struct code_kind){ .tier = NULL, .category = "builtin" };
	if (after(name, "RegExp"))
		return (struct code_kind){ .tier = NULL, .category = jit ? "js" : "native" };
	if (own && has_any(own, compiler_parts) && !strstr(own, "JsonParser"))
		return (struct code_kind){ .tier = NULL, .category = "compile" };
	if ((own && has_any(own, collector_parts)) || strstr(name, "heap::base::") ||
	    after(name, "cppgc::"))
		return (struct code_kind){ .tier = NULL, .category = "gc" };
	return (struct code_kind){ .tier = NULL, .category = jit ? "jit" : "native" };
}

struct code_kind code_kind_in(const char *name, const char *file, enum object_kind where)
{
	enum code_role role = code_role_of(name, file);

	if (where == OBJECT_KERNEL && !code_is_waiting(name))
		return (struct code_kind){ .category = "kernel" };
	if (strcmp(file, UNKNOWN_OBJECT) == 0 && (!name[0] || strcmp(name, CODE_TRUNCATED) == 0))
		return (struct code_kind){ .category = "unknown" };
	if (role == ROLE_INTERPRETER || role == ROLE_DISPATCH)
		return (struct code_kind){ .category = "interpreter" };
	return code_kind_of(name, where == OBJECT_JIT);
}

char *code_name_without_tier(const char *name)
{
	const char *script = code_script_name(name);
	struct code_kind kind =
		script && !code_is_python(name) ? kind_of_script(script) : (struct code_kind){ 0 };

	if (!kind.tier)
		return mem_string(name);
	if (strcmp(kind.category, "wasm") == 0)
		return mem_substring(name, (size_t)(strrchr(name, '-') - name));
	return mem_format("JS:%s", script + 1 + (script[1] == '\''));
}

void code_name_drop_line(char *name)
{
	const char *script = code_script_name(name);

	for (char *colon; script && script[0] != ' ' && (colon = strrchr(name, ':')) &&
			  colon > script && colon[1] &&
			  !colon[1 + strspn(colon + 1, "0123456789")];)
		*colon = '\0';
}

char *code_name_brief(const char *name)
{
	const char *space = code_script_name(name) ? strchr(name, ' ') : NULL;

	name += code_is_python(name) ? strlen(CODE_PYTHON) : 0;

	const char *last = name, *before = name;
	int depth = 0;

	if (space && strchr(space, '/'))
		return mem_format("%.*s %s", (int)(space - name), name, strrchr(space, '/') + 1);
	for (const char *p = name; *p && !space; p++) {
		depth += (*p == '<' || *p == '(') - (depth && (*p == '>' || *p == ')'));
		if (!depth && p[0] == ':' && p[1] == ':' && p[2]) {
			before = last;
			last = p + 2;
		}
	}
	/* A namespace is in lower case, and says less than a class. */
	return mem_string(*before >= 'A' && *before <= 'Z' ? before : last);
}
