#include "lua/tokens.h"

#include "base/text.h"

#define NAME_BYTES SV_ALPHANUMERIC "_"

struct sv_lua_edit {
	size_t index;
	enum sv_lua_side side;
	size_t arrival;
	char *text;
};

/* The end of [[...]] or [=[...]=]; NULL if none starts here. */
static const char *after_long_bracket(const char *at)
{
	size_t level = *at == '[' ? strspn(at + 1, "=") : 0;
	if (*at != '[' || at[level + 1] != '[')
		return NULL;
	for (at += level + 2; *at; at++)
		if (*at == ']' && strspn(at + 1, "=") == level && at[level + 1] == ']')
			return at + level + 2;
	return at;
}

static const char *after_blanks(const char *at)
{
	for (;;) {
		at += strspn(at, " \t\r\n\v\f");
		if (at[0] != '-' || at[1] != '-')
			return at;
		const char *end = after_long_bracket(at + 2);
		at = end ? end : at + strcspn(at, "\r\n");
	}
}

static const char *after_string(const char *at)
{
	char quote = *at++;
	for (; *at && *at != quote; at++)
		at += *at == '\\' && at[1];
	return at + (*at != '\0');
}

static const char *after_number(const char *at)
{
	at += strspn(at, SV_DIGITS ".");
	if (sv_byte_among(*at, "eE") && sv_byte_among(at[1], "+-"))
		at += 2;
	return at + strspn(at, NAME_BYTES);
}

static const char *after_token(const char *at, enum sv_lua_token_type *type)
{
	*type = SV_LUA_STRING;
	const char *end = sv_byte_among(*at, "\"'") ? after_string(at) : after_long_bracket(at);
	if (end)
		return end;
	*type = SV_LUA_NUMBER;
	if (sv_byte_among(at[*at == '.'], SV_DIGITS))
		return after_number(at);
	*type = SV_LUA_NAME;
	if (sv_byte_among(*at, NAME_BYTES))
		return at + strspn(at, NAME_BYTES);
	*type = *at ? SV_LUA_SYMBOL : SV_LUA_END;
	if (at[0] == '.' && at[1] == '.')
		return at + 2 + (at[2] == '.');
	return at + (*at != '\0') + (sv_byte_among(*at, "=~<>") && at[1] == '=');
}

struct sv_lua_tokens sv_lua_tokens_read(const char *text)
{
	struct sv_lua_tokens tokens = {text};
	struct sv_lua_token token;
	do {
		const char *start = after_blanks(text);
		text = after_token(start, &token.type);
		token.text = (struct sv_slice){start, (size_t)(text - start)};
		*SV_APPEND(tokens.all, tokens.count) = token;
	} while (token.type != SV_LUA_END);
	return tokens;
}

void sv_lua_tokens_edit(struct sv_lua_tokens *tokens, size_t index, enum sv_lua_side side,
			const char *format, ...)
{
	struct sv_lua_edit edit = {index, side, tokens->edit_count, SV_FORMATTED(format)};
	*SV_APPEND(tokens->edits, tokens->edit_count) = edit;
}

static int by_place(const void *left, const void *right)
{
	const struct sv_lua_edit *a = left, *b = right;
	if (a->index != b->index)
		return a->index < b->index ? -1 : 1;
	if (a->side != b->side)
		return a->side < b->side ? -1 : 1;
	return (a->arrival < b->arrival) == (a->side == SV_LUA_BEFORE) ? 1 : -1;
}

void sv_lua_tokens_write(struct sv_lua_tokens *tokens, struct sv_buffer *out)
{
	const char *copied = tokens->text;
	if (tokens->edit_count)
		qsort(tokens->edits, tokens->edit_count, sizeof(*tokens->edits), by_place);
	for (size_t i = 0; i < tokens->edit_count; i++) {
		const struct sv_lua_edit *edit = &tokens->edits[i];
		struct sv_slice token = tokens->all[edit->index].text;
		const char *place = token.data + (edit->side == SV_LUA_AFTER ? token.length : 0);
		if (place > copied) {
			sv_buffer_add_bytes(out, copied, (size_t)(place - copied));
			copied = place;
		}
		sv_buffer_format(out, " %s ", edit->text);
		if (edit->side == SV_LUA_INSTEAD)
			copied = token.data + token.length;
	}
	sv_buffer_add(out, copied);
}

void sv_lua_tokens_clear(struct sv_lua_tokens *tokens)
{
	for (size_t i = 0; i < tokens->edit_count; i++)
		free(tokens->edits[i].text);
	free(tokens->edits);
	free(tokens->all);
}
