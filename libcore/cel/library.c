#include "cel/library.h"

#include "base/text.h"
#include "cel/arithmetic.h"
#include "cel/conversions.h"
#include "cel/relations.h"
#include "cel/strings.h"
#include "cel/times.h"

#define ORDERS "< <= > >="
#define CLOCK_PARTS ".getHours .getMinutes .getSeconds .getMilliseconds"
#define DATE_PARTS ".getFullYear .getMonth .getDayOfYear .getDayOfMonth .getDate .getDayOfWeek"

static struct sv_cel_value identity(const struct sv_cel_call *call)
{
	return call->operands[0];
}

static struct sv_cel_value opposite(const struct sv_cel_call *call)
{
	return sv_cel_bool(!call->operands[0].truth);
}

static struct sv_cel_value count_of(const struct sv_cel_call *call)
{
	return sv_cel_int((int64_t)call->operands[0].count);
}

static struct sv_cel_value type_of(const struct sv_cel_call *call)
{
	sv_cel_need_plain_types(call->run);
	return (struct sv_cel_value){SV_CEL_TYPE, .type = call->operands[0].kind};
}

/* The order counts: the first overload that fits settles the type of an empty list's items. */
static const struct sv_cel_overload library[] = {
	{"!", "b", "b", opposite},
	{"== !=", "AA", "b", sv_cel_equality},
	{ORDERS, "bb", "b", sv_cel_order},
	{ORDERS, "ii", "b", sv_cel_order},
	{ORDERS, "id", "b", sv_cel_order, .mixes_numbers = true},
	{ORDERS, "iu", "b", sv_cel_order, .mixes_numbers = true},
	{ORDERS, "uu", "b", sv_cel_order},
	{ORDERS, "ud", "b", sv_cel_order, .mixes_numbers = true},
	{ORDERS, "ui", "b", sv_cel_order, .mixes_numbers = true},
	{ORDERS, "dd", "b", sv_cel_order},
	{ORDERS, "di", "b", sv_cel_order, .mixes_numbers = true},
	{ORDERS, "du", "b", sv_cel_order, .mixes_numbers = true},
	{ORDERS, "ss", "b", sv_cel_order},
	{ORDERS, "yy", "b", sv_cel_order},
	{ORDERS, "tt", "b", sv_cel_order},
	{ORDERS, "pp", "b", sv_cel_order},
	{"in", "AlA", "b", sv_cel_membership},
	{"in", "AmAB", "b", sv_cel_membership},
	{"[]", "lAi", "A", sv_cel_index},
	{"[]", "mABA", "B", sv_cel_index},

	{"+", "yy", "y", sv_cel_join_texts},
	{"+ - * /", "dd", "d", sv_cel_double_arithmetic},
	{"+ -", "pp", "p", sv_cel_int_arithmetic},
	{"+", "pt", "t", sv_cel_shift_time},
	{"+", "tp", "t", sv_cel_shift_time},
	{"+ - * / %", "ii", "i", sv_cel_int_arithmetic},
	{"-", "tp", "t", sv_cel_shift_time},
	{"-", "tt", "p", sv_cel_time_between},
	{"+", "lAlA", "lA", sv_cel_join_lists},
	{"+", "ss", "s", sv_cel_join_texts},
	{"+ - * / %", "uu", "u", sv_cel_uint_arithmetic},
	{"-", "d", "d", sv_cel_negate},
	{"-", "i", "i", sv_cel_negate},

	{"size .size", "y", "i", sv_cel_text_size},
	{"size .size", "lA", "i", count_of},
	{"size .size", "mAB", "i", count_of},
	{"size .size", "s", "i", sv_cel_text_size},
	{".contains .startsWith .endsWith", "ss", "b", sv_cel_has_part},
	{"matches .matches", "ss", "b", sv_cel_matches},

	{"type", "A", "k", type_of},
	{"dyn", "A", "?", identity},
	{"bool", "b", "b", identity},
	{"bool", "s", "b", sv_cel_to_bool},
	{"bytes", "y", "y", identity},
	{"bytes", "s", "y", sv_cel_to_bytes},
	{"double", "d", "d", identity},
	{"double", "i", "d", sv_cel_to_double},
	{"double", "s", "d", sv_cel_to_double},
	{"double", "u", "d", sv_cel_to_double},
	{"duration", "p", "p", identity},
	{"duration", "s", "p", sv_cel_to_duration},
	{"int", "i", "i", identity},
	{"int", "d", "i", sv_cel_to_int},
	{"int", "p", "i", sv_cel_to_int},
	{"int", "s", "i", sv_cel_to_int},
	{"int", "t", "i", sv_cel_to_int},
	{"int", "u", "i", sv_cel_to_int},
	{"string", "s", "s", identity},
	{"string", "b", "s", sv_cel_to_string},
	{"string", "y", "s", sv_cel_to_string},
	{"string", "d", "s", sv_cel_to_string},
	{"string", "p", "s", sv_cel_to_string},
	{"string", "i", "s", sv_cel_to_string},
	{"string", "t", "s", sv_cel_to_string},
	{"string", "u", "s", sv_cel_to_string},
	{"timestamp", "t", "t", identity},
	{"timestamp", "i", "t", sv_cel_to_timestamp},
	{"timestamp", "s", "t", sv_cel_to_timestamp},
	{"uint", "u", "u", identity},
	{"uint", "d", "u", sv_cel_to_uint},
	{"uint", "i", "u", sv_cel_to_uint},
	{"uint", "s", "u", sv_cel_to_uint},

	{DATE_PARTS " " CLOCK_PARTS, "t", "i", sv_cel_time_part},
	{DATE_PARTS " " CLOCK_PARTS, "ts", "i", sv_cel_time_part},
	{CLOCK_PARTS, "p", "i", sv_cel_duration_part},
};

