#include "desired/proposal/validation.h"

#include <math.h>
#include <strings.h>

#include "base/text.h"
#include "cel/cel.h"
#include "desired/proposal/fault.h"
#include "doc/json_text.h"
#include "doc/pointer.h"
#include "doc/regex.h"
#include "doc/utf8.h"

#define EXTENSION(name) "x-kubernetes-" name

/* One value, with the way to it. */
struct node {
	const struct node *parent;
	const char *key; /* NULL in a list */
	size_t index;
	const json_t *value;
	const json_t *old;
	const json_t *schema;
};

enum spelling {
	AS_POINTER,
	AS_PATH,
	AS_FIELD,
};

static const json_t *member_schema_peek(const json_t *schema, const char *key)
{
	const json_t *named = sv_at(schema, "properties", key);
	const json_t *any = sv_at(schema, "additionalProperties");
	return named || json_is_false(any) ? named : any;
}

void sv_validation_default(json_t *value, const json_t *schema)
{
	sv_json_each(item, schema ? value : NULL)
		sv_validation_default(item, sv_at(schema, "items"));
	if (!json_is_object(value) || !schema)
		return;
	json_auto_t *keys = sv_json_sorted_keys(value);
	sv_json_each(name, keys) {
		const char *key = sv_json_text_peek(name);
		const json_t *inner = member_schema_peek(schema, key);
		if (inner && json_is_null(sv_at(value, key)) && !sv_true_at(inner, "nullable"))
			json_object_del(value, key);
	}
	sv_json_each_member(key, inner, sv_at(schema, "properties"))
		if (!sv_at(value, key) && sv_at(inner, "default"))
			json_object_set_new(value, key, json_deep_copy(sv_at(inner, "default")));
	sv_json_each_member(key, member, value)
		sv_validation_default(member, member_schema_peek(schema, key));
}

static void spell(struct sv_buffer *text, const struct node *node, enum spelling spelling)
{
	if (!node->parent)
		return;
	spell(text, node->parent, spelling);
	if (spelling == AS_POINTER && node->key)
		sv_pointer_add(text, node->key);
	else if (spelling == AS_POINTER)
		sv_pointer_add_index(text, node->index);
	else if (node->key)
		sv_buffer_join(text, ".", node->key);
	else if (spelling == AS_PATH)
		sv_buffer_format(text, "[%zu]", node->index);
}

static char *spelt(const struct node *node, enum spelling spelling)
{
	struct sv_buffer text = {0};
	spell(&text, node, spelling);
	return sv_buffer_take(&text);
}

/* The message is the node's path, and then the text. */
SV_PRINTF(4)
static void complain(json_t *faults, const struct node *node, unsigned traits, const char *format,
		     ...)
{
	sv_auto_free char *text = SV_FORMATTED(format);
	sv_auto_free char *pointer = spelt(node, AS_POINTER);
	sv_auto_free char *path = spelt(node, AS_PATH);
	sv_fault_add_peek(faults, traits | SV_FAULT_OF_SCHEMA, pointer, "%s%s",
			  sv_or(path, "the object"), text);
}

/* NULL when the value is of the right type. */
static const char *expectation_peek(const json_t *schema, const json_t *value)
{
	const char *type = sv_text_at(schema, "type");
	double number = json_number_value(value);
	bool whole = json_is_number(value) && number == floor(number);
	if (json_is_null(value) && sv_true_at(schema, "nullable"))
		return NULL;
	if (sv_true_at(schema, EXTENSION("int-or-string")))
		return whole || json_is_string(value) ? NULL : "a whole number or a string";
	if (sv_equal(type, "string") && !json_is_string(value))
		return "a string; quote it, or start it with |";
	if (sv_equal(type, "boolean") && !json_is_boolean(value))
		return "true or false";
	if (sv_equal(type, "integer") && !whole)
		return "a whole number";
	if (sv_equal(type, "number") && !json_is_number(value))
		return "a number";
	if (sv_equal(type, "object") && !json_is_object(value))
		return "a map";
	return sv_equal(type, "array") && !json_is_array(value) ? "a list" : NULL;
}

static void check_choice(json_t *faults, const struct node *node)
{
	const json_t *choices = sv_at(node->schema, "enum");
	const char *text = json_string_value(node->value);
	if (!text || !choices || sv_json_has_text(choices, text))
		return;
	sv_auto_free char *listed = sv_json_join(choices, ", ");
	complain(faults, node, SV_FAULT_STOPS | SV_FAULT_CHOICE, " is \"%s\"; choose from %s", text,
		 listed);
}

static void check_range(json_t *faults, const struct node *node, double size, const char *least,
			const char *most, const char *measure)
{
	const json_t *low = sv_at(node->schema, least), *high = sv_at(node->schema, most);
	if (low && size < json_number_value(low))
		complain(faults, node, 0, " must %s at least %g", measure, json_number_value(low));
	if (high && size > json_number_value(high))
		complain(faults, node, 0, " must %s at most %g", measure, json_number_value(high));
}

/* The text is not quoted, as it may be a URL with a password. */
static void check_text(json_t *faults, const struct node *node)
{
	const char *text = json_string_value(node->value);
	check_range(faults, node, (double)sv_utf8_count(text), "minLength", "maxLength",
		    "have a length of");
	const char *pattern = sv_text_at(node->schema, "pattern");
	sv_auto_error ignored = {0}; /* a pattern that we cannot apply refuses nothing */
	sv_auto(sv_regex_freep) struct sv_regex *regex =
		*pattern ? sv_regex_compile(pattern, &ignored) : NULL;
	bool matched = true;
	if (regex && sv_regex_match(regex, text, strlen(text), &matched, &ignored) && !matched)
		complain(faults, node, 0, " must match %s", pattern);
}

