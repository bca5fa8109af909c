/* Lists. Where Sprig gives a nil list, so do these: JSON spells it null. */
#include <math.h>

#include "template/functions/functions.h"
#include "template/go/format.h"

static struct sv_value list_at(const struct sv_go_call *call, size_t index)
{
	if (call->args[index].kind != SV_GO_LIST)
		sv_go_fail(call->go, "expected a list, got %s",
			   sv_value_type_peek(call->args[index]));
	return call->args[index];
}

static struct sv_value ordered_list_at(const struct sv_go_call *call, size_t index)
{
	sv_value_need_order(call->go, list_at(call, index));
	return call->args[index];
}

static void add_all(struct sv_go *go, struct sv_value *list, struct sv_value more)
{
	list->unordered |= more.unordered && more.count > 1;
	for (size_t i = 0; i < more.count; i++)
		sv_go_list_add(go, list, more.items[i]);
}

static struct sv_value untyped_part(struct sv_go *go, struct sv_value list, size_t start,
				    size_t end)
{
	struct sv_value part = sv_go_list_part(go, list, start, end);
	part.element = SV_GO_NIL;
	return part;
}

static struct sv_value make_list(const struct sv_go_call *call)
{
	struct sv_value list = sv_go_list_new(SV_GO_NIL);
	for (size_t i = 0; i < call->count; i++)
		sv_go_list_add(call->go, &list, call->args[i]);
	return list;
}

static struct sv_value append(const struct sv_go_call *call)
{
	struct sv_value list = list_at(call, 0);
	if (list.element != SV_GO_NIL)
		list = untyped_part(call->go, list, 0, list.count);
	sv_go_list_add(call->go, &list, call->args[1]);
	return list;
}

static struct sv_value prepend(const struct sv_go_call *call)
{
	struct sv_value list = sv_go_list_new(SV_GO_NIL);
	sv_go_list_add(call->go, &list, call->args[1]);
	add_all(call->go, &list, list_at(call, 0));
	return list;
}

static struct sv_value concatenate(const struct sv_go_call *call)
{
	struct sv_value all = sv_go_list_nil(SV_GO_NIL);
	for (size_t i = 0; i < call->count; i++) {
		struct sv_value list = list_at(call, i);
		/* Extending the first keeps a loop of concat linear. */
		if (!all.count && list.count && list.element == SV_GO_NIL)
			all = list;
		else
			add_all(call->go, &all, list);
	}
	return all;
}

enum {
	FRONT,
	BACK
};

static struct sv_value end_item(const struct sv_go_call *call)
{
	struct sv_value list = ordered_list_at(call, 0);
	if (!list.count)
		return SV_NIL;
	return list.items[call->function->variant == FRONT ? 0 : list.count - 1];
}

static struct sv_value drop_end(const struct sv_go_call *call)
{
	struct sv_value list = ordered_list_at(call, 0);
	if (!list.count)
		return sv_go_list_nil(SV_GO_NIL);
	size_t start = call->function->variant == FRONT;
	return untyped_part(call->go, list, start, start + list.count - 1);
}

static struct sv_value reverse(const struct sv_go_call *call)
{
	struct sv_value list = list_at(call, 0);
	struct sv_value reversed = sv_go_list_new(SV_GO_NIL);
	reversed.unordered = list.unordered;
	for (size_t i = list.count; i > 0; i--)
		sv_go_list_add(call->go, &reversed, list.items[i - 1]);
	return reversed;
}

static bool is_among(struct sv_go *go, struct sv_value item, const struct sv_value *items,
		     size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (sv_value_equal(go, item, items[i]))
			return true;
	return false;
}

static struct sv_value has(const struct sv_go_call *call)
{
	if (call->args[1].kind == SV_GO_NIL)
		return sv_bool(false);
	struct sv_value list = list_at(call, 1);
	return sv_bool(is_among(call->go, call->args[0], list.items, list.count));
}

/* Strings, which long lists mostly hold, are remembered in a map. */
static bool is_repeated(struct sv_go *go, struct sv_value item, struct sv_value kept,
			struct sv_value strings)
{
	if (item.kind != SV_GO_STRING)
		return is_among(go, item, kept.items, kept.count);
	size_t known = sv_go_map_count(go, strings);
	sv_go_map_set(go, strings, item.text, SV_NIL);
	return sv_go_map_count(go, strings) == known;
}

enum {
	EMPTY,
	REPEATED,
	LISTED
};

