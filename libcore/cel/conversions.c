#include "cel/conversions.h"

#include <inttypes.h>
#include <math.h>

#include "doc/number.h"
#include "doc/utf8.h"
#include "template/go/strconv.h"

struct sv_cel_value sv_cel_to_bool(const struct sv_cel_call *call)
{
	static const char *const spellings[][2] = {
		{"0", "1"},        {"f", "t"},        {"F", "T"},
		{"false", "true"}, {"False", "True"}, {"FALSE", "TRUE"},
	};
	for (size_t i = 0; i < 2 * SV_COUNT(spellings); i++)
		if (sv_slice_is(call->operands[0].text, spellings[i / 2][i % 2]))
			return sv_cel_bool(i % 2);
	return sv_cel_error("bool() cannot read the string");
}

struct sv_cel_value sv_cel_to_bytes(const struct sv_cel_call *call)
{
	return (struct sv_cel_value){SV_CEL_BYTES, .text = call->operands[0].text};
}

struct sv_cel_value sv_cel_to_double(const struct sv_cel_call *call)
{
	struct sv_cel_value value = call->operands[0];
	if (value.kind == SV_CEL_INT)
		return sv_cel_double((double)value.integer);
	if (value.kind == SV_CEL_UINT)
		return sv_cel_double((double)value.natural);
	double real = 0;
	return sv_go_parse_float(call->run->go, value.text, &real)
		       ? sv_cel_double(real)
		       : sv_cel_error("double() cannot read the string");
}

struct sv_cel_value sv_cel_to_int(const struct sv_cel_call *call)
{
	struct sv_cel_value value = call->operands[0];
	struct sv_cel_value too_large = sv_cel_error("the number is out of range for int()");
	int64_t integer = 0;
	switch (value.kind) {
	case SV_CEL_UINT:
		return value.natural <= INT64_MAX ? sv_cel_int((int64_t)value.natural) : too_large;
	case SV_CEL_DOUBLE:
		return fabs(value.real) < 0x1p63 ? sv_cel_int((int64_t)value.real) : too_large;
	case SV_CEL_TIMESTAMP:
		return sv_cel_int(value.time->seconds);
	case SV_CEL_DURATION:
		return sv_cel_int(value.integer);
	default:
		sv_cel_need_plain_types(call->run);
		return sv_go_parse_integer(value.text, 10, &integer) == SV_PARSED
			       ? sv_cel_int(integer)
			       : sv_cel_error("int() cannot read the string");
	}
}

struct sv_cel_value sv_cel_to_uint(const struct sv_cel_call *call)
{
	struct sv_cel_value value = call->operands[0];
	struct sv_cel_value outside = sv_cel_error("the number is out of range for uint()");
	if (value.kind == SV_CEL_INT)
		return value.integer >= 0 ? sv_cel_uint((uint64_t)value.integer) : outside;
	if (value.kind == SV_CEL_DOUBLE)
		return value.real >= 0 && value.real < 0x1p64 ? sv_cel_uint((uint64_t)value.real)
							      : outside;
	uint64_t natural = 0;
	return sv_go_parse_unsigned(value.text, 10, &natural) == SV_PARSED
		       ? sv_cel_uint(natural)
		       : sv_cel_error("uint() cannot read the string");
}

static void write_double(struct sv_go_writer *out, double real)
{
	char text[SV_NUMBER_TEXT_SIZE];
	if (isfinite(real)) {
		sv_number_format_general(text, real);
		sv_write_text(out, text);
	} else if (isnan(real)) {
		sv_write_text(out, "NaN");
	} else {
		sv_write_text(out, real > 0 ? "+Inf" : "-Inf");
	}
}

/* By way of a double, as in cel-go, with its fewest digits and no exponent. */
static void write_seconds(struct sv_go_writer *out, int64_t duration)
{
	int64_t whole = duration / SV_TIME_SECOND;
	double seconds = (double)whole + (double)(duration % SV_TIME_SECOND) / 1e9;
	struct sv_digits shortest = sv_number_digits(seconds);
	int decimals = (int)strlen(shortest.digits) - 1 - shortest.exponent;
	sv_write_format(out, "%.*fs", decimals > 0 ? decimals : 0, seconds);
}

struct sv_cel_value sv_cel_to_string(const struct sv_cel_call *call)
{
	struct sv_cel_value value = call->operands[0];
	if (value.kind == SV_CEL_BYTES)
		return sv_utf8_is_valid(value.text.data, value.text.length)
			       ? sv_cel_string(value.text)
			       : sv_cel_error("the bytes are not UTF-8");
	struct sv_go_writer *out = sv_go_writer_new(call->run->go);
	if (value.kind == SV_CEL_BOOL)
		sv_write_text(out, value.truth ? "true" : "false");
	else if (value.kind == SV_CEL_INT)
		sv_write_format(out, "%" PRId64, value.integer);
	else if (value.kind == SV_CEL_UINT)
		sv_write_format(out, "%" PRIu64, value.natural);
	else if (value.kind == SV_CEL_DOUBLE)
		write_double(out, value.real);
	else if (value.kind == SV_CEL_DURATION)
		write_seconds(out, value.integer);
	else
		sv_time_write(out, sv_slice_of(SV_TIME_RFC_3339), value.time);
	return sv_cel_string(sv_go_writer_finish(out));
}
