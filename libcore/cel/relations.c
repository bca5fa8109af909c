#include "cel/relations.h"

#include <math.h>

#define ORDER_OF(left, right) (((left) > (right)) - ((left) < (right)))
/* Up to here, a double holds every integer. */
#define EXACT_DOUBLES 0x1p53

static bool is_number(struct sv_cel_value value)
{
	return value.kind == SV_CEL_INT || value.kind == SV_CEL_UINT || value.kind == SV_CEL_DOUBLE;
}

static bool is_nan(struct sv_cel_value value)
{
	return value.kind == SV_CEL_DOUBLE && isnan(value.real);
}

static double as_double(struct sv_cel_value number)
{
	if (number.kind == SV_CEL_DOUBLE)
		return number.real;
	return number.kind == SV_CEL_INT ? (double)number.integer : (double)number.natural;
}

static bool compare_numbers(struct sv_cel_value left, struct sv_cel_value right, int *order)
{
	if (left.kind == SV_CEL_DOUBLE || right.kind == SV_CEL_DOUBLE) {
		*order = ORDER_OF(as_double(left), as_double(right));
		return !isunordered(as_double(left), as_double(right));
	}
	bool left_negative = left.kind == SV_CEL_INT && left.integer < 0;
	bool right_negative = right.kind == SV_CEL_INT && right.integer < 0;
	*order = left_negative == right_negative ? ORDER_OF(left.natural, right.natural)
						 : right_negative - left_negative;
	return true;
}

/* False for values that have no order. */
static bool compare(struct sv_cel_value left, struct sv_cel_value right, int *order)
{
	if (is_number(left) && is_number(right))
		return compare_numbers(left, right, order);
	if (left.kind != right.kind)
		return false;
	switch (left.kind) {
	case SV_CEL_BOOL:
		*order = left.truth - right.truth;
		return true;
	case SV_CEL_STRING:
	case SV_CEL_BYTES:
		*order = sv_slice_compare(left.text, right.text);
		return true;
	case SV_CEL_DURATION:
		*order = ORDER_OF(left.integer, right.integer);
		return true;
	case SV_CEL_TIMESTAMP:
		*order = left.time->seconds == right.time->seconds
				 ? ORDER_OF(left.time->nanoseconds, right.time->nanoseconds)
				 : ORDER_OF(left.time->seconds, right.time->seconds);
		return true;
	default:
		return false;
	}
}

static bool equal(struct sv_cel_run *run, struct sv_cel_value left, struct sv_cel_value right);

static bool lists_equal(struct sv_cel_run *run, struct sv_cel_value left, struct sv_cel_value right)
{
	sv_cel_need_order(run, left);
	sv_cel_need_order(run, right);
	for (size_t i = 0; i < left.count; i++) {
		if (!equal(run, sv_cel_item(left, i), sv_cel_item(right, i))) {
			/* In a schema's sets, the order does not count. */
			sv_cel_need_plain_types(run);
			return false;
		}
	}
	return true;
}

static bool maps_equal(struct sv_cel_run *run, struct sv_cel_value left, struct sv_cel_value right)
{
	struct sv_cel_value keys = sv_cel_keys(run, left);
	for (size_t i = 0; i < keys.count; i++) {
		struct sv_cel_value ours = {0}, theirs = {0};
		if (!sv_cel_look_up(run, left, keys.items[i], &ours) ||
		    !sv_cel_look_up(run, right, keys.items[i], &theirs) ||
		    !equal(run, ours, theirs))
			return false;
	}
	return true;
}

static bool alike_equal(struct sv_cel_run *run, struct sv_cel_value left, struct sv_cel_value right)
{
	int order = 0;
	switch (left.kind) {
	case SV_CEL_NULL:
		return true;
	case SV_CEL_TYPE:
		return left.type == right.type;
	case SV_CEL_LIST:
		return left.count == right.count && lists_equal(run, left, right);
	case SV_CEL_MAP:
		return left.count == right.count && maps_equal(run, left, right);
	case SV_CEL_STRING:
	case SV_CEL_BYTES:
		sv_go_charge(run->go, left.text.length / 8);
		return sv_slice_equal(left.text, right.text);
	default:
		return compare(left, right, &order) && !order;
	}
}

