/* Adding up samples by their stacks and their own keys. */
#include "base/parse.h"
#include "perfdata/perfdata.h"
#include "preport.h"
#include "profile/sums.h"

static int64_t field_of(struct loaded *loaded, const struct sample *sample, size_t key)
{
	loaded->scratch.length = 0;
	if (!sample->file ||
	    !perfdata_put_field(sample->file, sample->file_event, sample->raw,
				loaded->self->keys.items[key].name, &loaded->scratch))
		return GAP;
	loaded->fields_found |= 1U << key;
	return profile_string(&loaded->profile, buf_string(&loaded->scratch));
}

static bool take_sample(void *state, const struct sample *sample)
{
	struct loaded *loaded = state;
	bool changed = !loaded->contexts.keys.count;

	for (size_t i = 0; i < loaded->self->keys.count; i++) {
		const int64_t own[] = { [KEY_COMM] = sample->comm,     [KEY_PID] = sample->pid,
					[KEY_TID] = sample->tid,       [KEY_CPU] = sample->cpu,
					[KEY_CGROUP] = sample->cgroup, [KEY_HOST] = sample->host };
		enum key_kind kind = loaded->self->keys.items[i].kind;
		int64_t value = kind < KEY_FIELD    ? own[kind]
				: kind == KEY_FIELD ? field_of(loaded, sample, i)
						    : 0;

		changed |= value != loaded->last.values[i];
		loaded->last.values[i] = value;
	}
	if (changed)
		loaded->last_number = (uint32_t)intern_add(&loaded->contexts, &loaded->last,
							   sizeof(loaded->last));
	sums_add(&loaded->sums, sample, loaded->last_number);
	return true;
}

static bool check_fields(const struct loaded *loaded, const char *path, struct error *error)
{
	for (size_t i = 0; i < loaded->self->keys.count; i++) {
		const struct sort_key *key = &loaded->self->keys.items[i];
		struct nearest nearest = { .word = key->name };

		if (key->kind != KEY_FIELD || loaded->fields_found >> i & 1 ||
		    !loaded->sums.list.count)
			continue;
		for (const struct column *column = preport_columns; column->name; column++)
			if (column->flags & COLUMN_IDENTITY)
				nearest_offer(&nearest, column->name);
		fail_usage(error,
			   "bad --sort '%s': that is no key, nor a field of a tracepoint in %s",
			   key->name, path);
		return nearest.best[0] ? fail_remedy(error, "did you mean %s?", nearest.best)
				       : false;
	}
	return true;
}

bool loaded_read(struct loaded *loaded, struct preport *self, const char *path, struct error *error)
{
	*loaded = (struct loaded){ .self = self };
	return profile_read(&self->options, path, &loaded->profile, take_sample, loaded,
			    &self->damaged, error) &&
	       check_fields(loaded, path, error);
}

struct profile_feed *loaded_open_feed(struct loaded *loaded, struct preport *self, const char *name)
{
	*loaded = (struct loaded){ .self = self };
	return profile_feed_open(&self->options, name, &loaded->profile, take_sample, loaded);
}

bool loaded_finish_feed(struct loaded *loaded, struct profile_feed *feed, const char *name,
			struct error *error)
{
	return profile_feed_finish(feed, &loaded->self->damaged, error) &&
	       check_fields(loaded, name, error);
}

void loaded_free(struct loaded *loaded)
{
	profile_free(&loaded->profile);
	sums_free(&loaded->sums);
	intern_free(&loaded->contexts);
	buf_free(&loaded->scratch);
}

bool loaded_shows(const struct loaded *loaded, uint32_t event)
{
	const struct profile *profile = &loaded->profile;
	const struct profile_event *own = &profile->events.items[event];

	return (own->samples || own->period) &&
	       ((profile->format != FORMAT_PPROF && !own->minor) || !loaded->self->text ||
		loaded->self->options.events.count || event == profile->default_event);
}
