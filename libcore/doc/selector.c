#include "doc/selector.h"

#include <errno.h>

#include "base/buffer.h"
#include "base/text.h"

#define BLANKS " \t\r\n"
#define MAX_NAME_LENGTH 63
#define MAX_PREFIX_LENGTH 253

enum test {
	IN,
	NOT_IN,
	EXISTS,
	ABSENT,
	GREATER,
	LESS
};

struct requirement {
	char *key;
	enum test test;
	json_t *values; /* a set: its keys are the values */
};

struct sv_selector {
	struct requirement *requirements;
	size_t count;
};

static struct requirement *add_requirement(struct sv_selector *selector, const char *key,
					   enum test test)
{
	struct requirement *requirement = SV_APPEND(selector->requirements, selector->count);
	*requirement = (struct requirement){sv_copy(key), test, json_object()};
	return requirement;
}

static bool is_name(const char *text)
{
	size_t length = strspn(text, SV_ALPHANUMERIC "-_.");
	return length > 0 && length <= MAX_NAME_LENGTH && !text[length] && !strchr("-_.", *text) &&
	       !strchr("-_.", text[length - 1]);
}

bool sv_label_value_is_valid(const char *value)
{
	return !*value || is_name(value);
}

bool sv_label_key_is_valid(const char *key)
{
	size_t prefix = strspn(key, SV_LOWERCASE SV_DIGITS "-.");
	bool prefixed = prefix > 0 && prefix <= MAX_PREFIX_LENGTH && key[prefix] == '/';
	return is_name(prefixed ? key + prefix + 1 : key);
}

static bool check_key(const char *key, struct sv_error *err)
{
	return sv_label_key_is_valid(key) ||
	       sv_fail(err, SV_INVALID, "\"%s\" is not a label key", key);
}

static bool add_value(struct requirement *requirement, const char *value, struct sv_error *err)
{
	if (!value)
		return sv_fail(err, SV_INVALID, "a value of \"%s\" is not a string; quote it",
			       requirement->key);
	if (!sv_label_value_is_valid(value))
		return sv_fail(err, SV_INVALID, "\"%s\" is not a label value", value);
	json_object_set_new(requirement->values, value, json_true());
	return true;
}

static const char *first_value(const struct requirement *requirement)
{
	return json_object_iter_key(json_object_iter(requirement->values));
}

static bool parse_integer(const char *text, long long *number)
{
	char *end = NULL;
	errno = 0;
	*number = strtoll(sv_or(text, "?"), &end, 10);
	return !errno && !*end;
}

static bool take(const char **text, const char *token)
{
	*text += strspn(*text, BLANKS);
	if (!sv_starts(*text, token))
		return false;
	*text += strlen(token);
	return true;
}

static char *take_word(const char **text)
{
	const char *start = *text + strspn(*text, BLANKS);
	size_t length = strcspn(start, BLANKS "=!(),<>");
	*text = start + length;
	return sv_copy_bytes(start, length);
}

static bool parse_value(const char **text, struct requirement *requirement, struct sv_error *err)
{
	sv_auto_free char *value = take_word(text);
	if (requirement->test >= GREATER && !parse_integer(value, &(long long){0}))
		return sv_fail(err, SV_INVALID, "< and > need an integer");
	return add_value(requirement, value, err);
}

static bool parse_set(const char **text, struct requirement *requirement, struct sv_error *err)
{
	if (!take(text, "("))
		return sv_fail(err, SV_INVALID, "expected '(' after in or notin");
	do {
		if (!parse_value(text, requirement, err))
			return false;
	} while (take(text, ","));
	return take(text, ")") || sv_fail(err, SV_INVALID, "expected ',' or ')'");
}

static bool parse_requirement(const char **text, struct sv_selector *selector, struct sv_error *err)
{
	static const struct {
		const char *token;
		enum test test;
	} operators[] = {{"==", IN}, {"=", IN}, {"!=", NOT_IN}, {">", GREATER}, {"<", LESS}};

	bool negated = take(text, "!");
	sv_auto_free char *key = take_word(text);
	if (!check_key(key, err))
		return false;
	struct requirement *requirement = add_requirement(selector, key, negated ? ABSENT : EXISTS);
	if (negated)
		return true;
	for (size_t i = 0; i < SV_COUNT(operators); i++) {
		if (take(text, operators[i].token)) {
			requirement->test = operators[i].test;
			return parse_value(text, requirement, err);
		}
	}
	sv_auto_free char *word = take_word(text);
	if (!*word)
		return true;
	if (!sv_one_of(word, "in", "notin"))
		return sv_fail(err, SV_INVALID, "expected =, !=, in or notin after \"%s\"", key);
	requirement->test = sv_equal(word, "in") ? IN : NOT_IN;
	return parse_set(text, requirement, err);
}

static bool parse_requirements(const char *text, struct sv_selector *selector, struct sv_error *err)
{
	if (!text[strspn(text, BLANKS)])
		return true;
	do {
		if (!parse_requirement(&text, selector, err))
			return false;
	} while (take(&text, ","));
	return !*text || sv_fail(err, SV_INVALID, "expected ',' before \"%s\"", text);
}

