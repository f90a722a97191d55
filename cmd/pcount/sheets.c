#include "sheets.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/param.h>

#include "base/file.h"
#include "base/scan.h"

/* Places with equal keys share a sheet. */
struct keyed_place {
	int64_t key[4]; /* the cgroup, then what the breakdown goes by */
	size_t place;
};

static int by_key(const void *a, const void *b)
{
	const struct keyed_place *left = a, *right = b;
	int order = 0;

	for (size_t i = 0; !order && i < ARRAY_LEN(left->key); i++)
		order = COMPARE(left->key[i], right->key[i]);
	return order;
}

static int64_t or_zero(int64_t id)
{
	return id == GAP ? 0 : id;
}

static struct keyed_place key_of(const struct pcount *self, size_t index)
{
	struct place place = self->target.places.items[index];
	struct cpu_place where =
		self->cpu_places ? self->cpu_places[index] : (struct cpu_place){ 0 };
	struct keyed_place keyed = { .place = index };

	for (size_t i = 0; i < self->target.cgroups.count; i++)
		if (self->target.cgroups.items[i].fd == place.cgroup_fd)
			keyed.key[0] = (int64_t)i;
	if (self->breakdown == BY_CPU || self->breakdown == BY_THREAD)
		keyed.key[1] = self->breakdown == BY_CPU ? place.cpu : place.tid;
	else if (self->breakdown)
		keyed.key[1] = or_zero(where.socket);
	if (self->breakdown == BY_CORE) {
		keyed.key[2] = or_zero(where.die);
		keyed.key[3] = or_zero(where.core);
	}
	return keyed;
}

void sheets_locate_cpus(struct pcount *self)
{
	const struct target *target = &self->target;

	if (self->breakdown != BY_CORE && self->breakdown != BY_SOCKET)
		return;

	int root = file_open_folder(AT_FDCWD, self->events.root ? self->events.root : "/");
	bool first = !self->cpu_places;

	if (first)
		self->cpu_places = mem_alloc(target->places.count, sizeof(struct cpu_place));
	for (size_t i = 0; i < target->places.count; i++)
		if (first || self->cpu_places[i].socket == GAP)
			self->cpu_places[i] = topology_place(root, target->places.items[i].cpu);
	file_close(&root);
}

static void put_ids(struct buf *out, const struct idset *ids)
{
	IDSET_EACH(id, ids) {
		int last = id;

		while (idset_has(ids, last + 1))
			last++;
		buf_printf(out, "%s%d", out->length ? "," : "", id);
		if (last > id)
			buf_printf(out, "-%d", last);
		id = last;
	}
}

/* The sheet for all that was counted, and the words that perf has for it. */
static struct sheet whole_sheet(const struct target *target, char *const *command, char **subject)
{
	struct buf name = { 0 };
	const char *scope = "command", *kind = "";

	if (target_has_tasks(target)) {
		scope = target->pids.word_count ? "process" : "thread";
		kind = target->pids.word_count ? "process id " : "thread id ";
		put_ids(&name, &target->pids);
		put_ids(&name, &target->tids);
	} else if (target->cpus.word_count) {
		scope = "cpu";
		kind = "CPU(s) ";
		put_ids(&name, &target->cpus);
	} else if (target_has_cpus(target)) {
		*subject = mem_string("'system wide'");
		return (struct sheet){ .scope = "system", .target = mem_string("all") };
	} else {
		for (; *command; command++)
			buf_printf(&name, "%s%s", *command, command[1] ? " " : "");
	}
	*subject = mem_format("%s'%s'", kind, buf_string(&name));
	return (struct sheet){ .scope = scope, .target = name.data };
}

static struct sheet part_sheet(const struct pcount *self, const struct measurement *measurement,
			       const struct keyed_place *keyed, const struct sheet *whole)
{
	const int64_t *key = keyed->key;
	const char *cgroup =
		self->target.cgroups.count ? self->target.cgroups.items[key[0]].name : NULL;
	char *name;

	switch (self->breakdown) {
	case BY_CPU:
		return (struct sheet){ .scope = "cpu",
				       .target = mem_format("%" PRId64, key[1]),
				       .label = mem_format("CPU%" PRId64, key[1]),
				       .cgroup = cgroup };
	case BY_CORE:
		name = mem_format("S%" PRId64 "-D%" PRId64 "-C%" PRId64, key[1], key[2], key[3]);
		return (struct sheet){
			.scope = "core", .target = name, .label = mem_string(name), .cgroup = cgroup
		};
	case BY_SOCKET:
		name = mem_format("S%" PRId64, key[1]);
		return (struct sheet){ .scope = "socket",
				       .target = name,
				       .label = mem_string(name),
				       .cgroup = cgroup };
	case BY_THREAD:
		name = mem_format("%s-%" PRId64, measurement->names->items[keyed->place], key[1]);
		return (struct sheet){ .scope = "thread",
				       .target = name,
				       .label = mem_string(name) };
	case BY_NOTHING:
		break;
	}
	return cgroup ? (struct sheet){ .scope = "cgroup",
					.target = mem_string(cgroup),
					.label = NULL,
					.cgroup = cgroup }
		      : (struct sheet){ .scope = whole->scope,
					.target = mem_string(whole->target) };
}

/* A CPU that was offline throughout has no place on any sheet; nor has, among all the machine's
 * threads, one that never ran. */
static bool was_there(const struct pcount *self, const struct measurement *measurement,
		      size_t place)
{
	if (!(self->target.by_thread && self->target.all_cpus) &&
	    !idset_has(measurement->interrupted, self->target.places.items[place].cpu))
		return true;
	for (size_t event = 0; event < self->events.events.count; event++) {
		struct counter_delta delta = counters_delta(measurement->counters, event, place);

		if (delta.enabled_ns > 0 || delta.count > 0)
			return true;
	}
	return !self->breakdown;
}

place_list *sheets_arrange(const struct pcount *self, const struct measurement *measurement,
			   struct results *results)
{
	struct sheet whole = whole_sheet(&self->target, measurement->command, &results->subject);
	size_t count = 0;
	size_t room = MAX(self->target.places.count, 1);
	struct keyed_place *keyed = mem_alloc(room, sizeof(*keyed));
	place_list *places = mem_alloc(room, sizeof(*places));

	if (target_is_empty(&self->target))
		count = 1; /* the command's one place */
	for (size_t place = 0; place < self->target.places.count; place++)
		if (was_there(self, measurement, place))
			keyed[count++] = key_of(self, place);
	qsort(keyed, count, sizeof(*keyed), by_key);
	for (size_t i = 0; i < count; i++) {
		if (i == 0 || by_key(&keyed[i - 1], &keyed[i]) != 0)
			*LIST_ADD(&results->sheets) =
				part_sheet(self, measurement, &keyed[i], &whole);

		size_t sheet = results->sheets.count - 1;

		*LIST_ADD(&places[sheet]) = keyed[i].place;
		results->sheets.items[sheet].cpus +=
			self->breakdown == BY_CORE || self->breakdown == BY_SOCKET;
	}
	free(whole.target);
	free(keyed);
	return places;
}
