#include "template/lexer.h"

#include "template/go/strconv.h"
#include "template/go/unicode.h"

#define SPACES " \t\r\n"

static void skip_all(struct sv_slice *rest, const char *bytes)
{
	sv_slice_take(rest, sv_slice_span(*rest, bytes));
}

static bool skip_one(struct sv_slice *rest, const char *bytes)
{
	return sv_slice_take(rest, sv_byte_among(sv_slice_at(*rest, 0), bytes)).length > 0;
}

/* Makes later errors point at the start of the unread text. */
static size_t locate(struct sv_lexer *lexer)
{
	lexer->go->position = lexer->go->source.length - lexer->rest.length;
	return lexer->go->position;
}

static bool opens_with_trim(struct sv_slice rest)
{
	return sv_slice_skip(&rest, "{{-") && skip_one(&rest, SPACES);
}

static bool take_close(struct sv_slice *rest)
{
	struct sv_slice after = *rest;
	if (!skip_one(&after, SPACES) || !sv_slice_skip(&after, "-}}"))
		return sv_slice_skip(rest, "}}");
	skip_all(&after, SPACES);
	*rest = after;
	return true;
}

static void skip_comment(struct sv_lexer *lexer)
{
	struct sv_slice comment;
	if (!sv_slice_cut(&lexer->rest, "*/", &comment))
		sv_go_fail(lexer->go, "unclosed comment");
	if (!take_close(&lexer->rest))
		sv_go_fail(lexer->go, "comment ends before closing delimiter");
}

static struct sv_token next_outside(struct sv_lexer *lexer)
{
	struct sv_slice *rest = &lexer->rest;
	while (rest->length) {
		struct sv_token token = {.type = SV_TOKEN_TEXT, .position = locate(lexer)};
		size_t open = sv_slice_find(*rest, sv_slice_of("{{"));
		token.text = sv_slice_take(rest, open == SV_NOWHERE ? rest->length : open);
		bool trims = opens_with_trim(*rest);
		while (trims &&
		       sv_byte_among(sv_slice_at(token.text, token.text.length - 1), SPACES))
			token.text.length--;
		if (token.text.length)
			return token;

		token = (struct sv_token){.type = SV_TOKEN_OPEN, .position = locate(lexer)};
		token.text = sv_slice_take(rest, trims ? 4 : 2);
		lexer->in_action = !sv_slice_skip(rest, "/*");
		if (lexer->in_action)
			return token;
		skip_comment(lexer);
	}
	return (struct sv_token){.type = SV_TOKEN_END, .text = *rest, .position = locate(lexer)};
}

static bool skip_word_rune(struct sv_lexer *lexer)
{
	struct sv_slice after = lexer->rest;
	if (!after.length || !sv_rune_is_word(sv_slice_take_rune(&after)))
		return false;
	lexer->rest = after;
	return true;
}

static void skip_name(struct sv_lexer *lexer)
{
	while (skip_word_rune(lexer))
		;
	struct sv_slice after = lexer->rest;
	if (!after.length || skip_one(&after, SPACES ".,|:()") || sv_slice_skip(&after, "}}"))
		return;
	uint32_t rune = sv_slice_take_rune(&after);
	locate(lexer);
	sv_go_fail(lexer->go, "bad character U+%04X in a name%s", rune,
		   rune == '-' ? "; read a key that has a dash with index" : "");
}

static void skip_number(struct sv_lexer *lexer)
{
	struct sv_slice *rest = &lexer->rest;
	const char *digits = SV_DIGITS "_";
	const char *exponent = "eE";
	skip_one(rest, "+-");
	if (skip_one(rest, "0")) {
		if (skip_one(rest, "xX")) {
			digits = SV_DIGITS "abcdefABCDEF_";
			exponent = "pP";
		} else if (skip_one(rest, "oObB")) {
			exponent = "";
		}
	}
	skip_all(rest, digits);
	if (skip_one(rest, "."))
		skip_all(rest, digits);
	if (skip_one(rest, exponent)) {
		skip_one(rest, "+-");
		skip_all(rest, SV_DIGITS "_");
	}
	skip_one(rest, "i");
	if (skip_word_rune(lexer))
		sv_go_fail(lexer->go, "bad number syntax");
}

static void skip_quoted(struct sv_lexer *lexer, char quote)
{
	bool raw = quote == '`';
	bool escaped = false;
	for (size_t i = 1; i < lexer->rest.length; i++) {
		char byte = lexer->rest.data[i];
		if (byte == '\n' && !raw)
			break;
		if (byte == quote && !escaped) {
			sv_slice_take(&lexer->rest, i + 1);
			return;
		}
		escaped = !raw && !escaped && byte == '\\';
	}
	sv_go_fail(lexer->go, "unterminated quoted string");
}

static enum sv_token_type skip_token(struct sv_lexer *lexer)
{
	struct sv_slice *rest = &lexer->rest;
	char first = rest->data[0];
	if (sv_byte_among(first, "\"`'")) {
		skip_quoted(lexer, first);
		return first == '\'' ? SV_TOKEN_CHARACTER : SV_TOKEN_STRING;
	}
	if (sv_byte_among(first, "+-" SV_DIGITS) ||
	    (first == '.' && sv_byte_among(sv_slice_at(*rest, 1), SV_DIGITS))) {
		skip_number(lexer);
		if (sv_byte_among(sv_slice_at(*rest, 0), "+-"))
			skip_number(lexer); /* the second half of a complex number */
		return SV_TOKEN_NUMBER;
	}
	if (skip_one(rest, ".$")) {
		skip_name(lexer);
		return first == '.' ? SV_TOKEN_FIELD : SV_TOKEN_VARIABLE;
	}
	if (skip_word_rune(lexer)) {
		skip_name(lexer);
		return SV_TOKEN_WORD;
	}
	if (!sv_slice_skip(rest, ":="))
		sv_slice_take_rune(rest);
	return SV_TOKEN_SIGN;
}

struct sv_token sv_lexer_next(struct sv_lexer *lexer)
{
	if (!lexer->in_action)
		return next_outside(lexer);
	struct sv_token token = {.type = SV_TOKEN_CLOSE, .text = sv_slice_of("}}")};
	for (;; token.spaced = true) {
		token.position = locate(lexer);
		if (take_close(&lexer->rest)) {
			lexer->in_action = false;
			return token;
		}
		if (!skip_one(&lexer->rest, SPACES))
			break;
	}
	if (!lexer->rest.length)
		sv_go_fail(lexer->go, "unclosed action");
	token.text = lexer->rest;
	token.type = skip_token(lexer);
	token.text.length -= lexer->rest.length;
	return token;
}
