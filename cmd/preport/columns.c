/* The columns, and the keys that the rows are sorted into. */
#include "preport.h"

static struct cell get_key(const void *row, int kind)
{
	return ((const struct row *)row)->keys[kind];
}

static struct cell get_field(const void *row, int key)
{
	return ((const struct row *)row)->fields[key];
}

#define PCT(name, heading, help, member)                                                           \
	COLUMN(name, heading, 7, COLUMN_REAL, "%", help, COLUMN_NUMBER(struct row, member))
#define AMOUNT(name, heading, help, member)                                                        \
	COLUMN(name, heading, 12, COLUMN_REAL, "", help, COLUMN_NUMBER(struct row, member))
#define COUNT(name, heading, width, help, member)                                                  \
	COLUMN(name, heading, width, COLUMN_INTEGER, "", help, COLUMN_NUMBER(struct row, member))
#define WORDS(name, heading, help, kind)                                                           \
	COLUMN(name, heading, 0, COLUMN_TEXT, "", help, .get = get_key, .arg = (kind),             \
	       .flags = COLUMN_LEFT | COLUMN_IDENTITY)
#define ID(name, heading, help, kind)                                                              \
	COLUMN(name, heading, 7, COLUMN_INTEGER, "", help, .get = get_key, .arg = (kind),          \
	       .flags = COLUMN_IDENTITY)

const struct column preport_columns[] = {
	COLUMN("event", "Event", 0, COLUMN_TEXT, "", "what was sampled",
	       COLUMN_STRING(struct row, event), .flags = COLUMN_LEFT),
	PCT("self_pct", "Self%", "the share of the event that fell in the row's own code",
	    self_pct),
	PCT("total_pct", "Total%",
	    "the share of the row and all that it called; recursion counts once", total_pct),
	COUNT("samples", "Samples", 8, "the samples in the row itself", samples),
	COUNT("period", "Period", 14, "the events that those samples stand for, or their --weight",
	      period),
	COUNT("total_period", "Total", 14, "the period of the row and of all that it called",
	      total_period),
	WORDS("comm", "Command", "the thread's name at the time", KEY_COMM),
	ID("pid", "PID", "the process id", KEY_PID),
	ID("tid", "TID", "the thread id", KEY_TID),
	ID("cpu", "CPU", "where it ran, if that was recorded", KEY_CPU),
	WORDS("cgroup", "Cgroup", "from an archive, the process's cgroup", KEY_CGROUP),
	WORDS("host", "Host", "from an archive, the machine's name", KEY_HOST),
	WORDS("dso", "Object", "the file, kernel module or JIT process", KEY_DSO),
	WORDS("symbol", "Symbol", "the function", KEY_SYMBOL),
	WORDS("srcline", "Line", "the source file and line", KEY_SRCLINE),
	WORDS("tier", "Tier", "interpreter, sparkplug, maglev, turbofan, liftoff or wasm-turbofan",
	      KEY_TIER),
	WORDS("category", "Category",
	      "js, wasm, wrapper, builtin, gc, compile, jit, python, interpreter, native, kernel, waiting or unknown",
	      KEY_CATEGORY),
	COUNT("id", "id", 6, "in a tree, the node's number", id),
	COUNT("parent", "parent", 6, "in a tree, the number of the node above", parent),
	COUNT("depth", "depth", 5, "how many nodes are above it", depth),
	COLUMN("relation", "Relation", 8, COLUMN_TEXT, "", "with --pivot: caller, itself or callee",
	       COLUMN_STRING(struct row, relation), .flags = COLUMN_LEFT),
	PCT("base_pct", "Base%", "with --diff, the share in the earlier recording", base_pct),
	PCT("change_pct", "Change", "with --diff, the later share less the earlier", change_pct),
	COUNT("base_period", "Base", 14, "the period in the earlier recording", base_period),
	AMOUNT("amount", "Now",
	       "with --diff, the row's time in milliseconds, or its count of events", amount),
	AMOUNT("base_amount", "Base", "with --diff, its time or count in the earlier recording",
	       base_amount),
	AMOUNT("change_amount", "Change", "with --diff, the later time or count less the earlier",
	       change_amount),
	COLUMN("time", "Time", 8, COLUMN_MOMENT, "", "with --live, the end of the interval",
	       COLUMN_NUMBER(struct row, time_ms)),
	COLUMN("interval_s", "Interval", 8, COLUMN_REAL, "s",
	       "with --live, the measured length of the interval",
	       COLUMN_NUMBER(struct row, interval_s), .decimals = 3),
	{ 0 },
};

