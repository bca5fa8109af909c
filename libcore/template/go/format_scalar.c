#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "doc/number.h"
#include "doc/utf8.h"
#include "template/go/format_scalar.h"
#include "template/go/strconv.h"
#include "template/go/unicode.h"

static bool verb_among(struct sv_directive directive, const char *verbs)
{
	return directive.verb < 0x80 && sv_byte_among((char)directive.verb, verbs);
}

static void pad(struct sv_go_writer *out, struct sv_directive directive, struct sv_slice text)
{
	size_t missing = directive.width;
	for (struct sv_slice rest = text; missing && rest.length; missing--)
		sv_slice_take_rune(&rest);
	if (!directive.minus)
		sv_write_repeated(out, sv_slice_of(directive.zero ? "0" : " "), missing);
	sv_write(out, text);
	if (directive.minus)
		sv_write_repeated(out, sv_slice_of(" "), missing);
}

static void write_zeros(struct sv_go_writer *out, size_t wanted, size_t present)
{
	sv_write_repeated(out, sv_slice_of("0"), wanted > present ? wanted - present : 0);
}

static const char *sign_for(struct sv_directive directive, bool negative)
{
	if (negative)
		return "-";
	if (directive.plus)
		return "+";
	return directive.space ? " " : "";
}

static const char *prefix_for(struct sv_directive directive, bool starts_with_zero)
{
	if (directive.verb == 'O')
		return directive.sharp && !starts_with_zero ? "0o0" : "0o";
	switch (directive.sharp ? directive.verb : 0) {
	case 'b':
		return "0b";
	case 'o':
		return starts_with_zero ? "" : "0";
	case 'x':
		return "0x";
	case 'X':
		return "0X";
	default:
		return "";
	}
}

static unsigned base_for(struct sv_directive directive)
{
	if (verb_among(directive, "xX"))
		return 16;
	if (verb_among(directive, "oO"))
		return 8;
	return directive.verb == 'b' ? 2 : 10;
}

static void write_integer(struct sv_go_writer *out, struct sv_directive directive,
			  uint64_t magnitude, bool negative)
{
	if (directive.has_precision && !directive.precision && !magnitude)
		return;
	const char *alphabet = directive.verb == 'X' ? "0123456789ABCDEF" : "0123456789abcdef";
	unsigned base = base_for(directive);
	char room[64];
	size_t start = sizeof(room);
	do {
		room[--start] = alphabet[magnitude % base];
		magnitude /= base;
	} while (magnitude);
	struct sv_slice digits = {room + start, sizeof(room) - start};

	const char *sign = sign_for(directive, negative);
	size_t least = directive.precision;
	if (!directive.has_precision && directive.zero && !directive.minus && directive.width)
		least = directive.width - strlen(sign);
	sv_write_text(out, sign);
	sv_write_text(out, prefix_for(directive, least > digits.length || room[start] == '0'));
	write_zeros(out, least, digits.length);
	sv_write(out, digits);
}

static void write_code_point(struct sv_go_writer *out, struct sv_directive directive, uint64_t code)
{
	sv_write_format(out, "U+%0*" PRIX64, directive.precision > 4 ? (int)directive.precision : 4,
			code);
	if (directive.sharp && code <= 0x10FFFF && sv_rune_is_printable((uint32_t)code)) {
		sv_write_text(out, " '");
		sv_write_rune(out, (uint32_t)code);
		sv_write_byte(out, '\'');
	}
}

