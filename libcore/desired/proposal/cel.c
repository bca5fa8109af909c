#include "desired/proposal/cel.h"

#include "base/text.h"
#include "doc/utf8.h"

/* It bounds the recursion too. */
#define LONGEST_RULE 1000

/* Rules are evaluated as they are read. A value of NULL is an error, such as an absent field. */
struct evaluation {
	const char *at;
	const json_t *self;
	const json_t *old;
	json_t *made; /* owns the values that the rule computes */
	bool undecided;
};

static const json_t *conditional(struct evaluation *rule);

static const json_t *give_up(struct evaluation *rule)
{
	rule->undecided = true;
	return NULL;
}

static const json_t *keep(struct evaluation *rule, json_t *value)
{
	json_array_append_new(rule->made, value);
	return value;
}

static bool take(struct evaluation *rule, const char *token)
{
	rule->at += strspn(rule->at, " \t\n");
	bool found = sv_starts(rule->at, token);
	rule->at += found ? strlen(token) : 0;
	return found;
}

static const json_t *enclosed(struct evaluation *rule)
{
	const json_t *value = conditional(rule);
	return take(rule, ")") ? value : give_up(rule);
}

static const json_t *size_of(struct evaluation *rule, const json_t *value)
{
	if (!value)
		return NULL;
	if (json_is_number(value) || json_is_boolean(value))
		return give_up(rule);
	size_t size = json_array_size(value) + json_object_size(value) +
		      sv_utf8_count(sv_json_text_peek(value));
	return keep(rule, json_integer((json_int_t)size));
}

static const json_t *literal(struct evaluation *rule)
{
	const char *start = rule->at;
	size_t digits = strspn(start, SV_DIGITS);
	if (digits) {
		rule->at += digits;
		return keep(rule, json_integer(strtoll(start, NULL, 10)));
	}
	if (*start != '\'' && *start != '"')
		return give_up(rule);
	size_t length = strcspn(start + 1, "'\"\\");
	if (start[length + 1] != *start)
		return give_up(rule);
	rule->at += length + 2;
	return keep(rule, sv_json_bytes(start + 1, length));
}

static const json_t *primary(struct evaluation *rule)
{
	if (take(rule, "("))
		return enclosed(rule);
	if (take(rule, "has("))
		return json_boolean(enclosed(rule));
	if (take(rule, "size("))
		return size_of(rule, enclosed(rule));
	if (take(rule, "true"))
		return json_true();
	if (take(rule, "false"))
		return json_false();
	if (take(rule, "oldSelf"))
		return rule->old ? rule->old : give_up(rule);
	return take(rule, "self") ? rule->self : literal(rule);
}

static const json_t *selection(struct evaluation *rule)
{
	const json_t *value = primary(rule);
	while (!rule->undecided && take(rule, ".")) {
		if (take(rule, "startsWith(")) {
			const char *prefix = json_string_value(enclosed(rule));
			value = value && prefix
					? json_boolean(sv_starts(sv_json_text_peek(value), prefix))
					: NULL;
			continue;
		}
		/* An underscore may be part of an escaped name, and is left unread. */
		size_t length = strspn(rule->at, SV_ALPHANUMERIC);
		value = json_object_getn(value, rule->at, length);
		rule->at += length;
	}
	return value;
}

static const json_t *negation(struct evaluation *rule)
{
	if (!take(rule, "!"))
		return selection(rule);
	const json_t *value = negation(rule);
	return value ? json_boolean(json_is_false(value)) : NULL;
}

static const json_t *comparison(struct evaluation *rule)
{
	static const struct {
		const char *token;
		bool holds[3]; /* for less, equal and greater */
	} relations[] = {
		{"==", {false, true, false}}, {"!=", {true, false, true}},
		{"<=", {true, true, false}},  {">=", {false, true, true}},
		{"<", {true, false, false}},  {">", {false, false, true}},
	};
	const json_t *left = negation(rule);
	for (size_t i = 0; i < SV_COUNT(relations); i++) {
		if (!take(rule, relations[i].token))
			continue;
		const bool *holds = relations[i].holds;
		const json_t *right = negation(rule);
		if (!left || !right)
			return NULL;
		if (sv_json_equal(left, right))
			return json_boolean(holds[1]);
		if (json_is_number(left) && json_is_number(right))
			return json_boolean(
				holds[json_number_value(left) < json_number_value(right) ? 0 : 2]);
		/* The order of some lists does not count, and some texts are times. */
		bool plain = holds[0] == holds[2] && !json_is_array(left) && !json_is_object(left);
		return plain ? json_boolean(holds[0]) : give_up(rule);
	}
	return left;
}

/* A `decisive` operand on either side outweighs an error on the other. */
static const json_t *chain(struct evaluation *rule, const char *token, const json_t *decisive,
			   const json_t *(*operand)(struct evaluation *rule))
{
	const json_t *value = operand(rule);
	while (!rule->undecided && take(rule, token)) {
		const json_t *next = operand(rule);
		if (next == decisive || (value && value != decisive))
			value = next;
	}
	return value;
}

static const json_t *conjunction(struct evaluation *rule)
{
	return chain(rule, "&&", json_false(), comparison);
}

static const json_t *conditional(struct evaluation *rule)
{
	const json_t *test = chain(rule, "||", json_true(), conjunction);
	if (!take(rule, "?"))
		return test;
	const json_t *then = conditional(rule);
	const json_t *otherwise = take(rule, ":") ? conditional(rule) : give_up(rule);
	if (!test)
		return NULL;
	return json_is_true(test) ? then : otherwise;
}

bool sv_cel_refuses(const char *rule, const json_t *self, const json_t *old)
{
	if (strlen(rule) > LONGEST_RULE)
		return false;
	json_auto_t *made = json_array();
	struct evaluation evaluation = {rule, self, old, made};
	const json_t *result = conditional(&evaluation);
	return !evaluation.undecided && !*evaluation.at && !json_is_true(result);
}
