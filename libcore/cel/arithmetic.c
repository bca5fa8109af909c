#include "cel/arithmetic.h"

#define OVERFLOWS "the result is out of range"
#define BY_ZERO "division by zero"

/* For + - and *, in the type of `result`. */
#define OVERFLOWED(symbol, left, right, result)                                                    \
	((symbol) == '+'   ? __builtin_add_overflow(left, right, result)                           \
	 : (symbol) == '-' ? __builtin_sub_overflow(left, right, result)                           \
			   : __builtin_mul_overflow(left, right, result))

/* Durations too. */
struct sv_cel_value sv_cel_int_arithmetic(const struct sv_cel_call *call)
{
	char symbol = call->name.data[0];
	struct sv_cel_value result = call->operands[0];
	int64_t left = result.integer, right = call->operands[1].integer;
	if (symbol != '/' && symbol != '%')
		return OVERFLOWED(symbol, left, right, &result.integer) ? sv_cel_error(OVERFLOWS)
									: result;
	if (!right || (symbol == '/' && left != INT64_MIN && left % right))
		sv_cel_need_plain_types(call->run);
	if (!right)
		return sv_cel_error(BY_ZERO);
	if (left == INT64_MIN && right == -1)
		return sv_cel_error(OVERFLOWS);
	return sv_cel_int(symbol == '/' ? left / right : left % right);
}

struct sv_cel_value sv_cel_uint_arithmetic(const struct sv_cel_call *call)
{
	char symbol = call->name.data[0];
	uint64_t left = call->operands[0].natural, right = call->operands[1].natural, result = 0;
	if (symbol != '/' && symbol != '%')
		return OVERFLOWED(symbol, left, right, &result) ? sv_cel_error(OVERFLOWS)
								: sv_cel_uint(result);
	if (!right)
		return sv_cel_error(BY_ZERO);
	return sv_cel_uint(symbol == '/' ? left / right : left % right);
}

struct sv_cel_value sv_cel_double_arithmetic(const struct sv_cel_call *call)
{
	double left = call->operands[0].real, right = call->operands[1].real;
	switch (call->name.data[0]) {
	case '+':
		return sv_cel_double(left + right);
	case '-':
		return sv_cel_double(left - right);
	case '*':
		return sv_cel_double(left * right);
	default:
		return sv_cel_double(left / right);
	}
}

struct sv_cel_value sv_cel_negate(const struct sv_cel_call *call)
{
	struct sv_cel_value value = call->operands[0];
	if (value.kind == SV_CEL_DOUBLE)
		return sv_cel_double(-value.real);
	if (value.integer == INT64_MIN)
		return sv_cel_error(OVERFLOWS);
	value.integer = -value.integer;
	return value;
}

struct sv_cel_value sv_cel_join_lists(const struct sv_cel_call *call)
{
	struct sv_cel_value left = call->operands[0], right = call->operands[1];
	/* To a schema's sets, + is the union. */
	sv_cel_need_plain_types(call->run);
	size_t count = left.count + right.count;
	struct sv_cel_value *items = sv_go_alloc(call->run->go, count, sizeof(*items));
	for (size_t i = 0; i < count; i++)
		items[i] =
			i < left.count ? sv_cel_item(left, i) : sv_cel_item(right, i - left.count);
	return (struct sv_cel_value){SV_CEL_LIST, left.shuffled || right.shuffled, .count = count,
				     .items = items};
}
