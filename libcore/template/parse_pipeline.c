#include "base/text.h"
#include "template/functions/functions.h"
#include "template/go/strconv.h"
#include "template/parser.h"

struct sv_declared {
	struct sv_slice name;
	const struct sv_declared *earlier;
};

struct sv_token sv_parser_take(struct sv_parser *parser)
{
	struct sv_token taken = parser->token;
	parser->token = sv_lexer_next(&parser->lexer);
	parser->go->position = taken.position;
	return taken;
}

static bool token_is(struct sv_token token, const char *text)
{
	return (token.type == SV_TOKEN_WORD || token.type == SV_TOKEN_SIGN) &&
	       sv_slice_is(token.text, text);
}

bool sv_parser_accept(struct sv_parser *parser, const char *text)
{
	if (!token_is(parser->token, text))
		return false;
	sv_parser_take(parser);
	return true;
}

void sv_parser_unexpected(struct sv_parser *parser, const char *context)
{
	parser->go->position = parser->token.position;
	/* A string may come from a Secret, and is not quoted back. */
	if (parser->token.type == SV_TOKEN_STRING)
		sv_go_fail(parser->go, "unexpected string in %s", context);
	sv_go_fail(parser->go, "unexpected \"%.*s\" in %s", SV_SLICE_ARGS(parser->token.text),
		   context);
}

struct sv_slice sv_parser_string(struct sv_parser *parser, const char *context)
{
	if (parser->token.type != SV_TOKEN_STRING)
		sv_parser_unexpected(parser, context);
	size_t mark = parser->go->deferred_count;
	struct sv_go_writer *out = sv_go_writer_new(parser->go);
	if (!sv_go_unquote(out, sv_parser_take(parser).text))
		sv_go_fail(parser->go, "invalid escape in a string; backquotes need no escapes");
	struct sv_slice text = sv_go_writer_finish(out);
	sv_go_unwind(parser->go, mark);
	return text;
}

static struct sv_value character_value(struct sv_go *go, struct sv_slice text)
{
	struct sv_slice rest = sv_slice_from(text, 1);
	uint32_t rune = 0;
	bool is_byte = false;
	if (!sv_go_unquote_rune(&rest, '\'', &rune, &is_byte) || rest.length != 1)
		sv_go_fail(go, "malformed character constant; strings take double quotes");
	return sv_int(rune);
}

static bool parse_complex(struct sv_go *go, struct sv_slice text, struct sv_value *value)
{
	*value = (struct sv_value){.kind = SV_GO_COMPLEX, .pair = {0, 0}};
	text.length--;
	if (sv_go_parse_float(go, text, &value->pair.imaginary))
		return true;
	for (size_t i = 1; i < text.length; i++)
		if (sv_byte_among(text.data[i], "+-") && !sv_byte_among(text.data[i - 1], "eEpP"))
			return sv_go_parse_float(go, sv_slice_part(text, 0, i),
						 &value->pair.real) &&
			       sv_go_parse_float(go, sv_slice_from(text, i),
						 &value->pair.imaginary);
	return false;
}

static struct sv_value number_value(struct sv_go *go, struct sv_slice text)
{
	struct sv_value value = sv_int(0);
	if (text.data[text.length - 1] == 'i' && parse_complex(go, text, &value))
		return value;
	bool looks_real = sv_slice_find_any(text, ".eEpP") != SV_NOWHERE;
	int64_t integer = 0;
	/* Go overlooks the sign when it tells a hexadecimal E from an exponent. */
	if (sv_go_parse_integer(text, 0, &integer) == SV_PARSED)
		return looks_real && text.data[0] != '0' ? sv_float((double)integer)
							 : sv_int(integer);
	uint64_t large = 0;
	if (sv_go_parse_unsigned(text, 0, &large) == SV_PARSED)
		return (struct sv_value){.kind = SV_GO_UINT64, .integer = (int64_t)large};
	double real = 0;
	if (!looks_real || !sv_go_parse_float(go, text, &real))
		sv_go_fail(go, "illegal number \"%.*s\"", SV_SLICE_ARGS(text));
	return sv_float(real);
}

static void parse_word(struct sv_parser *parser, struct sv_term *term)
{
	struct sv_slice word = sv_parser_take(parser).text;
	if (sv_slice_is(word, "true") || sv_slice_is(word, "false")) {
		term->constant = sv_bool(sv_slice_is(word, "true"));
		return;
	}
	if (sv_slice_is(word, "nil"))
		return;
	term->type = SV_TERM_FUNCTION;
	term->function = sv_function_peek(word);
	if (!term->function && parser->template->dialect == SV_TEMPLATE_CONTENT)
		term->function = sv_function_in_peek(sv_resource_functions, word);
	if (!term->function)
		sv_go_fail(parser->go, "function \"%.*s\" not defined", SV_SLICE_ARGS(word));
}

static void parse_variable(struct sv_parser *parser, struct sv_term *term)
{
	term->type = SV_TERM_VARIABLE;
	term->name = sv_parser_take(parser).text;
	if (sv_slice_is(term->name, "$"))
		return;
	for (const struct sv_declared *at = parser->scope.variables; at; at = at->earlier) {
		sv_go_charge(parser->go, 1 + term->name.length);
		if (sv_slice_equal(at->name, term->name))
			return;
	}
	sv_go_fail(parser->go, "undefined variable \"%.*s\"", SV_SLICE_ARGS(term->name));
}

