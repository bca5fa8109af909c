/* Splits a template into text and the tokens of its actions. */
#pragma once

#include "template/go/runtime.h"

enum sv_token_type {
	SV_TOKEN_END,
	SV_TOKEN_TEXT, /* already trimmed */
	SV_TOKEN_OPEN,
	SV_TOKEN_CLOSE,
	SV_TOKEN_WORD,  /* a keyword, a function, true, false or nil */
	SV_TOKEN_FIELD, /* with its dot, which may stand alone */
	SV_TOKEN_VARIABLE,
	SV_TOKEN_NUMBER,
	SV_TOKEN_CHARACTER,
	SV_TOKEN_STRING,
	SV_TOKEN_SIGN, /* ( ) | , = := and what else is left */
};

struct sv_token {
	enum sv_token_type type;
	struct sv_slice text;
	size_t position;
	bool spaced; /* white space precedes it */
};

/* A copy can be used to look ahead. */
struct sv_lexer {
	struct sv_go *go;
	struct sv_slice rest; /* of `go->source` */
	bool in_action;
};

struct sv_token sv_lexer_next(struct sv_lexer *lexer);
