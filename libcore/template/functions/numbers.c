/* Conversions, integer arithmetic, rounding and sequences. Integers wrap around, as in Go. */
#include <math.h>

#include "template/functions/functions.h"
#include "template/go/format.h"
#include "template/go/strconv.h"

/* "12.7" is 12, but "1e3" is no integer. */
static struct sv_slice without_fraction(struct sv_slice text)
{
	struct sv_slice fraction = text;
	struct sv_slice whole;
	sv_slice_cut(&fraction, ".", &whole);
	struct sv_slice digits = sv_slice_from(whole, sv_byte_among(sv_slice_at(whole, 0), "+-"));
	bool plain = sv_slice_span(digits, SV_DIGITS) == digits.length &&
		     sv_slice_span(fraction, SV_DIGITS) == fraction.length;
	return plain ? whole : text;
}

int64_t sv_cast_integer(struct sv_value value)
{
	int64_t number = 0;
	switch (value.kind) {
	case SV_GO_BOOL:
		return value.truth;
	case SV_GO_FLOAT:
		return sv_go_truncate(value.real);
	case SV_GO_STRING:
		return sv_go_parse_integer(without_fraction(value.text), 0, &number) ? 0 : number;
	default:
		return sv_value_is_integer(value) ? value.integer : 0;
	}
}

double sv_cast_float(struct sv_go *go, struct sv_value value)
{
	double number = 0;
	if (value.kind == SV_GO_STRING)
		return sv_go_parse_float(go, value.text, &number) ? number : 0;
	return value.kind == SV_GO_FLOAT ? value.real : (double)sv_cast_integer(value);
}

static struct sv_value convert(const struct sv_go_call *call)
{
	if (call->function->variant == SV_GO_FLOAT)
		return sv_float(sv_cast_float(call->go, call->args[0]));
	return (struct sv_value){.kind = call->function->variant,
				 .integer = sv_cast_integer(call->args[0])};
}

static struct sv_value from_decimal(const struct sv_go_call *call)
{
	int64_t number = 0;
	sv_go_parse_integer(call->args[0].text, 10, &number);
	return sv_int(number);
}

static struct sv_value from_octal(const struct sv_go_call *call)
{
	int64_t number = 0;
	struct sv_slice text = sv_go_to_string(call->go, call->args[0]).text;
	return sv_int64(sv_go_parse_integer(text, 8, &number) ? 0 : number);
}

static int64_t operate(struct sv_go *go, int operation, int64_t left, int64_t right)
{
	switch (operation) {
	case '+':
		return (int64_t)((uint64_t)left + (uint64_t)right);
	case '-':
		return (int64_t)((uint64_t)left - (uint64_t)right);
	case '*':
		return (int64_t)((uint64_t)left * (uint64_t)right);
	case '<':
		return right < left ? right : left;
	case '>':
		return right > left ? right : left;
	default:
		break;
	}
	if (right == 0)
		sv_go_fail(go, "integer divide by zero");
	if (right == -1)
		return operation == '/' ? operate(go, '-', 0, left) : 0;
	return operation == '/' ? left / right : left % right;
}

static struct sv_value fold_integers(const struct sv_go_call *call)
{
	int64_t result = call->count ? sv_cast_integer(call->args[0]) : 0;
	for (size_t i = 1; i < call->count; i++)
		result = operate(call->go, call->function->variant, result,
				 sv_cast_integer(call->args[i]));
	return sv_int64(result);
}

static struct sv_value increment(const struct sv_go_call *call)
{
	return sv_int64(operate(call->go, '+', sv_cast_integer(call->args[0]), 1));
}

/* The variant is 1 for the greatest and -1 for the least. */
static struct sv_value extreme_float(const struct sv_go_call *call)
{
	double sign = call->function->variant;
	double best = sign * sv_cast_float(call->go, call->args[0]);
	for (size_t i = 1; i < call->count && best != INFINITY; i++) {
		double next = sign * sv_cast_float(call->go, call->args[i]);
		if (next > best || isnan(next) || next == INFINITY ||
		    (next == best && !signbit(next)))
			best = next;
	}
	return sv_float(sign * best);
}

static struct sv_value round_whole(const struct sv_go_call *call)
{
	double number = sv_cast_float(call->go, call->args[0]);
	return sv_float(call->function->variant == '>' ? ceil(number) : floor(number));
}

static struct sv_value round_places(const struct sv_go_call *call)
{
	double places = (double)call->args[1].integer;
	double scale = places < 0 ? 1 / pow(10, -places) : pow(10, places);
	double scaled = scale * sv_cast_float(call->go, call->args[0]);
	double threshold = call->count > 2 ? call->args[2].real : 0.5;
	return sv_float((scaled - trunc(scaled) >= threshold ? ceil(scaled) : floor(scaled)) /
			scale);
}

static struct sv_value count_from(struct sv_go *go, int64_t start, int64_t stop, int64_t step)
{
	struct sv_value numbers = sv_go_list_new(SV_GO_INT);
	for (int64_t i = start; step > 0 ? i < stop : step < 0 && i > stop;
	     i = operate(go, '+', i, step))
		sv_go_list_add(go, &numbers, sv_int(i));
	return numbers;
}

static struct sv_value until(const struct sv_go_call *call)
{
	return count_from(call->go, 0, call->args[0].integer, call->args[0].integer < 0 ? -1 : 1);
}

static struct sv_value until_step(const struct sv_go_call *call)
{
	return count_from(call->go, call->args[0].integer, call->args[1].integer,
			  call->args[2].integer);
}

static struct sv_value sequence(const struct sv_go_call *call)
{
	if (call->count < 1 || call->count > 3)
		return sv_literal("");
	int64_t start = call->count > 1 ? call->args[0].integer : 1;
	int64_t end = call->args[call->count - 1].integer;
	int64_t direction = end < start ? -1 : 1;
	struct sv_value numbers =
		count_from(call->go, start, operate(call->go, '+', end, direction),
			   call->count == 3 ? call->args[1].integer : direction);
	struct sv_slice bracketed = sv_go_to_string(call->go, numbers).text;
	return sv_string(sv_slice_part(bracketed, 1, bracketed.length - 1));
}

const struct sv_function sv_number_functions[] = {
	{"int", "a", convert, SV_READS, SV_GO_INT},
	{"int64", "a", convert, SV_READS, SV_GO_INT64},
	{"float64", "a", convert, SV_READS, SV_GO_FLOAT},
	{"atoi", "s", from_decimal},
	{"toDecimal", "a", from_octal},
	{"add", "a*", fold_integers, SV_READS, '+'},
	{"add1", "a", increment},
	{"sub", "aa", fold_integers, SV_READS, '-'},
	{"mul", "aa*", fold_integers, SV_READS, '*'},
	{"div", "aa", fold_integers, SV_READS, '/'},
	{"mod", "aa", fold_integers, SV_READS, '%'},
	{"max", "aa*", fold_integers, SV_READS, '>', "biggest"},
	{"min", "aa*", fold_integers, SV_READS, '<'},
	{"maxf", "aa*", extreme_float, SV_READS, 1},
	{"minf", "aa*", extreme_float, SV_READS, -1},
	{"ceil", "a", round_whole, SV_READS, '>'},
	{"floor", "a", round_whole, SV_READS, '<'},
	{"round", "aif*", round_places},
	{"until", "i", until},
	{"untilStep", "iii", until_step},
	{"seq", "i*", sequence},
	{0},
};