static const struct column *key_column(const char *name)
{
	const struct column *column = column_find(preport_columns, name, strlen(name));

	return column && column->get == get_key ? column : NULL;
}

static bool add_key(struct preport *self, const char *name, struct error *error)
{
	const struct column *column = key_column(strcmp(name, "sym") == 0 ? "symbol" : name);

	name = column ? column->name : name;
	LIST_EACH(key, &self->keys)
		if (strcmp(key->name, name) == 0)
			return true;
	if (!name[0] ||
	    name[strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_")])
		return fail_usage(error, "bad --sort '%s': that is no key, nor the name of a field",
				  name);
	if (self->keys.count == MAX_KEYS)
		return fail_usage(error, "bad --sort: the most is %d keys", MAX_KEYS);
	*LIST_ADD(&self->keys) = (struct sort_key){
		.kind = column ? (enum key_kind)column->arg : KEY_FIELD,
		.name = name,
		.column = mem_format(
			"%s%s",
			!column && column_find(preport_columns, name, strlen(name)) ? "field_" : "",
			name)
	};
	self->options.lines |= column && column->arg == KEY_SRCLINE;
	return true;
}

static bool choose_keys(struct preport *self, struct error *error)
{
	static const char *const defaults[] = { "comm", "dso", "symbol" };

	LIST_EACH(name, &self->key_names)
		if (!add_key(self, *name, error))
			return false;
	for (size_t i = self->view == VIEW_DIFF; !self->key_names.count && i < ARRAY_LEN(defaults);
	     i++)
		add_key(self, defaults[i], error);
	return true;
}

static void put_figures(const struct preport *self, struct buf *names)
{
	if (self->view == VIEW_DIFF && !self->text)
		buf_puts(names,
			 "event,self_pct,total_pct,samples,period,base_pct,base_period,change_pct");
	else if (self->view == VIEW_DIFF)
		buf_puts(names, self->absolute	 ? "change_amount,base_amount,amount"
				: self->by_total ? "change_pct,base_pct,total_pct"
						 : "change_pct,base_pct,self_pct");
	else if (self->text)
		buf_puts(names, self->no_children	       ? "self_pct"
				: self->by_total || self->view ? "total_pct,self_pct"
							       : "self_pct,total_pct");
	else
		buf_puts(names, "event,self_pct,total_pct,samples,period");
	buf_puts(names, self->text && self->counts ? ",samples" : "");
}

/* A tracepoint's fields join the catalogue for the run. */
bool columns_choose(struct preport *self, struct error *error)
{
	struct column catalogue[ARRAY_LEN(preport_columns) + MAX_KEYS] = { 0 };
	size_t count = ARRAY_LEN(preport_columns) - 1;
	bool keyed = self->view == VIEW_FLAT || self->view == VIEW_DIFF;
	struct buf names = { 0 };

	if (self->view == VIEW_INFO)
		return table_choose(&self->table, info_columns, "section,name,value", error);
	if (keyed && !choose_keys(self, error))
		return false;
	memcpy(catalogue, preport_columns, sizeof(preport_columns));
	buf_puts(&names, self->live && !self->text ? "time,interval_s," : "");
	put_figures(self, &names);
	LIST_EACH(key, &self->keys) {
		buf_printf(&names, ",%s", key->column);
		if (key->kind == KEY_FIELD)
			catalogue[count++] = (struct column)COLUMN(
				key->column, key->name, 0, COLUMN_TEXT, "", "", .get = get_field,
				.arg = (int)(key - self->keys.items), .flags = COLUMN_LEFT);
	}
	if (self->absolute && !self->text)
		buf_puts(&names, ",amount,base_amount,change_amount");
	if (self->view == VIEW_PIVOT)
		buf_puts(&names, ",relation,dso,symbol");
	else if (!keyed)
		buf_puts(&names,
			 self->text ? ",symbol" : ",dso,symbol,id,parent,depth,total_period");

	bool ok = table_choose(&self->table, catalogue, buf_string(&names), error);

	/* A key that is shown has to part the rows. */
	LIST_EACH(column, &self->table.columns)
		ok = ok && (!keyed || column->get != get_key || add_key(self, column->name, error));
	buf_free(&names);
	return ok;
}
