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
	[SV_GO_MAP] = "[]map[string]interface {}",
};
static const char *const MAP_NAMES[] = {
	[SV_GO_NIL] = "map[string]interface {}",
	[SV_GO_STRING] = "map[string]string",
	[SV_GO_MAP] = "map[string]map[string]interface {}",
};
static const char *const TYPE_NAMES[] = {
	[SV_GO_MONTH] = "time.Month",
	[SV_GO_WEEKDAY] = "time.Weekday",
	[SV_GO_DURATION] = "time.Duration",
	[SV_GO_UINT32] = "uint32",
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
		return value.named ? TYPE_NAMES[value.named] : KIND_NAMES[value.kind];
	}
}

const char *sv_value_kind_peek(struct sv_value value)
{
	return *sv_value_type_peek(value) == '*' ? "ptr" : KIND_NAMES[value.kind];
}

void sv_value_need_order(struct sv_go *go, struct sv_value value)
{
	static const char reason[] =
		"the functions keys and values give another order on every run; "
		"pipe the list through sortAlpha";
	if (!value.unordered || value.count < 2)
		return;
	/* An earlier template left it in the data, so no trial of this one would vary it. */
	if (!go->trials.draws)
		sv_go_raise(go, SV_UNSUPPORTED, "%s", reason);
	sv_go_doubt(go, reason);
}

struct sv_value sv_go_list_new(enum sv_go_kind element)
{
	return (struct sv_value){.kind = SV_GO_LIST, .element = element};
}

struct sv_value sv_go_list_nil(enum sv_go_kind element)
{
	return (struct sv_value){.kind = SV_GO_LIST, .element = element, .is_nil = true};
}

/* A list's items are the start of a store. The longest list that shares one may extend it. */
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

void sv_go_list_add(struct sv_go *go, struct sv_value *list, struct sv_value item)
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

struct sv_value sv_go_list_part(struct sv_go *go, struct sv_value list, size_t start, size_t end)
{
	list.items = copy_to_store(go, list, start, end - start, end - start)->items;
	list.count = end - start;
	return list;
}