static bool equal(struct sv_cel_run *run, struct sv_cel_value left, struct sv_cel_value right)
{
	sv_cel_enter(run->go);
	bool alike = left.kind == right.kind || (is_number(left) && is_number(right));
	/* A schema may make a time or bytes of a string. */
	if (!alike && left.kind != SV_CEL_NULL && right.kind != SV_CEL_NULL)
		sv_cel_need_plain_types(run);
	bool same = alike && alike_equal(run, left, right);
	sv_go_leave(run->go);
	return same;
}

struct sv_cel_value sv_cel_equality(const struct sv_cel_call *call)
{
	return sv_cel_bool(equal(call->run, call->operands[0], call->operands[1]) ==
			   sv_slice_is(call->name, "=="));
}

struct sv_cel_value sv_cel_order(const struct sv_cel_call *call)
{
	struct sv_cel_value left = call->operands[0], right = call->operands[1];
	int order = 0;
	if (left.kind == SV_CEL_STRING)
		sv_cel_need_plain_types(call->run);
	if (is_nan(left) || is_nan(right))
		sv_go_raise(call->run->go, SV_UNSUPPORTED, "releases differ on the order of NaN");
	if (!compare(left, right, &order))
		return sv_cel_mismatch(call->run, call->name, call->operands, 2);
	if (!order)
		return sv_cel_bool(sv_slice_at(call->name, 1) == '=');
	return sv_cel_bool((order < 0) == (call->name.data[0] == '<'));
}

bool sv_cel_look_up(struct sv_cel_run *run, struct sv_cel_value map, struct sv_cel_value key,
		    struct sv_cel_value *found)
{
	if (map.json) {
		const json_t *member =
			key.kind == SV_CEL_STRING
				? json_object_getn(map.json, key.text.data, key.text.length)
				: NULL;
		if (member)
			*found = sv_cel_from_json(member);
		return member != NULL;
	}
	/* Go cannot hash the one, and does not round the other here as it does for ==. */
	if (key.kind == SV_CEL_BYTES ||
	    (key.kind == SV_CEL_DOUBLE && fabs(key.real) >= EXACT_DOUBLES))
		sv_go_raise(run->go, SV_UNSUPPORTED, "such a key cannot be looked up here");
	for (size_t i = 0; i < map.count; i++) {
		if (equal(run, map.items[2 * i], key)) {
			*found = map.items[2 * i + 1];
			return true;
		}
	}
	return false;
}

struct sv_cel_value sv_cel_membership(const struct sv_cel_call *call)
{
	struct sv_cel_value wanted = call->operands[0], all = call->operands[1];
	if (all.kind == SV_CEL_MAP)
		return sv_cel_bool(
			sv_cel_look_up(call->run, all, wanted, &(struct sv_cel_value){0}));
	for (size_t i = 0; i < all.count; i++)
		if (equal(call->run, wanted, sv_cel_item(all, i)))
			return sv_cel_bool(true);
	return sv_cel_bool(false);
}

struct sv_cel_value sv_cel_index(const struct sv_cel_call *call)
{
	struct sv_cel_value all = call->operands[0], key = call->operands[1], found = {0};
	if (all.kind == SV_CEL_MAP)
		return sv_cel_look_up(call->run, all, key, &found) ? found
								   : sv_cel_error("no such key");
	if (all.kind != SV_CEL_LIST || !is_number(key))
		return sv_cel_mismatch(call->run, call->name, call->operands, 2);
	double index = as_double(key);
	if (index < 0 || index >= (double)all.count || index != trunc(index))
		return sv_cel_error("the list has no such item");
	sv_cel_need_order(call->run, all);
	return sv_cel_item(all, (size_t)index);
}
