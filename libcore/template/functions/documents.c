/* JSON, YAML and TOML. The forms without "must" swallow errors, as in Sveltos. */
#include "doc/json_text.h"
#include "doc/yaml.h"
#include "template/functions/functions.h"
#include "template/go/convert.h"
#include "template/go/toml.h"

#define PARSE_WORK_PER_BYTE 8

/* Beside the bits of sv_json_style. */
enum {
	MUST = 1 << 8,
	YAML = 1 << 9,
	ARRAY = 1 << 10
};

static struct sv_value to_json(const struct sv_go_call *call)
{
	struct sv_go_writer *out = sv_go_writer_new(call->go);
	const json_t *json = sv_value_marshal(call->go, call->args[0]);
	if (json)
		sv_json_write(&out->bytes, json,
			      SV_JSON_IN_ORDER | (unsigned)(call->function->variant & ~MUST));
	else if (call->function->variant & MUST)
		sv_go_rethrow(call->go);
	return sv_written(out);
}

struct sv_value sv_cast_yaml(struct sv_go *go, struct sv_value value)
{
	struct sv_go_writer *out = sv_go_writer_new(go);
	const json_t *json = sv_value_marshal(go, value);
	if (!json)
		return sv_literal("");
	/* Like Go, by way of JSON text: that replaces the bytes that are not UTF-8. */
	sv_json_write(&out->bytes, json, SV_JSON_PLAIN);
	json = sv_go_defer_json(go, sv_json_parse(out->bytes.data, out->bytes.length, &go->cause));
	if (!json)
		sv_go_rethrow(go);
	sv_buffer_clear(&out->bytes);
	sv_yaml_write(&out->bytes, json, SV_YAML_GO);
	sv_buffer_set_length(&out->bytes, out->bytes.length - 1);
	return sv_written(out);
}

static struct sv_value to_yaml(const struct sv_go_call *call)
{
	return sv_cast_yaml(call->go, call->args[0]);
}

static const json_t *parse(const struct sv_go_call *call)
{
	struct sv_slice text = call->args[0].text;
	struct sv_error *cause = &call->go->cause;
	sv_go_charge(call->go, 32 * SV_GO_STEP + text.length * PARSE_WORK_PER_BYTE);
	return sv_go_defer_json(
		call->go, call->function->variant & YAML
				  ? sv_yaml_parse(text.data, text.length, SV_YAML_DOUBLES, cause)
				  : sv_json_parse(text.data, text.length, cause));
}

static struct sv_value must_parse(const struct sv_go_call *call)
{
	const json_t *json = parse(call);
	if (!json)
		sv_go_rethrow(call->go);
	return sv_value_unmarshal(call->go, json);
}

/* Go words it otherwise, so a result that shows the message is not known. It varies by trial. */
static struct sv_value error_message(struct sv_go *go)
{
	struct sv_slice message = sv_go_recover(go);
	sv_go_doubt(go, "the text cannot be parsed, and the result shows the error, which Sveltos "
			"words otherwise; mend the text");
	return go->trials.number ? sv_literal("another error") : sv_string(message);
}

static struct sv_value to_toml(const struct sv_go_call *call)
{
	return sv_toml_write(call->go, call->args[0]);
}

static struct sv_value from_toml(const struct sv_go_call *call)
{
	struct sv_value map;
	if (sv_toml_read(call->go, call->args[0].text, &map))
		return map;
	map = sv_go_map_new(call->go, SV_GO_NIL);
	sv_go_map_set(call->go, map, sv_slice_of("Error"), error_message(call->go));
	return map;
}

static struct sv_value parse_container(const struct sv_go_call *call)
{
	struct sv_go *go = call->go;
	bool array = call->function->variant & ARRAY;
	const json_t *json = parse(call);
	struct sv_value result = array ? sv_go_list_new(SV_GO_NIL) : sv_go_map_new(go, SV_GO_NIL);
	if (json_is_null(json)) {
		result.is_nil = !(call->function->variant & YAML);
		return result;
	}
	if (array ? json_is_array(json) : json_is_object(json))
		return sv_value_unmarshal(go, json);
	if (json)
		sv_error_set(&go->cause, SV_INVALID, "the document is not a %s",
			     array ? "list" : "map");
	struct sv_value message = error_message(go);
	if (array)
		sv_go_list_add(go, &result, message);
	else
		sv_go_map_set(go, result, sv_slice_of("Error"), message);
	return result;
}

const struct sv_function sv_document_functions[] = {
	{"toYaml", "a", to_yaml},
	{"toJson", "a", to_json},
	{"mustToJson", "a", to_json, SV_READS, MUST},
	{"toPrettyJson", "a", to_json, SV_READS, SV_JSON_INDENTED},
	{"mustToPrettyJson", "a", to_json, SV_READS, SV_JSON_INDENTED | MUST},
	{"toRawJson", "a", to_json, SV_READS, SV_JSON_RAW_HTML | MUST, "mustToRawJson"},
	{"fromYaml", "s", parse_container, SV_READS, YAML},
	{"fromYamlArray", "s", parse_container, SV_READS, YAML | ARRAY},
	{"fromJson", "s", parse_container},
	{"fromJsonArray", "s", parse_container, SV_READS, ARRAY},
	{"toToml", "a", to_toml},
	{"fromToml", "s", from_toml},
	{"mustFromJson", "s", must_parse},
	{0},
};
