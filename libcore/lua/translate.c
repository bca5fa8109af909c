#include "lua/translate.h"

#include "base/text.h"
#include "lua/tokens.h"

#define HELPERS "_sveltos_"

struct translator {
	struct sv_lua_tokens tokens;
	size_t next;
};

#define edit(translator, ...) sv_lua_tokens_edit(&(translator)->tokens, __VA_ARGS__)
#define at(translator, ...) is_among(peek(translator, 0), (const char *const[]){__VA_ARGS__, NULL})
#define skip(translator, ...) (at(translator, __VA_ARGS__) && (advance(translator), true))

static struct sv_lua_token peek(const struct translator *translator, size_t ahead)
{
	size_t last = translator->tokens.count - 1;
	return translator->tokens
		.all[translator->next + ahead < last ? translator->next + ahead : last];
}

static bool is_among(struct sv_lua_token token, const char *const *words)
{
	while (*words && !sv_slice_is(token.text, *words))
		words++;
	return *words;
}

static bool at_end(const struct translator *translator)
{
	return peek(translator, 0).type == SV_LUA_END;
}

/* Gives the index of the token that it passes. */
static size_t advance(struct translator *translator)
{
	return at_end(translator) ? translator->next : translator->next++;
}

/*
 * Passes the tokens from `first` to `last` through a helper. Lua can then no longer name a variable
 * that is nil, so the helper is told its name.
 */
static void wrap(struct translator *translator, size_t first, size_t last, const char *helper)
{
	struct sv_lua_token token = translator->tokens.all[last];
	edit(translator, first, SV_LUA_BEFORE, HELPERS ".%s(", helper);
	edit(translator, last, SV_LUA_AFTER, ",'%.*s')",
	     token.type == SV_LUA_NAME ? (int)token.text.length : 0, token.text.data);
}

/* Wraps what was just read, unless it is a literal that needs no conversion. */
static void convert(struct translator *translator, size_t first, const char *helper,
		    enum sv_lua_token_type literal)
{
	if (translator->next > first + 1 || translator->tokens.all[first].type != literal)
		wrap(translator, first, translator->next - 1, helper);
}

static void read_expression(struct translator *translator);
static void read_function(struct translator *translator);

static void read_list(struct translator *translator)
{
	do
		read_expression(translator);
	while (skip(translator, ","));
}

/* The keyed field number N becomes two, its key at 1 - 2N and its value at -2N. */
static bool read_field_key(struct translator *translator, size_t number)
{
	struct sv_slice name = peek(translator, 0).text;
	if (at(translator, "[")) {
		edit(translator, advance(translator), SV_LUA_INSTEAD, "[-%zu]=", 2 * number - 1);
		read_expression(translator);
		edit(translator, advance(translator), SV_LUA_INSTEAD, ",[-%zu]", 2 * number);
	} else if (sv_slice_is(peek(translator, 1).text, "=") &&
		   peek(translator, 0).type == SV_LUA_NAME) {
		edit(translator, advance(translator), SV_LUA_INSTEAD, "[-%zu]='%.*s',[-%zu]",
		     2 * number - 1, SV_SLICE_ARGS(name), 2 * number);
	} else {
		return false;
	}
	return skip(translator, "=");
}

static void read_table(struct translator *translator)
{
	size_t first = advance(translator);
	size_t keyed = 0;
	size_t listed = 0;
	size_t certain = 0; /* a call at the end may give no value at all */
	while (!at(translator, "}") && !at_end(translator)) {
		bool has_key = read_field_key(translator, keyed + 1);
		read_expression(translator);
		struct sv_lua_token last = translator->tokens.all[translator->next - 1];
		keyed += has_key;
		listed += !has_key;
		certain = listed -
			  (!has_key && last.type != SV_LUA_NAME && !sv_slice_is(last.text, "]"));
		if (at(translator, ",", ";"))
			advance(translator);
	}
	size_t last = advance(translator);
	if (last == first + 1)
		return;
	edit(translator, first, SV_LUA_BEFORE, HELPERS ".table(");
	edit(translator, last, SV_LUA_AFTER, ",%zu,%zu)", keyed, certain);
}

/* A name or a parenthesis with what follows it. Gives the index of a last . or [, or else 0. */
static size_t read_suffixed(struct translator *translator)
{
	if (skip(translator, "("))
		read_expression(translator);
	advance(translator);
	for (size_t last_index = 0;;) {
		size_t suffix = translator->next;
		bool indexes = at(translator, ".", "[");
		if (skip(translator, ".", ":") || peek(translator, 0).type == SV_LUA_STRING) {
			advance(translator);
		} else if (skip(translator, "[", "(")) {
			if (!at(translator, ")"))
				read_list(translator);
			advance(translator);
		} else if (at(translator, "{")) {
			edit(translator, suffix - 1, SV_LUA_AFTER, "(");
			read_table(translator);
			edit(translator, translator->next - 1, SV_LUA_AFTER, ")");
		} else {
			return last_index;
		}
		last_index = indexes ? suffix : 0;
	}
}

