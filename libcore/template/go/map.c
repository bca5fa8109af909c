/* Maps are AA trees: always sorted, and no choice of keys makes them slow. */
#include "template/go/value.h"

struct node {
	struct sv_entry entry;
	struct node *left;
	struct node *right;
	unsigned level;
	unsigned noted; /* the last epoch in which its earlier state was */
	bool present;   /* a removed key keeps its node */
};

struct sv_go_map {
	struct node *root;
	size_t count;
	const struct sv_entry *sorted; /* NULL after a change */
	sv_go_map_loader *load;
	const json_t *source; /* NULL once loaded */
	unsigned made;        /* in this epoch; 0 for a view of JSON, which was there before any */
};

struct sv_go_change {
	struct sv_go_change *earlier;
	struct sv_go_map *map;
	struct node *node;
	struct sv_value value;
	bool present;
};

struct sv_value sv_go_map_new(struct sv_go *go, enum sv_go_kind element)
{
	struct sv_go_map *map = sv_go_new(go, struct sv_go_map);
	map->made = go->epoch;
	return (struct sv_value){.kind = SV_GO_MAP, .element = element, .map = map};
}

struct sv_value sv_go_map_nil(struct sv_go *go, enum sv_go_kind element)
{
	struct sv_value map = sv_go_map_new(go, element);
	map.is_nil = true;
	return map;
}

struct sv_value sv_go_map_lazy(struct sv_go *go, const json_t *object, sv_go_map_loader *load)
{
	struct sv_value value = sv_go_map_new(go, SV_GO_NIL);
	value.map->source = object;
	value.map->load = load;
	return value;
}

static struct sv_go_map *loaded(struct sv_go *go, struct sv_value value)
{
	if (value.map->source) {
		/* Filled aside, so that a limit leaves no half of a map for the next template. */
		struct sv_value full = sv_go_map_new(go, SV_GO_NIL);
		value.map->load(go, full, value.map->source);
		*value.map = *full.map;
		value.map->made = 0;
	}
	return value.map;
}

static struct node *find_node(struct sv_go *go, struct sv_value map, struct sv_slice key)
{
	struct node *node = loaded(go, map)->root;
	while (node) {
		sv_go_charge(go, 1 + key.length / 8);
		int order = sv_slice_compare(key, node->entry.key);
		if (order == 0)
			break;
		node = order < 0 ? node->left : node->right;
	}
	return node;
}

static struct node *insert(struct node *top, struct node *added)
{
	if (!top)
		return added;
	if (sv_slice_compare(added->entry.key, top->entry.key) < 0)
		top->left = insert(top->left, added);
	else
		top->right = insert(top->right, added);

	struct node *left = top->left;
	if (left && left->level == top->level) {
		top->left = left->right;
		left->right = top;
		top = left;
	}
	struct node *right = top->right;
	if (right && right->right && right->right->level == top->level) {
		top->right = right->left;
		right->left = top;
		right->level++;
		top = right;
	}
	return top;
}

size_t sv_go_map_count(struct sv_go *go, struct sv_value map)
{
	return loaded(go, map)->count;
}

const struct sv_value *sv_go_map_find(struct sv_go *go, struct sv_value map, struct sv_slice key)
{
	const struct node *node = find_node(go, map, key);
	return node && node->present ? &node->entry.value : NULL;
}

static void note_change(struct sv_go *go, struct sv_go_map *map, struct node *node)
{
	if (map->made == go->epoch || node->noted == go->epoch)
		return;
	struct sv_go_change *change = sv_go_new(go, struct sv_go_change);
	*change = (struct sv_go_change){go->changes, map, node, node->entry.value, node->present};
	go->changes = change;
	node->noted = go->epoch;
}

void sv_go_map_undo(struct sv_go *go)
{
	for (; go->changes; go->changes = go->changes->earlier) {
		const struct sv_go_change *change = go->changes;
		change->map->count += (size_t)change->present - change->node->present;
		change->map->sorted = NULL;
		change->node->present = change->present;
		change->node->entry.value = change->value;
	}
}

void sv_go_map_set(struct sv_go *go, struct sv_value map, struct sv_slice key,
		   struct sv_value value)
{
	if (map.is_nil)
		sv_go_fail(go, "assignment to entry in nil map");
	struct node *node = find_node(go, map, key);
	if (!node) {
		node = sv_go_new(go, struct node);
		node->entry.key = key;
		node->level = 1;
		map.map->root = insert(map.map->root, node);
	}
	note_change(go, map.map, node);
	value.boxed = false;
	map.map->count += !node->present;
	map.map->sorted = NULL;
	node->present = true;
	node->entry.value = value;
}

void sv_go_map_remove(struct sv_go *go, struct sv_value map, struct sv_slice key)
{
	struct node *node = find_node(go, map, key);
	if (!node || !node->present)
		return;
	note_change(go, map.map, node);
	node->present = false;
	map.map->count--;
	map.map->sorted = NULL;
}

static struct sv_entry *collect(struct sv_go *go, const struct node *node, struct sv_entry *next)
{
	for (; node; node = node->right) {
		sv_go_charge(go, SV_GO_STEP / 4);
		next = collect(go, node->left, next);
		if (node->present)
			*next++ = node->entry;
	}
	return next;
}

struct sv_entries sv_go_map_entries(struct sv_go *go, struct sv_value map)
{
	struct sv_go_map *tree = loaded(go, map);
	if (!tree->sorted) {
		struct sv_entry *sorted = sv_go_alloc(go, tree->count, sizeof(*sorted));
		collect(go, tree->root, sorted);
		tree->sorted = sorted;
	}
	return (struct sv_entries){tree->sorted, tree->count};
}
