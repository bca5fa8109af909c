#include "template/go/value.h"

static const char *const KIND_NAMES[] = {
	[SV_GO_NIL] = "invalid",   [SV_GO_BOOL] = "bool",
	[SV_GO_INT] = "int",       [SV_GO_INT64] = "int64",
	[SV_GO_UINT8] = "uint8",   [SV_GO_UINT64] = "uint64",
	[SV_GO_FLOAT] = "float64", [SV_GO_COMPLEX] = "complex128",
	[SV_GO_STRING] = "string", [SV_GO_LIST] = "slice",
	[SV_GO_MAP] = "map",       [SV_GO_STRUCT] = "struct",
	[SV_GO_OPAQUE] = "struct",
};
static const char *const LIST_NAMES[] = {
	[SV_GO_NIL] = "[]interface {}",
	[SV_GO_INT] = "[]int",
	[SV_GO_STRING] = "[]string",
	[SV_GO_LIST] = "[][]interface {}",
};
static const char *const MAP_NAMES[] = {
	[SV_GO_NIL] = "map[string]interface {}",
	[SV_GO_STRING] = "map[string]string",
	[SV_GO_MAP] = "map[string]map[string]interface {}",
};

const char *sv_value_type_peek(struct sv_value value)
{
	switch (value.kind) {
	case SV_GO_NIL:
		return "<nil>";
	case SV_GO_LIST:
		return LIST_NAMES[value.element];
	case SV_GO_MAP:
		return MAP_NAMES[value.element];
	case SV_GO_STRUCT:
		return value.structure->type_name;
	case SV_GO_OPAQUE:
		return value.opaque.type->name;
	default:
		return KIND_NAMES[value.kind];
	}
}

const char *sv_value_kind_peek(struct sv_value value)
{
	return *sv_value_type_peek(value) == '*' ? "ptr" : KIND_NAMES[value.kind];
}

bool sv_value_truth(struct sv_go *go, struct sv_value value)
{
	switch (value.kind) {
	case SV_GO_NIL:
		return false;
	case SV_GO_BOOL:
		return value.truth;
	case SV_GO_FLOAT:
		return value.real != 0;
	case SV_GO_COMPLEX:
		return value.pair.real != 0 || value.pair.imaginary != 0;
	case SV_GO_STRING:
		return value.text.length > 0;
	case SV_GO_LIST:
		return value.count > 0;
	case SV_GO_MAP:
		return sv_map_count(go, value) > 0;
	default:
		return !sv_value_is_integer(value) || value.integer != 0;
	}
}

static bool lists_equal(struct sv_go *go, struct sv_value left, struct sv_value right)
{
	if (left.count != right.count)
		return false;
	sv_value_need_order(go, left);
	sv_value_need_order(go, right);
	for (size_t i = 0; i < left.count; i++)
		if (!sv_value_equal(go, left.items[i], right.items[i]))
			return false;
	return true;
}

static bool maps_equal(struct sv_go *go, struct sv_value left, struct sv_value right)
{
	if (sv_map_count(go, left) != sv_map_count(go, right))
		return false;
	struct sv_entries entries = sv_map_entries(go, left);
	for (size_t i = 0; i < entries.count; i++) {
		const struct sv_value *other = sv_map_find(go, right, entries.all[i].key);
		if (!other || !sv_value_equal(go, entries.all[i].value, *other))
			return false;
	}
	return true;
}

static bool contents_equal(struct sv_go *go, struct sv_value left, struct sv_value right)
{
	switch (left.kind) {
	case SV_GO_NIL:
		return true;
	case SV_GO_BOOL:
		return left.truth == right.truth;
	case SV_GO_FLOAT:
		return left.real == right.real;
	case SV_GO_COMPLEX:
		return left.pair.real == right.pair.real &&
		       left.pair.imaginary == right.pair.imaginary;
	case SV_GO_STRING:
		sv_go_charge(go, left.text.length == right.text.length ? left.text.length : 0);
		return sv_slice_equal(left.text, right.text);
	case SV_GO_LIST:
		return lists_equal(go, left, right);
	case SV_GO_MAP:
		return left.map == right.map || maps_equal(go, left, right);
	case SV_GO_STRUCT:
		return left.structure == right.structure;
	case SV_GO_OPAQUE:
		return left.opaque.type == right.opaque.type &&
		       left.opaque.type->equal(left.opaque.state, right.opaque.state);
	default:
		return left.integer == right.integer;
	}
}

bool sv_value_equal(struct sv_go *go, struct sv_value left, struct sv_value right)
{
	sv_go_enter(go);
	bool equal = left.kind == right.kind && left.element == right.element &&
		     left.is_nil == right.is_nil && contents_equal(go, left, right);
	sv_go_leave(go);
	return equal;
}

struct sv_value sv_value_deep_copy(struct sv_go *go, struct sv_value value)
{
	struct sv_value copy = value;
	sv_go_enter(go);
	if (value.kind == SV_GO_LIST) {
		copy.items = NULL;
		copy.count = 0;
		for (size_t i = 0; i < value.count; i++)
			sv_list_add(go, &copy, sv_value_deep_copy(go, value.items[i]));
	} else if (value.kind == SV_GO_MAP) {
		copy.map = sv_map_new(go, value.element).map;
		struct sv_entries entries = sv_map_entries(go, value);
		for (size_t i = 0; i < entries.count; i++)
			sv_map_set(go, copy, entries.all[i].key,
				   sv_value_deep_copy(go, entries.all[i].value));
	}
	sv_go_leave(go);
	return copy;
}

void sv_value_need_order(struct sv_go *go, struct sv_value value)
{
	if (value.unordered && value.count > 1)
		sv_go_raise(go, SV_UNSUPPORTED,
			    "the functions keys and values give another order on every run; pipe "
			    "the list through sortAlpha");
}

struct sv_value sv_list_new(enum sv_kind element)
{
	return (struct sv_value){.kind = SV_GO_LIST, .element = element};
}

struct sv_value sv_list_nil(enum sv_kind element)
{
	return (struct sv_value){.kind = SV_GO_LIST, .element = element, .is_nil = true};
}

/* Every list's items start a store, which the longest of the lists that share it may extend. */
struct store {
	size_t used;
	size_t capacity;
	struct sv_value items[];
};

static struct store *store_of(struct sv_value list)
{
	return list.items ? (struct store *)((char *)list.items - offsetof(struct store, items))
			  : NULL;
}

static struct store *copy_to_store(struct sv_go *go, struct sv_value list, size_t start,
				   size_t count, size_t capacity)
{
	struct store *store = sv_go_alloc(go, 1, sizeof(*store) + capacity * sizeof(list));
	store->used = count;
	store->capacity = capacity;
	for (size_t i = 0; list.items && i < count; i++)
		store->items[i] = list.items[start + i];
	return store;
}

void sv_list_add(struct sv_go *go, struct sv_value *list, struct sv_value item)
{
	struct store *store = store_of(*list);
	if (!store || store->used != list->count || store->used == store->capacity)
		store = copy_to_store(go, *list, 0, list->count, list->count + list->count / 2 + 2);
	item.boxed = false;
	store->items[store->used++] = item;
	list->items = store->items;
	list->count = store->used;
	list->is_nil = false;
}

struct sv_value sv_list_part(struct sv_go *go, struct sv_value list, size_t start, size_t end)
{
	list.items = copy_to_store(go, list, start, end - start, end - start)->items;
	list.count = end - start;
	return list;
}
