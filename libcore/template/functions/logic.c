/* Comparisons, truth and defaults. */
#include "template/functions/functions.h"
#include "template/go/time.h"

static bool is_negative(struct sv_value integer)
{
	return integer.kind != SV_GO_UINT64 && integer.integer < 0;
}

static int order_integers(struct sv_value left, struct sv_value right)
{
	if (is_negative(left) != is_negative(right))
		return is_negative(left) ? SV_LESS : SV_GREATER;
	if (left.integer == right.integer)
		return SV_EQUAL;
	return (uint64_t)left.integer < (uint64_t)right.integer ? SV_LESS : SV_GREATER;
}

_Noreturn static void refuse(struct sv_go *go, struct sv_value left, struct sv_value right)
{
	sv_go_fail(go, "cannot compare %s with %s", sv_value_type_peek(left),
		   sv_value_type_peek(right));
}

/* Go's gt is "not le", so NaN is greater than everything. */
static int order(struct sv_go *go, struct sv_value left, struct sv_value right)
{
	if (sv_value_is_integer(left) && sv_value_is_integer(right))
		return order_integers(left, right);
	if (left.kind != right.kind || (left.kind != SV_GO_STRING && left.kind != SV_GO_FLOAT))
		refuse(go, left, right);
	if (sv_value_equal(go, left, right))
		return SV_EQUAL;
	if (left.kind == SV_GO_FLOAT)
		return left.real < right.real ? SV_LESS : SV_GREATER;
	sv_go_charge(go, left.text.length);
	return sv_slice_compare(left.text, right.text) < 0 ? SV_LESS : SV_GREATER;
}

static struct sv_value compare(const struct sv_go_call *call)
{
	return sv_bool(order(call->go, call->args[0], call->args[1]) & call->function->variant);
}

static bool are_equal(struct sv_go *go, struct sv_value left, struct sv_value right)
{
	if (sv_value_is_integer(left) && sv_value_is_integer(right))
		return order_integers(left, right) == SV_EQUAL;
	if (left.kind != right.kind && left.kind != SV_GO_NIL && right.kind != SV_GO_NIL)
		refuse(go, left, right);
	bool left_nil = left.kind == SV_GO_NIL || left.is_nil;
	bool right_nil = right.kind == SV_GO_NIL || right.is_nil;
	if (left_nil || right_nil)
		return left_nil == right_nil;
	if (left.kind == SV_GO_LIST || left.kind == SV_GO_MAP)
		refuse(go, left, right);
	if (left.kind == SV_GO_OPAQUE && left.opaque.type->name[0] == '*' &&
	    left.opaque.type != &sv_location_type)
		return left.opaque.state == right.opaque.state;
	return sv_value_equal(go, left, right);
}

static struct sv_value equals_any(const struct sv_go_call *call)
{
	bool equal = false;
	for (size_t i = 1; !equal && i < call->count; i++)
		equal = are_equal(call->go, call->args[0], call->args[i]);
	return sv_bool(equal == call->function->variant);
}

static struct sv_value deep_equal(const struct sv_go_call *call)
{
	return sv_bool(sv_value_equal(call->go, call->args[0], call->args[1]));
}

static struct sv_value is_empty(const struct sv_go_call *call)
{
	return sv_bool(!sv_value_truth(call->go, call->args[0]));
}

static struct sv_value or_default(const struct sv_go_call *call)
{
	return call->args[call->count > 1 && sv_value_truth(call->go, call->args[1])];
}

static size_t first_with_truth(const struct sv_go_call *call, bool truth)
{
	size_t i = 0;
	while (i < call->count && sv_value_truth(call->go, call->args[i]) != truth)
		i++;
	return i;
}

static struct sv_value coalesce(const struct sv_go_call *call)
{
	size_t first = first_with_truth(call, true);
	return first < call->count ? call->args[first] : SV_NIL;
}

static struct sv_value all(const struct sv_go_call *call)
{
	return sv_bool(first_with_truth(call, false) == call->count);
}

static struct sv_value any(const struct sv_go_call *call)
{
	return sv_bool(first_with_truth(call, true) < call->count);
}

static struct sv_value ternary(const struct sv_go_call *call)
{
	return call->args[!call->args[2].truth];
}

static struct sv_value fail_with(const struct sv_go_call *call)
{
	sv_go_fail(call->go, "%.*s", SV_SLICE_ARGS(call->args[0].text));
}

const struct sv_function sv_logic_functions[] = {
	{"and", "aa*", NULL, SV_SELECTS, false},
	{"or", "aa*", NULL, SV_SELECTS, true},
	{"not", "a", is_empty, SV_SELECTS, .alias = "empty"},
	{"eq", "aaa*", equals_any, SV_SELECTS, true},
	{"ne", "aa", equals_any, SV_SELECTS, false},
	{"lt", "aa", compare, SV_SELECTS, SV_LESS},
	{"le", "aa", compare, SV_SELECTS, SV_LESS | SV_EQUAL},
	{"gt", "aa", compare, SV_SELECTS, SV_GREATER},
	{"ge", "aa", compare, SV_SELECTS, SV_GREATER | SV_EQUAL},
	{"deepEqual", "aa", deep_equal, SV_SELECTS},
	{"default", "aa*", or_default, SV_SELECTS},
	{"coalesce", "a*", coalesce, SV_SELECTS},
	{"all", "a*", all, SV_SELECTS},
	{"any", "a*", any, SV_SELECTS},
	{"ternary", "aab", ternary, SV_SELECTS},
	{"fail", "s", fail_with},
	{0},
};