static bool is_named(const struct sv_cel_overload *overload, struct sv_slice name, bool is_method)
{
	struct sv_slice rest = sv_slice_of(overload->names);
	while (rest.length) {
		struct sv_slice each = {0};
		sv_slice_cut(&rest, " ", &each);
		if (sv_slice_skip(&each, ".") == is_method && sv_slice_equal(each, name))
			return true;
	}
	return false;
}

const struct sv_cel_overload **sv_cel_overloads(struct sv_go *go, struct sv_slice name,
						bool is_method)
{
	const struct sv_cel_overload *found[SV_COUNT(library) + 1] = {0};
	size_t count = 0;
	for (size_t i = 0; i < SV_COUNT(library); i++)
		if (is_named(&library[i], name, is_method))
			found[count++] = &library[i];
	size_t size = (count + 1) * sizeof(void *);
	return memcpy(sv_go_alloc(go, 1, size), found, size);
}

bool sv_cel_binds_early(struct sv_slice name)
{
	return sv_byte_among(name.data[0], SV_LOWERCASE) && !sv_slice_is(name, "in") &&
	       !sv_slice_is(name, "size");
}

static bool takes(const struct sv_cel_overload *overload, const struct sv_cel_call *call)
{
	/* As they run, these take more than their signatures say. */
	if (overload->function == sv_cel_order || overload->function == sv_cel_index)
		return true;
	const char *letter = overload->operands;
	for (size_t i = 0; i < call->count; i++) {
		if (*letter != 'A' && *letter != (char)call->operands[i].kind)
			return false;
		letter += 1 + (*letter == SV_CEL_LIST) + 2 * (*letter == SV_CEL_MAP);
	}
	return !*letter;
}

struct sv_cel_value sv_cel_dispatch(const struct sv_cel_overload *const *overloads,
				    const struct sv_cel_call *call)
{
	for (; *overloads; overloads++)
		if (takes(*overloads, call))
			return (*overloads)->function(call);
	/* cel-go negates a duration too, once it is past the checker. */
	if (call->count == 1 && sv_slice_is(call->name, "-") &&
	    call->operands[0].kind == SV_CEL_DURATION)
		return sv_cel_negate(call);
	return sv_cel_mismatch(call->run, call->name, call->operands, call->count);
}
