/* Truth, equality and copying of values of any type, as Go's reflect package decides them. */
#include "template/go/value.h"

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
		return sv_go_map_count(go, value) > 0;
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
	if (sv_go_map_count(go, left) != sv_go_map_count(go, right))
		return false;
	struct sv_entries entries = sv_go_map_entries(go, left);
	for (size_t i = 0; i < entries.count; i++) {
		const struct sv_value *other = sv_go_map_find(go, right, entries.all[i].key);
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
		     left.named == right.named && left.is_nil == right.is_nil &&
		     contents_equal(go, left, right);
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
			sv_go_list_add(go, &copy, sv_value_deep_copy(go, value.items[i]));
	} else if (value.kind == SV_GO_MAP) {
		copy.map = sv_go_map_new(go, value.element).map;
		struct sv_entries entries = sv_go_map_entries(go, value);
		for (size_t i = 0; i < entries.count; i++)
			sv_go_map_set(go, copy, entries.all[i].key,
				      sv_value_deep_copy(go, entries.all[i].value));
	}
	sv_go_leave(go);
	return copy;
}
