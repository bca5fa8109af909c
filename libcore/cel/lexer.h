/* Splits a rule into tokens. */
#pragma once

#include "cel/value.h"

enum sv_cel_token_type {
	SV_CEL_END,
	SV_CEL_SYMBOL, /* punctuation, and the word `in` */
	SV_CEL_NAME,
	SV_CEL_LITERAL,
};

struct sv_cel_token {
	enum sv_cel_token_type type;
	size_t position;
	struct sv_slice text;
	/* A literal's. An int is still in `natural`, as only a sign tells whether 2^63 fits. */
	struct sv_cel_value value;
};

/* The first token from that offset of `go->source`. */
struct sv_cel_token sv_cel_token_at(struct sv_go *go, size_t offset);
