/* The tokens of a valid Lua 5.1 script, and edits to them. */
#pragma once

#include "base/buffer.h"
#include "template/go/slice.h"

enum sv_lua_token_type {
	SV_LUA_END,
	SV_LUA_NAME, /* or keyword */
	SV_LUA_NUMBER,
	SV_LUA_STRING,
	SV_LUA_SYMBOL,
};

struct sv_lua_token {
	enum sv_lua_token_type type;
	struct sv_slice text;
};

enum sv_lua_side {
	SV_LUA_BEFORE, /* a later edit goes further out, on either side */
	SV_LUA_INSTEAD,
	SV_LUA_AFTER,
};

struct sv_lua_tokens {
	const char *text;
	struct sv_lua_token *all; /* the last is SV_LUA_END */
	size_t count;
	struct sv_lua_edit *edits;
	size_t edit_count;
};

/* Borrows `text`. */
struct sv_lua_tokens sv_lua_tokens_read(const char *text);
void sv_lua_tokens_edit(struct sv_lua_tokens *tokens, size_t index, enum sv_lua_side side,
			const char *format, ...) SV_PRINTF(4);
/* Appends the edited text, with its blanks and comments. */
void sv_lua_tokens_write(struct sv_lua_tokens *tokens, struct sv_buffer *out);
void sv_lua_tokens_clear(struct sv_lua_tokens *tokens);
