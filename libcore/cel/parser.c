#include "cel/parser.h"

#include "base/text.h"
#include "cel/lexer.h"

struct parser {
	struct sv_go *go;
	struct sv_cel_token token; /* the next that is not yet taken */
};

static struct sv_cel_node *expression(struct parser *parser);

static struct sv_cel_token peek_second(const struct parser *parser)
{
	return sv_cel_token_at(parser->go, parser->token.position + parser->token.text.length);
}

static struct sv_cel_token advance(struct parser *parser)
{
	struct sv_cel_token taken = parser->token;
	parser->token = peek_second(parser);
	return taken;
}

static bool is_at(const struct parser *parser, const char *symbol)
{
	return parser->token.type == SV_CEL_SYMBOL && sv_slice_is(parser->token.text, symbol);
}

static bool take(struct parser *parser, const char *symbol)
{
	bool found = is_at(parser, symbol);
	if (found)
		advance(parser);
	return found;
}

static _Noreturn void refuse(struct parser *parser, size_t position, const char *why)
{
	parser->go->position = position;
	sv_go_raise(parser->go, SV_INVALID, "%s", why);
}

static _Noreturn void miss(struct parser *parser, const char *expected)
{
	struct sv_cel_token found = parser->token;
	parser->go->position = found.position;
	if (found.type == SV_CEL_END)
		sv_go_raise(parser->go, SV_INVALID, "expected %s, but the rule ends", expected);
	/* A no-break space or a curly quote looks like what was meant. */
	uint32_t rune = sv_slice_take_rune(&(struct sv_slice){found.text.data, found.text.length});
	if (rune > '~')
		sv_go_raise(parser->go, SV_INVALID, "expected %s, not the character U+%04X",
			    expected, rune);
	sv_go_raise(parser->go, SV_INVALID, "expected %s, not %.*s", expected,
		    SV_SLICE_ARGS(found.type == SV_CEL_LITERAL ? sv_slice_of("a literal")
							       : found.text));
}

static void expect(struct parser *parser, const char *symbol)
{
	if (!take(parser, symbol))
		miss(parser, symbol);
}

static struct sv_cel_node *new_node(struct parser *parser, enum sv_cel_form form,
				    struct sv_cel_token token, struct sv_cel_node *first)
{
	struct sv_cel_node *node = sv_go_new(parser->go, struct sv_cel_node);
	*node = (struct sv_cel_node){form, token.position, token.text, .operands = first,
				     .count = first != NULL};
	return node;
}

/* Adds `operand` after `last`, which is NULL for the first, and yields it. */
static struct sv_cel_node *add(struct sv_cel_node *node, struct sv_cel_node *last,
			       struct sv_cel_node *operand)
{
	node->count++;
	*(last ? &last->next : &node->operands) = operand;
	return operand;
}

static struct sv_cel_node *literal(struct parser *parser, bool negative)
{
	struct sv_cel_token token = advance(parser);
	struct sv_cel_node *node = new_node(parser, SV_CEL_CONSTANT, token, NULL);
	node->constant = token.value;
	if (token.value.kind == SV_CEL_INT && token.value.natural > (uint64_t)INT64_MAX + negative)
		refuse(parser, token.position, "the number is out of range");
	if (negative && token.value.kind == SV_CEL_INT)
		node->constant.natural = -token.value.natural;
	else if (negative)
		node->constant.real = -token.value.real;
	return node;
}

static bool is_at_negative_number(const struct parser *parser)
{
	if (!is_at(parser, "-"))
		return false;
	enum sv_cel_kind kind = peek_second(parser).value.kind;
	return kind == SV_CEL_INT || kind == SV_CEL_DOUBLE;
}