static void read_simple(struct translator *translator)
{
	enum sv_lua_token_type type = peek(translator, 0).type;
	if (type == SV_LUA_NUMBER || type == SV_LUA_STRING ||
	    at(translator, "nil", "true", "false", "..."))
		advance(translator);
	else if (skip(translator, "function"))
		read_function(translator);
	else if (at(translator, "{"))
		read_table(translator);
	else
		read_suffixed(translator);
}

/* All that binds more tightly than * does. */
static void read_factor(struct translator *translator)
{
	size_t first = translator->next;
	bool measures = at(translator, "#");
	bool negates = at(translator, "-");
	if (skip(translator, "#", "-", "not")) {
		read_factor(translator);
		if (negates)
			convert(translator, first + 1, "number", SV_LUA_NUMBER);
		if (measures) {
			edit(translator, first, SV_LUA_INSTEAD, " ");
			wrap(translator, first + 1, translator->next - 1, "length");
		}
		return;
	}
	read_simple(translator);
	if (!at(translator, "^"))
		return;
	convert(translator, first, "number", SV_LUA_NUMBER);
	first = advance(translator) + 1;
	read_factor(translator);
	convert(translator, first, "number", SV_LUA_NUMBER);
}

static void read_arithmetic(struct translator *translator)
{
	size_t product = translator->next;
	bool operand = false;
	bool modulus = false;
	do {
		size_t first = translator->next;
		read_factor(translator);
		operand = operand || at(translator, "+", "-", "*", "/", "%");
		if (operand)
			convert(translator, first, "number", SV_LUA_NUMBER);
		if (modulus) {
			edit(translator, product, SV_LUA_BEFORE, HELPERS ".modulo(");
			edit(translator, first - 1, SV_LUA_INSTEAD, ",");
			edit(translator, translator->next - 1, SV_LUA_AFTER, ")");
		}
		modulus = at(translator, "%");
		if (at(translator, "+", "-"))
			product = translator->next + 1;
	} while (skip(translator, "+", "-", "*", "/", "%"));
}

static void read_expression(struct translator *translator)
{
	bool joined = false;
	do {
		size_t first = translator->next;
		read_arithmetic(translator);
		if (joined || at(translator, ".."))
			convert(translator, first, "text", SV_LUA_STRING);
		joined = at(translator, "..");
	} while (skip(translator, "..", "==", "~=", "<", ">", "<=", ">=", "and", "or"));
}

static void read_assignment_or_call(struct translator *translator)
{
	do {
		size_t first = translator->next;
		size_t index = read_suffixed(translator);
		if (index)
			wrap(translator, first, index - 1, "into");
	} while (skip(translator, ","));
	if (skip(translator, "="))
		read_list(translator);
}

/* A function that is stored in a table becomes an assignment. */
static void read_function_statement(struct translator *translator)
{
	size_t keyword = advance(translator);
	size_t index = 0;
	bool method = false;
	for (advance(translator); at(translator, ".", ":"); advance(translator)) {
		method = at(translator, ":");
		index = advance(translator);
	}
	if (index) {
		edit(translator, keyword, SV_LUA_INSTEAD, " ");
		wrap(translator, keyword + 1, index - 1, "into");
		edit(translator, index, SV_LUA_INSTEAD, ".");
		edit(translator, index + 1, SV_LUA_AFTER, "= function");
	}
	if (method)
		edit(translator, translator->next, SV_LUA_AFTER, "self%s",
		     sv_slice_is(peek(translator, 1).text, ")") ? "" : ",");
	read_function(translator);
}

/* What follows `local` or `for`. */
static void read_declaration(struct translator *translator)
{
	bool function = skip(translator, "function");
	do
		advance(translator);
	while (skip(translator, ","));
	if (function)
		read_function(translator);
	else if (skip(translator, "=", "in"))
		read_list(translator);
}

/* Reads up to and including the `end` of a function, or to the end of the text. */
static void read_block(struct translator *translator)
{
	for (size_t open = 1; open && !at_end(translator);) {
		open += at(translator, "do", "if");
		open -= at(translator, "end");
		if (skip(translator, "do", "end", "then", "else", "repeat", "break", ";"))
			continue;
		if (skip(translator, "if", "elseif", "while", "until")) {
			read_expression(translator);
		} else if (skip(translator, "return")) {
			if (!at(translator, "end", "else", "elseif", "until", ";", ""))
				read_list(translator);
		} else if (skip(translator, "local", "for")) {
			read_declaration(translator);
		} else if (at(translator, "function")) {
			read_function_statement(translator);
		} else {
			read_assignment_or_call(translator);
		}
	}
}

/* From the parameters on. */
static void read_function(struct translator *translator)
{
	while (!at_end(translator) && !skip(translator, ")"))
		advance(translator);
	read_block(translator);
}

char *sv_lua_translate(const char *text)
{
	struct translator translator = {sv_lua_tokens_read(text)};
	read_block(&translator);
	struct sv_buffer out = {0};
	sv_buffer_add(&out, "local " HELPERS " = ... return function(...) ");
	sv_lua_tokens_write(&translator.tokens, &out);
	sv_buffer_add(&out, "\nend");
	sv_lua_tokens_clear(&translator.tokens);
	return sv_buffer_take(&out);
}
