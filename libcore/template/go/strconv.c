#include "template/go/strconv.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#include "doc/utf8.h"
#include "template/go/unicode.h"

static const char ESCAPED[] = "\a\b\f\n\r\t\v\\";
static const char ESCAPES[] = "abfnrtv\\";

static bool take_sign(struct sv_slice *text)
{
	return !sv_slice_skip(text, "+") && sv_slice_skip(text, "-");
}

/* The base that a prefix such as 0x names, or 0. */
static unsigned prefixed_base(struct sv_slice text)
{
	if (text.length < 3 || text.data[0] != '0')
		return 0;
	switch (text.data[1] | 0x20) {
	case 'b':
		return 2;
	case 'o':
		return 8;
	case 'x':
		return 16;
	default:
		return 0;
	}
}

/* An underscore stands between digits, or after the prefix. */
static bool underscores_separate_digits(struct sv_slice text)
{
	unsigned prefix = prefixed_base(text);
	unsigned base = prefix == 16 ? 16 : 10;
	for (size_t i = 0; i < text.length; i++) {
		if (text.data[i] != '_')
			continue;
		bool follows = (prefix && i == 2) || (i && sv_digit_value(text.data[i - 1]) < base);
		if (!follows || sv_digit_value(sv_slice_at(text, i + 1)) >= base)
			return false;
	}
	return true;
}

enum sv_parsed sv_go_parse_unsigned(struct sv_slice text, unsigned base, uint64_t *number)
{
	*number = 0;
	bool literal = base == 0;
	if (!text.length || (literal && !underscores_separate_digits(text)))
		return SV_MALFORMED;
	if (literal) {
		base = prefixed_base(text);
		if (base)
			sv_slice_take(&text, 2);
		else
			base = text.data[0] == '0' ? 8 : 10;
	}
	uint64_t total = 0;
	for (size_t i = 0; i < text.length; i++) {
		if (literal && text.data[i] == '_')
			continue;
		unsigned digit = sv_digit_value(text.data[i]);
		if (digit >= base)
			return SV_MALFORMED;
		if (total > (UINT64_MAX - digit) / base) {
			*number = UINT64_MAX;
			return SV_OUT_OF_RANGE;
		}
		total = total * base + digit;
	}
	*number = total;
	return SV_PARSED;
}

enum sv_parsed sv_go_parse_integer(struct sv_slice text, unsigned base, int64_t *number)
{
	bool negative = take_sign(&text);
	uint64_t most = (uint64_t)INT64_MAX + negative;
	uint64_t magnitude = 0;
	enum sv_parsed outcome = sv_go_parse_unsigned(text, base, &magnitude);
	if (magnitude > most) {
		magnitude = most;
		outcome = SV_OUT_OF_RANGE;
	}
	*number = (int64_t)(negative ? 0 - magnitude : magnitude);
	return outcome;
}

bool sv_go_parse_float(struct sv_go *go, struct sv_slice text, double *number)
{
	struct sv_slice body = text;
	take_sign(&body);
	char *plain = sv_go_alloc(go, text.length + 1, 1);
	size_t length = 0;
	for (size_t i = 0; i < text.length; i++)
		if (text.data[i] != '_')
			plain[length++] = text.data[i];
	char *end = NULL;
	*number = strtod(plain, &end);
	if (!length || end != plain + length || !underscores_separate_digits(body))
		return false;
	if (isnan(*number))
		return strcasecmp(plain, "nan") == 0;
	if (isinf(*number))
		return sv_byte_among(body.data[0], "iI");
	if (prefixed_base(body) && sv_slice_find_any(body, "pP") == SV_NOWHERE)
		return false;
	return sv_byte_among(body.data[0], SV_DIGITS ".");
}

int64_t sv_go_truncate(double number)
{
	return number >= -0x1p63 && number < 0x1p63 ? (int64_t)number : INT64_MIN;
}

static void quote_rune(struct sv_go_writer *out, uint32_t rune, char quote, bool ascii)
{
	const char *escaped = rune && rune < 0x80 ? strchr(ESCAPED, (int)rune) : NULL;
	if (escaped || rune == (uint32_t)quote)
		sv_write_format(out, "\\%c", escaped ? ESCAPES[escaped - ESCAPED] : quote);
	else if ((!ascii || rune < 0x80) && sv_rune_is_printable(rune))
		sv_write_rune(out, rune);
	else if (rune < 0x80)
		sv_write_format(out, "\\x%02x", rune);
	else
		sv_write_format(out, rune < 0x10000 ? "\\u%04x" : "\\U%08x", rune);
}

void sv_go_quote(struct sv_go_writer *out, struct sv_slice text, char quote, bool ascii)
{
	sv_write_byte(out, quote);
	while (text.length) {
		const char *start = text.data;
		uint32_t rune = sv_slice_take_rune(&text);
		if (rune == SV_UTF8_REPLACEMENT && text.data == start + 1)
			sv_write_format(out, "\\x%02x", (unsigned char)*start);
		else
			quote_rune(out, rune, quote, ascii);
	}
	sv_write_byte(out, quote);
}

static bool take_code(struct sv_slice *rest, size_t digits, unsigned base, uint32_t *rune)
{
	uint64_t code = 0;
	if (rest->length < digits ||
	    sv_go_parse_unsigned(sv_slice_take(rest, digits), base, &code) != SV_PARSED)
		return false;
	*rune = (uint32_t)code;
	return code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF);
}

bool sv_go_unquote_rune(struct sv_slice *rest, char quote, uint32_t *rune, bool *is_byte)
{
	*is_byte = false;
	if (!rest->length || rest->data[0] == quote)
		return false;
	if (!sv_slice_skip(rest, "\\")) {
		*rune = sv_slice_take_rune(rest);
		return true;
	}
	if (sv_slice_skip(rest, "u"))
		return take_code(rest, 4, 16, rune);
	if (sv_slice_skip(rest, "U"))
		return take_code(rest, 8, 16, rune);
	char letter = sv_slice_at(*rest, 0);
	if (letter == quote || sv_byte_among(letter, ESCAPES)) {
		*rune = (uint32_t)(letter == quote ? quote
						   : ESCAPED[strchr(ESCAPES, letter) - ESCAPES]);
		sv_slice_take(rest, 1);
		return true;
	}
	*is_byte = true;
	if (sv_slice_skip(rest, "x"))
		return take_code(rest, 2, 16, rune);
	return take_code(rest, 3, 8, rune) && *rune <= 0xFF;
}

bool sv_go_unquote(struct sv_go_writer *out, struct sv_slice literal)
{
	struct sv_slice rest = sv_slice_part(literal, 1, literal.length - 1);
	if (literal.data[0] == '`') {
		for (size_t i = 0; i < rest.length; i++)
			if (rest.data[i] != '\r')
				sv_write_byte(out, rest.data[i]);
		return true;
	}
	while (rest.length) {
		uint32_t rune = 0;
		bool is_byte = false;
		if (!sv_go_unquote_rune(&rest, '"', &rune, &is_byte))
			return false;
		if (is_byte)
			sv_write_byte(out, (char)rune);
		else
			sv_write_rune(out, rune);
	}
	return true;
}