static struct sv_cel_node *collection(struct parser *parser, enum sv_cel_form form, const char *end)
{
	struct sv_cel_node *node = new_node(parser, form, advance(parser), NULL);
	struct sv_cel_node *last = NULL;
	bool more = !take(parser, ",");
	while (more && !is_at(parser, end)) {
		last = add(node, last, expression(parser));
		if (form == SV_CEL_NEW_MAP) {
			expect(parser, ":");
			last = add(node, last, expression(parser));
		}
		more = take(parser, ",");
	}
	expect(parser, end);
	return node;
}

static void expand_has(struct parser *parser, struct sv_cel_node *call)
{
	const struct sv_cel_node *field = call->operands;
	if (field->form != SV_CEL_FIELD && field->form != SV_CEL_HAS)
		refuse(parser, field->position,
		       "has() takes a field, as in has(a.b); for any other key, write 'key' in a");
	*call = *field;
	call->form = SV_CEL_HAS;
}

static void expand_macro(struct parser *parser, struct sv_cel_node *call)
{
	static const struct {
		const char *name;
		size_t operands;
		enum sv_cel_form form;
	} macros[] = {
		{"all", 3, SV_CEL_ALL},
		{"exists", 3, SV_CEL_EXISTS},
		{"exists_one", 3, SV_CEL_EXISTS_ONE},
		{"filter", 3, SV_CEL_FILTER},
		{"map", 3, SV_CEL_TRANSFORM},
		{"map", 4, SV_CEL_TRANSFORM},
	};
	for (size_t i = 0; i < SV_COUNT(macros); i++) {
		if (call->count != macros[i].operands || !sv_slice_is(call->name, macros[i].name))
			continue;
		const struct sv_cel_node *variable = call->operands->next;
		if (variable->form != SV_CEL_VARIABLE)
			refuse(parser, variable->position, "expected a name for each item");
		call->form = macros[i].form;
		call->name = variable->name;
		call->operands->next = variable->next;
		call->count--;
		return;
	}
}

/* From after the opening parenthesis. */
static struct sv_cel_node *call_of(struct parser *parser, struct sv_cel_token name,
				   struct sv_cel_node *receiver)
{
	struct sv_cel_node *call = new_node(parser, SV_CEL_CALL, name, receiver);
	call->is_method = receiver != NULL;
	struct sv_cel_node *last = receiver;
	for (bool more = !is_at(parser, ")"); more; more = take(parser, ","))
		last = add(call, last, expression(parser));
	expect(parser, ")");
	if (receiver)
		expand_macro(parser, call);
	else if (call->count == 1 && sv_slice_is(call->name, "has"))
		expand_has(parser, call);
	return call;
}

static struct sv_cel_node *named(struct parser *parser)
{
	struct sv_cel_token name = advance(parser);
	const char *text = sv_go_copy(parser->go, name.text).data;
	if (sv_one_of(text, "as", "break", "const", "continue", "else", "for", "function", "if",
		      "import", "let", "loop", "package", "namespace", "return", "var", "void",
		      "while"))
		refuse(parser, name.position, "that name is a reserved word");
	/* The way to protocol buffers, and to a macro's own state. */
	if (sv_one_of(text, "google", "__result__")) {
		parser->go->position = name.position;
		sv_go_raise(parser->go, SV_UNSUPPORTED, "names under %s cannot be evaluated here",
			    text);
	}
	return take(parser, "(") ? call_of(parser, name, NULL)
				 : new_node(parser, SV_CEL_VARIABLE, name, NULL);
}

static struct sv_cel_node *primary(struct parser *parser)
{
	bool negative = is_at_negative_number(parser) && take(parser, "-");
	if (parser->token.type == SV_CEL_LITERAL)
		return literal(parser, negative);
	if (parser->token.type == SV_CEL_NAME)
		return named(parser);
	if (is_at(parser, "["))
		return collection(parser, SV_CEL_NEW_LIST, "]");
	if (is_at(parser, "{"))
		return collection(parser, SV_CEL_NEW_MAP, "}");
	if (is_at(parser, ".") && peek_second(parser).type == SV_CEL_NAME)
		sv_go_raise(parser->go, SV_UNSUPPORTED,
			    "a name with a leading dot cannot be evaluated here");
	if (!take(parser, "("))
		miss(parser, "a value");
	struct sv_cel_node *inner = expression(parser);
	expect(parser, ")");
	return inner;
}

