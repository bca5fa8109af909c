/* What the parsers of statements and of pipelines share. */
#pragma once

#include "template/lexer.h"
#include "template/syntax.h"

/* What a block changes, and its end restores. */
struct sv_parser_scope {
	const struct sv_declared *variables;
	bool in_range;
};

struct sv_parser {
	struct sv_go *go;
	struct sv_template *template;
	struct sv_lexer lexer;
	struct sv_token token; /* the next to be taken */
	struct sv_parser_scope scope;
};

struct sv_token sv_parser_take(struct sv_parser *parser);
/* Takes the next token if it is this word or sign. */
bool sv_parser_accept(struct sv_parser *parser, const char *text);
_Noreturn void sv_parser_unexpected(struct sv_parser *parser, const char *context);
/* Takes a quoted string. */
struct sv_slice sv_parser_string(struct sv_parser *parser, const char *context);
/* Stops before }} or ). Only the context "range" may declare two variables. */
const struct sv_pipeline *sv_parser_pipeline(struct sv_parser *parser, const char *context);