static struct sv_value drop_items(const struct sv_go_call *call)
{
	struct sv_value list = list_at(call, 0);
	struct sv_value kept = sv_go_list_new(SV_GO_NIL);
	struct sv_value strings = sv_go_map_new(call->go, SV_GO_NIL);
	kept.unordered = list.unordered;
	sv_go_charge(call->go, list.count);
	for (size_t i = 0; i < list.count; i++) {
		struct sv_value item = list.items[i];
		bool dropped = false;
		if (call->function->variant == EMPTY)
			dropped = !sv_value_truth(call->go, item);
		else if (call->function->variant == REPEATED)
			dropped = is_repeated(call->go, item, kept, strings);
		else
			dropped = is_among(call->go, item, call->args + 1, call->count - 1);
		if (!dropped)
			sv_go_list_add(call->go, &kept, item);
	}
	return kept;
}

static uint64_t bound_at(const struct sv_go_call *call, size_t index, size_t fallback)
{
	if (index >= call->count)
		return fallback;
	struct sv_value bound = call->args[index];
	sv_go_charge(call->go, bound.kind == SV_GO_STRING ? bound.text.length : 0);
	return (uint64_t)sv_cast_integer(bound);
}

static struct sv_value slice(const struct sv_go_call *call)
{
	struct sv_value list = ordered_list_at(call, 0);
	if (!list.count)
		return SV_NIL;
	uint64_t start = bound_at(call, 1, 0);
	uint64_t end = bound_at(call, 2, list.count);
	if (start > end || end > list.count)
		sv_go_fail(call->go, "slice index out of bounds");
	return sv_go_list_part(call->go, list, start, end);
}

static struct sv_value chunk(const struct sv_go_call *call)
{
	struct sv_value list = ordered_list_at(call, 1);
	int64_t size = call->args[0].integer;
	/* Sprig's count of chunks is what decides whether a negative size fails. */
	if (size == 0 || (size < 0 && floor(((double)list.count - 1) / (double)size) != -1))
		sv_go_fail(call->go, "the size must be positive");
	struct sv_value chunks = sv_go_list_new(SV_GO_LIST);
	for (size_t start = 0; size > 0 && start < list.count; start += (size_t)size) {
		size_t end = list.count - start < (size_t)size ? list.count : start + (size_t)size;
		sv_go_list_add(call->go, &chunks, untyped_part(call->go, list, start, end));
	}
	return chunks;
}

static int compare_strings(const void *left, const void *right)
{
	return sv_slice_compare(((const struct sv_value *)left)->text,
				((const struct sv_value *)right)->text);
}

/* A []string is sorted in place, as in Sprig. */
static struct sv_value sort_strings(const struct sv_go_call *call)
{
	struct sv_value given = call->args[0];
	struct sv_value texts = sv_cast_strings(
		call->go, given.kind == SV_GO_LIST ? given : sv_go_to_string(call->go, given));
	for (size_t i = 0; i < texts.count; i++)
		sv_go_charge(call->go, 4 * SV_GO_STEP + texts.items[i].text.length);
	if (texts.count)
		qsort(texts.items, texts.count, sizeof(*texts.items), compare_strings);
	texts.unordered = false;
	return texts;
}

const struct sv_function sv_list_functions[] = {
	{"list", "a*", make_list, SV_SELECTS, .alias = "tuple"},
	{"append", "aa", append, SV_SELECTS, .alias = "mustAppend"},
	{"push", "aa", append, SV_SELECTS, .alias = "mustPush"},
	{"prepend", "aa", prepend, SV_SELECTS, .alias = "mustPrepend"},
	{"concat", "a*", concatenate, SV_SELECTS},
	{"first", "a", end_item, SV_SELECTS, FRONT, "mustFirst"},
	{"last", "a", end_item, SV_SELECTS, BACK, "mustLast"},
	{"rest", "a", drop_end, SV_SELECTS, FRONT, "mustRest"},
	{"initial", "a", drop_end, SV_SELECTS, BACK, "mustInitial"},
	{"reverse", "a", reverse, SV_SELECTS, .alias = "mustReverse"},
	{"has", "aa", has, SV_SELECTS, .alias = "mustHas"},
	{"compact", "a", drop_items, SV_SELECTS, EMPTY, "mustCompact"},
	{"uniq", "a", drop_items, SV_SELECTS, REPEATED, "mustUniq"},
	{"without", "aa*", drop_items, SV_SELECTS, LISTED, "mustWithout"},
	{"slice", "aa*", slice, SV_SELECTS, .alias = "mustSlice"},
	{"chunk", "ia", chunk, SV_SELECTS, .alias = "mustChunk"},
	{"sortAlpha", "a", sort_strings, SV_SELECTS},
	{0},
};