static bool format_integer(struct sv_go_writer *out, struct sv_directive *directive,
			   struct sv_value value)
{
	uint64_t bits = (uint64_t)value.integer;
	if (verb_among(*directive, "cq")) {
		struct sv_go_writer *letter =
			directive->verb == 'c' ? out : sv_go_writer_new(out->go);
		sv_write_rune(letter, bits > 0x10FFFF ? SV_UTF8_REPLACEMENT : (uint32_t)bits);
		if (directive->verb == 'q')
			sv_go_quote(out, sv_go_writer_peek(letter), '\'', directive->plus);
		return true;
	}
	if (!verb_among(*directive, "vdboOxXU"))
		return false;
	bool is_signed = value.kind == SV_GO_INT || value.kind == SV_GO_INT64;
	if (directive->go_syntax && !is_signed) {
		directive->verb = 'x';
		directive->sharp = true;
	}
	bool negative = is_signed && value.integer < 0;
	if (directive->verb == 'U')
		write_code_point(out, *directive, bits);
	else
		write_integer(out, *directive, negative ? 0 - bits : bits, negative);
	directive->zero = false;
	return true;
}

static void write_binary_float(struct sv_go_writer *out, double magnitude)
{
	int exponent = 0;
	frexp(magnitude, &exponent);
	exponent = magnitude < 0x1p-1022 ? -1074 : exponent - 53;
	sv_write_format(out, "%.0fp%+d", ldexp(magnitude, -exponent), exponent);
}

static double round_hex(double magnitude, int places)
{
	int shift = magnitude == 0 ? 0 : 4 * places - ilogb(magnitude);
	return ldexp(nearbyint(ldexp(magnitude, shift)), -shift);
}

/* As C's %a, but the exponent has two digits. */
static void write_hex_float(struct sv_go_writer *out, struct sv_directive directive,
			    double magnitude)
{
	int precision = directive.has_precision ? (int)directive.precision : -1;
	/* Rounding first keeps the leading digit 1. */
	if (precision >= 0 && precision < 13)
		magnitude = fmin(round_hex(magnitude, precision), DBL_MAX);
	if (directive.sharp && directive.verb == 'x' && precision < 0 &&
	    round_hex(magnitude, 4) == magnitude)
		precision = 4;
	char format[sizeof("%#.*a")];
	snprintf(format, sizeof(format), "%%%s.*%c", directive.sharp ? "#" : "",
		 directive.verb == 'x' ? 'a' : 'A');
	sv_write_format(out, format, precision, magnitude);
	char *last = out->bytes.data + out->bytes.length - 1;
	if (sv_byte_among(last[-1], "+-")) {
		char digit = *last;
		*last = '0';
		sv_write_byte(out, digit);
	}
}

static void write_shortest_float(struct sv_go_writer *out, struct sv_directive directive,
				 double magnitude)
{
	char text[SV_NUMBER_TEXT_SIZE];
	sv_number_format_general(text, magnitude);
	char *exponent = strchr(text, 'e');
	if (exponent && directive.verb == 'G')
		*exponent = 'E';
	if (!directive.sharp) {
		sv_write_text(out, text);
		return;
	}
	int digits = (int)strlen(sv_number_digits(magnitude).digits);
	if (exponent)
		sv_write_format(out, directive.verb == 'G' ? "%.*E" : "%.*e",
				digits > 6 ? digits - 1 : 5, magnitude);
	else
		sv_write_format(out, "%#.*g", digits > 6 ? digits : 6, magnitude);
}

static void write_magnitude(struct sv_go_writer *out, struct sv_directive directive,
			    double magnitude)
{
	sv_go_charge(out->go, 8 * SV_GO_STEP);
	if (directive.verb == 'b') {
		write_binary_float(out, magnitude);
	} else if (verb_among(directive, "xX")) {
		write_hex_float(out, directive, magnitude);
	} else if (verb_among(directive, "vgG") && !directive.has_precision) {
		write_shortest_float(out, directive, magnitude);
	} else {
		char format[sizeof("%#.*f")];
		snprintf(format, sizeof(format), "%%%s.*%c", directive.sharp ? "#" : "",
			 directive.verb == 'v' ? 'g' : (char)directive.verb);
		sv_write_format(out, format, directive.has_precision ? (int)directive.precision : 6,
				magnitude);
	}
}