static struct sv_cel_node *selection(struct parser *parser, struct sv_cel_node *owner)
{
	if (is_at(parser, "?"))
		refuse(parser, parser->token.position,
		       "standard CEL has no .? operator; use has()");
	if (is_at(parser, "`"))
		sv_go_raise(parser->go, SV_UNSUPPORTED,
			    "only some releases take a name in backquotes; write ['name']");
	if (parser->token.type != SV_CEL_NAME)
		miss(parser, "a field's name");
	struct sv_cel_token name = advance(parser);
	return take(parser, "(") ? call_of(parser, name, owner)
				 : new_node(parser, SV_CEL_FIELD, name, owner);
}

static struct sv_cel_node *member(struct parser *parser)
{
	struct sv_cel_node *node = primary(parser);
	for (;;) {
		if (take(parser, ".")) {
			node = selection(parser, node);
		} else if (is_at(parser, "[")) {
			node = new_node(parser, SV_CEL_CALL, advance(parser), node);
			node->name = sv_slice_of("[]");
			add(node, node->operands, expression(parser));
			expect(parser, "]");
		} else {
			return node;
		}
	}
}

/* Signs that cancel out are dropped unchecked, as in cel-go. */
static struct sv_cel_node *unary(struct parser *parser)
{
	struct sv_cel_token first = parser->token;
	const char *sign = is_at(parser, "-") && !is_at_negative_number(parser) ? "-" : "!";
	bool odd = false;
	while (take(parser, sign))
		odd = !odd;
	struct sv_cel_node *operand = member(parser);
	return odd ? new_node(parser, SV_CEL_CALL, first, operand) : operand;
}

static struct sv_cel_node *binary(struct parser *parser, size_t level)
{
	static const char *const levels[][8] = {
		{"==", "!=", "<", "<=", ">", ">=", "in"}, {"+", "-"}, {"*", "/", "%"}};
	if (level == SV_COUNT(levels))
		return unary(parser);
	struct sv_cel_node *node = binary(parser, level + 1);
	for (;;) {
		const char *const *symbol = levels[level];
		while (*symbol && !is_at(parser, *symbol))
			symbol++;
		if (!*symbol)
			return node;
		node = new_node(parser, SV_CEL_CALL, advance(parser), node);
		add(node, node->operands, binary(parser, level + 1));
	}
}

/* One node for a whole chain, so that a long one is not deep. */
static struct sv_cel_node *chain(struct parser *parser, enum sv_cel_form form)
{
	const char *symbol = form == SV_CEL_OR ? "||" : "&&";
	struct sv_cel_node *node = new_node(parser, form, parser->token, NULL);
	node->name = sv_slice_of(symbol);
	struct sv_cel_node *last = NULL;
	do
		last = add(node, last,
			   form == SV_CEL_OR ? chain(parser, SV_CEL_AND) : binary(parser, 0));
	while (take(parser, symbol));
	return node->count > 1 ? node : last;
}

static struct sv_cel_node *expression(struct parser *parser)
{
	sv_cel_enter(parser->go);
	struct sv_cel_node *node = chain(parser, SV_CEL_OR);
	if (is_at(parser, "?")) {
		node = new_node(parser, SV_CEL_CHOICE, advance(parser), node);
		struct sv_cel_node *then = add(node, node->operands, chain(parser, SV_CEL_OR));
		expect(parser, ":");
		add(node, then, expression(parser));
	}
	sv_go_leave(parser->go);
	return node;
}

struct sv_cel_node *sv_cel_parse(struct sv_go *go)
{
	struct parser parser = {go, sv_cel_token_at(go, 0)};
	struct sv_cel_node *root = expression(&parser);
	if (parser.token.type != SV_CEL_END)
		miss(&parser, "an operator");
	return root;
}
