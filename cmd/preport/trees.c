/* The trees of calls, and the neighbours of one function. */
#include <stdlib.h>
#include <sys/param.h>

#include "preport.h"
#include "profile/pick.h"
#include "profile/sums.h"
#include "profile/tree.h"

#define MAX_INDENT 40

static void name_function(struct row *row, const struct profile *profile, uint32_t function)
{
	const struct code_kind *kind = &profile->functions.items[function].kind;

	row->keys[KEY_DSO] = cell_text(profile_object_name(profile, function));
	row->keys[KEY_SYMBOL] = cell_text(profile_function_name(profile, function));
	row->keys[KEY_TIER] = cell_text(kind->tier);
	row->keys[KEY_CATEGORY] = cell_text(kind->category);
}

static void set_figures(struct row *row, const struct loaded *loaded, uint32_t event,
			const struct tree_node *node)
{
	row->samples = (double)node->samples;
	row->period = (double)node->self;
	row->total_period = (double)node->total;
	row->self_pct = row_pct(loaded, event, node->self);
	row->total_pct = row_pct(loaded, event, node->total);
}

/* How a node is drawn. An only child stays in its parent's column, so long chains do not drift off
 * the page. */
struct node_layout {
	uint32_t children, indent, depth, id;
};

static void draw_name(struct buf *name, struct row *row, const struct profile *profile,
		      uint32_t function, uint32_t indent, bool branch)
{
	name->length = 0;
	buf_repeat(name, ' ', 2 * ((long)MIN(indent, MAX_INDENT) - branch));
	buf_printf(name, "%s%s", branch ? "- " : "", row->keys[KEY_SYMBOL].text);
	if (!profile->functions.items[function].name && profile->functions.items[function].object)
		buf_printf(name, " in %s", row->keys[KEY_DSO].text);
	row->keys[KEY_SYMBOL].text = buf_string(name);
}

static void write_nodes(struct preport *self, struct table *table, const struct loaded *loaded,
			const struct tree *tree, const struct tree_plan *plan)
{
	struct node_layout *places = mem_alloc(tree->nodes.count, sizeof(*places));
	uint32_t *order = tree_order(tree), written = 0;
	struct buf name = { 0 };

	for (size_t i = 1; i < tree->nodes.count; i++)
		places[tree->nodes.items[i].parent].children++;
	for (size_t i = 0; i + 1 < tree->nodes.count && (self->limit <= 0 || written < self->limit);
	     i++) {
		const struct tree_node *node = &tree->nodes.items[order[i]];
		const struct node_layout *above = &places[node->parent];
		struct node_layout *place = &places[order[i]];
		bool branch = above->children > 1 || !node->parent;
		struct row row = row_empty(loaded, plan->event);

		*place = (struct node_layout){ .children = place->children,
					       .indent = above->indent + branch,
					       .depth = above->depth + 1,
					       .id = ++written };
		name_function(&row, plan->profile, node->key);
		set_figures(&row, loaded, plan->event, node);
		row.id = place->id;
		row.parent = node->parent ? (double)above->id : NAN;
		row.depth = above->depth;
		if (self->text)
			draw_name(&name, &row, plan->profile, node->key, place->indent, branch);
		table_row(table, &row);
	}
	buf_free(&name);
	free(order);
	free(places);
}

/* Nodes that are too small are dropped before any sorting. Their children are smaller still. */
static void prune(struct tree *tree, uint64_t least)
{
	uint32_t *numbers = mem_alloc(tree->nodes.count, sizeof(*numbers)), count = 1;

	for (size_t i = 1; i < tree->nodes.count; i++) {
		struct tree_node node = tree->nodes.items[i];

		if (node.total < least)
			continue;
		node.parent = numbers[node.parent];
		numbers[i] = count;
		tree->nodes.items[count++] = node;
	}
	tree->nodes.count = count;
	free(numbers);
}

void trees_write(struct preport *self, const struct loaded *loaded, uint32_t event, bool top_down,
		 double least_pct)
{
	uint32_t *keys = tree_function_keys(&loaded->profile);
	double least = (double)loaded->profile.events.items[event].period * least_pct / 100;
	struct tree_plan plan = { .profile = &loaded->profile,
				  .sums = &loaded->sums,
				  .event = event,
				  .keys = keys,
				  .fold_recursion = true,
				  .least = least < 1e19 ? (uint64_t)(least + 0.999) : UINT64_MAX };
	struct table glance, *table = self->view == VIEW_FLAT ? &glance : &self->table;
	struct tree tree = { 0 };
	struct error unused;

	table_init(&glance, &self->output, &self->table.style);
	if (table == &glance)
		table_choose(&glance, preport_columns, "total_pct,self_pct,symbol", &unused);
	(top_down ? tree_top_down : tree_bottom_up)(&tree, &plan);
	prune(&tree, plan.least);
	table_heading(table);
	write_nodes(self, table, loaded, &tree, &plan);
	table_free(&glance);
	free(tree.nodes.items);
	free(keys);
}