struct sv_selector *sv_selector_parse(const char *text, struct sv_error *err)
{
	struct sv_selector *selector = sv_alloc(1, sizeof(*selector));
	if (parse_requirements(sv_or(text, ""), selector, err))
		return selector;
	sv_error_set(err, SV_INVALID,
		     "invalid selector \"%s\": %s; write it like env=prod,tier in (web,db)", text,
		     err->text);
	sv_selector_free(selector);
	return NULL;
}

static bool read_expression(const json_t *expression, struct sv_selector *selector,
			    struct sv_error *err)
{
	static const char *const names[] = {"In", "NotIn", "Exists", "DoesNotExist"};
	const char *key = sv_text_at(expression, "key");
	const char *name = sv_text_at(expression, "operator");
	const json_t *values = sv_at(expression, "values");
	enum test test = IN;
	while (test <= ABSENT && !sv_equal(name, names[test]))
		test++;
	if (test > ABSENT)
		return sv_fail(err, SV_INVALID,
			       "\"%s\" is not one of In, NotIn, Exists and DoesNotExist", name);
	if ((test <= NOT_IN) != (json_array_size(values) > 0))
		return sv_fail(err, SV_INVALID, "%s on \"%s\" %s", name, key,
			       test <= NOT_IN ? "needs a list of values" : "takes no values");
	struct requirement *requirement = add_requirement(selector, key, test);
	sv_json_each(value, values)
		if (!add_value(requirement, json_string_value(value), err))
			return false;
	return check_key(key, err);
}

static bool is_absent_or(const json_t *value, json_type type)
{
	return !value || json_is_null(value) || json_typeof(value) == type;
}

static bool read_requirements(const json_t *source, struct sv_selector *selector,
			      struct sv_error *err)
{
	const json_t *labels = sv_at(source, "matchLabels");
	const json_t *expressions = sv_at(source, "matchExpressions");
	if (!is_absent_or(source, JSON_OBJECT) || !is_absent_or(labels, JSON_OBJECT) ||
	    !is_absent_or(expressions, JSON_ARRAY))
		return sv_fail(err, SV_INVALID,
			       "expected a map of matchLabels or a list of matchExpressions");
	sv_json_each_member(key, value, labels)
		if (!check_key(key, err) ||
		    !add_value(add_requirement(selector, key, IN), json_string_value(value), err))
			return false;
	sv_json_each(expression, expressions)
		if (!read_expression(expression, selector, err))
			return false;
	return true;
}

struct sv_selector *sv_selector_from_json(const json_t *label_selector, struct sv_error *err)
{
	struct sv_selector *selector = sv_alloc(1, sizeof(*selector));
	if (read_requirements(label_selector, selector, err))
		return selector;
	sv_error_wrap(err, "invalid label selector");
	sv_selector_free(selector);
	return NULL;
}

void sv_selector_free(struct sv_selector *selector)
{
	if (!selector)
		return;
	for (size_t i = 0; i < selector->count; i++) {
		free(selector->requirements[i].key);
		json_decref(selector->requirements[i].values);
	}
	free(selector->requirements);
	free(selector);
}

bool sv_selector_is_empty(const struct sv_selector *selector)
{
	return selector->count == 0;
}

static bool is_met(const struct requirement *requirement, const char *value)
{
	long long actual = 0;
	long long bound = 0;
	switch (requirement->test) {
	case IN:
	case NOT_IN:
		return (value && json_object_get(requirement->values, value)) ==
		       (requirement->test == IN);
	case EXISTS:
		return value != NULL;
	case ABSENT:
		return value == NULL;
	default:
		return parse_integer(value, &actual) &&
		       parse_integer(first_value(requirement), &bound) &&
		       (requirement->test == GREATER ? actual > bound : actual < bound);
	}
}

bool sv_selector_matches(const struct sv_selector *selector, const json_t *labels)
{
	for (size_t i = 0; i < selector->count; i++) {
		const struct requirement *requirement = &selector->requirements[i];
		if (!is_met(requirement,
			    json_string_value(json_object_get(labels, requirement->key))))
			return false;
	}
	return true;
}

char *sv_selector_format(const struct sv_selector *selector)
{
	static const char *const symbols[] = {"=", "!=", "", "", ">", "<"};
	struct sv_buffer out = {0};
	for (size_t i = 0; i < selector->count; i++) {
		const struct requirement *requirement = &selector->requirements[i];
		json_auto_t *values = sv_json_sorted_keys(requirement->values);
		sv_auto_free char *joined = sv_json_join(values, ",");
		sv_buffer_join(&out, ",", requirement->test == ABSENT ? "!" : "");
		if (json_array_size(values) > 1)
			sv_buffer_format(&out, "%s %s (%s)", requirement->key,
					 requirement->test == IN ? "in" : "notin", joined);
		else
			sv_buffer_format(&out, "%s%s%s", requirement->key,
					 symbols[requirement->test], joined);
	}
	return sv_buffer_take(&out);
}

char *sv_name_selector(const char *name)
{
	struct sv_buffer selector = {0};
	sv_buffer_add(&selector, "metadata.name=");
	for (; *name; name++) {
		if (strchr("\\,=", *name))
			sv_buffer_add_char(&selector, '\\');
		sv_buffer_add_char(&selector, *name);
	}
	return sv_buffer_take(&selector);
}
