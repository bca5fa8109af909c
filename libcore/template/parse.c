#include "template/parser.h"

enum ending {
	ENDED_BY_INPUT,
	ENDED_BY_END,
	ENDED_BY_ELSE
};

static const struct sv_statement *parse_list(struct sv_parser *parser, enum ending *ending);

static void take_close(struct sv_parser *parser, const char *context)
{
	if (parser->token.type != SV_TOKEN_CLOSE)
		sv_parser_unexpected(parser, context);
	sv_parser_take(parser);
}

static const struct sv_pipeline *parse_head(struct sv_parser *parser, const char *context)
{
	const struct sv_pipeline *pipeline = sv_parser_pipeline(parser, context);
	take_close(parser, context);
	return pipeline;
}

static void require_end(struct sv_parser *parser, enum ending ending, size_t start,
			const char *keyword)
{
	if (ending == ENDED_BY_ELSE)
		sv_go_fail(parser->go, "unexpected {{else}} in %s", keyword);
	if (ending == ENDED_BY_INPUT) {
		parser->go->position = start;
		sv_go_fail(parser->go, "this %s has no {{end}}", keyword);
	}
}

static struct sv_statement *new_statement(struct sv_parser *parser, enum sv_statement_type type)
{
	struct sv_statement *statement = sv_go_new(parser->go, struct sv_statement);
	statement->type = type;
	statement->position = parser->go->position;
	return statement;
}

static struct sv_statement *parse_branch(struct sv_parser *parser, enum sv_statement_type type,
					 const char *keyword)
{
	sv_go_enter(parser->go);
	struct sv_parser_scope outer = parser->scope;
	struct sv_statement *statement = new_statement(parser, type);
	statement->pipeline = parse_head(parser, keyword);
	parser->scope.in_range |= type == SV_STATEMENT_RANGE;
	enum ending ending = ENDED_BY_INPUT;
	statement->body = parse_list(parser, &ending);
	parser->scope.in_range = outer.in_range;

	if (ending == ENDED_BY_ELSE && type != SV_STATEMENT_RANGE &&
	    sv_parser_accept(parser, keyword)) {
		statement->otherwise = parse_branch(parser, type, keyword);
		ending = ENDED_BY_END;
	} else if (ending == ENDED_BY_ELSE) {
		take_close(parser, "else");
		statement->otherwise = parse_list(parser, &ending);
	}
	require_end(parser, ending, statement->position, keyword);
	parser->scope = outer;
	sv_go_leave(parser->go);
	return statement;
}

struct sv_definition *sv_definition_peek(struct sv_go *go, const struct sv_template *template,
					 struct sv_slice name)
{
	for (size_t i = 0; i < template->definition_count; i++) {
		sv_go_charge(go, 1 + name.length / 8);
		if (sv_slice_equal(template->definitions[i].name, name))
			return &template->definitions[i];
	}
	return NULL;
}

static bool is_blank(const struct sv_statement *body)
{
	for (; body; body = body->next)
		if (body->type != SV_STATEMENT_TEXT ||
		    sv_slice_span(body->text, " \t\n\v\f\r") < body->text.length)
			return false;
	return true;
}

static void parse_definition(struct sv_parser *parser, struct sv_slice name, size_t start)
{
	sv_go_enter(parser->go);
	struct sv_parser_scope outer = parser->scope;
	parser->scope = (struct sv_parser_scope){0};
	enum ending ending = ENDED_BY_INPUT;
	const struct sv_statement *body = parse_list(parser, &ending);
	require_end(parser, ending, start, "definition");
	parser->scope = outer;
	sv_go_leave(parser->go);

	struct sv_template *template = parser->template;
	struct sv_definition *known = sv_definition_peek(parser->go, template, name);
	if (!known)
		known = SV_APPEND(template->definitions, template->definition_count);
	if (is_blank(known->body)) {
		*known = (struct sv_definition){name, body};
	} else if (!is_blank(body)) {
		parser->go->position = start;
		sv_go_fail(parser->go, "multiple definition of template \"%.*s\"",
			   SV_SLICE_ARGS(name));
	}
}