/* By its exact name, or else by a part that only one name has. Several objects may have it. */
static bool find_name(const struct profile *profile, const char *typed, uint32_t *name,
		      struct error *error)
{
	struct intern names = { 0 };
	size_t number;

	LIST_EACH(function, &profile->functions)
		if (function->name)
			intern_string(&names, profile_text(profile, function->name));

	bool found = pick_name(&names, typed, "pivot on", &number, error);

	LIST_EACH(function, &profile->functions)
		if (found && function->name &&
		    intern_string(&names, profile_text(profile, function->name)) == number)
			*name = function->name;
	intern_free(&names);
	return found;
}

enum relation {
	CALLER,
	ITSELF,
	CALLEE,
	RELATIONS,
};

struct neighbour {
	struct tree_node figures;
	const struct sum *counted;
};

static void count_once(struct neighbour *neighbour, const struct sum *sum, bool own)
{
	if (neighbour->counted == sum)
		return;
	neighbour->counted = sum;
	neighbour->figures.total += sum->period;
	neighbour->figures.self += own ? sum->period : 0;
	neighbour->figures.samples += own ? sum->samples : 0;
}

/* A caller's own share is the pivot's when called from there; a callee's is its own. */
static void add_neighbours(const struct profile *profile, const struct sum *sum, uint32_t name,
			   struct neighbour *neighbours)
{
	uint32_t below = 0;
	bool leaf = true, below_is_leaf = false;

	for (uint32_t stack = sum->stack; stack; stack = profile->stacks.items[stack].caller) {
		uint32_t function = profile_top(profile, stack)->function,
			 caller = profile->stacks.items[stack].caller;
		uint32_t above = profile_top(profile, caller)->function;

		if (profile->functions.items[function].name != name) {
			below_is_leaf = leaf && (stack == sum->stack || function == below - 1);
			below = function + 1;
			leaf = below_is_leaf;
			continue;
		}
		leaf = leaf && !below;
		count_once(&neighbours[function * RELATIONS + ITSELF], sum, leaf);
		if (below)
			count_once(&neighbours[(below - 1) * RELATIONS + CALLEE], sum,
				   below_is_leaf);
		if (caller && profile->functions.items[above].name != name)
			count_once(&neighbours[above * RELATIONS + CALLER], sum, leaf);
		below = 0;
		leaf = leaf && caller && profile->functions.items[above].name == name;
	}
}

static double total_pct(const struct row *row)
{
	return row->total_pct;
}

static int largest_first(const void *a, const void *b)
{
	return COMPARE(((const struct row *)b)->total_period,
		       ((const struct row *)a)->total_period);
}

static void write_pivot(struct preport *self, const struct loaded *loaded, uint32_t event,
			uint32_t name)
{
	static const char *const names[] = { "caller", "itself", "callee" };
	const struct profile *profile = &loaded->profile;
	struct neighbour *neighbours =
		mem_alloc(profile->functions.count * RELATIONS, sizeof(*neighbours));

	LIST_EACH(sum, &loaded->sums.list)
		if (sum->event == event)
			add_neighbours(profile, sum, name, neighbours);
	report_title(self, loaded, event);
	for (int relation = 0; relation < RELATIONS; relation++) {
		row_list rows = { 0 };

		for (uint32_t function = 0; function < profile->functions.count; function++) {
			if (!neighbours[function * RELATIONS + relation].counted)
				continue;

			struct row *row = LIST_ADD(&rows);

			*row = row_empty(loaded, event);
			row->relation = names[relation];
			name_function(row, profile, function);
			set_figures(row, loaded, event,
				    &neighbours[function * RELATIONS + relation].figures);
		}
		if (rows.count) {
			qsort(rows.items, rows.count, sizeof(*rows.items), largest_first);
			report_rows(self, rows.items, rows.count, total_pct);
		}
		free(rows.items);
	}
	free(neighbours);
}

bool pivot_write(struct preport *self, const struct loaded *loaded, struct error *error)
{
	uint32_t name = 0;

	if (!find_name(&loaded->profile, self->pivot, &name, error))
		return false;
	for (uint32_t event = 0; event < loaded->profile.events.count; event++)
		if (loaded_shows(loaded, event))
			write_pivot(self, loaded, event, name);
	return true;
}
