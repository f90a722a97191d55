/* --diff: two recordings' flat lists, joined by their keys. */
#include <math.h>
#include <stdlib.h>

#include "preport.h"

/* The name of compiled code's object has a pid in it, which differs from run to run. */
static void forget_pid(struct row *row)
{
	const char *dso = row->keys[KEY_DSO].text;

	if (dso && profile_is_jit_name(dso))
		row->keys[KEY_DSO].text = "[JIT]";
}

static struct intern objects_of(const row_list *rows)
{
	struct intern objects = { 0 };

	LIST_EACH(row, rows) {
		forget_pid(row);
		if (row->keys[KEY_DSO].text && row->keys[KEY_SYMBOL].text)
			intern_string(&objects, row->keys[KEY_DSO].text);
	}
	return objects;
}

/* A file that the other recording lacks may be one of its own under another name, as app1 is app2
 * and libc-2.31.so is libc.so.6. The functions of all such files go by their names alone. */
static bool may_be_renamed(const struct row *row, const struct intern *other_objects)
{
	const char *dso = row->keys[KEY_DSO].text;

	return dso && other_objects->keys.count &&
	       intern_find(other_objects, dso, strlen(dso)) == INTERN_NONE;
}

static size_t number_of(struct intern *keys, const struct preport *self, const struct row *row,
			const struct intern *other_objects)
{
	struct buf key = { 0 };

	for (size_t i = 0; i < self->keys.count; i++) {
		enum key_kind kind = self->keys.items[i].kind;
		struct cell cell = kind == KEY_FIELD ? row->fields[i] : row->keys[kind];

		if (kind == KEY_DSO && may_be_renamed(row, other_objects))
			cell = CELL_GAP;
		buf_printf(&key, "%.0f %s", cell.number, cell.text ? cell.text : "");
		buf_putc(&key, '\0');
	}

	size_t number = intern_add(keys, key.data, key.length);

	buf_free(&key);
	return number;
}

static void join(row_list *joined, struct intern *keys, const struct preport *self,
		 const row_list *rows, const struct intern *other_objects, bool is_base)
{
	LIST_EACH(row, rows) {
		size_t number = number_of(keys, self, row, other_objects);
		struct row *sum = number < joined->count ? &joined->items[number] : NULL;

		if (!sum) {
			sum = LIST_ADD(joined);
			*sum = *row;
			sum->self_pct = sum->samples = sum->period = sum->base_pct =
				sum->base_period = 0;
			sum->total_pct = sum->total_period = self->by_total ? 0 : NAN;
		}
		if (is_base) {
			sum->base_pct += self->by_total ? row->total_pct : row->self_pct;
			sum->base_period += self->by_total ? row->total_period : row->period;
		} else {
			sum->self_pct += row->self_pct;
			sum->total_pct += row->total_pct;
			sum->samples += row->samples;
			sum->period += row->period;
			sum->total_period += row->total_period;
		}
	}
}

static double size_of_change(const struct row *row)
{
	return row->change_size_pct;
}

static int most_changed_first(const void *a, const void *b)
{
	int order = COMPARE(size_of_change(b), size_of_change(a));

	return order ? order
		     : COMPARE(((const struct row *)b)->change_pct,
			       ((const struct row *)a)->change_pct);
}

struct totals {
	double now, base; /* periods */
	bool is_time;
};

static void work_out_change(const struct preport *self, struct row *row, struct totals totals)
{
	double period = self->by_total ? row->total_period : row->period,
	       unit = totals.is_time ? 1e6 : 1;

	row->change_pct = (self->by_total ? row->total_pct : row->self_pct) - row->base_pct;
	row->amount = period / unit;
	row->base_amount = row->base_period / unit;
	row->change_amount = row->amount - row->base_amount;
	row->change_size_pct = fabs(self->absolute ? (period - row->base_period) /
							     fmax(totals.now, totals.base) * 100
						   : row->change_pct);
}

static void put_totals(struct preport *self, struct totals totals)
{
	struct buf *out = &self->output.buf;

	out->length--;
	buf_printf(out, "That is %.2f times the base, which has %.*f%s.\n",
		   totals.now / totals.base, totals.is_time ? 3 : 0,
		   totals.base / (totals.is_time ? 1e9 : 1), totals.is_time ? " s" : "");
	if (self->absolute)
		buf_printf(out, "The figures are %s.\n\n",
			   totals.is_time ? "milliseconds" : "counts");
	else
		buf_printf(out, "The figures are shares of each total; --absolute compares %s.\n\n",
			   totals.is_time ? "time" : "counts");
}

static void write_pair(struct preport *self, struct loaded *now, uint32_t event,
		       struct loaded *base, uint32_t base_event)
{
	const struct profile_event *own = &now->profile.events.items[event];
	struct totals totals = {
		.now = (double)own->period,
		.base = (double)base->profile.events.items[base_event].period,
		.is_time = strcmp(profile_text(&now->profile, own->unit), "nanoseconds") == 0,
	};
	row_list sides[] = { flat_rows(now, event), flat_rows(base, base_event) }, rows = { 0 };
	struct intern objects[] = { objects_of(&sides[0]), objects_of(&sides[1]) }, keys = { 0 };

	join(&rows, &keys, self, &sides[0], &objects[1], false);
	join(&rows, &keys, self, &sides[1], &objects[0], true);
	LIST_EACH(row, &rows)
		work_out_change(self, row, totals);
	if (rows.count)
		qsort(rows.items, rows.count, sizeof(*rows.items), most_changed_first);
	report_title(self, now, event);
	if (table_is_spacious(&self->table.style))
		put_totals(self, totals);
	report_rows(self, rows.items, rows.count, size_of_change);
	for (size_t i = 0; i < ARRAY_LEN(sides); i++) {
		intern_free(&objects[i]);
		free(sides[i].items);
	}
	intern_free(&keys);
	free(rows.items);
}

bool diff_write(struct preport *self, struct loaded *now, struct error *error)
{
	struct loaded base;
	bool ok = loaded_read(&base, self, self->base, error) &&
		  profile_check_samples(&self->options, self->base, &base.profile, error);
	bool any = false;

	for (uint32_t event = 0; ok && event < now->profile.events.count; event++) {
		size_t partner = profile_partner_event(&now->profile, event, &base.profile);

		if (loaded_shows(now, event) && partner != INTERN_NONE &&
		    base.profile.events.items[partner].period) {
			write_pair(self, now, event, &base, (uint32_t)partner);
			any = true;
		}
	}
	ok = ok &&
	     (any || fail(error, "cannot compare: %s has samples of %s, and %s of %s", self->base,
			  profile_text(&base.profile, base.profile.events.items[0].name),
			  self->options.path,
			  profile_text(&now->profile, now->profile.events.items[0].name)));
	loaded_free(&base);
	return ok;
}
