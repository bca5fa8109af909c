#include "cel/value.h"

#include <math.h>

#include "base/text.h"

const char *sv_cel_kind_name_peek(enum sv_cel_kind kind)
{
	static const struct {
		enum sv_cel_kind kind;
		const char *name;
	} names[] = {
		{SV_CEL_NULL, "null_type"},    {SV_CEL_BOOL, "bool"},
		{SV_CEL_INT, "int"},           {SV_CEL_UINT, "uint"},
		{SV_CEL_DOUBLE, "double"},     {SV_CEL_STRING, "string"},
		{SV_CEL_BYTES, "bytes"},       {SV_CEL_TIMESTAMP, "timestamp"},
		{SV_CEL_DURATION, "duration"}, {SV_CEL_LIST, "list"},
		{SV_CEL_MAP, "map"},           {SV_CEL_TYPE, "type"},
	};
	for (size_t i = 0; i < SV_COUNT(names); i++)
		if (names[i].kind == kind)
			return names[i].name;
	return "dyn";
}

/* An API server writes a whole number without a fraction, and Go reads that as an integer. */
static struct sv_cel_value from_real(double real)
{
	bool whole = fabs(real) < 0x1p63 && real == trunc(real);
	return whole ? sv_cel_int((int64_t)real) : sv_cel_double(real);
}

struct sv_cel_value sv_cel_from_json(const json_t *json)
{
	switch (json_typeof(json)) {
	case JSON_OBJECT:
		return (struct sv_cel_value){SV_CEL_MAP, .count = json_object_size(json),
					     .json = json};
	case JSON_ARRAY:
		return (struct sv_cel_value){SV_CEL_LIST, .count = json_array_size(json),
					     .json = json};
	case JSON_STRING:
		return (struct sv_cel_value){
			SV_CEL_STRING, .text = {json_string_value(json), json_string_length(json)}};
	case JSON_INTEGER:
		return sv_cel_int(json_integer_value(json));
	case JSON_REAL:
		return from_real(json_real_value(json));
	case JSON_NULL:
		return (struct sv_cel_value){SV_CEL_NULL};
	default:
		return sv_cel_bool(json_is_true(json));
	}
}

struct sv_cel_value sv_cel_mismatch(struct sv_cel_run *run, struct sv_slice operation,
				    const struct sv_cel_value *operands, size_t count)
{
	sv_cel_need_plain_types(run);
	char *text = sv_format("%.*s does not take %s%s%s", SV_SLICE_ARGS(operation),
			       sv_cel_kind_name_peek(operands[0].kind), count > 1 ? " and " : "",
			       count > 1 ? sv_cel_kind_name_peek(operands[1].kind) : "");
	return (struct sv_cel_value){SV_CEL_ERROR, .text = sv_go_adopt(run->go, text)};
}

struct sv_cel_value sv_cel_item(struct sv_cel_value list, size_t index)
{
	return list.json ? sv_cel_from_json(json_array_get(list.json, index)) : list.items[index];
}

struct sv_cel_value sv_cel_keys(struct sv_cel_run *run, struct sv_cel_value map)
{
	struct sv_cel_value *keys = sv_go_alloc(run->go, map.count, sizeof(*keys));
	json_t *object = (json_t *)map.json;
	void *member = json_object_iter(object);
	for (size_t i = 0; i < map.count; i++, member = json_object_iter_next(object, member))
		keys[i] = object ? (struct sv_cel_value){SV_CEL_STRING,
							 .text = {json_object_iter_key(member),
								  json_object_iter_key_len(member)}}
				 : map.items[2 * i];
	return (struct sv_cel_value){SV_CEL_LIST, .shuffled = true, .count = map.count,
				     .items = keys};
}

void sv_cel_enter(struct sv_go *go)
{
	if (go->depth >= SV_CEL_MAX_DEPTH)
		sv_go_raise(go, SV_LIMIT, "the rule or a value nests more than %d levels deep",
			    SV_CEL_MAX_DEPTH);
	sv_go_enter(go);
}

void sv_cel_need_plain_types(struct sv_cel_run *run)
{
	if (run->has_schema)
		sv_go_raise(run->go, SV_UNSUPPORTED, "its result depends on the schema's types");
}

void sv_cel_need_order(struct sv_cel_run *run, struct sv_cel_value list)
{
	if (list.shuffled && list.count > 1)
		sv_go_raise(run->go, SV_UNSUPPORTED,
			    "its result depends on the order of a map's keys, which is left to "
			    "chance; use `in`, all() or exists()");
}
