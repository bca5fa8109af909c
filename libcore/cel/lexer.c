#include "cel/lexer.h"

#include "template/go/strconv.h"

#define HEX_DIGITS SV_DIGITS "abcdefABCDEF"

static void skip_blanks(struct sv_slice *rest)
{
	for (;;) {
		sv_slice_take(rest, sv_slice_span(*rest, " \t\r\n\f"));
		if (!sv_slice_skip(rest, "//"))
			return;
		sv_slice_cut(rest, "\n", &(struct sv_slice){0});
	}
}

static size_t digits_at(struct sv_slice text, size_t offset)
{
	return offset < text.length ? sv_slice_span(sv_slice_from(text, offset), SV_DIGITS) : 0;
}

/* The length of the decimal number that `text` starts with, fraction and exponent included. */
static size_t decimal_length(struct sv_slice text)
{
	size_t length = digits_at(text, 0);
	if (sv_slice_at(text, length) == '.' && digits_at(text, length + 1))
		length += 1 + digits_at(text, length + 1);
	if (!sv_byte_among(sv_slice_at(text, length), "eE"))
		return length;
	size_t exponent = length + 1 + sv_byte_among(sv_slice_at(text, length + 1), "+-");
	return digits_at(text, exponent) ? exponent + digits_at(text, exponent) : length;
}

static struct sv_cel_value take_number(struct sv_go *go, struct sv_slice *rest)
{
	bool is_hex = sv_byte_among(sv_slice_at(*rest, 2), HEX_DIGITS) && sv_slice_skip(rest, "0x");
	struct sv_slice digits = sv_slice_take(rest, is_hex ? sv_slice_span(*rest, HEX_DIGITS)
							    : decimal_length(*rest));
	struct sv_cel_value number = {SV_CEL_DOUBLE};
	bool fits = false;
	if (!is_hex && digits_at(digits, 0) < digits.length) {
		fits = sv_go_parse_float(go, digits, &number.real);
	} else {
		bool is_unsigned = sv_slice_skip(rest, "u") || sv_slice_skip(rest, "U");
		number.kind = is_unsigned ? SV_CEL_UINT : SV_CEL_INT;
		fits = sv_go_parse_unsigned(digits, is_hex ? 16 : 10, &number.natural) == SV_PARSED;
	}
	if (!fits)
		sv_go_raise(go, SV_INVALID, "the number is out of range");
	return number;
}

/* Go's escapes, and a few more. In a string, \xE9 is a character rather than a byte. */
static void take_escape(struct sv_go_writer *out, struct sv_slice *rest, bool is_bytes)
{
	char letter = sv_slice_at(*rest, 1);
	if (sv_byte_among(letter, "?`'\"")) {
		sv_write_byte(out, sv_slice_take(rest, 2).data[1]);
		return;
	}
	char lowered[] = {'\\', 'x', sv_slice_at(*rest, 2), sv_slice_at(*rest, 3)};
	struct sv_slice escape =
		letter == 'X' ? (struct sv_slice){lowered, sizeof(lowered)} : *rest;
	size_t length = escape.length;
	uint32_t rune = 0;
	bool is_byte = false;
	if ((is_bytes && sv_byte_among(letter, "uU")) ||
	    !sv_go_unquote_rune(&escape, '"', &rune, &is_byte))
		sv_go_raise(
			out->go, SV_INVALID,
			"the string has an unknown escape; double the backslash, or write r'...'");
	sv_slice_take(rest, length - escape.length);
	if (is_bytes)
		sv_write_byte(out, (char)rune);
	else
		sv_write_rune(out, rune);
}

/* False, with nothing taken, if no string starts here. */
static bool take_string(struct sv_go *go, struct sv_slice *source, struct sv_cel_value *string)
{
	struct sv_slice rest = *source;
	bool is_bytes = sv_slice_skip(&rest, "b") || sv_slice_skip(&rest, "B");
	bool is_raw = sv_slice_skip(&rest, "r") || sv_slice_skip(&rest, "R");
	const char *const *quote = SV_WORDS("'''", "\"\"\"", "'", "\"");
	while (*quote && !sv_slice_skip(&rest, *quote))
		quote++;
	if (!*quote)
		return false;
	struct sv_go_writer *out = sv_go_writer_new(go);
	while (!sv_slice_skip(&rest, *quote)) {
		if (!rest.length || (!(*quote)[1] && sv_byte_among(rest.data[0], "\r\n")))
			sv_go_raise(go, SV_INVALID, "the string has no closing %s", *quote);
		if (!is_raw && rest.data[0] == '\\')
			take_escape(out, &rest, is_bytes);
		else if (sv_slice_skip(&rest, "\r\n") || sv_slice_skip(&rest, "\r"))
			sv_write_byte(out, '\n');
		else
			sv_write_rune(out, sv_slice_take_rune(&rest));
	}
	*string = (struct sv_cel_value){is_bytes ? SV_CEL_BYTES : SV_CEL_STRING,
					.text = sv_go_writer_finish(out)};
	*source = rest;
	return true;
}

static enum sv_cel_token_type take_word(struct sv_slice *rest, struct sv_cel_value *value)
{
	struct sv_slice word = sv_slice_take(rest, sv_slice_span(*rest, SV_ALPHANUMERIC "_"));
	if (sv_slice_is(word, "null"))
		*value = (struct sv_cel_value){SV_CEL_NULL};
	else if (sv_slice_is(word, "true") || sv_slice_is(word, "false"))
		*value = sv_cel_bool(sv_slice_is(word, "true"));
	else
		return sv_slice_is(word, "in") ? SV_CEL_SYMBOL : SV_CEL_NAME;
	return SV_CEL_LITERAL;
}

static enum sv_cel_token_type take_token(struct sv_go *go, struct sv_slice *rest,
					 struct sv_cel_value *value)
{
	if (!rest->length)
		return SV_CEL_END;
	if (digits_at(*rest, rest->data[0] == '.')) {
		*value = take_number(go, rest);
		return SV_CEL_LITERAL;
	}
	if (take_string(go, rest, value))
		return SV_CEL_LITERAL;
	if (sv_byte_among(rest->data[0], SV_ALPHANUMERIC "_"))
		return take_word(rest, value);
	for (const char *const *pair = SV_WORDS("==", "!=", "<=", ">=", "&&", "||"); *pair; pair++)
		if (sv_slice_skip(rest, *pair))
			return SV_CEL_SYMBOL;
	/* The parser refuses what is no symbol of CEL's. */
	sv_slice_take_rune(rest);
	return SV_CEL_SYMBOL;
}

struct sv_cel_token sv_cel_token_at(struct sv_go *go, size_t offset)
{
	struct sv_slice rest = sv_slice_from(go->source, offset);
	skip_blanks(&rest);
	struct sv_cel_token token = {.position = go->source.length - rest.length};
	go->position = token.position;
	token.type = take_token(go, &rest, &token.value);
	token.text = sv_slice_part(go->source, token.position, go->source.length - rest.length);
	return token;
}