static void parse_group(struct sv_parser *parser, struct sv_term *term)
{
	if (!sv_parser_accept(parser, "("))
		sv_parser_unexpected(parser, "command");
	term->type = SV_TERM_PIPELINE;
	term->pipeline = sv_parser_pipeline(parser, "parenthesized pipeline");
	if (!sv_parser_accept(parser, ")"))
		sv_go_fail(parser->go, "unclosed left paren");
}

static struct sv_term *add_field(struct sv_parser *parser, const struct sv_term *receiver)
{
	struct sv_token token = sv_parser_take(parser);
	struct sv_term *field = sv_go_new(parser->go, struct sv_term);
	*field = (struct sv_term){.type = SV_TERM_FIELD,
				  .position = token.position,
				  .name = sv_slice_from(token.text, 1),
				  .receiver = receiver};
	return field;
}

static struct sv_term *parse_term(struct sv_parser *parser)
{
	struct sv_term *term = sv_go_new(parser->go, struct sv_term);
	term->position = parser->token.position;
	switch (parser->token.type) {
	case SV_TOKEN_WORD:
		parse_word(parser, term);
		break;
	case SV_TOKEN_VARIABLE:
		parse_variable(parser, term);
		break;
	case SV_TOKEN_FIELD:
		term->type = SV_TERM_DOT;
		if (parser->token.text.length > 1)
			return add_field(parser, term);
		sv_parser_take(parser);
		break;
	case SV_TOKEN_NUMBER:
		term->constant = number_value(parser->go, sv_parser_take(parser).text);
		break;
	case SV_TOKEN_CHARACTER:
		term->constant = character_value(parser->go, sv_parser_take(parser).text);
		break;
	case SV_TOKEN_STRING:
		term->constant = sv_string(sv_parser_string(parser, "command"));
		break;
	default:
		parse_group(parser, term);
	}
	return term;
}

static bool is_inert(const struct sv_term *term)
{
	return term->type == SV_TERM_CONSTANT || term->type == SV_TERM_DOT;
}

static struct sv_term *parse_operand(struct sv_parser *parser)
{
	struct sv_term *term = parse_term(parser);
	while (parser->token.type == SV_TOKEN_FIELD && !parser->token.spaced &&
	       parser->token.text.length > 1 && !is_inert(term))
		term = add_field(parser, term);
	return term;
}

static bool at_pipeline_end(const struct sv_parser *parser)
{
	return parser->token.type == SV_TOKEN_CLOSE || token_is(parser->token, ")");
}

static struct sv_stage *parse_stage(struct sv_parser *parser)
{
	struct sv_stage *stage = sv_go_new(parser->go, struct sv_stage);
	for (struct sv_term **link = &stage->terms;; link = &(*link)->next) {
		*link = parse_operand(parser);
		stage->count++;
		if (at_pipeline_end(parser) || sv_parser_accept(parser, "|"))
			return stage;
		if (!parser->token.spaced)
			sv_parser_unexpected(parser, "operand");
	}
}

static void declare(struct sv_parser *parser, struct sv_pipeline *pipeline)
{
	struct sv_declared *declared = sv_go_new(parser->go, struct sv_declared);
	*declared = (struct sv_declared){sv_parser_take(parser).text, parser->scope.variables};
	parser->scope.variables = declared;
	pipeline->variables[pipeline->variable_count++] = declared->name;
}

static void parse_declarations(struct sv_parser *parser, struct sv_pipeline *pipeline, size_t most)
{
	while (parser->token.type == SV_TOKEN_VARIABLE) {
		struct sv_lexer ahead = parser->lexer;
		struct sv_token sign = sv_lexer_next(&ahead);
		if (!token_is(sign, ",") && !token_is(sign, "=") && !token_is(sign, ":="))
			return;
		declare(parser, pipeline);
		sv_parser_take(parser);
		pipeline->assigns = token_is(sign, "=");
		if (!token_is(sign, ","))
			return;
		if (pipeline->variable_count == most || parser->token.type != SV_TOKEN_VARIABLE)
			sv_go_fail(parser->go, "only range declares two variables, and none more");
	}
}

const struct sv_pipeline *sv_parser_pipeline(struct sv_parser *parser, const char *context)
{
	struct sv_pipeline *pipeline = sv_go_new(parser->go, struct sv_pipeline);
	sv_go_enter(parser->go);
	parse_declarations(parser, pipeline, sv_equal(context, "range") ? 2 : 1);
	for (struct sv_stage **link = &pipeline->stages; !at_pipeline_end(parser);
	     link = &(*link)->next) {
		*link = parse_stage(parser);
		if (link != &pipeline->stages && is_inert((*link)->terms))
			sv_go_fail(parser->go, "a value cannot be piped into a constant or dot");
	}
	if (!pipeline->stages)
		sv_go_fail(parser->go, "missing value for %s", context);
	sv_go_leave(parser->go);
	return pipeline;
}