static struct sv_statement *parse_invocation(struct sv_parser *parser, bool is_block)
{
	const char *keyword = is_block ? "block" : "template";
	struct sv_statement *statement = new_statement(parser, SV_STATEMENT_TEMPLATE);
	statement->text = sv_parser_string(parser, keyword);
	if (is_block || parser->token.type != SV_TOKEN_CLOSE)
		statement->pipeline = sv_parser_pipeline(parser, keyword);
	take_close(parser, keyword);
	if (is_block)
		parse_definition(parser, statement->text, statement->position);
	return statement;
}

static struct sv_statement *parse_jump(struct sv_parser *parser, enum sv_statement_type type,
				       const char *keyword)
{
	if (!parser->scope.in_range)
		sv_go_fail(parser->go, "{{%s}} outside {{range}}", keyword);
	struct sv_statement *statement = new_statement(parser, type);
	take_close(parser, keyword);
	return statement;
}

/* NULL for a definition, which does nothing where it stands. */
static struct sv_statement *parse_action(struct sv_parser *parser)
{
	if (sv_parser_accept(parser, "if"))
		return parse_branch(parser, SV_STATEMENT_IF, "if");
	if (sv_parser_accept(parser, "with"))
		return parse_branch(parser, SV_STATEMENT_WITH, "with");
	if (sv_parser_accept(parser, "range"))
		return parse_branch(parser, SV_STATEMENT_RANGE, "range");
	if (sv_parser_accept(parser, "break"))
		return parse_jump(parser, SV_STATEMENT_BREAK, "break");
	if (sv_parser_accept(parser, "continue"))
		return parse_jump(parser, SV_STATEMENT_CONTINUE, "continue");
	if (sv_parser_accept(parser, "template"))
		return parse_invocation(parser, false);
	if (sv_parser_accept(parser, "block"))
		return parse_invocation(parser, true);
	if (sv_parser_accept(parser, "define")) {
		size_t start = parser->go->position;
		if (parser->go->depth)
			sv_go_fail(parser->go, "{{define}} must stand outside every other block");
		struct sv_slice name = sv_parser_string(parser, "define");
		take_close(parser, "define");
		parse_definition(parser, name, start);
		return NULL;
	}
	struct sv_statement *statement = new_statement(parser, SV_STATEMENT_ACTION);
	statement->pipeline = parse_head(parser, "command");
	return statement;
}

static struct sv_statement *text_statement(struct sv_parser *parser, struct sv_slice text)
{
	/* After a <, html/template escapes by the rules of whatever HTML it takes this for. */
	if (parser->template->dialect == SV_TEMPLATE_REFERENCE &&
	    sv_slice_find_any(text, "<") != SV_NOWHERE)
		sv_go_raise(parser->go, SV_UNSUPPORTED,
			    "a name with \"<\" is read as HTML by Sveltos; remove it");
	struct sv_statement *statement = new_statement(parser, SV_STATEMENT_TEXT);
	statement->text = text;
	return statement;
}

static const struct sv_statement *parse_list(struct sv_parser *parser, enum ending *ending)
{
	struct sv_statement *first = NULL;
	struct sv_statement **link = &first;
	*ending = ENDED_BY_INPUT;
	while (*ending == ENDED_BY_INPUT && parser->token.type != SV_TOKEN_END) {
		struct sv_token token = sv_parser_take(parser);
		if (token.type == SV_TOKEN_TEXT) {
			*link = text_statement(parser, token.text);
		} else if (sv_parser_accept(parser, "end")) {
			take_close(parser, "end");
			*ending = ENDED_BY_END;
		} else if (sv_parser_accept(parser, "else")) {
			*ending = ENDED_BY_ELSE;
		} else {
			*link = parse_action(parser);
		}
		if (*link)
			link = &(*link)->next;
	}
	return first;
}

void sv_syntax_parse(struct sv_template *template)
{
	struct sv_parser parser = {
		.go = &template->go,
		.template = template,
		.lexer = {.go = &template->go, .rest = template->go.source},
	};
	sv_parser_take(&parser);
	enum ending ending = ENDED_BY_INPUT;
	template->body = parse_list(&parser, &ending);
	if (ending != ENDED_BY_INPUT)
		sv_go_fail(parser.go, "unexpected {{%s}}", ending == ENDED_BY_END ? "end" : "else");
}