static char *hint_for(const char *key, const json_t *schema)
{
	sv_json_each_member(name, inner, sv_at(schema, "properties")) {
		size_t length = strlen(name) - sv_ends(name, "s");
		if (strncasecmp(key, name, length) == 0 && strlen(key) <= length + 1)
			return sv_format("; did you mean %s?", name);
		if (sv_at(inner, "properties", key) || sv_at(inner, "items", "properties", key))
			return sv_format("; does it belong under %s?", name);
	}
	return sv_copy("");
}

static void complain_of_unknown(json_t *faults, const struct node *node)
{
	sv_auto_free char *hint = hint_for(node->key, node->parent->schema);
	sv_auto_free char *pointer = spelt(node, AS_POINTER);
	sv_auto_free char *path = spelt(node, AS_PATH);
	sv_auto_free char *field = spelt(node, AS_FIELD);
	json_t *fault = sv_fault_add_peek(faults, SV_FAULT_UNKNOWN | SV_FAULT_OF_SCHEMA, pointer,
					  "unknown field %s%s", path, hint);
	sv_json_set_text(fault, "field", field);
	json_object_set_new(fault, "warning",
			    sv_json_format("unknown field %s is ignored%s", path, hint));
}

static void check(json_t *faults, const struct node *node);

static void check_members(json_t *faults, const struct node *node)
{
	const json_t *schema = node->schema;
	bool resource = !node->parent || sv_true_at(schema, EXTENSION("embedded-resource"));
	bool open =
		sv_true_at(schema, EXTENSION("preserve-unknown-fields")) || !json_is_object(schema);
	sv_json_each_member(key, value, node->value) {
		if (resource && sv_one_of(key, "apiVersion", "kind", "metadata", "status"))
			continue;
		struct node member = {node,
				      key,
				      0,
				      value,
				      sv_at(node->old, key),
				      member_schema_peek(schema, key)};
		if (member.schema)
			check(faults, &member);
		else if (!open && !member.old)
			complain_of_unknown(faults, &member);
	}
	sv_json_each(name, sv_at(schema, "required")) {
		struct node member = {node, sv_json_text_peek(name)};
		if (!sv_at(node->value, member.key) && !sv_equal(member.key, "status"))
			complain(faults, &member, SV_FAULT_STOPS | SV_FAULT_LACK, " is required");
	}
}

/* What tells an item from the others of its list; NULL where items may repeat. */
static char *identity_of(const json_t *item, const json_t *schema)
{
	const char *type = sv_text_at(schema, EXTENSION("list-type"));
	if (!sv_equal(type, "map"))
		return sv_equal(type, "set") ? sv_json_dump(item, SV_JSON_GO) : NULL;
	json_auto_t *keys = json_object();
	sv_json_each(name, sv_at(schema, EXTENSION("list-map-keys")))
		sv_json_copy_member(keys, item, sv_json_text_peek(name));
	return json_object_size(keys) ? sv_json_dump(keys, SV_JSON_GO) : NULL;
}

static void check_items(json_t *faults, const struct node *node)
{
	size_t count = json_array_size(node->value);
	check_range(faults, node, (double)count, "minItems", "maxItems", "have a length of");
	json_auto_t *seen = json_object();
	for (size_t i = 0; i < count; i++) {
		struct node item = {node, NULL,
				    i,    json_array_get(node->value, i),
				    NULL, sv_at(node->schema, "items")};
		check(faults, &item);
		sv_auto_free char *identity = identity_of(item.value, node->schema);
		if (identity && sv_at(seen, identity))
			complain(faults, &item, 0, " repeats %s", identity);
		else if (identity)
			json_object_set_new(seen, identity, json_true());
	}
}

/* A rule about a malformed value would only say the same again. */
static void check_rules(json_t *faults, const struct node *node, size_t first_within)
{
	const json_t *rules = sv_at(node->schema, EXTENSION("validations"));
	for (size_t i = first_within; rules && i < json_array_size(faults); i++)
		if (!sv_fault_is(json_array_get(faults, i), SV_FAULT_UNKNOWN))
			return;
	sv_json_each(entry, rules) {
		const char *rule = sv_text_at(entry, "rule");
		if (!sv_at(entry, "optionalOldSelf") &&
		    sv_cel_refuses(rule, node->value, node->old))
			complain(faults, node, SV_FAULT_LACK, ": %s",
				 sv_or(sv_text_at(entry, "message"), rule));
	}
}

static void check(json_t *faults, const struct node *node)
{
	if (sv_json_equal(node->value, node->old))
		return;
	size_t first_within = json_array_size(faults);
	const char *expected = expectation_peek(node->schema, node->value);
	if (expected)
		complain(faults, node, SV_FAULT_STOPS, " must be %s", expected);
	else if (json_is_object(node->value))
		check_members(faults, node);
	else if (json_is_array(node->value))
		check_items(faults, node);
	else if (json_is_string(node->value))
		check_text(faults, node);
	else if (json_is_number(node->value))
		check_range(faults, node, json_number_value(node->value), "minimum", "maximum",
			    "be");
	if (!expected)
		check_choice(faults, node);
	check_rules(faults, node, first_within);
}

void sv_validate(const json_t *object, const json_t *old, const json_t *schema, json_t *faults)
{
	check(faults, &(struct node){.value = object, .old = old, .schema = schema});
}