static bool format_float(struct sv_go_writer *out, struct sv_directive *directive, double number)
{
	if (!verb_among(*directive, "vbgGxXfFeE"))
		return false;
	const char *sign = sign_for(*directive, !isnan(number) && signbit(number));
	if (isfinite(number)) {
		struct sv_go_writer *digits = sv_go_writer_new(out->go);
		write_magnitude(digits, *directive, fabs(number));
		sv_write_text(out, sign);
		if (directive->zero && !directive->minus)
			write_zeros(out, directive->width, strlen(sign) + digits->bytes.length);
		sv_write(out, sv_go_writer_peek(digits));
	} else {
		sv_write_text(out, isinf(number) && !*sign ? "+" : sign);
		sv_write_text(out, isinf(number) ? "Inf" : "NaN");
	}
	directive->zero = false;
	return true;
}

static bool format_complex(struct sv_go_writer *out, struct sv_directive *directive,
			   struct sv_value value)
{
	sv_write_byte(out, '(');
	bool suits = sv_format_scalar(out, *directive, sv_float(value.pair.real));
	directive->plus = true;
	sv_format_scalar(out, *directive, sv_float(value.pair.imaginary));
	sv_write_text(out, "i)");
	directive->width = 0;
	return suits;
}

static void write_hex_string(struct sv_go_writer *out, struct sv_directive directive,
			     struct sv_slice text)
{
	bool upper = directive.verb == 'X';
	for (size_t i = 0; i < text.length; i++) {
		if (directive.has_precision && i == directive.precision)
			break;
		if (directive.space && i)
			sv_write_byte(out, ' ');
		if (directive.sharp && (directive.space || !i))
			sv_write_text(out, upper ? "0X" : "0x");
		sv_write_format(out, upper ? "%02X" : "%02x", (unsigned char)text.data[i]);
	}
}

static bool can_backquote(struct sv_slice text)
{
	if (!sv_utf8_is_valid(text.data, text.length))
		return false;
	while (text.length) {
		uint32_t rune = sv_slice_take_rune(&text);
		if ((rune < ' ' && rune != '\t') || rune == '`' || rune == 0x7F || rune == 0xFEFF)
			return false;
	}
	return true;
}

static bool format_string(struct sv_go_writer *out, struct sv_directive directive,
			  struct sv_slice text)
{
	if (verb_among(directive, "xX")) {
		write_hex_string(out, directive, text);
		return true;
	}
	if (directive.has_precision) {
		struct sv_slice rest = text;
		for (size_t i = 0; i < directive.precision && rest.length; i++)
			sv_slice_take_rune(&rest);
		text.length -= rest.length;
	}
	if (directive.verb != 'q' && !directive.go_syntax) {
		sv_write(out, text);
	} else if (directive.sharp && can_backquote(text)) {
		sv_write_byte(out, '`');
		sv_write(out, text);
		sv_write_byte(out, '`');
	} else {
		sv_go_quote(out, text, '"', directive.plus);
	}
	return verb_among(directive, "vsq");
}

static bool format_unpadded(struct sv_go_writer *out, struct sv_directive *directive,
			    struct sv_value value)
{
	switch (value.kind) {
	case SV_GO_BOOL:
		sv_write_text(out, value.truth ? "true" : "false");
		return verb_among(*directive, "vt");
	case SV_GO_FLOAT:
		return format_float(out, directive, value.real);
	case SV_GO_COMPLEX:
		return format_complex(out, directive, value);
	case SV_GO_STRING:
		return format_string(out, *directive, value.text);
	default:
		return format_integer(out, directive, value);
	}
}

bool sv_format_scalar(struct sv_go_writer *out, struct sv_directive directive,
		      struct sv_value value)
{
	size_t mark = out->go->deferred_count;
	struct sv_go_writer *text = sv_go_writer_new(out->go);
	bool suits = format_unpadded(text, &directive, value);
	if (suits)
		pad(out, directive, sv_go_writer_peek(text));
	sv_go_unwind(out->go, mark);
	return suits;
}
